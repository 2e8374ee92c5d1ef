package grid

import (
	"image"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lines"
)

// The unknowns of an adjustment are a small homography of the plane, the lens
// term, and the height of each gap.
const (
	lensUnknown = 8
	gapUnknown  = 9

	// lensPrior pulls the lens term to zero where the lines say little about
	// it. It is the squared ratio of a mark's usual miss to a usual lens term.
	lensPrior = 0.05
	maxLens   = 0.45

	// A gap may be from half to twice as high as the caller said.
	gapRange = 2.0

	// lineTolerance is how far, in cells, a mark may lie from its line once a
	// lattice fits.
	lineTolerance = 0.1

	// flatEnough is the median miss, in cells, up to which a board counts as flat.
	flatEnough = 0.025

	// widestMiss is how far from its line, in cells, a mark is still taken to be of it.
	// Farther out, the next line would be as likely.
	widestMiss = 0.35

	anchorWeight = 0.2  // beside the 1 of a clear mark
	damping      = 0.01 // holds still what nothing else decides
)

// An adjustment moves a lattice onto the marks of a survey by iteratively
// reweighted Gauss-Newton steps on their distances from its lines.
type adjustment struct {
	survey   *survey
	polarity lines.Polarity
	span     span

	// anchors, if any, are the pixels where the corners are thought to be.
	// They decide whatever the marks leave open.
	anchors []r2.Vec

	borderDoubt float64 // the share of their weight that the outermost lines lose
	stiffness   float64 // strengthens the prior on the lens
}

// run takes a step at each of the tolerances, which should narrow.
func (a adjustment) run(l Lattice, tolerances ...float64) Lattice {
	for _, tolerance := range tolerances {
		l = a.step(l, tolerance)
	}
	return l
}

// The share of their weight that the outermost lines lose. The inner lines go first, to tell
// the outermost from a frame beside them. After that they say where the outermost must be,
// the more so the flatter the board is.
const firstDoubt, flatDoubt, roughDoubt = 0.9975, 0.9, 0.6

// polish takes the last steps, at a tolerance that suits how well l fits. A
// flat board gets a narrow one. A wrinkled sheet gets a wide one and a stiff
// lens, or the fit would cling to a few cells and swing out at the corners.
func (a adjustment) polish(l Lattice) Lattice {
	const (
		innerSteps, flatSteps, roughSteps = 3, 6, 12

		usualMiss       = 0.005 // cells, on a flat board; what lensPrior was set for
		missesTolerated = 10
		narrowest       = 0.03 // cells
	)
	// The steps start over when the fit first comes flat, as it may still hang on a frame.
	for i, flat := 0, false; i < roughSteps; i++ {
		rough := a.roughness(&l)
		if rough < flatEnough && !flat {
			i, flat = 0, true
		}
		if i >= flatSteps && rough < flatEnough {
			break
		}
		a.stiffness = rough * rough / (usualMiss * usualMiss)
		least := narrowest
		switch {
		case i < innerSteps:
			a.borderDoubt, least = firstDoubt, growTolerance
		case rough < flatEnough:
			a.borderDoubt = flatDoubt
		default:
			a.borderDoubt = roughDoubt
		}
		l = a.step(l, clamp(missesTolerated*rough, least, 0.5))
	}
	return l
}

// roughness returns the typical distance, in cells, of the inner lines from
// those of l.
func (a adjustment) roughness(l *Lattice) float64 {
	return a.innerMiss(a.survey.tally(l, a.span, a.polarity, widestMiss))
}

// innerMiss returns the median miss of t without its outermost lines, for which a
// frame may stand in. It spoils t.
func (a adjustment) innerMiss(t tally) float64 {
	for st := range a.span.all {
		if a.span.isBorder(st) {
			t.hits[a.span.index(st)].score = 0
		}
	}
	return t.medianMiss()
}

// slack returns the tolerance within which a mark bears l out.
func (a adjustment) slack(l *Lattice) float64 {
	return min(max(3*a.roughness(l), lineTolerance), 2*lineTolerance)
}

