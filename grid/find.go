package grid

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
)

// ErrNotFound says that an image shows no board of the layout that was sought.
var ErrNotFound = errors.New("no board found")

// FindOptions are the options of [Find] and [FindAll]. Nil means the defaults.
type FindOptions struct {
	// Diagonals are slanting lines that the board may have, such as those of a
	// xiangqi palace. They help to place it and to tell it from other grids.
	Diagonals []Diagonal

	// Pieces, if set, returns the pieces that it sees on a board and up to a cell around
	// it. It is asked only a few times, about boards that the lines leave in doubt. Pieces
	// that stand on the crossings then make up for faint lines and hidden diagonals, and
	// help to place a board that the frame cuts. A layout of cells ignores it.
	Pieces func(board Lattice) []Piece

	// Near makes Find choose, of several boards, the one nearest to this pixel.
	Near *r2.Vec

	// Debug, if set, is given a picture of each stage of the search.
	Debug func(stage string, picture image.Image)
}

// A Diagonal joins two crossings of a board's lines, each given as the numbers
// of its vertical and its horizontal line.
type Diagonal struct{ From, To image.Point }

// A Piece is something that was seen to stand on a board.
type Piece struct {
	Pixel r2.Vec // of its centre

	// Prior, if set, is the logarithm of how much likelier this piece is on a given point
	// than on any. It must give the same for each way to number a symmetrical board.
	Prior func(col, row int) float64
}

// Find returns the most prominent board of the given layout in img, or
// [ErrNotFound].
//
// The board's lines may be dark or light, and pieces may stand on them. It may
// be turned any way and tilted by up to about 45°, and its cells should be 20
// pixels wide or more. Gaps and wrinkles are measured as by [Refine]. A part of a
// larger grid is no match, nor is a board of which too little shows to say where it
// ends. Of the ways to number a symmetrical board, Find takes the one whose
// rows run most nearly left to right.
//
// The search goes from a small copy of img to larger ones and stops at the
// first that shows a board, so it costs most where there is none.
func Find(img image.Image, layout Layout, opts *FindOptions) (Match, error) {
	s, err := newSearch(img, layout, opts)
	if err != nil {
		return Match{}, err
	}
	near := s.opts.Near
	found := s.run(func(l Lattice) bool { return near == nil || l.distance(*near) == 0 })
	if len(found) == 0 {
		return Match{}, ErrNotFound
	}
	if near == nil {
		return found[0], nil
	}
	return slices.MinFunc(found, func(a, b Match) int {
		return cmp.Compare(a.Lattice.distance(*near), b.Lattice.distance(*near))
	}), nil
}

// FindAll is like [Find], but returns every board, the largest first. It
// never stops early, so it costs as much as an image with no board does.
func FindAll(img image.Image, layout Layout, opts *FindOptions) ([]Match, error) {
	s, err := newSearch(img, layout, opts)
	if err != nil {
		return nil, err
	}
	found := s.run(func(Lattice) bool { return false })
	if len(found) == 0 {
		return nil, ErrNotFound
	}
	return found, nil
}

// distance returns how many pixels lie between pixel and the board's outline,
// roughly, or 0 if pixel is inside it.
func (l Lattice) distance(pixel r2.Vec) float64 {
	corners := l.Corners()
	inside, least := true, math.Inf(1)
	for i, a := range corners {
		side, to := r2.Sub(corners[(i+1)%4], a), r2.Sub(pixel, a)
		inside = inside && r2.Cross(side, to) >= 0
		least = min(least, r2.Norm(r2.Sub(to, r2.Scale(min(max(r2.Dot(side, to)/r2.Norm2(side), 0), 1), side))))
	}
	if inside {
		return 0
	}
	return least
}

// centre returns the pixel of the middle of the board.
func (l Lattice) centre() r2.Vec {
	c := l.layout.corners()
	return l.Pixel(r2.Scale(0.5, r2.Add(c[0], c[2])))
}

func newSearch(img image.Image, layout Layout, opts *FindOptions) (*search, error) {
	if err := layout.check(); err != nil {
		return nil, err
	}
	s := &search{img: pixels.OnWhite(pixels.FullScale(img)), layout: layout}
	if opts != nil {
		s.opts = *opts
	}
	if layout.Cells {
		s.opts.Pieces = nil
	}
	nx, ny := layout.lines()
	for _, d := range s.opts.Diagonals {
		if r := image.Rect(0, 0, nx, ny); !d.From.In(r) || !d.To.In(r) || d.From == d.To {
			return nil, fmt.Errorf("the diagonal from %v to %v does not join two crossings of the board", d.From, d.To)
		}
	}
	if near := s.opts.Near; near != nil && !finite(near.X, near.Y) {
		return nil, fmt.Errorf("the pixel (%g, %g) to search near is not finite", near.X, near.Y)
	}
	return s, nil
}
