package grid

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"
)

// ErrDegenerate is wrapped by every error about points that fix no
// homography or lattice. The rest of the message gives the reason.
var ErrDegenerate = errors.New("degenerate points")

// A Homography is a perspective map from one plane to another: a 3×3 matrix
// in row order, which acts on the column (x, y, 1) and is defined up to scale.
type Homography [9]float64

// Identity returns the homography that moves nothing.
func Identity() Homography { return Homography{0: 1, 4: 1, 8: 1} }

// Similarity returns the homography that scales about the origin, turns by
// angle radians from the x axis towards the y axis, and then adds shift.
func Similarity(scale, angle float64, shift r2.Vec) Homography {
	sin, cos := math.Sincos(angle)
	return Homography{scale * cos, -scale * sin, shift.X, scale * sin, scale * cos, shift.Y, 0, 0, 1}
}

// Rotation returns the homography that turns by angle radians about centre, from the
// x axis towards the y axis, which is clockwise in an image.
func Rotation(angle float64, centre r2.Vec) Homography {
	return Similarity(1, angle, r2.Sub(centre, r2.Rotate(centre, angle, r2.Vec{})))
}

// translation returns the homography that adds shift.
func translation(shift r2.Vec) Homography { return Homography{1, 0, shift.X, 0, 1, shift.Y, 0, 0, 1} }

// Apply maps p. A point on the horizon maps to one that is not finite.
func (h Homography) Apply(p r2.Vec) r2.Vec {
	w := 1 / (h[6]*p.X + h[7]*p.Y + h[8])
	return r2.Vec{X: (h[0]*p.X + h[1]*p.Y + h[2]) * w, Y: (h[3]*p.X + h[4]*p.Y + h[5]) * w}
}

// Then returns the homography that applies h first and next after it.
func (h Homography) Then(next Homography) Homography {
	var m Homography
	for r := 0; r < 9; r += 3 {
		for c := range 3 {
			m[r+c] = next[r]*h[c] + next[r+1]*h[3+c] + next[r+2]*h[6+c]
		}
	}
	return m
}

// Inverse returns the homography that undoes h. It is not finite if h is
// singular, which no result of [FitHomography] is.
func (h Homography) Inverse() Homography {
	m := Homography{
		h[4]*h[8] - h[5]*h[7], h[2]*h[7] - h[1]*h[8], h[1]*h[5] - h[2]*h[4],
		h[5]*h[6] - h[3]*h[8], h[0]*h[8] - h[2]*h[6], h[2]*h[3] - h[0]*h[5],
		h[3]*h[7] - h[4]*h[6], h[1]*h[6] - h[0]*h[7], h[0]*h[4] - h[1]*h[3],
	}
	return m.scaled(1 / h.det())
}

func (h Homography) det() float64 {
	return h[0]*(h[4]*h[8]-h[5]*h[7]) + h[1]*(h[5]*h[6]-h[3]*h[8]) + h[2]*(h[3]*h[7]-h[4]*h[6])
}

func (h Homography) scaled(f float64) Homography {
	for i := range h {
		h[i] *= f
	}
	return h
}

// FitHomography returns the homography that takes each point of from nearest
// to the point of to at the same index: exactly for four pairs, and by the
// normalised direct linear transform (Hartley and Zisserman, algorithm 4.2)
// for more. Points that fix no invertible map give an [ErrDegenerate].
func FitHomography(from, to []r2.Vec) (Homography, error) {
	if err := checkPairs(from, to); err != nil {
		return Homography{}, err
	}
	normFrom, err := normalizer(from)
	if err != nil {
		return Homography{}, err
	}
	normTo, err := normalizer(to)
	if err != nil {
		return Homography{}, err
	}
	rows := make([]float64, 0, 18*len(from))
	for i := range from {
		p, q := normFrom.Apply(from[i]), normTo.Apply(to[i])
		rows = append(rows,
			p.X, p.Y, 1, 0, 0, 0, -q.X*p.X, -q.X*p.Y, -q.X,
			0, 0, 0, p.X, p.Y, 1, -q.Y*p.X, -q.Y*p.Y, -q.Y)
	}
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(2*len(from), 9, rows), mat.SVDFullV) {
		return Homography{}, fmt.Errorf("%w: the fit does not converge", ErrDegenerate)
	}
	var v mat.Dense
	svd.VTo(&v)
	var h Homography
	mat.Col(h[:], 8, &v)
	// h has unit length here, so its determinant is a measure of flatness.
	if s := svd.Values(nil); s[7] < 1e-8*s[0] || math.Abs(h.det()) < 1e-9 {
		return Homography{}, fmt.Errorf("%w: too many of them coincide or lie in a line", ErrDegenerate)
	}
	if h[8] != 0 {
		h = h.scaled(1 / h[8]) // the denominator is 1 at the centroid of from
	}
	return normFrom.Then(h).Then(normTo.Inverse()), nil
}

// checkPairs says why from and to are too few for a homography, if they are.
func checkPairs(from, to []r2.Vec) error {
	if len(from) != len(to) {
		return fmt.Errorf("%w: %d points cannot be paired with %d", ErrDegenerate, len(from), len(to))
	}
	if len(from) < 4 {
		return fmt.Errorf("%w: a homography needs 4 pairs, got %d", ErrDegenerate, len(from))
	}
	return nil
}

// normalizer returns the similarity that puts the centroid of points at the
// origin and their mean distance from it at √2.
func normalizer(points []r2.Vec) (Homography, error) {
	n := float64(len(points))
	var mean r2.Vec
	for _, p := range points {
		if !finite(p.X, p.Y) {
			return Homography{}, fmt.Errorf("%w: (%g, %g) is not finite", ErrDegenerate, p.X, p.Y)
		}
		mean = r2.Add(mean, r2.Scale(1/n, p))
	}
	var spread float64
	for _, p := range points {
		spread += r2.Norm(r2.Sub(p, mean)) / n
	}
	if !(spread > 1e-12*r2.Norm(mean)) {
		return Homography{}, fmt.Errorf("%w: they all coincide", ErrDegenerate)
	}
	scale := math.Sqrt2 / spread
	return Similarity(scale, 0, r2.Scale(-scale, mean)), nil
}

func finite(values ...float64) bool {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}
