package blob

import (
	"image"
	"math"
	"slices"

	"github.com/crescent/crescent/morph"
)

// compass holds the steps to a pixel's neighbours, clockwise from the east.
var compass = [8]image.Point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

// Contour returns the pixels along the outer edge of b, clockwise from its first
// pixel, which is not repeated at the end. Each is a neighbour of the one before,
// in the connectivity that b was found with. A part that is one pixel thick is
// passed twice. [Blob.Holes] have contours of their own. Of a blob in several pieces,
// it follows the first.
func (b Blob) Contour() []image.Point {
	runs := b.Runs()
	if len(runs) == 0 {
		return nil
	}
	// starts[i] is the first run of the i-th row.
	top := runs[0].Y
	starts := make([]int, runs[len(runs)-1].Y-top+2)
	for _, run := range runs {
		starts[run.Y-top+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	has := func(p image.Point) bool {
		if p.Y < top || p.Y-top >= len(starts)-1 {
			return false
		}
		row := runs[starts[p.Y-top]:starts[p.Y-top+1]]
		i, _ := slices.BinarySearchFunc(row, p.X+1, func(r Run, end int) int { return r.X1 - end })
		return i < len(row) && row[i].X0 <= p.X
	}
	turn := 1
	if b.source.connectivity == morph.Four {
		turn = 2
	}
	// Moore's tracing: step to the first neighbour clockwise from the outside.
	onward := func(p image.Point, heading int) (int, bool) {
		for i := 0; i < 8; i += turn {
			if d := (heading + 6 + i) % 8; has(p.Add(compass[d])) {
				return d, true
			}
		}
		return 0, false
	}

	start := image.Pt(runs[0].X0, top)
	first, ok := onward(start, 0)
	if !ok {
		return []image.Point{start}
	}
	var contour []image.Point
	for p, heading := start, first; len(contour) == 0 || p != start || heading != first; {
		contour = append(contour, p)
		p = p.Add(compass[heading])
		heading, _ = onward(p, heading)
	}
	return contour
}

// Perimeter estimates the length of the smooth outline that b is a picture of,
// the outlines of its holes included. It counts where lines in four directions
// cross the edge (Crofton's formula), which is without bias for a disk and within
// 6% for a straight edge at any angle.
func (b Blob) Perimeter() float64 {
	runs := b.Runs()
	// A line enters the blob at each pixel that has no neighbour behind it.
	var area, straight, diagonal int
	above := 0
	for _, run := range runs {
		area += run.X1 - run.X0
		for runs[above].Y < run.Y-1 || runs[above].Y < run.Y && runs[above].X1 < run.X0 {
			above++
		}
		for i := above; runs[i].Y < run.Y && runs[i].X0 <= run.X1; i++ {
			overlap := func(dx int) int { return max(min(run.X1, runs[i].X1+dx)-max(run.X0, runs[i].X0+dx), 0) }
			straight += overlap(0)
			diagonal += overlap(-1) + overlap(1)
		}
	}
	return math.Pi / 4 * (float64(len(runs)+area-straight) + float64(2*area-diagonal)/math.Sqrt2)
}

// Circularity returns 4π·Area/Perimeter², but at most 1. It is near 1 for a disk,
// and falls as a blob grows longer, more ragged or more hollow.
func (b Blob) Circularity() float64 {
	p := b.Perimeter()
	if p == 0 {
		return 0
	}
	return min(4*math.Pi*float64(b.Area)/(p*p), 1)
}
