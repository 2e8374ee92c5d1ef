package grid

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// CalibrateOptions are the options of [Calibrate]. Nil means the defaults.
type CalibrateOptions struct {
	// Intrinsics, if set, are taken as they are, and only the distortion is fitted.
	Intrinsics *Intrinsics
}

// fewestCalibrated is how many points in all it takes for a camera and a pose to leave a residual.
const fewestCalibrated = 8

// Calibrate returns the camera that took one or more views of a flat pattern, in pictures of
// the given bounds. The pattern's points are plane, in any one unit of length, and views[i][j]
// is the pixel of plane[j] in picture i. It also returns the root mean square of the distances,
// in pixels, between those and where the camera puts them.
//
// It minimises that distance by Levenberg and Marquardt's method, as Zhang (2000) does. What the
// views leave open tends to an ordinary camera: square pixels, a principal point in the middle,
// small higher terms and a view of 53°. So a single view straightens the part of the picture that its
// points span, but gives the true focal length only if the pattern is tilted by 15° or more.
//
// Points that are too few, not finite or in a line give an [ErrDegenerate].
func Calibrate(plane []r2.Vec, views [][]r2.Vec, bounds image.Rectangle, opts *CalibrateOptions) (c Camera, rms float64, err error) {
	if bounds.Empty() {
		return Camera{}, 0, errors.New("a camera cannot be calibrated for an empty picture")
	}
	if len(views)*len(plane) < fewestCalibrated {
		return Camera{}, 0, fmt.Errorf("%w: a camera needs %d in all, got %d views of %d", ErrDegenerate, fewestCalibrated, len(views), len(plane))
	}
	centring, err := normalizer(plane)
	if err != nil {
		return Camera{}, 0, fmt.Errorf("the plane: %w", err)
	}
	b := bundle{plane: applyAll(centring.Apply, plane), views: views}
	homographies, focals := make([]Homography, len(views)), make([]float64, len(views))
	for i, view := range views {
		if homographies[i], err = FitHomography(b.plane, view); err != nil {
			return Camera{}, 0, fmt.Errorf("view %d: %w", i, err)
		}
		c.Intrinsics = GuessIntrinsics(homographies[i], bounds)
		focals[i] = c.Fx
	}
	slices.Sort(focals)
	c.Fx, c.Fy = focals[len(focals)/2], focals[len(focals)/2]
	if opts != nil && opts.Intrinsics != nil {
		if c.Intrinsics, b.held = *opts.Intrinsics, intrinsicTerms; c.Validate() != nil {
			return Camera{}, 0, c.Validate()
		}
	}
	b.usual = usualCamera(bounds, c.Fx, len(views))

	start := estimate{terms: termsOf(c)}
	for _, h := range homographies {
		x, y, origin := c.axes(h)
		start.placings = append(start.placings, placing{x, y, origin})
	}
	best, sum := b.adjust(start)
	if c = best.terms.camera(); c.Validate() != nil || !finite(sum) {
		return Camera{}, 0, fmt.Errorf("%w: no camera sees a plane so; are the points of each view in the plane's order?", ErrDegenerate)
	}
	return c, math.Sqrt(sum / float64(len(views)*len(plane))), nil
}

func applyAll(f func(r2.Vec) r2.Vec, points []r2.Vec) []r2.Vec {
	moved := make([]r2.Vec, len(points))
	for i, p := range points {
		moved[i] = f(p)
	}
	return moved
}

// cameraTerms are a camera as it is fitted: the logarithms of Fx and of Fy over Fx, then Cx, Cy and the distortion.
type cameraTerms [numTerms]float64

const numTerms, intrinsicTerms = 9, 4

func termsOf(c Camera) cameraTerms {
	return cameraTerms{math.Log(c.Fx), math.Log(c.Fy / c.Fx), c.Cx, c.Cy, c.K1, c.K2, c.P1, c.P2, c.K3}
}

func (t *cameraTerms) camera() Camera {
	return Camera{Intrinsics{math.Exp(t[0]), math.Exp(t[0] + t[1]), t[2], t[3]}, Distortion{t[4], t[5], t[6], t[7], t[8]}}
}

// A cameraPrior is what is expected of each term, and its standard deviation.
type cameraPrior struct{ mean, spread cameraTerms }

// usualCamera has the spreads of webcams, phones and action cameras, roughly. Three views
// fix a camera by themselves unless they are alike, so theirs is all but flat.
func usualCamera(bounds image.Rectangle, focal float64, views int) cameraPrior {
	const enoughViews, flatter = 3, 30
	k := usualIntrinsics(bounds)
	// A long lens sees only small angles, so that it takes larger terms to bend its corners as far.
	s := max(1, focal*focal/r2.Norm2(r2.Scale(0.5, vec(bounds.Size()))))
	p := cameraPrior{termsOf(Camera{Intrinsics: k}), cameraTerms{0.5, 0.001, 0.03 * k.Fx, 0.03 * k.Fx, 0.5 * s, 0.3 * s * s, 0.001, 0.001, 0.1 * s * s * s}}
	if views >= enoughViews {
		for i := range p.spread {
			p.spread[i] *= flatter
		}
	}
	return p
}
