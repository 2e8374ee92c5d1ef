package scene

import (
	"image"
	"iter"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
)

// A Pattern is how a board is ruled.
type Pattern uint8

// The patterns. On Cells and Chequers the points are the centres of the cells.
const (
	Xiangqi  Pattern = iota // 9 by 10 points, with river and palaces
	Lines                   // a plain lattice of points, as in go
	Cells                   // outlined cells, as in tic-tac-toe
	Chequers                // cells of which every other has the colour of the ink
	NoBoard                 // the bare table
)

// A MarkStyle is how the cannons' and soldiers' points are marked.
type MarkStyle uint8

// The styles.
const (
	CornerMarks MarkStyle = iota
	CrossMarks
	DotMarks
	RingMarks
)

// A Board is the playing surface and what is printed on it.
type Board struct {
	Pattern     Pattern
	Cols, Rows  int
	RankPitch   float64
	River       float64 // its width, on a xiangqi board
	Millimetres float64 // in one cell

	Surface    Surface
	Margin     r2.Vec // from the outermost lines to the board's edge
	Rim        float64
	RimColour  RGB
	Ink        RGB
	LineWidth  float64
	Border     float64 // how far outside the outermost lines a heavy one runs; 0 for none
	Marks      bool    // corner marks at the cannons' and soldiers' points
	MarkGrowth float64 // how much larger than usual the marks are
	MarkStyle  MarkStyle
	RiverText  string // four characters, or none
	Face       *glyph.Face
	Numbers    bool // file numbers along both ends
	Slogans    int  // runs of small print, in the margins and the river
	SloganInk  RGB
	Fold       float64 // width of a crease along the river; 0 for none
	Scratches  int
	Worn       float32 // how much of the lines has rubbed off, in patches, from 0 to 1
	Stains     float32 // strength of dirt, and of bare patches in the varnish
	Wrinkles   float32 // strength of the glints and shades on a crumpled sheet
	RiverPaint float32 // opacity of a band of SloganInk that fills the river
	Emblems    int     // large characters, logos and stains
	Studs      float64 // radius of a pin at each point; 0 for none
	Decoration uint64  // seeds the details of the print
}

// A Surface is a flat material.
type Surface struct {
	Colour RGB
	Grain  float32 // strength of the wood grain
	Mottle float32 // strength of blotches
	Angle  float64 // of the grain
	Origin r2.Vec  // which part of the endless material this is
}

// At returns the place on the plane of a column and row, which may lie outside the lattice.
func (b *Board) At(point image.Point) r2.Vec {
	y := float64(point.Y) * b.RankPitch
	if b.Pattern == Xiangqi && point.Y >= b.Rows/2 {
		y += b.River - b.RankPitch
	}
	return r2.Vec{X: float64(point.X), Y: y}
}

// Middle returns the middle of the board.
func (b *Board) Middle() r2.Vec { return b.ruled().Center() }

// Box returns the outermost lines with a margin around them, for [Camera.Fit].
func (b *Board) Box(margin float64) r2.Box { return grow(b.ruled(), r2.Vec{X: margin, Y: margin}) }

// ruled returns the outermost lines.
func (b *Board) ruled() r2.Box {
	box := r2.Box{Max: b.At(image.Pt(b.Cols-1, b.Rows-1))}
	if b.Pattern == Cells || b.Pattern == Chequers {
		return grow(box, r2.Vec{X: 0.5, Y: b.RankPitch / 2})
	}
	return box
}

func (b *Board) points() iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for i := range b.Cols * b.Rows {
			if !yield(image.Pt(i%b.Cols, i/b.Cols)) {
				return
			}
		}
	}
}

// A drawing is shapes on the plane that share one colour.
type drawing glyph.Outline

