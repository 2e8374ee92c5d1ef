package circle

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"
)

// An Ellipse is what a circle looks like from an angle.
type Ellipse struct {
	Center       r2.Vec
	Major, Minor float64 // the longer radius, and the shorter
	Angle        float64 // of the major axis, from the x axis towards the y axis: from -π/2 to π/2
}

// String returns the centre and the radii to a tenth of a pixel, and the angle in degrees.
func (e Ellipse) String() string {
	return fmt.Sprintf("(%.1f, %.1f) r=%.1f×%.1f at %.0f°", e.Center.X, e.Center.Y, e.Major, e.Minor, e.Angle*180/math.Pi)
}

// FitEllipse returns the ellipse with the least sum of squared distances to the points. They may
// cover only an arc. Fewer than five, or points that lie in a line or are not finite, give an [ErrDegenerate].
func FitEllipse(points []r2.Vec) (Ellipse, error) {
	mean, scale, err := extent(points, 5)
	if err != nil {
		return Ellipse{}, err
	}
	unit := make([]r2.Vec, len(points))
	for i, p := range points {
		unit[i] = r2.Scale(1/scale, r2.Sub(p, mean))
	}
	e, ok := directEllipse(unit)
	if !ok {
		return Ellipse{}, fmt.Errorf("%w: too many of them coincide or lie in a line", ErrDegenerate)
	}
	e = e.polished(unit)
	if e.Minor > e.Major {
		e.Major, e.Minor, e.Angle = e.Minor, e.Major, e.Angle+math.Pi/2
	}
	return Ellipse{r2.Add(mean, r2.Scale(scale, e.Center)), scale * e.Major, scale * e.Minor, math.Remainder(e.Angle, math.Pi)}, nil
}

// directEllipse is the algebraic fit of Fitzgibbon, Pilu and Fisher, in the stable form of Halíř and
// Flusser (1998). It always gives an ellipse, but that of a noisy arc is too small.
func directEllipse(points []r2.Vec) (Ellipse, bool) {
	design := mat.NewDense(len(points), 6, nil)
	for i, p := range points {
		design.SetRow(i, []float64{p.X * p.X, p.X * p.Y, p.Y * p.Y, p.X, p.Y, 1})
	}
	var scatter, linear, reduced, vectors mat.Dense
	scatter.Mul(design.T(), design)
	// The rank is 5 or more unless a whole family of conics passes through the points.
	var svd mat.SVD
	if !svd.Factorize(&scatter, mat.SVDNone) || svd.Rank(1e-13) < 5 || linear.Solve(scatter.Slice(3, 6, 3, 6), scatter.Slice(3, 6, 0, 3)) != nil {
		return Ellipse{}, false
	}
	reduced.Mul(scatter.Slice(0, 3, 3, 6), &linear)
	reduced.Sub(scatter.Slice(0, 3, 0, 3), &reduced)
	vectors.Mul(mat.NewDense(3, 3, []float64{0, 0, 0.5, 0, -1, 0, 0.5, 0, 0}), &reduced)
	var eigen mat.Eigen
	if !eigen.Factorize(&vectors, mat.EigenRight) {
		return Ellipse{}, false
	}
	var conics mat.CDense
	eigen.VectorsTo(&conics)
	for i := range 3 {
		a, b, c := real(conics.At(0, i)), real(conics.At(1, i)), real(conics.At(2, i))
		det := 4*a*c - b*b
		if !(det > 1e-12) {
			continue
		}
		rest := func(row int) float64 { return -(linear.At(row, 0)*a + linear.At(row, 1)*b + linear.At(row, 2)*c) }
		d, e, f := rest(0), rest(1), rest(2)
		centre := r2.Vec{X: (b*e - 2*c*d) / det, Y: (b*d - 2*a*e) / det}
		height, spread := -(f + (d*centre.X+e*centre.Y)/2), math.Hypot(a-c, b)
		fit := Ellipse{centre, math.Sqrt(2 * height / (a + c + spread)), math.Sqrt(2 * height / (a + c - spread)), math.Atan2(b, a-c) / 2}
		return fit, fit.Major > 0 && fit.Minor > 0
	}
	return Ellipse{}, false
}

