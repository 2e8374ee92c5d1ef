package blob

import (
	"math"
	"sync"

	"github.com/crescent/crescent/morph"
)

// Holes returns the regions that b encloses, in the raster order of their first pixels.
// Each is a blob, with an area and a [Blob.Contour] of its own, and takes in any other
// blob that lies within it. Holes have the other connectivity than b.
func (b Blob) Holes() []Blob {
	if b.source == nil {
		return nil
	}
	connectivity, reach := morph.Four, 0
	if b.source.connectivity == morph.Four {
		connectivity, reach = morph.Eight, 1
	}
	g := gapFinders.Get().(*gapFinder)
	defer gapFinders.Put(g)
	g.find(b.Runs(), reach)
	if holes, n := g.enclosed(); n > 0 {
		return assemble(holes, n, connectivity)
	}
	return nil
}

// A gapFinder joins the gaps between the runs of a blob into regions. Label 0 is the outside.
type gapFinder struct {
	gaps   []labelledRun // with those that lead from each end of a row to the outside
	forest source
}

var gapFinders = sync.Pool{New: func() any { return new(gapFinder) }}

// find joins gaps in adjacent rows if they overlap once one is longer by reach at each end.
func (g *gapFinder) find(runs []Run, reach int) {
	const far = math.MaxInt - 1
	g.gaps, g.forest.parents = g.gaps[:0], append(g.forest.parents[:0], 0)
	blank := []labelledRun{{Run: Run{X0: -far, X1: far}}}
	above := blank
	for len(runs) > 0 {
		start, y, n := len(g.gaps), runs[0].Y, 1
		g.gaps = append(g.gaps, labelledRun{Run: Run{y, -far, runs[0].X0}})
		for ; n < len(runs) && runs[n].Y == y; n++ {
			label := int32(len(g.forest.parents))
			g.gaps, g.forest.parents = append(g.gaps, labelledRun{Run{y, runs[n-1].X1, runs[n].X0}, label}), append(g.forest.parents, label)
		}
		g.gaps = append(g.gaps, labelledRun{Run: Run{y, runs[n-1].X1, far}})
		row := g.gaps[start:]
		g.join(above, row, reach)
		if above, runs = row, runs[n:]; len(runs) == 0 || runs[0].Y > y+1 {
			g.join(row, blank, reach)
			above = blank
		}
	}
}

func (g *gapFinder) join(above, below []labelledRun, reach int) {
	if len(above) <= 2 && len(below) <= 2 {
		return // all is outside
	}
	for len(above) > 0 && len(below) > 0 {
		a, b := &above[0], &below[0]
		if a.X0 < b.X1+reach && b.X0 < a.X1+reach {
			g.forest.join([]int32{a.label, b.label})
		}
		if a.X1 < b.X1 {
			above = above[1:]
		} else {
			below = below[1:]
		}
	}
}

// enclosed returns the gaps that do not lead outside, labelled from 1 to n by their regions.
func (g *gapFinder) enclosed() (holes []labelledRun, n int) {
	// Parents come first, so they hold their region's number by the time that it is needed.
	regions := g.forest.parents
	for label := 1; label < len(regions); label++ {
		if parent := regions[label]; int(parent) == label {
			n++
			regions[label] = int32(n)
		} else {
			regions[label] = regions[parent]
		}
	}
	holes = g.gaps[:0]
	for _, gap := range g.gaps {
		if gap.label = regions[gap.label]; gap.label != 0 {
			holes = append(holes, gap)
		}
	}
	return holes, n
}