// line adds a stroke with square ends. It goes in short stretches, so that the lens can bend it.
func (d *drawing) line(a, b r2.Vec, width float64) {
	along := r2.Scale(width/2, r2.Unit(r2.Sub(b, a)))
	across := r2.Vec{X: along.Y, Y: -along.X}
	a, b = r2.Sub(a, along), r2.Add(b, along)
	n := int(2*r2.Norm(r2.Sub(b, a))) + 1
	contour := make(glyph.Contour, 2*n+2)
	for i := range n + 1 {
		p := r2.Add(a, r2.Scale(float64(i)/float64(n), r2.Sub(b, a)))
		contour[i], contour[2*n+1-i] = r2.Add(p, across), r2.Sub(p, across)
	}
	*d = append(*d, contour)
}

func (d *drawing) frame(box r2.Box, width float64) {
	corners := box.Vertices()
	for i, corner := range corners {
		d.line(corner, corners[(i+1)%4], width)
	}
}

func (d *drawing) character(face *glyph.Face, r rune, centre r2.Vec, size, angle float64) {
	*d = append(*d, outlineOf(face, r).Place(centre, size, angle)...)
}

// outlineOf falls back on the embedded face that has every character.
func outlineOf(face *glyph.Face, r rune) glyph.Outline {
	if face != nil && (*face)[r] != nil {
		return (*face)[r]
	}
	return glyph.Kai()[r]
}

// lines returns what is printed in the board's ink.
func (b *Board) lines() drawing {
	var d drawing
	box := b.ruled()
	switch b.Pattern {
	case NoBoard:
		return nil
	case Xiangqi:
		b.ruleXiangqi(&d)
	case Chequers:
		for point := range b.points() {
			if (point.X+point.Y)%2 == 1 {
				d = append(d, grow(r2.Box{Min: b.At(point), Max: b.At(point)}, r2.Vec{X: 0.5, Y: b.RankPitch / 2}).Vertices())
			}
		}
	case Lines, Cells:
		for x := box.Min.X; x < box.Max.X+0.01; x++ {
			d.line(r2.Vec{X: x, Y: box.Min.Y}, r2.Vec{X: x, Y: box.Max.Y}, b.LineWidth)
		}
		for y := box.Min.Y; y < box.Max.Y+0.01; y += b.RankPitch {
			d.line(r2.Vec{X: box.Min.X, Y: y}, r2.Vec{X: box.Max.X, Y: y}, b.LineWidth)
		}
	}
	if b.Border > 0 {
		d.frame(b.Box(b.Border), min(2.2*b.LineWidth, b.Border*0.7))
	}
	return d
}

func (b *Board) ruleXiangqi(d *drawing) {
	at := func(col, row int) r2.Vec { return b.At(image.Pt(col, row)) }
	for row := range 10 {
		d.line(at(0, row), at(8, row), b.LineWidth)
	}
	for col := range 9 {
		if col%8 == 0 {
			d.line(at(col, 0), at(col, 9), b.LineWidth)
			continue
		}
		d.line(at(col, 0), at(col, 4), b.LineWidth)
		d.line(at(col, 5), at(col, 9), b.LineWidth)
	}
	for _, row := range []int{0, 7} {
		d.line(at(3, row), at(5, row+2), b.LineWidth)
		d.line(at(5, row), at(3, row+2), b.LineWidth)
	}

	rng := newRandom(b.Decoration)
	gap, arm := b.LineWidth+rng.between(0.03, 0.06), rng.between(0.08, 0.17)
	gap, arm = gap*(1+b.MarkGrowth), arm*(1+b.MarkGrowth/3)
	for point := range b.points() {
		row := min(point.Y, 9-point.Y)
		if b.Marks && (row == 2 && point.X%6 == 1 || row == 3 && point.X%2 == 0) {
			b.mark(d, b.At(point), gap, arm)
		}
	}

	size, inset, spacing := min(b.River, 1.1)*rng.between(0.5, 0.85), rng.between(1.2, 1.8), rng.between(0.8, 1.3)
	angles := pick(&rng, [2]float64{0, 0}, [2]float64{0, math.Pi}, [2]float64{-math.Pi / 2, math.Pi / 2})
	places := [4]float64{inset, inset + spacing, 8 - inset, 8 - inset - spacing}
	if angles[1] == 0 {
		places[2], places[3] = places[3], places[2]
	}
	for i, r := range []rune(b.RiverText) {
		d.character(b.Face, r, r2.Vec{X: places[i], Y: b.Middle().Y}, size, angles[i/2])
	}

	if b.Numbers {
		out := r2.Vec{Y: max(b.Border+0.2, 0.7*(b.Margin.Y-b.Rim))}
		for i, numeral := range []rune(glyph.Numerals) {
			d.character(nil, '1'+rune(i), r2.Sub(at(i, 0), out), 0.3, angles[1])
			d.character(nil, numeral, r2.Add(at(8-i, 9), out), 0.28, 0)
		}
	}
}

