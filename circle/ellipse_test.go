package circle

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"
)

// arc returns n points of e, over an angle from its start.
func (e Ellipse) arc(n int, start, angle float64) []r2.Vec {
	points := make([]r2.Vec, n)
	for i := range points {
		sin, cos := math.Sincos(start + angle*float64(i)/float64(n))
		points[i] = r2.Add(e.Center, r2.Rotate(r2.Vec{X: e.Major * cos, Y: e.Minor * sin}, e.Angle, r2.Vec{}))
	}
	return points
}

// naiveMisfit is the sum of the squared distances from the points to the nearest of many of e's own.
func naiveMisfit(e Ellipse, points []r2.Vec) (sum float64) {
	outline := e.arc(4000, 0, 2*math.Pi)
	for _, p := range points {
		least := math.Inf(1)
		for _, q := range outline {
			least = min(least, r2.Norm2(r2.Sub(p, q)))
		}
		sum += least
	}
	return sum
}

func TestFitEllipseRecoversAnyEllipse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(lo, hi float64) float64 { return rapid.Float64Range(lo, hi).Draw(t, "number") }
		want := Ellipse{Center: r2.Vec{X: draw(-1e5, 1e5), Y: draw(-100, 100)}, Major: draw(2, 500), Angle: draw(-1.5, 1.5)}
		want.Minor = want.Major * draw(0.1, 1)
		got, err := FitEllipse(want.arc(rapid.IntRange(5, 40).Draw(t, "n"), draw(0, 7), draw(2, 2*math.Pi)))
		off := max(r2.Norm(r2.Sub(got.Center, want.Center)), math.Abs(got.Major-want.Major), math.Abs(got.Minor-want.Minor))
		if err != nil || max(off, math.Abs(got.Angle-want.Angle)*(want.Major-want.Minor)) > 1e-4*want.Major {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestFitEllipseHasTheLeastDistances(t *testing.T) {
	rng, truth := rand.New(rand.NewPCG(1, 1)), Ellipse{r2.Vec{X: 30, Y: -20}, 50, 20, 0.4}
	points := truth.arc(100, 1, 3.5)
	for i, p := range points {
		points[i] = r2.Add(p, r2.Vec{X: rng.NormFloat64(), Y: rng.NormFloat64()})
	}
	got, err := FitEllipse(points)
	if err != nil {
		t.Fatal(err)
	}
	least := naiveMisfit(got, points)
	for i := range 10 {
		other := got
		number := []*float64{&other.Center.X, &other.Center.Y, &other.Major, &other.Minor, &other.Angle}[i/2]
		*number += float64(2*(i%2)-1) * []float64{0.1, 0.1, 0.1, 0.1, 0.005}[i/2]
		if naiveMisfit(other, points) < least {
			t.Errorf("%v is nearer than %v", other, got)
		}
	}
}

func TestFitEllipseRefuses(t *testing.T) {
	square := []r2.Vec{{}, {X: 1}, {X: 1, Y: 1}, {Y: 1}}
	for name, points := range map[string][]r2.Vec{
		"four":       square,
		"four twice": append(square[:4:4], square...),
		"one":        make([]r2.Vec, 9),
		"a line":     Ellipse{Major: 9, Angle: 1}.arc(9, 0, 3),
		"not finite": append(square[:4:4], r2.Vec{X: math.NaN()}),
	} {
		if e, err := FitEllipse(points); !errors.Is(err, ErrDegenerate) {
			t.Errorf("%s: got %v, %v", name, e, err)
		}
	}
}

func BenchmarkFitEllipse(b *testing.B) {
	points := Ellipse{Major: 50, Minor: 20, Angle: 0.4}.arc(200, 0, 2*math.Pi)
	for i, p := range points {
		points[i] = r2.Vec{X: math.Round(p.X), Y: math.Round(p.Y)}
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := FitEllipse(points); err != nil {
			b.Fatal(err)
		}
	}
}
