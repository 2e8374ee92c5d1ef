package grid

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lines"
)

const (
	// growTolerance is wide enough for the error of extending a lattice by a cell.
	growTolerance = 0.15

	// A patch takes in a strip of cells whose lines have a mean score over linedStrip,
	// and looks past two that have not. It is dense if all its lines have denseLines.
	linedStrip = 0.3
	lookAhead  = 3
	denseLines = 0.65
)

// A patch is an endless even lattice that has been fitted to the lines around
// one cell, which lies between its points (0, 0) and (1, 1).
type patch struct {
	lattice Lattice
	adjustment
	lined span // the part of the span in which lines were seen
	dense bool // nearly all of them were, so its cells are certainly the smallest there
}

// newPatch fits a patch to a cell and the eight around it. It also returns how
// well the lines show there, in the direction where they show less.
func newPatch(pyr *pyramid, cell [4]r2.Vec, k lines.Polarity) (patch, float64) {
	layout := Layout{Cols: 2, Rows: 2}
	w, l := layout.span(), makeLattice(layout, throughFour(layout.corners(), cell), 0, Identity())
	p := patch{lattice: l.centredLens(pyr.frame), lined: w}
	p.adjustment = adjustment{survey: newSurvey(pyr, &p.lattice, w.grown(1)), polarity: k, span: w.grown(1)}
	p.lattice = p.step(p.lattice, growTolerance)
	t := p.survey.tally(&p.lattice, p.span, k, growTolerance)
	across, down := t.means(p.span)
	return p, min(across, down)
}

// grow extends a patch a line at a time on each side, and refits it, until the
// lines give out or it has gone reach cells. It carries on over two empty
// strips, which may be a gap or a rank of pieces.
func (p *patch) grow(reach int) {
	limit := p.lined.grown(reach)
	for {
		p.lattice = p.step(p.lattice, growTolerance)
		t := p.survey.tally(&p.lattice, p.span, p.polarity, growTolerance)
		for grew := true; grew; {
			grew = false
			for side := range 4 {
				for depth := 1; depth <= lookAhead; depth++ {
					// The strip's inner line belongs to what is lined already.
					if t.strip(p.lined.pushed(side, depth-1), side) > linedStrip {
						p.lined, grew = p.lined.pushed(side, depth), true
						break
					}
				}
			}
		}
		next := p.lined.grown(lookAhead).within(p.span.grown(1)).within(limit)
		if next == p.span {
			across, down := t.means(p.lined)
			p.dense = min(across, down) > denseLines
			return
		}
		for st := range next.all {
			if p.span.index(st) < 0 {
				p.survey.add(&p.lattice, st)
			}
		}
		p.span = next
	}
}

// pushed returns w with its left, top, right or bottom side moved out by n.
func (w span) pushed(side, n int) span {
	switch side {
	case 0:
		w.Min.X -= n
	case 1:
		w.Min.Y -= n
	case 2:
		w.Max.X += n
	default:
		w.Max.Y += n
	}
	return w
}

func (w span) within(limit span) span {
	return span(image.Rectangle(w).Intersect(image.Rectangle(limit)))
}

// side returns the outermost line on one side of w.
func (w span) side(side int) span {
	size := w.Max.Sub(w.Min)
	return w.pushed((side+2)%4, -[2]int{size.X, size.Y}[side%2])
}

// beyond returns the strip of cells just outside one side of w.
func (w span) beyond(side int) span { return w.side(side).pushed(side, 1) }

// strip returns how well the lines that end at one side of w go on beyond it.
func (t *tally) strip(w span, side int) float64 {
	across, down := t.means(w.beyond(side))
	return [2]float64{across, down}[side%2]
}

// explains reports whether cell is one of those that p has been over, or
// is made of several of them.
func (p *patch) explains(cell [4]r2.Vec) bool {
	var plane [4]r2.Vec
	for i, c := range cell {
		v := p.lattice.Plane(c)
		x, y := math.Round(v.X), math.Round(v.Y)
		if !(math.Abs(v.X-x) < growTolerance && math.Abs(v.Y-y) < growTolerance) ||
			x < float64(p.lined.Min.X) || x > float64(p.lined.Max.X) || y < float64(p.lined.Min.Y) || y > float64(p.lined.Max.Y) {
			return false
		}
		plane[i] = r2.Vec{X: x, Y: y}
	}
	return p.dense || r2.Norm2(r2.Sub(plane[2], plane[0])) == 2 && r2.Norm2(r2.Sub(plane[3], plane[1])) == 2
}