// mark draws a ring about a point, or those of the four quarters of a mark that lie within the lattice.
func (b *Board) mark(d *drawing, point r2.Vec, gap, arm float64) {
	if b.MarkStyle == RingMarks {
		d.ring(point, min(gap+arm, 0.3), b.LineWidth)
		return
	}
	for _, sign := range []r2.Vec{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
		if corner := r2.Add(point, r2.Scale(gap, sign)); corner.X > 0 && corner.X < 8 {
			switch b.MarkStyle {
			case CrossMarks:
				d.line(point, r2.Add(point, r2.Scale(arm, sign)), b.LineWidth)
			case DotMarks:
				*d = append(*d, disc(corner, arm/3))
			default:
				d.line(corner, r2.Add(corner, r2.Vec{X: arm * sign.X}), 0.8*b.LineWidth)
				d.line(corner, r2.Add(corner, r2.Vec{Y: arm * sign.Y}), 0.8*b.LineWidth)
			}
		}
	}
}

// slogans returns the makers' and sponsors' small print, and their logo.
func (b *Board) slogans() drawing {
	var d drawing
	rng := newRandom(b.Decoration + 1)
	box := b.ruled()
	for range b.Slogans {
		out := 0.6 * (b.Margin.Y - b.Rim + b.Border)
		p := r2.Vec{X: rng.between(0, 4), Y: pick(&rng, box.Min.Y-out, box.Max.Y+out, b.Middle().Y)}
		size := rng.between(0.18, 0.36)
		if p.Y == b.Middle().Y && rng.chance(0.5) {
			radius := min(b.River, 1) * rng.between(0.25, 0.42)
			for i := 0.0; i < 24; i++ {
				d.line(r2.Add(b.Middle(), r2.Scale(radius, heading(i*math.Pi/12))), r2.Add(b.Middle(), r2.Scale(radius, heading((i+1)*math.Pi/12))), b.LineWidth)
			}
			d.character(nil, pick(&rng, []rune(glyph.Latin)...), b.Middle(), 1.6*radius, 0)
			continue
		}
		alphabet := []rune(pick(&rng, glyph.Latin, glyph.River+glyph.Numerals+"象"))
		for range 4 + rng.intN(8) {
			d.character(b.Face, pick(&rng, alphabet...), p, size, 0)
			p.X += 0.9 * size
		}
	}
	return d
}

// wear returns the crease and the scratches.
func (b *Board) wear() drawing {
	var d drawing
	if edge, y := grow(b.ruled(), b.Margin), b.Middle().Y; b.Fold > 0 {
		d.line(r2.Vec{X: edge.Min.X, Y: y}, r2.Vec{X: edge.Max.X, Y: y}, b.Fold)
	}
	rng := newRandom(b.Decoration + 2)
	for range b.Scratches {
		p := r2.Add(b.Middle(), rng.vec(b.ruled().Size().X/2))
		d.line(p, r2.Add(p, rng.vec(pick(&rng, 0.05, 0.6))), rng.between(0.005, 0.03))
	}
	return d
}
