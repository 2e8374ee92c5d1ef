package grid

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	// The four cells that meet at a point are sampled cornerInset from it each way, where
	// no piece stands, on a level where a cell has at least cornerLevel pixels.
	cornerInset = 0.15
	cornerLevel = 16

	faintestChequer = 6 // grey levels

	// Each outermost row and column of inner points must have this share of the saddles that the
	// board has on average. Pieces hide some; a row that is off the board has none.
	leastRimSaddles = 0.25
)

// suits reports whether p is the right rendition of the cells between the lines of
// l: their edges if they are chequered, and their brightness if not. A ruled
// board shows two edges to a line, and a chequered one only halos for lines.
func (p *pyramid) suits(l *Lattice) bool {
	inner := l.layout.span().grown(-1)
	if p.edgesOf == nil {
		return math.Abs(p.saddles(l, inner).value()) <= 0.5
	}
	all := p.edgesOf.saddles(l, inner).value()
	for side := range 4 {
		if last := p.edgesOf.saddles(l, inner.side(side)); last.n > 0 && last.value()/all < leastRimSaddles {
			return false
		}
	}
	return math.Abs(all) > 0.5
}

// saddles returns the share of l's points in w at which dark and light cells meet as on a
// chequered board. Its sign tells whether the first cell is dark or light.
func (p *pyramid) saddles(l *Lattice, w span) (votes mean) {
	n := max(math.Ilogb(l.CellSize()/cornerLevel), 0)
	m := p.level(n)
	for y := w.Min.Y; y <= w.Max.Y; y++ {
		for x := w.Min.X; x <= w.Max.X; x++ {
			point := l.At(x, y)
			if !p.shows(l.pixel(point)) {
				continue
			}
			var v [4]int
			for i, d := range [4]r2.Vec{{X: -1, Y: -1}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}} {
				at := p.toLevel(n, l.pixel(r2.Add(point, r2.Scale(cornerInset, d))))
				v[i] = int(m.GrayAt(int(at.X+0.5), int(at.Y+0.5)).Y)
			}
			vote := float64(1 - 2*((x+y)&1))
			if min(v[2], v[3]) > max(v[0], v[1])+faintestChequer {
				vote = -vote
			} else if min(v[0], v[1]) <= max(v[2], v[3])+faintestChequer {
				vote = 0
			}
			votes.add(vote)
		}
	}
	return votes
}
