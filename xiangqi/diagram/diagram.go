// Package diagram draws a xiangqi position as a picture.
//
// The characters are built in, so no font has to be installed. Everything in
// the package is safe for concurrent use.
package diagram

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// Options adjust a diagram. Nil means the defaults.
type Options struct {
	// Cell is the distance between two points in pixels, from 8 to 1000. The
	// default is 64. A diagram is 10 cells wide and 11 high.
	Cell int
	// Last is the move that led to the position. Unless it is zero, a line joins
	// its origin to its destination, and both are marked.
	Last xiangqi.Move
	// Arrow is a move to suggest. Unless it is zero, it is drawn over the pieces.
	Arrow xiangqi.Move
	// Bottom is the side from which the board is seen.
	Bottom xiangqi.Side
	// Simplified selects 帅将马车 in place of 帥將馬車.
	Simplified bool
}

// ErrOptions is wrapped by the error for options that no diagram can meet.
var ErrOptions = msg.New("bad diagram options")

const (
	defaultCell, minCell, maxCell = 64, 8, 1000

	// Lengths are in cells.
	pieceRadius = 0.44
	lineWidth   = 0.022
)

var (
	woodColour = color.RGBA{0xf0, 0xd9, 0xa8, 0xff}
	lineColour = color.RGBA{0x5c, 0x40, 0x22, 0xff}
	faceColour = color.RGBA{0xff, 0xf8, 0xe6, 0xff}
	markColour = color.RGBA{0x12, 0x6b, 0xd0, 0xff}
	// The arrow lets the pieces under it show through.
	arrowColour = color.RGBA{0x10, 0x66, 0x48, 0xcc}
	inkColours  = [2]color.RGBA{xiangqi.Red: {0xc4, 0x1a, 0x1a, 0xff}, xiangqi.Black: {0x1a, 0x1a, 0x1a, 0xff}}

	// The characters by side and kind.
	traditional = [2][]rune{[]rune("帥仕相馬車炮兵"), []rune("將士象馬車砲卒")}
	simplified  = [2][]rune{[]rune("帅仕相马车炮兵"), []rune("将士象马车炮卒")}
)

// Draw returns a picture of pos, with the ICCS files and ranks along its edges.
// The point at the top left lies one cell from the top and from the left.
func Draw(pos xiangqi.Position, opts *Options) (*image.RGBA, error) {
	var o Options
	if opts != nil {
		o = *opts
	}
	o.Cell = cmp.Or(o.Cell, defaultCell)
	switch {
	case o.Cell < minCell || o.Cell > maxCell:
		return nil, msg.Errorf("%w: a cell of %d pixels is not from %d to %d", ErrOptions, o.Cell, minCell, maxCell)
	case o.Last.From >= xiangqi.NumSquares || o.Last.To >= xiangqi.NumSquares:
		return nil, msg.Errorf("%w: the last move is off the board", ErrOptions)
	case o.Arrow.From >= xiangqi.NumSquares || o.Arrow.To >= xiangqi.NumSquares:
		return nil, msg.Errorf("%w: the arrow is off the board", ErrOptions)
	}
	c := canvas{image.NewRGBA(image.Rect(0, 0, (xiangqi.NumFiles+1)*o.Cell, (xiangqi.NumRanks+1)*o.Cell)), float64(o.Cell)}
	draw.Draw(c.img, c.img.Rect, image.NewUniform(woodColour), image.Point{}, draw.Src)
	drawBoard(c, &o)
	moved := o.Last.From != o.Last.To
	from, to := o.point(o.Last.From), o.point(o.Last.To)
	if moved {
		c.line(from, to, 0.07, markColour)
		c.disk(from, 0.17, markColour)
	}
	for sq, piece := range pos.Placement() {
		if piece != xiangqi.NoPiece {
			drawPiece(c, o.point(xiangqi.Square(sq)), piece, &o)
		}
	}
	if moved {
		for _, d := range diagonals {
			c.corner(r2.Add(to, r2.Scale(0.47, d)), r2.Scale(-0.2, d), 0.055, markColour)
		}
	}
	if o.Arrow.From != o.Arrow.To {
		c.arrow(o.point(o.Arrow.From), o.point(o.Arrow.To), arrowColour)
	}
	return c.img, nil
}

// point returns where sq lies, in cells from the top left point.
func (o *Options) point(sq xiangqi.Square) r2.Vec {
	if o.Bottom == xiangqi.Black {
		sq = xiangqi.NumSquares - 1 - sq
	}
	return r2.Vec{X: float64(sq.File()), Y: float64(xiangqi.NumRanks - 1 - sq.Rank())}
}

var diagonals = [4]r2.Vec{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}}