// polished returns e after Levenberg and Marquardt's method on the distances. Either radius may be the longer.
func (e Ellipse) polished(points []r2.Vec) Ellipse {
	slopes, misses := mat.NewDense(len(points), 5, nil), mat.NewVecDense(len(points), nil)
	misfit := e.linearize(points, slopes, misses)
	var normal mat.Dense
	var pull, step mat.VecDense
	normal.Mul(slopes.T(), slopes)
	pull.MulVec(slopes.T(), misses)
	for round, damping := 0, 1e-6; round < 100; round++ {
		damped := mat.DenseCopyOf(&normal)
		for i := range 5 {
			damped.Set(i, i, damped.At(i, i)+damping*float64(len(points)))
		}
		if step.SolveVec(damped, &pull) != nil || step.Norm(2) < 1e-8 {
			break
		}
		s := step.RawVector().Data
		next := Ellipse{r2.Add(e.Center, r2.Vec{X: s[0], Y: s[1]}), math.Abs(e.Major + s[2]), math.Abs(e.Minor + s[3]), e.Angle + s[4]}
		if m := next.linearize(points, slopes, misses); m < misfit {
			e, misfit, damping = next, m, damping/10
			normal.Mul(slopes.T(), slopes)
			pull.MulVec(slopes.T(), misses)
		} else {
			damping *= 10
		}
	}
	return e
}

// linearize sets how far outside e each point lies, and how fast each of e's five numbers moves
// the outline towards it. It returns the sum of the squared distances.
func (e Ellipse) linearize(points []r2.Vec, slopes *mat.Dense, misses *mat.VecDense) (misfit float64) {
	back, forth := r2.NewRotation(-e.Angle, r2.Vec{}), r2.NewRotation(e.Angle, r2.Vec{})
	for i, p := range points {
		p = back.Rotate(r2.Sub(p, e.Center))
		t := nearestOnEllipse(p, e.Major, e.Minor)
		foot, normal := r2.Vec{X: e.Major * t.X, Y: e.Minor * t.Y}, r2.Unit(r2.Vec{X: e.Minor * t.X, Y: e.Major * t.Y})
		miss, outward := r2.Dot(r2.Sub(p, foot), normal), forth.Rotate(normal)
		slopes.SetRow(i, []float64{outward.X, outward.Y, normal.X * t.X, normal.Y * t.Y, r2.Cross(foot, normal)})
		misses.SetVec(i, miss)
		misfit += miss * miss
	}
	return misfit
}

// nearestOnEllipse returns the cosine and sine for which (a·cos, b·sin) is nearest to p. Each
// round takes the ellipse for its circle of curvature, so few are needed.
func nearestOnEllipse(p r2.Vec, a, b float64) r2.Vec {
	q, t := r2.Vec{X: math.Abs(p.X), Y: math.Abs(p.Y)}, r2.Vec{X: math.Sqrt2 / 2, Y: math.Sqrt2 / 2}
	for range 4 {
		centre := r2.Vec{X: (a*a - b*b) * t.X * t.X * t.X / a, Y: (b*b - a*a) * t.Y * t.Y * t.Y / b}
		radius, towards := r2.Sub(r2.Vec{X: a * t.X, Y: b * t.Y}, centre), r2.Sub(q, centre)
		if towards == (r2.Vec{}) {
			break
		}
		on := r2.Add(centre, r2.Scale(math.Sqrt(r2.Norm2(radius)/r2.Norm2(towards)), towards))
		t = r2.Unit(r2.Vec{X: max(on.X/a, 0), Y: max(on.Y/b, 0)})
	}
	return r2.Vec{X: math.Copysign(t.X, p.X), Y: math.Copysign(t.Y, p.Y)}
}
