package vision

import (
	"cmp"
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// Measure is the function [Measure] with the rig's size and, unless the options have their own, its intrinsics.
func (r *Rig) Measure(board Board, img image.Image, reading Reading, opts *MeasureOptions) ([]Measured, error) {
	var o MeasureOptions
	if opts != nil {
		o = *opts
	}
	if k := r.Intrinsics; o.Intrinsics == nil && k != nil {
		h := r.resizing(img.Bounds())
		middle := h.Apply(r2.Vec{X: k.Cx, Y: k.Cy})
		o.Intrinsics = &grid.Intrinsics{Fx: h[0] * k.Fx, Fy: h[4] * k.Fy, Cx: middle.X, Cy: middle.Y}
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

// fitIntrinsics finds the focal length of a camera that looks almost straight down, which
// the board's lines do not give away. The pieces do: the nearer the camera, the further
// their tops spread outwards from their points. It returns nil where it has nothing to add.
func fitIntrinsics(board Board, img image.Image, size Size, set *PieceSet) *grid.Intrinsics {
	const (
		telling     = 15 * math.Pi / 180 // the tilt from which the lines say more
		placing     = 0.1                // how well pieces are centred, in cells; generous, as a player's errors are alike
		usualSpread = 0.5                // of the logarithm of focal lengths
	)
	bounds := img.Bounds()
	r, err := newRuler(board, bounds, size, nil)
	if err != nil || math.Abs(r.pose.Axis.Z) < math.Cos(telling) {
		return nil
	}
	reading, err := Read(board, img, &ReadOptions{Set: set})
	if err != nil || len(reading.Pieces) == 0 {
		return nil
	}
	tops := make([]r2.Vec, len(reading.Pieces))
	for i, seen := range reading.Pieces {
		tops[i] = r.top(img, seen).Center
	}
	var points, pixels [4]r2.Vec
	for i, sq := range [...]xiangqi.Square{0, boardCols - 1, xiangqi.NumSquares - 1, xiangqi.NumSquares - boardCols} {
		points[i], pixels[i] = r.size.Point(sq), board.Pixel(sq)
	}
	view, err := grid.FitHomography(points[:], pixels[:])
	if err != nil {
		return nil
	}

	var best *grid.Intrinsics
	guess, least := grid.GuessIntrinsics(view, bounds), math.Inf(1)
	const shortest, longest, step = -1.2, 1.5, 0.02 // logarithms of the focal length over the guess: a wide angle to a long lens
	for t := shortest; t <= longest; t += step {
		k := guess
		k.Fx, k.Fy = k.Fx*math.Exp(t), k.Fy*math.Exp(t)
		pose, err := grid.FitPose(view, k)
		if err != nil {
			continue
		}
		cost := t * t / (usualSpread * usualSpread)
		for i, top := range tops {
			miss := r2.Sub(pose.Below(top, cmp.Or(size.PieceHeight, detect.UsualHeight*size.File)), r.size.Point(reading.Pieces[i].Square))
			cost += 2 * math.Log1p(r2.Norm2(r2.Scale(1/(placing*size.File), miss))/2) // a stray piece counts for little
		}
		if cost < least {
			best, least = &k, cost
		}
	}
	return best
}
