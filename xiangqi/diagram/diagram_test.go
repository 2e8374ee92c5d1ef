package diagram

import (
	"errors"
	"image"
	"image/color"
	"testing"

	"github.com/crescent/crescent/xiangqi"
)

const cell = 64

func mustDraw(t *testing.T, pos xiangqi.Position, opts *Options) *image.RGBA {
	t.Helper()
	img, err := Draw(pos, opts)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// around returns the pixels near the point in a column and a row.
func around(img *image.RGBA, col, row, radius int) (pixels []color.RGBA) {
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			pixels = append(pixels, img.RGBAAt((col+1)*cell+x, (row+1)*cell+y))
		}
	}
	return pixels
}

func count(pixels []color.RGBA, c color.RGBA) (n int) {
	for _, p := range pixels {
		if p == c {
			n++
		}
	}
	return n
}

func TestEachPieceHasItsPlaceColourAndCharacter(t *testing.T) {
	pos := xiangqi.Start().Force(xiangqi.Move{From: xiangqi.SquareAt(7, 2), To: xiangqi.SquareAt(4, 2)})
	for _, o := range []Options{{}, {Bottom: xiangqi.Black, Simplified: true}} {
		img := mustDraw(t, pos, &o)
		looks := make(map[[2]int]xiangqi.Piece)
		for i, piece := range pos.Placement() {
			sq := xiangqi.Square(i)
			col, row := sq.File(), 9-sq.Rank()
			if o.Bottom == xiangqi.Black {
				col, row = 8-col, 9-row
			}
			pixels := around(img, col, row, cell/4)
			red, black := count(pixels, inkColours[xiangqi.Red]), count(pixels, inkColours[xiangqi.Black])
			present := piece != xiangqi.NoPiece
			if (red > 20) != (present && piece.Side() == xiangqi.Red) || (black > 20) != (present && piece.Side() == xiangqi.Black) {
				t.Errorf("%+v: %v holds %v, but has %d red and %d black pixels", o, sq, piece, red, black)
			}
			looks[[2]int{red - black, count(pixels, faceColour)}] = piece
		}
		seen := make(map[xiangqi.Piece]bool)
		for _, piece := range looks {
			seen[piece] = true
		}
		if len(seen) != 15 {
			t.Errorf("%+v: %d looks for 14 pieces and the empty point", o, len(seen))
		}
	}
}

func TestLastMoveIsMarked(t *testing.T) {
	m, _ := xiangqi.ParseMove("b0c2")
	pos := xiangqi.Start().Force(m)
	plain, marked := mustDraw(t, pos, nil), mustDraw(t, pos, &Options{Last: m})
	for _, c := range []struct {
		col, row int
		want     bool
	}{{1, 9, true}, {2, 7, true}, {7, 9, false}, {2, 2, false}} {
		before, after := count(around(plain, c.col, c.row, cell/2), markColour), count(around(marked, c.col, c.row, cell/2), markColour)
		if before != 0 || (after > 100) != c.want {
			t.Errorf("%+v: %d marked pixels, and %d without a move", c, after, before)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, o := range []Options{{Cell: -1}, {Cell: 7}, {Cell: 1 << 20}, {Last: xiangqi.Move{To: 90}}} {
		if _, err := Draw(xiangqi.Start(), &o); !errors.Is(err, ErrOptions) {
			t.Errorf("%+v: %v", o, err)
		}
	}
}

func TestArrowEndsOnItsPoint(t *testing.T) {
	arrow := xiangqi.Move{From: xiangqi.SquareAt(7, 2), To: xiangqi.SquareAt(7, 6)}
	img := mustDraw(t, xiangqi.Start(), &Options{Arrow: arrow})
	for row, want := range map[float64]bool{2.8: false, 3.3: true, 6: true, 7.2: false} {
		if p := img.RGBAAt(8*cell, int((row+1)*cell)); (int(p.G) > int(p.R)+30) != want {
			t.Errorf("row %g is %v", row, p)
		}
	}
}
