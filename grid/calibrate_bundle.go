package grid

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

// A bundle is the least-squares problem of [Calibrate]. Each view's six unknowns are eliminated
// from the normal equations by their Schur complement, so the cost is linear in the views.
type bundle struct {
	plane []r2.Vec
	views [][]r2.Vec
	usual cameraPrior
	held  int // so many of the first terms are not fitted
}

// A placing is the plane's two axes and its origin, as the camera sees them in one view.
type placing struct{ x, y, origin r3.Vec }

// A placing is changed by a small turn and a shift.
const placingTerms, viewTerms = 6, numTerms + 6

type estimate struct {
	terms    cameraTerms
	placings []placing
}

// normalEquations are one view's JᵀJ, in the upper triangle, with Jᵀr as the last column.
type normalEquations [viewTerms][viewTerms + 1]float64

// adjust returns the best estimate that can be reached from e, and its sum of squared misses.
func (b *bundle) adjust(e estimate) (estimate, float64) {
	const mostSteps, firstDamping, hopeless, settled = 200, 1e-4, 1e8, 1e-8
	normals := make([]normalEquations, len(b.views))
	sum, damping := b.misses(e, normals), firstDamping
	for range mostSteps {
		// The prior counts against the noise, for which the misses so far stand in.
		variance := sum / float64(2*len(b.views)*len(b.plane))
		before, after := sum+variance*b.surprise(e.terms), math.Inf(1)
		next, ok := b.step(e, normals, variance, damping)
		if ok {
			after = b.misses(next, nil) + variance*b.surprise(next.terms)
		}
		if !(after <= before) {
			if damping *= 10; damping > hopeless {
				break
			}
			continue
		}
		e, sum, damping = next, b.misses(next, normals), damping/10
		if before-after <= settled*before {
			break
		}
	}
	return e, sum
}

// surprise returns the squared distance of t from the usual camera, in standard deviations.
func (b *bundle) surprise(t cameraTerms) (sum float64) {
	for i := b.held; i < numTerms; i++ {
		d := (t[i] - b.usual.mean[i]) / b.usual.spread[i]
		sum += d * d
	}
	return sum
}

// misses returns the sum of the squared misses, and fills in the normal equations unless they are nil.
func (b *bundle) misses(e estimate, normals []normalEquations) (sum float64) {
	c := e.terms.camera()
	clear(normals)
	for v, at := range e.placings {
		for i, p := range b.plane {
			arm := r3.Add(r3.Scale(p.X, at.x), r3.Scale(p.Y, at.y))
			point := r3.Add(arm, at.origin)
			if !(point.Z > 0) {
				return math.Inf(1)
			}
			x, y := point.X/point.Z, point.Y/point.Z
			bent, d := c.bend(r2.Vec{X: x, Y: y})
			miss := r2.Sub(b.views[v][i], c.pixel(bent))
			if sum += r2.Norm2(miss); normals == nil {
				continue
			}
			s, fx, fy := x*x+y*y, c.Fx, c.Fy
			// How the pixel moves with the point, and so with a turn about the plane's origin.
			du, dv := r3.Scale(fx/point.Z, r3.Vec{X: d.xx, Y: d.xy, Z: -d.xx*x - d.xy*y}), r3.Scale(fy/point.Z, r3.Vec{X: d.xy, Y: d.yy, Z: -d.xy*x - d.yy*y})
			tu, tv := r3.Cross(arm, du), r3.Cross(arm, dv)
			normals[v].add(
				&[...]float64{fx * bent.X, 0, 1, 0, fx * x * s, fx * x * s * s, 2 * fx * x * y, fx * (s + 2*x*x), fx * x * s * s * s, tu.X, tu.Y, tu.Z, du.X, du.Y, du.Z, miss.X},
				&[...]float64{fy * bent.Y, fy * bent.Y, 0, 1, fy * y * s, fy * y * s * s, fy * (s + 2*y*y), 2 * fy * x * y, fy * y * s * s * s, tv.X, tv.Y, tv.Z, dv.X, dv.Y, dv.Z, miss.Y})
		}
	}
	return sum
}

func (n *normalEquations) add(u, v *[viewTerms + 1]float64) {
	for i := range n {
		a, b, row := u[i], v[i], &n[i]
		for j := i; j < len(row); j++ {
			row[j] += a*u[j] + b*v[j]
		}
	}
}

// step returns e after one damped Gauss–Newton step, if there is one.
func (b *bundle) step(e estimate, normals []normalEquations, variance, damping float64) (next estimate, ok bool) {
	// Each block ends with its right-hand side.
	reduced, coupling := mat.NewDense(numTerms, numTerms+1, nil), mat.NewDense(placingTerms, numTerms+1, nil)
	own, eliminated := mat.NewSymDense(placingTerms, nil), make([]mat.Dense, len(normals))
	var chol mat.Cholesky
	var share mat.Dense
	for v := range normals {
		n := &normals[v]
		for i := range placingTerms {
			for j := i; j < placingTerms; j++ {
				own.SetSym(i, j, n[numTerms+i][numTerms+j])
			}
			own.SetSym(i, i, own.At(i, i)*(1+damping))
			for j := range numTerms {
				coupling.Set(i, j, n[j][numTerms+i])
			}
			coupling.Set(i, numTerms, n[numTerms+i][viewTerms])
		}
		if !chol.Factorize(own) || chol.SolveTo(&eliminated[v], coupling) != nil {
			return e, false
		}
		share.Mul(coupling.Slice(0, placingTerms, 0, numTerms).T(), &eliminated[v])
		reduced.Sub(reduced, &share)
		for i := range numTerms {
			row := reduced.RawRowView(i)
			for j := i; j < numTerms; j++ {
				row[j] += n[i][j]
			}
			row[i] += damping * n[i][i]
			row[numTerms] += n[i][viewTerms]
		}
	}

	// The terms are solved for in units of their spreads, since pixels and K3 lie many powers of ten apart.
	free, spread := numTerms-b.held, b.usual.spread[b.held:]
	system, rhs := mat.NewSymDense(free, nil), mat.NewVecDense(free, nil)
	for i := range free {
		t := b.held + i
		for j := i; j < free; j++ {
			system.SetSym(i, j, reduced.At(t, b.held+j)*spread[i]*spread[j])
		}
		system.SetSym(i, i, system.At(i, i)+variance)
		rhs.SetVec(i, reduced.At(t, numTerms)*spread[i]+variance*(b.usual.mean[t]-e.terms[t])/spread[i])
	}
	var camera mat.Cholesky
	if !camera.Factorize(system) || camera.SolveVecTo(rhs, rhs) != nil {
		return e, false
	}
	next.terms = e.terms
	change := mat.NewVecDense(numTerms+1, nil)
	change.SetVec(numTerms, 1)
	for i := range free {
		next.terms[b.held+i] += rhs.AtVec(i) * spread[i]
		change.SetVec(b.held+i, -rhs.AtVec(i)*spread[i])
	}
	var move mat.VecDense
	for v, at := range e.placings {
		move.MulVec(&eliminated[v], change)
		next.placings = append(next.placings, at.moved(move.RawVector().Data))
	}
	return next, true
}

func (p placing) moved(by []float64) placing {
	if axis := (r3.Vec{X: by[0], Y: by[1], Z: by[2]}); axis != (r3.Vec{}) {
		turn := r3.NewRotation(r3.Norm(axis), axis)
		p.x, p.y = turn.Rotate(p.x), turn.Rotate(p.y)
	}
	p.origin = r3.Add(p.origin, r3.Vec{X: by[3], Y: by[4], Z: by[5]})
	return p
}
