package vision

import (
	"encoding/json"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

const (
	boardCols = 9
	boardRows = 10
	riverRow  = 4 // the lattice row just above the river
)

// A Board is a xiangqi board as it lies in an image. It is an immutable value
// that survives a round trip through JSON. The zero Board is no board.
type Board struct{ lattice grid.Lattice }

// boardLayout is the pattern of a board whose river is one cell wide.
func boardLayout() grid.Layout {
	return grid.Layout{Cols: boardCols, Rows: boardRows, Gaps: []grid.Gap{{After: riverRow, Height: 1}}}
}

// NewBoard returns the board whose points a0, i0, i9 and a9 lie exactly at
// the given pixels, with a river one cell wide and no lens distortion; [Locate]
// can measure both.
//
// Seen from above, the four run anticlockwise. Clockwise corners say that the
// picture is mirrored, as some webcams deliver it, and are taken at their word.
// Corners that cross, lie in a line or are not finite give a [grid.ErrDegenerate].
func NewBoard(corners [4]r2.Vec) (Board, error) {
	l, err := grid.NewLattice(boardLayout(), reversed(corners), nil)
	return Board{l}, err
}

// BoardFromLattice returns the board on a lattice of 9×10 points, which is
// numbered as [Board.Lattice] describes.
func BoardFromLattice(l grid.Lattice) (Board, error) {
	layout := l.Layout()
	if layout.Cols != boardCols || layout.Rows != boardRows || layout.Cells {
		return Board{}, msg.New("a xiangqi board is a lattice of 9×10 points")
	}
	if len(layout.Gaps) > 1 || len(layout.Gaps) == 1 && layout.Gaps[0].After != riverRow {
		return Board{}, msg.New("the only uneven row of a xiangqi board is the river")
	}
	return Board{l}, nil
}

// reversed converts between a board's order of corners and a lattice's.
func reversed(c [4]r2.Vec) [4]r2.Vec { return [4]r2.Vec{c[3], c[2], c[1], c[0]} }

// IsZero reports whether b is the zero Board.
func (b Board) IsZero() bool { return b.lattice.IsZero() }

// Lattice returns the board's lattice. A square's column is its file and its
// row is 9 minus its rank, so the plane has Black on top, as a diagram does.
func (b Board) Lattice() grid.Lattice { return b.lattice }

// Corners returns the pixels of a0, i0, i9 and a9.
func (b Board) Corners() [4]r2.Vec { return reversed(b.lattice.Corners()) }

// River returns the width of the river as a multiple of the distance between other ranks.
func (b Board) River() float64 {
	return b.lattice.At(0, riverRow+1).Y - b.lattice.At(0, riverRow).Y
}

// Plane returns the coordinates of sq on the plane of the board's lattice.
func (b Board) Plane(sq xiangqi.Square) r2.Vec {
	return b.lattice.At(sq.File(), boardRows-1-sq.Rank())
}

// Pixel returns where sq appears in the image.
func (b Board) Pixel(sq xiangqi.Square) r2.Vec { return b.lattice.Pixel(b.Plane(sq)) }

// middle returns where the centre of the board appears in the image.
func (b Board) middle() r2.Vec { return b.lattice.Pixel(detect.Extent(b.lattice).Center()) }

// Nearest returns the square nearest to pixel, and whether pixel is on the
// board or within half a cell of it.
func (b Board) Nearest(pixel r2.Vec) (sq xiangqi.Square, ok bool) {
	col, row, ok := b.lattice.Nearest(pixel)
	return xiangqi.SquareAt(col, boardRows-1-row), ok
}

// HalfTurn returns the same board with Red's and Black's ends exchanged.
func (b Board) HalfTurn() Board { return Board{b.lattice.HalfTurn()} }

// MarshalJSON writes the board as its lattice.
func (b Board) MarshalJSON() ([]byte, error) { return json.Marshal(b.lattice) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (b *Board) UnmarshalJSON(data []byte) error {
	var l grid.Lattice
	if err := json.Unmarshal(data, &l); err != nil || l.IsZero() {
		return err
	}
	read, err := BoardFromLattice(l)
	if err != nil {
		return err
	}
	*b = read
	return nil
}