func (a adjustment) step(l Lattice, tolerance float64) Lattice {
	n := gapUnknown + len(l.layout.Gaps)
	normal, rhs, row := make([]float64, n*n), make([]float64, n), make([]float64, n)

	// observe asks that a mark lie on a given line.
	observe := func(m *planeMark, vertical bool, line int, weight float64) {
		clear(row)
		p, h, radius2 := m.plane, &l.viewInv, r2.Norm2(m.sensed)
		w := h[6]*m.sensed.X + h[7]*m.sensed.Y + h[8]*(1+l.k*radius2)
		lens := r2.Scale(radius2/w, r2.Vec{X: h[2] - p.X*h[8], Y: h[5] - p.Y*h[8]}) // how p moves with k
		var miss float64
		if vertical {
			miss = p.X - float64(line)
			row[0], row[1], row[2], row[6], row[7], row[lensUnknown] = p.X, p.Y, 1, -p.X*p.X, -p.X*p.Y, lens.X
		} else {
			miss = p.Y - l.layout.lineY(line)
			row[3], row[4], row[5], row[6], row[7], row[lensUnknown] = p.X, p.Y, 1, -p.Y*p.X, -p.Y*p.Y, lens.Y
			for i, g := range l.layout.Gaps {
				if g.After < line {
					row[gapUnknown+i] = -1
				}
			}
		}
		for i, v := range row {
			if v *= weight; v != 0 {
				rhs[i] -= v * miss
				sums := normal[i*n+i : i*n+n]
				for j, u := range row[i:][:len(sums)] {
					sums[j] += v * u
				}
			}
		}
	}

	marks := a.survey.project(&l, a.polarity)
	t, all, i := countHits(marks, &l.layout, r2.Vec{}, a.span, tolerance), l.layout.span(), -1
	for st := range a.span.all {
		i++
		weight := float64(t.hits[i].score)
		if weight == 0 || st.vertical && l.layout.isGap(st.half>>1) {
			continue
		}
		// An outermost line is often thickened outwards, or has a frame beside it.
		if a.span == all && all.isBorder(st) {
			weight *= 1 - a.borderDoubt
		}
		observe(&marks[t.hits[i].mark], st.vertical, st.line, weight)
	}
	for i, pixel := range a.anchors {
		corner := [4]image.Point{{}, {X: all.Max.X}, all.Max, {Y: all.Max.Y}}[i]
		m := planeMark{sensed: l.sensorInv.Apply(pixel), plane: l.Plane(pixel)}
		weight := anchorWeight / (1 + r2.Norm2(r2.Sub(m.plane, l.At(corner.X, corner.Y)))/(tolerance*tolerance))
		observe(&m, true, corner.X, weight)
		observe(&m, false, corner.Y, weight)
	}
	for i := range n {
		normal[i*n+i] += damping
	}
	prior := lensPrior * max(a.stiffness, 1)
	normal[lensUnknown*n+lensUnknown] += prior
	rhs[lensUnknown] -= prior * l.k

	var chol mat.Cholesky
	var solution mat.VecDense
	if !chol.Factorize(mat.NewSymDense(n, normal)) || chol.SolveVecTo(&solution, mat.NewVecDense(n, rhs)) != nil {
		return l
	}
	d := solution.RawVector().Data
	layout := l.layout.clone()
	for i := range layout.Gaps {
		g := &layout.Gaps[i]
		g.Height = max(g.Height+d[gapUnknown+i], g.Height/2)
	}
	move := Homography{1 + d[0], d[1], d[2], d[3], 1 + d[4], d[5], d[6], d[7], 1}
	return makeLattice(layout, move.Inverse().Then(l.view), clamp(l.k+d[lensUnknown], -maxLens, maxLens), l.sensor)
}

// isBorder reports whether st lies on one of the four outermost lines of w.
func (w span) isBorder(st halfLine) bool {
	if st.vertical {
		return st.line == w.Min.X || st.line == w.Max.X
	}
	return st.line == w.Min.Y || st.line == w.Max.Y
}

// centredLens returns l with a lens at the centre of frame, unless it has one.
func (l Lattice) centredLens(frame image.Rectangle) Lattice {
	if l.k != 0 {
		return l
	}
	sum := frame.Min.Add(frame.Max)
	centre := r2.Vec{X: float64(sum.X-1) / 2, Y: float64(sum.Y-1) / 2}
	sensor := Similarity(math.Hypot(float64(frame.Dx()), float64(frame.Dy()))/2, 0, centre)
	return makeLattice(l.layout, l.view.Then(l.sensor).Then(sensor.Inverse()), 0, sensor)
}

// withLayout returns the lattice of another layout between the same corners.
func (l Lattice) withLayout(layout Layout) Lattice {
	from, to := layout.corners(), l.layout.corners()
	sx, sy := (to[2].X-to[0].X)/(from[2].X-from[0].X), (to[2].Y-to[0].Y)/(from[2].Y-from[0].Y)
	l.layout = layout
	return l.MovePlane(Homography{sx, 0, to[0].X - sx*from[0].X, 0, sy, to[0].Y - sy*from[0].Y, 0, 0, 1})
}

// withGap returns l, between the same corners, with another height for gap i.
func (l Lattice) withGap(i int, height float64) Lattice {
	layout := l.layout.clone()
	layout.Gaps[i].Height = height
	return l.withLayout(layout)
}

// like returns the lattice of points l as the kind of board that layout is.
func (l Lattice) like(layout Layout) Lattice {
	layout.Gaps = l.layout.Gaps
	return l.withLayout(layout)
}
