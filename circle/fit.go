package circle

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"
)

// ErrDegenerate is wrapped by the errors of [Fit] and [FitEllipse]. The rest of the message gives the reason.
var ErrDegenerate = errors.New("the points fix no circle")

// Enclosing returns the smallest circle that contains all the points, or the zero
// Circle if there are none. It is Welzl's method, which takes linear time on average.
func Enclosing(points []r2.Vec) Circle {
	if len(points) == 0 {
		return Circle{}
	}
	// A fixed shuffle keeps sorted input from being the worst case, and the result repeatable.
	points = slices.Clone(points)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	c := Circle{Center: points[0]}
	// Without some slack, rounding would put a repeated point of the edge outside.
	outside := func(p r2.Vec) bool { return r2.Norm2(r2.Sub(p, c.Center)) > c.Radius*c.Radius*(1+1e-9) }
	for i, p := range points {
		if !outside(p) {
			continue
		}
		c = Circle{Center: p}
		for j, q := range points[:i] {
			if !outside(q) {
				continue
			}
			c = through(r2.Scale(0.5, r2.Add(p, q)), p, q)
			for _, r := range points[:j] {
				if outside(r) {
					c = through(circumcentre(p, q, r), p, q, r)
				}
			}
		}
	}
	return through(c.Center, points...)
}

// through returns the smallest circle about centre that contains the points.
func through(centre r2.Vec, points ...r2.Vec) Circle {
	var most float64
	for _, p := range points {
		most = max(most, r2.Norm2(r2.Sub(p, centre)))
	}
	radius := math.Sqrt(most)
	if radius*radius < most {
		radius = math.Nextafter(radius, math.Inf(1))
	}
	return Circle{centre, radius}
}

func circumcentre(p, q, r r2.Vec) r2.Vec {
	a, b := r2.Sub(q, p), r2.Sub(r, p)
	aa, bb := r2.Norm2(a), r2.Norm2(b)
	return r2.Add(p, r2.Scale(0.5/r2.Cross(a, b), r2.Vec{X: b.Y*aa - a.Y*bb, Y: a.X*bb - b.X*aa}))
}

// Fit returns the circle with the least sum of squared distances to the points. They
// may cover only an arc. Fewer than three, or points that lie in a line or are not
// finite, give an [ErrDegenerate].
func Fit(points []r2.Vec) (Circle, error) {
	n := len(points)
	mean, scale, err := extent(points, 3)
	if err != nil {
		return Circle{}, err
	}

	// Kåsa's linear fit gives the start. Alone, it makes the circle of an arc too small.
	a, b := mat.NewDense(n, 3, nil), mat.NewVecDense(n, nil)
	for i, p := range points {
		p = r2.Scale(1/scale, r2.Sub(p, mean))
		a.SetRow(i, []float64{2 * p.X, 2 * p.Y, 1})
		b.SetVec(i, r2.Norm2(p))
	}
	var x mat.VecDense
	if mat.Cond(a, 2) > 1e8 || x.SolveVec(a, b) != nil {
		return Circle{}, fmt.Errorf("%w: they lie in a line", ErrDegenerate)
	}
	c, misfit := about(r2.Add(mean, r2.Scale(scale, r2.Vec{X: x.AtVec(0), Y: x.AtVec(1)})), points)

	// Gauss-Newton, with the step halved until it helps.
	for range 100 {
		for i, p := range points {
			d := r2.Sub(p, c.Center)
			distance := max(r2.Norm(d), 1e-12*scale)
			a.SetRow(i, []float64{d.X / distance, d.Y / distance, 1})
			b.SetVec(i, distance-c.Radius)
		}
		if x.SolveVec(a, b) != nil {
			break
		}
		last := misfit
		for step := (r2.Vec{X: x.AtVec(0), Y: x.AtVec(1)}); misfit == last && r2.Norm(step) > 1e-10*scale; step = r2.Scale(0.5, step) {
			if next, m := about(r2.Add(c.Center, step), points); m < misfit {
				c, misfit = next, m
			}
		}
		if misfit == last {
			break
		}
	}
	return c, nil
}

// extent returns the mean of the points and the greatest distance from it, if they are enough for a fit.
func extent(points []r2.Vec, least int) (mean r2.Vec, scale float64, err error) {
	if len(points) < least {
		return mean, 0, fmt.Errorf("%w: it takes %d, got %d", ErrDegenerate, least, len(points))
	}
	for _, p := range points {
		mean = r2.Add(mean, r2.Scale(1/float64(len(points)), p))
	}
	switch scale = through(mean, points...).Radius; {
	case math.IsNaN(scale) || math.IsInf(scale, 0):
		err = fmt.Errorf("%w: one is not finite", ErrDegenerate)
	case scale == 0:
		err = fmt.Errorf("%w: they coincide", ErrDegenerate)
	}
	return mean, scale, err
}

// about returns the best circle with a given centre, and its sum of squared distances.
func about(centre r2.Vec, points []r2.Vec) (c Circle, misfit float64) {
	c.Center = centre
	for _, p := range points {
		c.Radius += r2.Norm(r2.Sub(p, centre)) / float64(len(points))
	}
	for _, p := range points {
		d := r2.Norm(r2.Sub(p, centre)) - c.Radius
		misfit += d * d
	}
	return c, misfit
}
