package morph_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

const twig = `
	.......#.....
	......#....#.
	.....#.....#.
	#####........
	.....########
	.........#...
	.........#...`

func ExampleBranches() {
	for _, b := range morph.Branches(morph.Prune(nil, morph.MustParse(twig), 2)) {
		fmt.Printf("%v to %v: %.1f\n", b.Points[0], b.Points[len(b.Points)-1], b.Length)
	}
	// Output:
	// (7,0) to (4,3): 4.2
	// (0,3) to (4,3): 4.0
	// (4,3) to (12,4): 8.2
}

func ExamplePrune() {
	fmt.Println(morph.Prune(nil, morph.MustParse(twig), 2))
	// Output:
	// .......#.....
	// ......#......
	// .....#.......
	// #####........
	// .....########
	// .............
	// .............
}

func TestBranchesPassEachPixelOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := masktest.Draw(t, masktest.Bounds(t))
		if rapid.Bool().Draw(t, "thin") {
			morph.Thin(m, m, nil)
		}
		ends, junctions := morph.Ends(nil, m), morph.Junctions(nil, m)
		// Lone pixels have no branch, and junctions any number.
		left := morph.AndNot(nil, morph.And(nil, m, morph.Dilate(nil, m, morph.Shape(morph.MustParse("### #.# ###")), nil)), junctions)
		free := 0
		for _, b := range morph.Branches(m) {
			free += b.Ends
			for i, p := range b.Points {
				last := i == len(b.Points)-1
				if (i == 0 || last) && junctions.Bit(p.X, p.Y) || last && p == b.Points[0] {
					continue
				}
				if !left.Bit(p.X, p.Y) || i > 0 && !p.Sub(b.Points[i-1]).In(image.Rect(-1, -1, 2, 2)) {
					t.Fatalf("%v is out of place in %v of\n%v", p, b, m)
				}
				left.SetBit(p.X, p.Y, false)
			}
		}
		if left.Count() > 0 || free != ends.Count() {
			t.Fatalf("%d free ends; missed\n%v\nof\n%v", free, left, m)
		}
	})
}

func TestBranchesHaveTrueLengths(t *testing.T) {
	check := func(name string, m *morph.Mask, want float64) {
		if b := morph.Branches(morph.Thin(m, m, nil)); len(b) != 1 || math.Abs(b[0].Length/want-1) > 0.01 {
			t.Errorf("%s: got %v, want a length of %.1f", name, b, want)
		}
	}
	for rise := range 101 {
		line := masktest.Paint(image.Rect(0, 0, 101, 101), func(x, y int) bool { return y == (x*rise+50)/100 })
		check(fmt.Sprint("rise ", rise), line, math.Hypot(100, float64(rise)))
	}
	for _, radius := range []float64{15, 40} {
		ring := masktest.Paint(image.Rect(-50, -50, 50, 50), func(x, y int) bool { return math.Abs(math.Hypot(float64(x), float64(y))-radius) < 2 })
		check(fmt.Sprint("radius ", radius), ring, 2*math.Pi*radius)
	}
}

func TestPruneLeavesNoShortFreeBranch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, limit := morph.Thin(nil, masktest.Draw(t, masktest.Bounds(t)), nil), rapid.Float64Range(0.5, 9).Draw(t, "limit")
		pruned := morph.Prune(nil, m, limit)
		for _, b := range morph.Branches(pruned) {
			if b.Ends > 0 && b.Length < limit-1e-9 {
				t.Fatalf("%v is left in\n%v", b, pruned)
			}
		}
		if morph.AndNot(nil, pruned, m).Count() > 0 || !morph.Prune(nil, pruned, limit).Equal(pruned) {
			t.Fatalf("\n%v\nis no final part of\n%v", pruned, m)
		}
	})
}

func BenchmarkBranches(b *testing.B) {
	masktest.Each(b, func(b *testing.B, m *morph.Mask) {
		for skeleton := morph.Thin(nil, m, nil); b.Loop(); {
			morph.Branches(morph.Prune(nil, skeleton, 8))
		}
	})
}
