package grid_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
)

func ExampleFitHomographyRobust() {
	// Each point has moved 10 to the right, but the third was matched wrongly.
	from := []r2.Vec{{X: 0, Y: 0}, {X: 90, Y: 0}, {X: 40, Y: 30}, {X: 90, Y: 70}, {X: 0, Y: 70}, {X: 20, Y: 40}, {X: 70, Y: 30}}
	to := []r2.Vec{{X: 10, Y: 0}, {X: 100, Y: 0}, {X: 5, Y: 66}, {X: 100, Y: 70}, {X: 10, Y: 70}, {X: 30, Y: 40}, {X: 80, Y: 30}}
	h, inliers, err := grid.FitHomographyRobust(from, to, nil)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.0f %v\n", h.Apply(from[2]), inliers)
	// Output: {50 30} [true true false true true true true]
}

// noisyMatches returns n pairs under a random view, of which the first wrong are anywhere.
func noisyMatches(seed uint64, n, wrong int, origin r2.Vec) (from, to []r2.Vec, truth func(r2.Vec) r2.Vec) {
	rng := rand.New(rand.NewPCG(seed, 0))
	view := grid.Homography{1, 0, 0, 0, 1, 0, rng.Float64() / 2000, rng.Float64() / 2000, 1}.Then(grid.Rotation(7*rng.Float64(), r2.Vec{X: 400, Y: 400}))
	truth = func(p r2.Vec) r2.Vec { return r2.Add(view.Apply(r2.Sub(p, origin)), origin) }
	anywhere := func() r2.Vec { return r2.Add(origin, r2.Vec{X: 800 * rng.Float64(), Y: 800 * rng.Float64()}) }
	for i := range n {
		p := anywhere()
		q := r2.Add(truth(p), r2.Vec{X: rng.NormFloat64() / 2, Y: rng.NormFloat64() / 2})
		if i < wrong {
			q = anywhere()
		}
		from, to = append(from, p), append(to, q)
	}
	return from, to, truth
}

func TestRobustFitSurvivesOutliers(t *testing.T) {
	for seed := range uint64(30) {
		const n = 150
		wrong := []int{0, n * 6 / 10, n * 8 / 10}[seed%3]
		origin := r2.Vec{X: float64(seed % 2 << 22)}
		from, to, truth := noisyMatches(seed, n, wrong, origin)
		if wrong > 0 {
			to[0].X = math.NaN()
		}
		h, inliers, err := grid.FitHomographyRobust(from, to, nil)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for i, p := range from {
			if off := pixelsApart(h.Apply(p), truth(p)); off > 2 {
				t.Fatalf("seed %d, %d wrong: point %d is %.1f pixels off", seed, wrong, i, off)
			}
			if inliers[i] != (pixelsApart(h.Apply(p), to[i]) < 3) || i >= wrong && !inliers[i] {
				t.Fatalf("seed %d: pair %d is marked %v", seed, i, inliers[i])
			}
		}
		if again, same, _ := grid.FitHomographyRobust(from, to, nil); again != h || !slices.Equal(same, inliers) {
			t.Fatalf("seed %d: a second fit differs", seed)
		}
	}
}

// 35 of the false pairs end at one point, or near it, so a map that collapses the plane has the most inliers.
func TestRobustFitCountsOnePlaceOnce(t *testing.T) {
	file, err := os.ReadFile("testdata/many-to-one.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, jitter := range []float64{0, 0.1, 1} {
		var from, to []r2.Vec
		var want []bool
		rng := rand.New(rand.NewPCG(1, 2))
		for line := range strings.Lines(string(file)) {
			var p, q r2.Vec
			var right bool
			if _, err := fmt.Sscan(line, &p.X, &p.Y, &q.X, &q.Y, &right); err != nil {
				t.Fatal(err)
			}
			if !right {
				q = r2.Add(q, r2.Vec{X: jitter * rng.NormFloat64(), Y: jitter * rng.NormFloat64()})
			}
			from, to, want = append(from, p), append(to, q), append(want, right)
		}
		if _, got, err := grid.FitHomographyRobust(from, to, nil); err != nil || !slices.Equal(got, want) {
			t.Errorf("jitter %g: got %v, %v", jitter, got, err)
		}
	}
}

func TestRobustFitRefusals(t *testing.T) {
	square, line := vecs(0, 0, 1, 0, 1, 1, 0, 1), vecs(0, 0, 1, 1, 2, 2, 3, 3, 4, 4)
	for name, c := range map[string][2][]r2.Vec{"unpaired": {square, line}, "three": {square[:3], square[:3]}, "in a line": {line, line}} {
		if _, _, err := grid.FitHomographyRobust(c[0], c[1], nil); !errors.Is(err, grid.ErrDegenerate) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, _, err := grid.FitHomographyRobust(square, square, &grid.RobustOptions{Tolerance: math.NaN()}); err == nil {
		t.Error("a tolerance of NaN passed")
	}
	if _, inliers, err := grid.FitHomographyRobust(square, square, &grid.RobustOptions{MaxSamples: 1}); err != nil || slices.Contains(inliers, false) {
		t.Errorf("four pairs: %v, %v", inliers, err)
	}
}

func BenchmarkFitHomographyRobust(b *testing.B) {
	for _, wrong := range []int{0, 240} {
		b.Run(fmt.Sprintf("outliers=%d of 400", wrong), func(b *testing.B) {
			from, to, _ := noisyMatches(1, 400, wrong, r2.Vec{})
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := grid.FitHomographyRobust(from, to, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
