package grid

import (
	"errors"
	"fmt"
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

// ErrIntrinsics is wrapped by every error about [Intrinsics] that no camera can have.
var ErrIntrinsics = errors.New("bad camera intrinsics")

// Intrinsics describe a pinhole camera in pixels: its focal lengths and its principal point.
type Intrinsics struct {
	Fx float64 `json:"fx"`
	Fy float64 `json:"fy"`
	Cx float64 `json:"cx"`
	Cy float64 `json:"cy"`
}

// Validate returns an [ErrIntrinsics] unless all four are finite and the focal lengths positive.
func (k Intrinsics) Validate() error {
	if !finite(k.Fx, k.Fy, k.Cx, k.Cy) || k.Fx <= 0 || k.Fy <= 0 {
		return fmt.Errorf("%w: %g,%g,%g,%g must be finite, and the focal lengths positive", ErrIntrinsics, k.Fx, k.Fy, k.Cx, k.Cy)
	}
	return nil
}

// columns returns the board's two axes and its origin as the camera sees them, up to one factor.
func (k Intrinsics) columns(view Homography) (x, y, origin r3.Vec) {
	h := view.Then(Homography{1 / k.Fx, 0, -k.Cx / k.Fx, 0, 1 / k.Fy, -k.Cy / k.Fy, 0, 0, 1})
	return r3.Vec{X: h[0], Y: h[3], Z: h[6]}, r3.Vec{X: h[1], Y: h[4], Z: h[7]}, r3.Vec{X: h[2], Y: h[5], Z: h[8]}
}

// axes is like columns, but in the board's unit of length and with axes that are square.
func (k Intrinsics) axes(view Homography) (x, y, origin r3.Vec) {
	x, y, origin = k.columns(view)
	// The nearest square pair of axes lies evenly about the bisectors of these.
	sum, difference := r3.Unit(r3.Add(r3.Unit(x), r3.Unit(y))), r3.Unit(r3.Sub(r3.Unit(x), r3.Unit(y)))
	scale := math.Copysign(1/math.Sqrt(r3.Norm(r3.Cross(x, y))), origin.Z) // the board is in front
	half := math.Copysign(math.Sqrt2/2, origin.Z)
	return r3.Scale(half, r3.Add(sum, difference)), r3.Scale(half, r3.Sub(sum, difference)), r3.Scale(scale, origin)
}

// GuessIntrinsics returns likely intrinsics for a picture with the given bounds, where
// view takes true lengths on a board to pixels. It assumes square pixels and a principal
// point in the middle. A board that is tilted by 15° or more gives the focal length away;
// as it comes to face the camera, the guess tends to an ordinary lens of 53°.
func GuessIntrinsics(view Homography, bounds image.Rectangle) Intrinsics {
	const (
		usualSpread = 0.35  // of the logarithm of focal lengths
		squareness  = 0.004 // how well lengths on a board are known

		// The logarithms that are tried, from a view of 130° to one of 8°.
		widest, longest, step = -1.5, 2, 0.005
	)
	k := usualIntrinsics(bounds)
	usual, best, least := k.Fx, k, math.Inf(1)
	for t := widest; t <= longest; t += step {
		k.Fx = usual * math.Exp(t)
		k.Fy = k.Fx
		// The right focal length makes the axes square and equally long.
		x, y, _ := k.columns(view)
		skew := math.Hypot(r3.Norm2(x)-r3.Norm2(y), 2*r3.Dot(x, y)) / (r3.Norm2(x) + r3.Norm2(y))
		if cost := math.Hypot(skew/squareness, t/usualSpread); cost < least {
			best, least = k, cost
		}
	}
	return best
}

// usualIntrinsics are those of an ordinary lens of 53°, in the middle of a picture.
func usualIntrinsics(bounds image.Rectangle) Intrinsics {
	focal := float64(max(bounds.Dx(), bounds.Dy()))
	return Intrinsics{focal, focal, float64(bounds.Min.X+bounds.Max.X-1) / 2, float64(bounds.Min.Y+bounds.Max.Y-1) / 2}
}

// A Pose is where a camera stands over a board, in the board's coordinates and unit of
// length. Z is the height above the board, on the camera's side of it.
type Pose struct {
	Camera r3.Vec // the centre of projection
	Axis   r3.Vec // the unit vector along which it looks
}

// FitPose returns the pose of a camera that has the intrinsics k, where view takes true
// lengths on a board, such as millimetres, to pixels. [FitHomography] makes such a view,
// whose origin should be on the board. A view of the board edge on is an [ErrDegenerate].
func FitPose(view Homography, k Intrinsics) (Pose, error) {
	if err := k.Validate(); err != nil {
		return Pose{}, err
	}
	x, y, origin := k.axes(view)
	up := r3.Cross(x, y)
	if r3.Dot(up, origin) > 0 {
		up = r3.Scale(-1, up)
	}
	p := Pose{
		Camera: r3.Vec{X: -r3.Dot(x, origin), Y: -r3.Dot(y, origin), Z: -r3.Dot(up, origin)},
		Axis:   r3.Vec{X: x.Z, Y: y.Z, Z: up.Z},
	}
	if !finite(p.Camera.X, p.Camera.Y, p.Camera.Z) || !(p.Camera.Z > 1e-6*r3.Norm(origin)) {
		return Pose{}, fmt.Errorf("%w: the camera lies in the plane of the board", ErrDegenerate)
	}
	return p, nil
}

// Tilt returns the angle between the camera's axis and straight down, in radians.
func (p Pose) Tilt() float64 { return math.Atan2(math.Hypot(p.Axis.X, p.Axis.Y), -p.Axis.Z) }

// Depth returns the distance along the camera's axis to a point of the board, which is what
// a depth camera reads there.
func (p Pose) Depth(at r2.Vec) float64 {
	return r3.Dot(r3.Sub(r3.Vec{X: at.X, Y: at.Y}, p.Camera), p.Axis)
}

// Below corrects for parallax. It returns the point of the board straight below something
// at the given height that appears to lie at seen, such as the centre of a piece's top.
func (p Pose) Below(seen r2.Vec, height float64) r2.Vec {
	return r2.Add(seen, r2.Scale(height/p.Camera.Z, r2.Sub(r2.Vec{X: p.Camera.X, Y: p.Camera.Y}, seen)))
}