func drawBoard(c canvas, o *Options) {
	const right, bottom = xiangqi.NumFiles - 1, xiangqi.NumRanks - 1
	line := func(x0, y0, x1, y1 float64) {
		c.line(r2.Vec{X: x0, Y: y0}, r2.Vec{X: x1, Y: y1}, lineWidth, lineColour)
	}
	for y := 1.0; y < bottom; y++ {
		line(0, y, right, y)
	}
	for x := 1.0; x < right; x++ {
		line(x, 0, x, 4)
		line(x, 5, x, bottom)
	}
	for _, top := range []float64{0, 7} { // the palaces
		line(3, top, 5, top+2)
		line(5, top, 3, top+2)
	}
	c.corner(r2.Vec{}, r2.Vec{X: right, Y: bottom}, 2*lineWidth, lineColour)
	c.corner(r2.Vec{X: right, Y: bottom}, r2.Vec{X: -right, Y: -bottom}, 2*lineWidth, lineColour)

	// Little corners surround the points on which cannons and soldiers start.
	for sq, piece := range xiangqi.Start().Placement() {
		if piece.Kind() != xiangqi.Cannon && piece.Kind() != xiangqi.Soldier {
			continue
		}
		for _, d := range diagonals {
			if at := r2.Add(o.point(xiangqi.Square(sq)), r2.Scale(0.08, d)); at.X > 0 && at.X < right {
				c.corner(at, r2.Scale(0.14, d), lineWidth, lineColour)
			}
		}
	}

	river := []rune("楚河漢界")
	if o.Simplified {
		river = []rune("楚河汉界")
	}
	for i, x := range []float64{1.5, 2.5, 5.5, 6.5} {
		c.text(river[i], r2.Vec{X: x, Y: 4.5}, 0.6, lineColour)
	}
	for file := range xiangqi.NumFiles {
		c.text('a'+rune(file), r2.Vec{X: o.point(xiangqi.SquareAt(file, 0)).X, Y: bottom + 0.72}, 0.34, lineColour)
	}
	for rank := range xiangqi.NumRanks {
		c.text('0'+rune(rank), r2.Vec{X: -0.72, Y: o.point(xiangqi.SquareAt(0, rank)).Y}, 0.34, lineColour)
	}
}

func drawPiece(c canvas, at r2.Vec, piece xiangqi.Piece, o *Options) {
	names, ink := &traditional, inkColours[piece.Side()]
	if o.Simplified {
		names = &simplified
	}
	c.disk(at, pieceRadius, lineColour)
	c.disk(at, pieceRadius-lineWidth, faceColour)
	c.disk(at, 0.385, ink)
	c.disk(at, 0.385-lineWidth, faceColour)
	c.text(names[piece.Side()][piece.Kind()-1], at, 0.58, ink)
}

// A canvas paints shapes that are measured in cells from the top left point.
type canvas struct {
	img  *image.RGBA
	cell float64 // in pixels
}

func (c canvas) pixel(p r2.Vec) r2.Vec { return r2.Scale(c.cell, r2.Add(p, r2.Vec{X: 1, Y: 1})) }

func (c canvas) fill(polygon glyph.Contour, ink color.RGBA) {
	mask := glyph.Outline{polygon}.Map(c.pixel).Mask(c.img.Rect)
	draw.DrawMask(c.img, mask.Rect, image.NewUniform(ink), image.Point{}, mask, mask.Rect.Min, draw.Over)
}

// line draws a stroke with square ends. An odd number of pixels across keeps
// it sharp where it runs along a row or a column.
func (c canvas) line(a, b r2.Vec, width float64, ink color.RGBA) {
	paint.Line(c.img, c.pixel(a), c.pixel(b), 2*math.Floor(width*c.cell/2+0.2)+1, ink)
}

// corner draws two strokes from one point, by arms.X and by arms.Y.
func (c canvas) corner(at, arms r2.Vec, width float64, ink color.RGBA) {
	at = r2.Vec{X: math.Round(at.X*c.cell) / c.cell, Y: math.Round(at.Y*c.cell) / c.cell}
	c.line(at, r2.Add(at, r2.Vec{X: arms.X}), width, ink)
	c.line(at, r2.Add(at, r2.Vec{Y: arms.Y}), width, ink)
}

// arrow draws a broad arrow from the rim of the piece on one point to another point.
func (c canvas) arrow(from, to r2.Vec, ink color.RGBA) {
	const shaft, head, headLength = 0.08, 0.24, 0.42 // half widths, and a length
	along, length := r2.Unit(r2.Sub(to, from)), r2.Norm(r2.Sub(to, from))
	at := func(forward, aside float64) r2.Vec {
		return r2.Add(from, r2.Vec{X: forward*along.X - aside*along.Y, Y: forward*along.Y + aside*along.X})
	}
	tail, neck := 0.7*pieceRadius, length-headLength
	c.fill(glyph.Contour{at(tail, -shaft), at(neck, -shaft), at(neck, -head), to, at(neck, head), at(neck, shaft), at(tail, shaft)}, ink)
}

func (c canvas) disk(centre r2.Vec, radius float64, ink color.RGBA) {
	paint.Disc(c.img, c.pixel(centre), radius*c.cell, ink)
}

func (c canvas) text(r rune, centre r2.Vec, size float64, ink color.RGBA) {
	glyph.Kai()[r].Draw(c.img, c.pixel(centre), size*c.cell, ink)
}
