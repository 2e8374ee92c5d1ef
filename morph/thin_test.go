package morph_test

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// ring lists the neighbours of a pixel anticlockwise from the right, as Guo and Hall's
// method is usually stated.
var ring = [8]image.Point{{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}}

// thinByPixels is that method, from its definition.
func thinByPixels(m *morph.Mask) *morph.Mask {
	for side, idle := 0, 0; idle < 2; side, idle = side^4, idle+1 {
		next := morph.Copy(nil, m)
		for _, p := range masktest.Points(m) {
			x := func(i int) int {
				if q := p.Add(ring[(i+side)%8]); m.Bit(q.X, q.Y) {
					return 1
				}
				return 0
			}
			var runs, n1, n2 int
			for i := 0; i < 8; i += 2 {
				runs, n1, n2 = runs+(x(i+1)|x(i+2))&^x(i), n1+(x(i)|x(i+1)), n2+(x(i+1)|x(i+2))
			}
			if n := min(n1, n2); runs == 1 && 2 <= n && n <= 3 && x(0)&(x(1)|x(2)|^x(7)) == 0 {
				next.SetBit(p.X, p.Y, false)
				idle = -1
			}
		}
		m = next
	}
	return m
}

// topology returns the numbers of components and of holes.
func topology(m *morph.Mask) [2]int {
	holes := morph.AndNot(nil, morph.FillHoles(nil, m, nil), m)
	return [2]int{len(blob.Find(m, nil)), len(blob.Find(holes, &blob.Options{Connectivity: morph.Four}))}
}

func TestThinFollowsItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		check(t, m, func(dst, src *morph.Mask) *morph.Mask { return morph.Thin(dst, src, nil) }, thinByPixels(m).Bit)
	})
}

// Only what has changed is looked at again, by vectors of 256 pixels and words of 64 vectors.
func TestThinningCrossesVectors(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 5))
	for _, size := range []image.Point{{700, 150}, {16200, 14}, {17000, 14}} {
		m := morph.NewMask(image.Rectangle{Max: size})
		for range size.X * size.Y / 400 {
			x, y := 64*rng.IntN(size.X/64+1), rng.IntN(size.Y)
			m.SetRect(image.Rect(x-rng.IntN(12), y-rng.IntN(9), x+rng.IntN(12), y+rng.IntN(9)), true)
		}
		if !morph.Thin(nil, m, nil).Equal(thinByPixels(m)) {
			t.Errorf("the skeleton of %v differs", size)
		}
	}
}

func TestThinningKeepsTopologyAndIsIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, opts := drawMask(t), &morph.ThinOptions{Prune: rapid.SampledFrom([]int{0, 1, 4, math.MaxInt}).Draw(t, "prune")}
		skeleton := morph.Thin(nil, m, opts)
		if morph.AndNot(nil, skeleton, m).Count() > 0 || topology(skeleton) != topology(m) || !morph.Thin(nil, skeleton, opts).Equal(skeleton) {
			t.Fatalf("from\n%v\ngot\n%v", m, skeleton)
		}
		// With every spur gone, only a plain line has an end.
		if ends := morph.Ends(nil, skeleton); opts.Prune == math.MaxInt &&
			morph.And(nil, morph.Reconstruct(nil, skeleton, ends, nil), morph.Junctions(nil, skeleton)).Count() > 0 {
			t.Fatalf("spurs are left in\n%v", skeleton)
		}
	})
}

func TestEndsAndJunctionsCountBranches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		branches := func(x, y int) (n int) {
			for _, d := range ring {
				if m.Bit(x, y) && m.Bit(x+d.X, y+d.Y) && (d.X*d.Y == 0 || !m.Bit(x+d.X, y) && !m.Bit(x, y+d.Y)) {
					n++
				}
			}
			return n
		}
		check(t, m, morph.Ends, func(x, y int) bool { return branches(x, y) == 1 })
		check(t, m, morph.Junctions, func(x, y int) bool { return branches(x, y) >= 3 })
	})
}

func TestABarThinsToOneLineAtAnyAngle(t *testing.T) {
	for degrees := 0.0; degrees < 180; degrees += 3 {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		bar := masktest.Paint(image.Rect(-70, -70, 70, 70), func(x, y int) bool {
			along, across := float64(x)*cos+float64(y)*sin, float64(y)*cos-float64(x)*sin
			return math.Hypot(max(math.Abs(along)-50, 0), across) < 7.3
		})
		skeleton := morph.Thin(nil, bar, nil)
		ends, junctions := morph.Ends(nil, skeleton).Count(), morph.Junctions(nil, skeleton).Count()
		if want := 100 * max(math.Abs(sin), math.Abs(cos)); ends != 2 || junctions != 0 || math.Abs(float64(skeleton.Count())-want) > 8 {
			t.Errorf("at %v° got %d pixels, %d ends and %d junctions", degrees, skeleton.Count(), ends, junctions)
		}
	}
}
