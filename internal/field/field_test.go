package field

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func noise(rng *rand.Rand, w, h int) *Field {
	f := New(w, h)
	for i := range f.V {
		f.V[i] = rng.Float32() - 0.5
	}
	return f
}

func TestMeanAgainstDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		f, r := noise(rng, 1+rng.IntN(12), 1+rng.IntN(12)), rng.IntN(8)
		for i, got := range f.Mean(r).V {
			var sum float32
			for y := i/f.W - r; y <= i/f.W+r; y++ {
				for x := i%f.W - r; x <= i%f.W+r; x++ {
					sum += f.Row(min(max(y, 0), f.H-1))[min(max(x, 0), f.W-1)]
				}
			}
			if want := sum / float32((2*r+1)*(2*r+1)); math.Abs(float64(got-want)) > 1e-5 {
				t.Fatalf("%d×%d, radius %d, index %d: got %v, want %v", f.W, f.H, r, i, got, want)
			}
		}
	}
}

func TestMatchFindsShift(t *testing.T) {
	a := noise(rand.New(rand.NewPCG(3, 4)), 40, 40).Mean(1)
	b := New(40, 40)
	for y := 2; y < 40; y++ {
		for x := range 37 {
			b.Row(y)[x] = 3 * a.Row(y - 2)[x+3]
		}
	}
	offset, score := Match(a, b, image.Rect(12, 12, 28, 28), 5).Peak()
	if math.Hypot(offset.X+3, offset.Y-2) > 0.1 || score < 0.98 {
		t.Errorf("peak %v at %v, want 1 at (-3, 2)", score, offset)
	}
}

func TestMatchAgainstDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		a, b, reach := noise(rng, 20, 18), noise(rng, 20, 18), rng.IntN(7)
		tile := image.Rect(0, 0, 1+rng.IntN(10), 1+rng.IntN(10)).Add(image.Pt(rng.IntN(11), rng.IntN(9)))
		scores := Match(a, b, tile, reach)
		for i, got := range scores.V {
			var want float32
			if shift := image.Pt(i%scores.W-reach, i/scores.W-reach); tile.Add(shift).In(b.Bounds()) {
				want = Correlation(Dot(a, b, tile, shift), a.Energy(tile), b.Energy(tile.Add(shift)), tile)
			}
			if math.Abs(float64(got-want)) > 1e-4 {
				t.Fatalf("tile %v, reach %d, index %d: got %v, want %v", tile, reach, i, got, want)
			}
		}
	}
}

func TestSelectAgainstSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 500 {
		v, kinds := make([]int, 1+rng.IntN(60)), 1+rng.IntN(40)
		for i := range v {
			v[i] = rng.IntN(kinds)
		}
		k, want := rng.IntN(len(v)), slices.Sorted(slices.Values(v))
		Select(v, k)
		slices.Sort(v[:k])
		slices.Sort(v[k+1:])
		if !slices.Equal(v, want) {
			t.Fatalf("about %d: got %v, want %v", k, v, want)
		}
	}
}
