package grid

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"
)

const (
	// A lens is three unknowns more than a perspective's eight, and is fitted only to so many points.
	bentUnknowns, enoughForLens = 11, 14

	// lensSignificance is the F ratio from which a lens is believed. Noise alone reaches it
	// less than once in a thousand fits.
	lensSignificance = 10

	// negligibleMiss is the root mean square, in cells, under which no lens is looked for.
	negligibleMiss = 1e-3
)

// fitBent returns the lattice that takes plane nearest to pixels, with a lens if they clearly show one.
func fitBent(layout Layout, plane, pixels []r2.Vec) (Lattice, error) {
	view, err := FitHomography(plane, pixels)
	if err != nil {
		return Lattice{}, err
	}
	flat := makeLattice(layout, view, 0, Identity())
	misses := func(l *Lattice) (sum float64) {
		for i, p := range pixels {
			sum += r2.Norm2(r2.Sub(l.Plane(p), plane[i]))
		}
		return sum
	}
	n, before := len(plane), misses(&flat)
	if n < enoughForLens || before < float64(n)*negligibleMiss*negligibleMiss {
		return flat, nil
	}
	bent, ok := fitDivision(layout, plane, pixels)
	if ok {
		after := misses(&bent)
		ok = (before-after)/(bentUnknowns-8) > lensSignificance*after/float64(2*n-bentUnknowns)
	}
	if !ok {
		return flat, nil
	}
	return bent, nil
}

// fitDivision fits a perspective and a lens with any centre, to points that fix a homography.
//
// Together the two are one 3×4 matrix on (x, y, 1, x²+y²), which is linear to fit. The
// lens is in that matrix's null vector: (c, 1, |c|² − 1/k) for a centre c.
func fitDivision(layout Layout, plane, pixels []r2.Vec) (l Lattice, ok bool) {
	normPlane, _ := normalizer(plane)
	normPixels, _ := normalizer(pixels)
	rows, rhs := make([]float64, 0, 2*bentUnknowns*len(plane)), make([]float64, 0, 2*len(plane))
	for i := range plane {
		p, q := normPixels.Apply(pixels[i]), normPlane.Apply(plane[i])
		s := r2.Norm2(p)
		rows = append(rows,
			p.X, p.Y, 1, s, 0, 0, 0, 0, -q.X*p.X, -q.X*p.Y, -q.X*s,
			0, 0, 0, 0, p.X, p.Y, 1, s, -q.Y*p.X, -q.Y*p.Y, -q.Y*s)
		rhs = append(rhs, q.X, q.Y)
	}
	var solution mat.VecDense
	if solution.SolveVec(mat.NewDense(len(rhs), bentUnknowns, rows), mat.NewVecDense(len(rhs), rhs)) != nil {
		return Lattice{}, false
	}
	m := solution.RawVector().Data
	// With its third element 1, the rest of the null vector solves a system of 3×3.
	rest := Homography{m[0], m[1], m[3], m[4], m[5], m[7], m[8], m[9], m[10]}.Inverse()
	null := func(i int) float64 { return -rest[3*i]*m[2] - rest[3*i+1]*m[6] - rest[3*i+2] }
	centre := r2.Vec{X: null(0), Y: null(1)}
	k := 1 / (r2.Norm2(centre) - null(2))

	// As elsewhere, the lens's unit of length is about the reach of the picture.
	reach := 0.0
	for _, p := range pixels {
		reach = max(reach, r2.Norm(r2.Sub(normPixels.Apply(p), centre)))
	}
	if k *= reach * reach; !(math.Abs(k) < strongestLens) {
		return Lattice{}, false
	}
	sensor := Similarity(reach, 0, centre).Then(normPixels.Inverse())
	toLens := sensor.Inverse()
	view, err := FitHomography(plane, applyAll(func(p r2.Vec) r2.Vec { return straighten(toLens.Apply(p), k) }, pixels))
	return makeLattice(layout, view, k, sensor), err == nil
}
