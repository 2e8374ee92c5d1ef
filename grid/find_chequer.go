package grid

import (
	"image"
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
	if p.edgesOf == nil {
		all, _ := p.saddles(l)
		return all.value() <= 0.5
	}
	all, rim := p.edgesOf.saddles(l)
	return all.value() > 0.5 && rim >= leastRimSaddles*all.value()
}

// saddles returns the share of l's inner points at which dark and light cells meet as on
// a chequered board, and the least such share among their outermost rows and columns.
func (p *pyramid) saddles(l *Lattice) (all mean, rim float64) {
	n := max(math.Ilogb(l.CellSize()/cornerLevel), 0)
	m, last := p.level(n), l.layout.span().Max.Sub(image.Pt(1, 1))
	var sides [4]mean
	for y := 1; y <= last.Y; y++ {
		for x := 1; x <= last.X; x++ {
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
			all.add(vote)
			for side, on := range [4]bool{x == 1, y == 1, x == last.X, y == last.Y} {
				if on {
					sides[side].add(vote)
				}
			}
		}
	}
	sign := math.Copysign(1, all.sum) // the first cell may be dark or light
	all.sum, rim = sign*all.sum, 1
	for _, side := range sides {
		if side.n > 0 {
			rim = min(rim, sign*side.value())
		}
	}
	return all, rim
}
