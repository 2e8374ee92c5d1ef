package main

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/grid"
)

const (
	cellSize = 40  // pixels to a cell in a view
	margin   = 2.8 // cells from the outer cells' centres to a view's edge; spare pieces lie there
)

// A view is a photo rectified so that pieces are round and all of one size.
type view struct {
	*image.RGBA
	ground r3.Vec // the colour of the board
}

func toView(plane r2.Vec) r2.Vec {
	return r2.Scale(cellSize, r2.Add(plane, r2.Vec{X: margin, Y: margin}))
}
func toPlane(p r2.Vec) r2.Vec { return r2.Sub(r2.Scale(1.0/cellSize, p), r2.Vec{X: margin, Y: margin}) }

// centre returns the middle of a cell on the board's plane.
func centre(cell int) r2.Vec { return r2.Vec{X: float64(cell % 3), Y: float64(cell / 3)} }

func rgb(c color.RGBA) r3.Vec { return r3.Vec{X: float64(c.R), Y: float64(c.G), Z: float64(c.B)} }

func newView(board grid.Lattice, photo image.Image) view {
	const side = int((2 + 2*margin) * cellSize)
	warp := grid.NewMap(image.Pt(side, side), func(p r2.Vec) r2.Vec { return board.Pixel(toPlane(p)) }, nil)
	v := view{RGBA: warp.RGBA(nil, photo)}
	// Even a full board shows its own colour in the corners of the cells.
	var corners []r3.Vec
	for cell := range 9 {
		for _, d := range []r2.Vec{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: 1, Y: 1}} {
			corners = append(corners, v.colour(r2.Add(centre(cell), r2.Scale(0.36, d)), 0.04))
		}
	}
	slices.SortFunc(corners, func(a, b r3.Vec) int { return int(r3.Norm(a) - r3.Norm(b)) })
	v.ground = corners[len(corners)*3/5] // shadows darken more corners than pieces lighten
	return v
}

// colour returns the mean colour of a disk on the board's plane.
func (v view) colour(at r2.Vec, radius float64) r3.Vec {
	return rgb(circle.Circle{Center: toView(at), Radius: radius * cellSize}.Mean(v.RGBA))
}

// light is the level of the board's strongest channel. Colours are kept as multiples
// of it, so that they hold when the exposure changes.
func (v view) light() float64 { return max(v.ground.X, v.ground.Y, v.ground.Z, 1) }

// A palette holds the colours of the two kinds of piece.
type palette map[mark]r3.Vec

// usualPalette suits black and white pieces on a coloured board.
func usualPalette() palette {
	return palette{black: {X: 0.2, Y: 0.2, Z: 0.2}, white: {X: 1.15, Y: 1.15, Z: 1.15}}
}

// calibrate takes the colours of the pieces from a view of a known state.
func (p palette) calibrate(v view, known state) {
	sums := palette{}
	for cell, m := range known {
		if m != empty {
			sums[m] = r3.Add(sums[m], v.colour(centre(cell), 0.2))
			p[m] = r3.Scale(1/v.light()/float64(known.count(m)), sums[m])
		}
	}
}

// classify returns the piece whose colour is nearest to c, or empty if that of ground is.
func (v view) classify(c, ground r3.Vec, p palette) mark {
	best, least := empty, r3.Norm(r3.Sub(c, ground))
	for _, m := range []mark{black, white} {
		if d := r3.Norm(r3.Sub(c, r3.Scale(v.light(), p[m]))); d < least {
			best, least = m, d
		}
	}
	return best
}

// cells lets the pixels of each cell's inscribed circle vote, which allows for glare
// and for a piece that lies off centre.
func (v view) cells(p palette) (s state) {
	const radius = 42 * cellSize / 100 // clear of the lines
	for cell := range s {
		votes, total, mid := map[mark]int{}, 0, toView(centre(cell))
		for y := -radius; y <= radius; y++ {
			for x := -radius; x <= radius; x++ {
				if x*x+y*y <= radius*radius {
					votes[v.classify(rgb(v.RGBAAt(int(mid.X)+x, int(mid.Y)+y)), v.ground, p)]++
					total++
				}
			}
		}
		s[cell] = black
		if votes[white] > votes[black] {
			s[cell] = white
		}
		if 10*votes[s[cell]] < 3*total {
			s[cell] = empty
		}
	}
	return s
}

// A piece is a counter on or beside the board.
type piece struct {
	mark mark
	at   r2.Vec // on the board's plane
}

// pieces returns the true centre of the piece in each cell, and the spare pieces, clearest first.
func (v view) pieces(p palette) (centres [9]r2.Vec, spares []piece) {
	for cell := range centres {
		centres[cell] = centre(cell)
	}
	for _, c := range circle.Hough(v.RGBA, 0.26*cellSize, 0.48*cellSize, &circle.HoughOptions{MinScore: 0.5, Contrast: 6}) {
		at, radius := toPlane(c.Center), c.Radius/cellSize
		if col, row := math.Round(at.X), math.Round(at.Y); min(col, row) >= 0 && max(col, row) <= 2 {
			centres[int(3*row+col)] = at
			continue
		}
		face := v.colour(at, 0.7*radius)
		m := v.classify(face, v.ground, p)
		if m != empty && r3.Norm(r3.Cross(face, r3.Unit(p[m]))) < v.light()/4 && v.standsOut(at, radius, face) {
			spares = append(spares, piece{m, at})
		}
	}
	return centres, spares
}

// standsOut tells a piece from a ring drawn to mark its place: most of what lies around
// a piece is lighter than it, or else darker, if only by its shadow.
func (v view) standsOut(at r2.Vec, radius float64, face r3.Vec) bool {
	var lighter, darker int
	for i := range 16 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 8)
		around := r3.Norm(v.colour(r2.Add(at, r2.Scale(radius+0.08, r2.Vec{X: cos, Y: sin})), 0.03))
		if around > 1.1*r3.Norm(face) {
			lighter++
		} else if around < 0.95*r3.Norm(face) {
			darker++
		}
	}
	return max(lighter, darker) >= 10
}
