package grid

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// A Distortion is a lens in the Brown–Conrady model, with the five terms of OpenCV in
// their order: K1, K2 and K3 are radial, and P1 and P2 tangential. K1 is negative for
// barrel distortion. The zero Distortion is a perfect lens.
type Distortion struct {
	K1 float64 `json:"k1"`
	K2 float64 `json:"k2"`
	P1 float64 `json:"p1"`
	P2 float64 `json:"p2"`
	K3 float64 `json:"k3"`
}

// A Camera is a pinhole behind a lens whose centre is the principal point. [Calibrate] fits one.
//
// [NewMap] with Distort straightens its pictures, and with Straighten distorts straight ones.
type Camera struct {
	Intrinsics
	Distortion
}

// Validate returns an [ErrIntrinsics] unless all terms are finite and the focal lengths positive.
func (c Camera) Validate() error {
	if !finite(c.K1, c.K2, c.P1, c.P2, c.K3) {
		return fmt.Errorf("%w: the distortion %g,%g,%g,%g,%g must be finite", ErrIntrinsics, c.K1, c.K2, c.P1, c.P2, c.K3)
	}
	return c.Intrinsics.Validate()
}

// Distort returns where the camera shows what a perfect lens would show at the pixel ideal.
// Far from its centre a polynomial lens folds back into the picture; from there on the result is NaN.
func (c Camera) Distort(ideal r2.Vec) r2.Vec {
	p := c.ray(ideal)
	if c.folds(r2.Norm2(p)) {
		return noPixel()
	}
	bent, _ := c.bend(p)
	return c.pixel(bent)
}

// Straighten is the inverse of [Camera.Distort]. It is NaN for a pixel that the lens does not reach.
func (c Camera) Straighten(pixel r2.Vec) r2.Vec {
	const mostSteps, settled = 60, 1e-12
	target := c.ray(pixel)
	// Newton's method, from the centre. A step is halved until it gains and stays inside the fold.
	p, step, miss := r2.Vec{}, target, r2.Norm2(target)
	for range mostSteps {
		if miss < settled*settled {
			return c.pixel(p)
		}
		next := r2.Add(p, step)
		bent, slope := c.bend(next)
		if left := r2.Sub(target, bent); r2.Norm2(left) < miss && !c.folds(r2.Norm2(next)) {
			p, step, miss = next, slope.solve(left), r2.Norm2(left)
		} else {
			step = r2.Scale(0.5, step)
		}
	}
	return noPixel()
}

func noPixel() r2.Vec { return r2.Vec{X: math.NaN(), Y: math.NaN()} }

// ray returns where the ray of a pixel meets the plane one unit in front of the camera.
func (k Intrinsics) ray(pixel r2.Vec) r2.Vec {
	return r2.Vec{X: (pixel.X - k.Cx) / k.Fx, Y: (pixel.Y - k.Cy) / k.Fy}
}

// pixel is the inverse of ray.
func (k Intrinsics) pixel(ray r2.Vec) r2.Vec {
	return r2.Vec{X: k.Fx*ray.X + k.Cx, Y: k.Fy*ray.Y + k.Cy}
}

// A slope is the derivative of a distortion, which is a symmetric matrix.
type slope struct{ xx, xy, yy float64 }

func (s slope) solve(v r2.Vec) r2.Vec {
	return r2.Scale(1/(s.xx*s.yy-s.xy*s.xy), r2.Vec{X: s.yy*v.X - s.xy*v.Y, Y: s.xx*v.Y - s.xy*v.X})
}

// bend applies the distortion to a ray.
func (d *Distortion) bend(p r2.Vec) (r2.Vec, slope) {
	x, y, s := p.X, p.Y, r2.Norm2(p)
	radial, growth := 1+s*(d.K1+s*(d.K2+s*d.K3)), 2*(d.K1+s*(2*d.K2+s*3*d.K3))
	bent := r2.Vec{X: x*radial + 2*d.P1*x*y + d.P2*(s+2*x*x), Y: y*radial + d.P1*(s+2*y*y) + 2*d.P2*x*y}
	return bent, slope{
		xx: radial + growth*x*x + 2*d.P1*y + 6*d.P2*x,
		xy: growth*x*y + 2*d.P1*x + 2*d.P2*y,
		yy: radial + growth*y*y + 6*d.P1*y + 2*d.P2*x,
	}
}

// folds reports whether the distorted radius stops growing anywhere up to a squared radius s.
func (d *Distortion) folds(s float64) bool {
	// Its derivative is a cubic in s, which is least at s or at its one local minimum.
	a, b, c := 3*d.K1, 5*d.K2, 7*d.K3
	falls := func(s float64) bool { return !(1+s*(a+s*(b+s*c)) > 0) }
	root := math.Sqrt(b*b - 3*a*c)
	least := -a / (b + root)
	if b < 0 {
		least = (root - b) / (3 * c)
	}
	return falls(s) || least > 0 && least < s && falls(least)
}
