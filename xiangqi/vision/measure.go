package vision

import (
	"cmp"
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// Measured is where a piece stands, in millimetres.
type Measured struct {
	Square xiangqi.Square
	Piece  xiangqi.Piece
	// Center is the middle of the piece's base, in the board coordinates of [Size].
	Center r2.Vec
	// Height is that of the piece's top. Where the depth image has too few readings
	// on it, it is that of the other pieces, or else [Size.PieceHeight], which may be 0.
	Height float64
	// HasDepth says that Height comes from depth readings on this very piece.
	HasDepth bool
}

// MeasureOptions are the options of [Measure]. Nil means the defaults.
type MeasureOptions struct {
	// Intrinsics are those of the camera. If they are nil, [grid.GuessIntrinsics] stands in.
	Intrinsics *grid.Intrinsics
	// Distortion is that of the camera's lens, and needs Intrinsics. If it is zero, the board's own lens term stands in.
	Distortion grid.Distortion
	// Depth is a 16-bit grey image, registered to the picture, of distances along the
	// camera's axis in millimetres. 0 is no reading.
	Depth image.Image
}

// Measure returns where each piece of a reading of img stands, in the order of
// [Reading.Pieces]. It fits circles to the rim and the rings of each top, to a fraction
// of a pixel, and corrects for the parallax of the top's height. With neither a depth
// image nor a height in size, it takes pieces to be 0.3 of a file pitch high.
//
// The errors are [ErrNoBoard], [ErrBadSize], [ErrDepth] and [grid.ErrIntrinsics].
func Measure(board Board, img image.Image, reading Reading, size Size, opts *MeasureOptions) ([]Measured, error) {
	if opts == nil {
		opts = new(MeasureOptions)
	}
	r, err := newRuler(board, img, size, opts)
	if err != nil {
		return nil, err
	}
	tops := make([]circle.Circle, len(reading.Pieces))
	measured := make([]Measured, len(tops))
	for i, seen := range reading.Pieces {
		tops[i] = r.top(img, seen)
		measured[i] = Measured{Square: seen.Square, Piece: seen.Piece, Height: size.PieceHeight}
	}
	common := cmp.Or(size.PieceHeight, detect.UsualHeight*size.File)
	if opts.Depth != nil {
		if common, err = r.measureHeights(measured, tops, opts.Depth, img.Bounds()); err != nil {
			return nil, err
		}
	}
	for i := range measured {
		// The pieces of a set are equally high, and all of them together have less noise than one.
		height := common
		if m := measured[i]; m.HasDepth && math.Abs(m.Height-common) > common/8 {
			height = m.Height
		}
		if height >= r.pose.Camera.Z/2 {
			return nil, msg.Errorf("%w: pieces %.0f mm high do not fit under a camera %.0f mm above the board", ErrBadSize, height, r.pose.Camera.Z)
		}
		measured[i].Center = r.pose.Below(tops[i].Center, height)
	}
	return measured, nil
}

// top returns the circle of the board that a piece's top hides.
func (r *ruler) top(img image.Image, seen Seen) circle.Circle {
	// Chosen by trial, on rendered pieces seen aslant.
	const (
		smallest, largest = 20, 40 // the radius in the patch, in pixels: the picture's own, within reason
		margin            = 1.8    // half the patch's side, in radii
		contrast          = 6      // grey levels: a top's rim against its own side wall
		// Shares of the circle: all of it, as near as is seen; and from an arc that says nothing to one that is trusted.
		whole, arc, most = 0.9, 0.5, 0.75
	)
	centre := r.plane(seen.Pixel)
	at := func(dx, dy float64) r2.Vec {
		return r2.Sub(r.pixel(r2.Add(centre, r2.Vec{X: dx, Y: dy})), seen.Pixel)
	}
	perMM := math.Sqrt(math.Abs(r2.Cross(at(1, 0), at(0, 1))))
	rough := circle.Circle{Center: centre, Radius: cmp.Or(seen.Radius/perMM, sight.UsualRadius*r.size.File)}

	radius := min(max(rough.Radius*perMM, smallest), largest)
	if math.IsNaN(radius) {
		return rough
	}
	half, step := math.Ceil(margin*radius), rough.Radius/radius
	toBoard := func(p r2.Vec) r2.Vec { return r2.Add(centre, r2.Scale(step, r2.Sub(p, r2.Vec{X: half, Y: half}))) }
	side := 2*int(half) + 1
	patch := grid.NewMap(image.Pt(side, side), func(p r2.Vec) r2.Vec { return r.pixel(toBoard(p)) }, nil).RGBA(nil, img)
	start := circle.Circle{Center: r2.Vec{X: half, Y: half}, Radius: radius}
	fitted := circle.Refine(patch, start, &circle.RefineOptions{Reach: radius / 3, Contrast: contrast, Sharp: true})
	if fitted.Score > 0 && fitted.Score < whole { // seen from well off its centre, a circle may show only in part
		start.Center = fitted.Center
		fitted = circle.Refine(patch, start, &circle.RefineOptions{Contrast: contrast, Sharp: true})
	}
	// An arc may belong to the side wall, a shadow or the character. Only most of a circle is the top's.
	trust := min(max((fitted.Score-arc)/(most-arc), 0), 1)
	rough.Center = r2.Add(centre, r2.Scale(trust, r2.Sub(toBoard(fitted.Center), centre)))
	return rough
}
