package vision

import (
	"cmp"
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// Measure is the function [Measure] with the rig's size and, unless the options have their own intrinsics, its camera.
func (r *Rig) Measure(board Board, img image.Image, reading Reading, opts *MeasureOptions) ([]Measured, error) {
	var o MeasureOptions
	if opts != nil {
		o = *opts
	}
	if k := r.Intrinsics; o.Intrinsics == nil && k != nil {
		h := r.resizing(img.Bounds())
		middle := h.Apply(r2.Vec{X: k.Cx, Y: k.Cy})
		o.Intrinsics = &grid.Intrinsics{Fx: h[0] * k.Fx, Fy: h[4] * k.Fy, Cx: middle.X, Cy: middle.Y}
		o.Distortion = r.Distortion
	}
	return Measure(board, img, reading, r.Size, &o)
}

// resizing takes the rig's pixels to those of a picture from the same camera at another
// resolution. To change a picture's shape, cameras keep its width and crop about the middle.
func (r *Rig) resizing(bounds image.Rectangle) grid.Homography {
	if bounds.Size() == r.Picture || r.Picture.X <= 0 || bounds.Empty() {
		return grid.Identity()
	}
	k := float64(bounds.Dx()) / float64(r.Picture.X)
	return grid.Homography{
		k, 0, (k - 1) / 2,
		0, k, (float64(bounds.Dy()-1) - k*float64(r.Picture.Y-1)) / 2,
		0, 0, 1,
	}
}

// fitCamera fills in what the options leave open of the camera and of the river, and the residual.
func (r *Rig) fitCamera(img image.Image, o *CalibrateOptions) error {
	seen, measured := sightCrossings(r.Board, img)
	var lens *grid.Camera
	if measured && o.Distortion == nil {
		if c, river, ok := fitLens(seen, img.Bounds(), r.Size, o.Intrinsics); ok {
			lens, r.Intrinsics, r.Distortion = &c, &c.Intrinsics, c.Distortion
			r.Size.River = cmp.Or(o.Size.River, river*r.Size.Rank)
		}
	}
	rule, err := newRuler(r.Board, img, r.Size, &MeasureOptions{Intrinsics: r.Intrinsics, Distortion: r.Distortion})
	if err != nil {
		return err
	}
	if measured {
		r.Residual = rule.residual(seen)
	}
	switch {
	case o.Intrinsics != nil:
	case lens == nil:
		r.Intrinsics = r.fitFocal(rule, img, grid.GuessIntrinsics(rule.view, img.Bounds()))
	default:
		// The guess is for a principal point in the middle, so the view is moved there.
		guess := grid.GuessIntrinsics(rule.view, img.Bounds())
		guess = grid.GuessIntrinsics(rule.view.Then(grid.Similarity(1, 0, r2.Vec{X: guess.Cx - lens.Cx, Y: guess.Cy - lens.Cy})), img.Bounds())
		c := refocused(*lens, guess.Fx)
		if k := r.fitFocal(rule, img, c.Intrinsics); k != nil {
			c = refocused(c, k.Fx)
		}
		r.Intrinsics, r.Distortion = &c.Intrinsics, c.Distortion
	}
	return nil
}

// fitFocal finds the focal length of a camera that looks almost straight down, which
// the board's lines do not give away. The pieces do: the nearer the camera, the further
// their tops spread outwards from their points. It returns nil where it has nothing to add to the guess.
func (r *Rig) fitFocal(rule *ruler, img image.Image, guess grid.Intrinsics) (best *grid.Intrinsics) {
	const (
		telling     = 15 * math.Pi / 180 // the tilt from which the lines say more
		placing     = 0.1                // how well pieces are centred, in cells; generous, as a player's errors are alike
		usualSpread = 0.5                // of the logarithm of focal lengths
	)
	if pose, err := grid.FitPose(rule.view, guess); err != nil || pose.Tilt() > telling {
		return nil
	}
	reading, err := Read(r.Board, img, &ReadOptions{Set: r.Set})
	if err != nil || len(reading.Pieces) == 0 {
		return nil
	}
	tops := make([]r2.Vec, len(reading.Pieces))
	for i, seen := range reading.Pieces {
		tops[i] = rule.top(img, seen).Center
	}

	size, least := r.Size, math.Inf(1)
	const shortest, longest, step = -1.2, 1.5, 0.02 // logarithms of the focal length over the guess: a wide angle to a long lens
	for t := shortest; t <= longest; t += step {
		k := guess
		k.Fx, k.Fy = k.Fx*math.Exp(t), k.Fy*math.Exp(t)
		pose, err := grid.FitPose(rule.view, k)
		if err != nil {
			continue
		}
		cost := t * t / (usualSpread * usualSpread)
		for i, top := range tops {
			miss := r2.Sub(pose.Below(top, cmp.Or(size.PieceHeight, detect.UsualHeight*size.File)), size.Point(reading.Pieces[i].Square))
			cost += 2 * math.Log1p(r2.Norm2(r2.Scale(1/(placing*size.File), miss))/2) // a stray piece counts for little
		}
		if cost < least {
			best, least = &k, cost
		}
	}
	return best
}
