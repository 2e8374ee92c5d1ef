package vision

import (
	"errors"
	"image"
	"image/color"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/xiangqi"
)

// ErrNoBoard says that a picture shows no xiangqi board, or too little of one
// to tell where it lies.
var ErrNoBoard = errors.New("no xiangqi board found")

// LocateOptions are the options of [Locate]. Nil means the defaults.
type LocateOptions struct {
	// Corners are the pixels of a0, i0, i9 and a9, right to a quarter of a
	// cell. With them nothing is searched for: the board is fitted to the lines
	// around them, and stays as given if those cannot be made out.
	Corners *[4]r2.Vec

	// Position is what stands on the board, if that is known. It helps to tell
	// which end is Red's, and may be a few moves out of date.
	Position *xiangqi.Position

	// Near chooses, of several boards in view, the one nearest to this pixel.
	// The default is the most prominent.
	Near *r2.Vec

	// Debug, if set, is given a picture of each stage.
	Debug func(stage string, picture image.Image)
}

// Locate finds the board in img, or returns [ErrNoBoard]. It measures the
// river's width and the lens's distortion, and places the lines to a fraction
// of a pixel.
//
// The board may be turned any way and tilted by up to about 45°, its lines may
// be dark or light, and pieces, a hand or the edge of the picture may hide a
// part of it. Its cells should be 20 pixels wide or more. The pieces tell which
// end is Red's; on an empty board it is the one nearer the bottom of the picture.
func Locate(img image.Image, opts *LocateOptions) (Board, error) {
	var o LocateOptions
	if opts != nil {
		o = *opts
	}
	var board Board
	if o.Corners != nil {
		given, err := NewBoard(*o.Corners)
		if err != nil {
			return Board{}, err
		}
		board.lattice = grid.Refine(img, given.lattice, &grid.RefineOptions{Debug: o.Debug}).Lattice
	} else {
		match, err := grid.Find(img, boardLayout(), &grid.FindOptions{Diagonals: palaceDiagonals(), Near: o.Near, Debug: o.Debug})
		if errors.Is(err, grid.ErrNotFound) {
			return Board{}, ErrNoBoard
		} else if err != nil {
			return Board{}, err
		}
		board = orient(Board{match.Lattice}, img, o.Position)
	}
	if o.Debug != nil {
		o.Debug("board", drawCorners(board, img))
	}
	return board, nil
}

// drawCorners shows the board's lines over img, and the names of its corners
// in their sides' colours.
func drawCorners(b Board, img image.Image) image.Image {
	canvas := pixels.RGBA(nil, drawReading(b, img, Reading{}))
	size := min(max(b.lattice.CellSize()/2, 12), float64(canvas.Rect.Dx()))
	for i, c := range b.Corners() {
		paintOutline(canvas, glyph.Outline{circleContour(c, 0.7*size, 1)}, sideInks[i/2])
		for j, r := range [4]string{"a0", "i0", "i9", "a9"}[i] {
			paintOutline(canvas, glyph.Kai()[r].Place(r2.Add(c, r2.Vec{X: (float64(j) - 0.5) * size / 2}), size, 0), color.RGBA{255, 255, 255, 255})
		}
	}
	return canvas
}

func palaceDiagonals() []grid.Diagonal {
	return []grid.Diagonal{
		{From: image.Pt(3, 0), To: image.Pt(5, 2)}, {From: image.Pt(5, 0), To: image.Pt(3, 2)},
		{From: image.Pt(3, 7), To: image.Pt(5, 9)}, {From: image.Pt(5, 7), To: image.Pt(3, 9)},
	}
}
