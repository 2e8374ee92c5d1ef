package grid

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"
)

// FitAffine is like [FitHomography] for a map without perspective, such as the one
// from a board to a robot arm. It needs three pairs, and minimises the squared
// distances in to. The last row of the result is 0, 0, 1.
func FitAffine(from, to []r2.Vec) (Homography, error) {
	n := len(from)
	if n != len(to) {
		return Homography{}, fmt.Errorf("%w: %d points cannot be paired with %d", ErrDegenerate, n, len(to))
	}
	if n < 3 {
		return Homography{}, fmt.Errorf("%w: an affine map needs 3 pairs, got %d", ErrDegenerate, n)
	}
	var norms [2]Homography
	var rows [2]*mat.Dense
	for side, points := range [...][]r2.Vec{from, to} {
		var err error
		if norms[side], err = normalizer(points); err != nil {
			return Homography{}, err
		}
		rows[side] = mat.NewDense(n, 2, nil)
		for i, p := range points {
			p = norms[side].Apply(p)
			rows[side].SetRow(i, []float64{p.X, p.Y})
		}
	}
	// Both sets are centred, so no shift is left to fit.
	var m mat.Dense
	if mat.Cond(rows[0], 2) > 1e4 || m.Solve(rows[0], rows[1]) != nil || math.Abs(mat.Det(&m)) < 1e-4 {
		return Homography{}, fmt.Errorf("%w: they lie in a line", ErrDegenerate)
	}
	h := norms[0].Then(Homography{m.At(0, 0), m.At(1, 0), 0, m.At(0, 1), m.At(1, 1), 0, 0, 0, 1}).Then(norms[1].Inverse())
	h[8] = 1
	return h, nil
}
