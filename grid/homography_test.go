package grid_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/grid"
)

// vecs pairs up coordinates.
func vecs(xy ...float64) (points []r2.Vec) {
	for i := 0; i < len(xy); i += 2 {
		points = append(points, r2.Vec{X: xy[i], Y: xy[i+1]})
	}
	return points
}

func pixelsApart(a, b r2.Vec) float64 { return r2.Norm(r2.Sub(a, b)) }

// drawView draws a perspective under which the square from 0 to 20 is in view.
func drawView(t *rapid.T) grid.Homography {
	between := func(lo, hi float64) float64 { return rapid.Float64Range(lo, hi).Draw(t, "") }
	tilt := grid.Homography{1, between(-0.3, 0.3), 0, 0, between(0.6, 1.4), 0, between(-0.01, 0.01), between(-0.01, 0.01), 1}
	return tilt.Then(grid.Similarity(between(5, 500), between(-4, 4), r2.Vec{X: between(-5000, 5000), Y: between(-5000, 5000)}))
}

func drawPoint(t *rapid.T) r2.Vec {
	return r2.Vec{X: rapid.Float64Range(0, 20).Draw(t, "x"), Y: rapid.Float64Range(0, 20).Draw(t, "y")}
}

func ExampleFitHomography() {
	square := []r2.Vec{{X: 0, Y: 0}, {X: 1, Y: 0}, {X: 1, Y: 1}, {X: 0, Y: 1}}
	photo := []r2.Vec{{X: 200, Y: 100}, {X: 400, Y: 100}, {X: 500, Y: 400}, {X: 100, Y: 400}}
	h, err := grid.FitHomography(square, photo)
	if err != nil {
		panic(err)
	}
	centre := h.Apply(r2.Vec{X: 0.5, Y: 0.5})
	fmt.Printf("%.0f %.1f\n", centre, h.Inverse().Apply(centre))

	photo[2] = r2.Vec{X: 600, Y: 100}
	_, err = grid.FitHomography(square, photo)
	fmt.Println(err)
	// Output:
	// {300 200} {0.5 0.5}
	// degenerate points: too many of them coincide or lie in a line
}

func TestFitHomographyRecoversTheMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawView(t)
		from := append(vecs(0, 0, 20, 0, 20, 20, 0, 20), rapid.SliceOfN(rapid.Custom(drawPoint), 0, 30).Draw(t, "more")...)
		var to []r2.Vec
		for _, p := range from {
			to = append(to, want.Apply(p))
		}
		got, err := grid.FitHomography(from, to)
		if err != nil {
			t.Fatal(err)
		}
		p := drawPoint(t)
		if pixelsApart(got.Apply(p), want.Apply(p)) > 1e-6 || pixelsApart(got.Then(got.Inverse()).Apply(p), p) > 1e-6 {
			t.Fatalf("%v goes to %v, want %v", p, got.Apply(p), want.Apply(p))
		}
	})
}

func TestFitHomographyRefuses(t *testing.T) {
	square := vecs(0, 0, 1, 0, 1, 1, 0, 1)
	for _, c := range []struct {
		reason   string
		from, to []r2.Vec
	}{
		{"paired", square, square[:3]},
		{"needs 4", square[:3], square[:3]},
		{"not finite", square, vecs(0, 0, 1, 0, 1, math.NaN(), 0, 1)},
		{"coincide", vecs(3, 3, 3, 3, 3, 3, 3, 3), square},
		{"coincide", square, vecs(0, 0, 0, 0, 1, 1, 0, 1)},
		{"line", square, vecs(0, 0, 1, 1, 2, 2, 3, 3)},
		{"line", vecs(0, 0, 1, 0, 2, 0, 0, 1), square},
		{"line", vecs(0, 0, 1, 0, 2, 0, 3, 0, 0, 1), vecs(0, 0, 1, 0, 2, 0, 3, 0, 0, 1)},
	} {
		_, err := grid.FitHomography(c.from, c.to)
		if !errors.Is(err, grid.ErrDegenerate) || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%v to %v: got %v, want %q", c.from, c.to, err, c.reason)
		}
	}
}
