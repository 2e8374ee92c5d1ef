package vision

import (
	"cmp"
	"errors"
	"image"
	"image/color"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// ErrNoBoard says that a picture shows no xiangqi board, or too little of one
// to tell where it lies.
var ErrNoBoard = msg.New("no xiangqi board found")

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
// river's width, the lens's distortion and the wrinkles of a sheet, and places the
// lines to a fraction of a pixel.
//
// The board may be turned any way and tilted by up to about 45°, its lines may
// be dark or light, and pieces or a hand may hide a part of it. The edge of the
// picture may cut it, if what shows fixes its place. Its cells should be 20 pixels
// wide or more. The pieces tell which end is Red's; on an empty board it is the one
// nearer the bottom of the picture. A transparent picture is seen on white.
//
// Where the characters on the pieces are mirror images, as some webcams deliver them,
// the files are numbered from the other side, also against the given Corners. The
// board's lattice is then [grid.Lattice.Mirrored], and positions and moves come out true.
func Locate(img image.Image, opts *LocateOptions) (Board, error) {
	var o LocateOptions
	if opts != nil {
		o = *opts
	}
	img = pixels.OnWhite(pixels.FullScale(img))
	var board Board
	if o.Corners != nil {
		given, err := NewBoard(*o.Corners)
		if err != nil {
			return Board{}, err
		}
		board.lattice = grid.Refine(img, given.lattice, &grid.RefineOptions{Debug: o.Debug}).Lattice
		if !board.lattice.Mirrored() && detect.Mirrored(board.lattice, img) {
			board.lattice = detect.Mirror(board.lattice)
		}
	} else {
		match, err := grid.Find(img, boardLayout(), o.search(img))
		if err != nil {
			return Board{}, searchError(err)
		}
		board = orient(Board{match.Lattice}, img, o.Position)
	}
	if o.Debug != nil {
		o.Debug("board", drawCorners(board, img))
	}
	return board, nil
}

// LocateAll is like [Locate], but returns every board in view: the largest first, and
// boards of about one size in the order of reading. With Corners that is the one board
// there, and Near has no effect. It costs as much as a picture with no board does.
func LocateAll(img image.Image, opts *LocateOptions) ([]Board, error) {
	var o LocateOptions
	if opts != nil {
		o = *opts
	}
	if o.Corners != nil {
		board, err := Locate(img, opts)
		if err != nil {
			return nil, err
		}
		return []Board{board}, nil
	}
	img = pixels.OnWhite(pixels.FullScale(img))
	matches, err := grid.FindAll(img, boardLayout(), o.search(img))
	if err != nil {
		return nil, searchError(err)
	}
	boards := make([]Board, len(matches))
	for i, m := range matches {
		boards[i] = orient(Board{m.Lattice}, img, o.Position)
		if o.Debug != nil {
			o.Debug("board", drawCorners(boards[i], img))
		}
	}
	return inReadingOrder(boards), nil
}

func (o *LocateOptions) search(img image.Image) *grid.FindOptions {
	pieces := func(l grid.Lattice) []grid.Piece { return piecesNear(l, img) }
	return &grid.FindOptions{Diagonals: palaceDiagonals(), Pieces: pieces, Near: o.Near, Debug: o.Debug}
}

func searchError(err error) error {
	if errors.Is(err, grid.ErrNotFound) {
		return ErrNoBoard
	}
	return err
}

// sameSize is the least ratio of two boards' cells at which neither counts as the larger.
const sameSize = 0.8

// inReadingOrder sorts each run of boards of one size into rows, and each row from
// the left. The boards must be in order of size.
func inReadingOrder(boards []Board) []Board {
	middle := func(b Board) r2.Vec { c := b.Corners(); return r2.Scale(0.5, r2.Add(c[0], c[2])) }
	// run returns the boards from the first up to the one that ends says is the first of another run.
	run := func(boards []Board, ends func(Board) bool) []Board {
		if n := slices.IndexFunc(boards, ends); n > 0 {
			return boards[:n]
		}
		return boards
	}
	for rest := boards; len(rest) > 0; {
		cell := rest[0].lattice.CellSize()
		alike := run(rest, func(b Board) bool { return b.lattice.CellSize() < sameSize*cell })
		rest = rest[len(alike):]
		slices.SortFunc(alike, func(a, b Board) int { return cmp.Compare(middle(a).Y, middle(b).Y) })
		for len(alike) > 0 {
			foot := middle(alike[0]).Y + cell*boardRows/2
			row := run(alike, func(b Board) bool { return middle(b).Y > foot })
			alike = alike[len(row):]
			slices.SortFunc(row, func(a, b Board) int { return cmp.Compare(middle(a).X, middle(b).X) })
		}
	}
	return boards
}

// drawCorners shows the board's lines over img, and the names of its corners
// in their sides' colours.
func drawCorners(b Board, img image.Image) image.Image {
	canvas := pixels.RGBA(nil, drawReading(b, img, Reading{}))
	size := min(max(b.lattice.CellSize()/2, 12), float64(canvas.Rect.Dx()))
	for i, c := range b.Corners() {
		paint.Disc(canvas, c, 0.7*size, sideInks[i/2])
		for j, r := range [4]string{"a0", "i0", "i9", "a9"}[i] {
			glyph.Kai()[r].Draw(canvas, r2.Add(c, r2.Vec{X: (float64(j) - 0.5) * size / 2}), size, color.White)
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
