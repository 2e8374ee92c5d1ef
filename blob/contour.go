package blob

import (
	"image"
	"math"
	"sync"

	"github.com/crescent/crescent/morph"
)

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
	slant := 1 // how far to the side a pixel may be from its neighbour in the next row
	if b.source.connectivity == morph.Four {
		slant = 0
	}
	room := paths.Get().(*[]image.Point)
	defer paths.Put(room)
	contour := append((*room)[:0], image.Pt(runs[0].X0, runs[0].Y))
	// The outline goes down the right ends of runs, where way is 1, and up their left ends, where it is -1.
	for i, way, hop := 0, -1, 1; ; {
		run := &runs[i]
		x, y := run.end(way), run.Y
		// The next row's run is most often as many further on as the last one was.
		j, reach := i+way*hop, image.Pt(x+way*slant, y+way)
		if !begun(runs, j, reach, way) || begun(runs, j+way, reach, way) {
			j = runBefore(runs, reach, way, j)
			hop = way * (j - i)
		}
		next, beside := &runs[j], &runs[min(max(i+way, 0), len(runs)-1)]
		end := next.end(way)
		joins := way*(beside.end(-way)-end) <= slant && beside.Y == y // whether next also touches the run beyond this one
		switch {
		case next.Y == y || way*(end-run.end(-way)) < -slant: // nothing touches: round the run
			contour = along(contour, y, x-way, run.end(-way), -way)
			way = -way
		case joins:
			end = beside.end(-way)
			contour = along(contour, y+way, x+way*slant, end-way*slant, way)
			contour, i, way = append(contour, image.Pt(end, y)), i+way, -way
		case uint(end-x+slant) <= uint(2*slant): // most steps
			contour, i = append(contour, image.Pt(end, y+way)), j
		case way*(end-x) < 0: // the next row ends sooner
			contour = along(contour, y, x-way, end+way*slant, -way)
			contour, i = append(contour, image.Pt(end, y+way)), j
		default:
			contour = along(contour, y+way, x+way*slant, end, way)
			i = j
		}
		if i == 0 && way < 0 {
			*room = contour
			return closed(contour)
		}
	}
}

// along appends the pixels of row y from x to last, if last is not behind x.
func along(path []image.Point, y, x, last, way int) []image.Point {
	for ; way*(last-x) >= 0; x += way {
		path = append(path, image.Pt(x, y))
	}
	return path
}

// paths holds room for tracing, so that a contour takes one allocation of its own size.
var paths = sync.Pool{New: func() any { return new([]image.Point) }}

// closed returns a copy of a path that leads back to its start, without that last step.
func closed(path []image.Point) []image.Point {
	result := make([]image.Point, max(len(path)-1, 1))
	copy(result, path)
	return result
}

// end returns the column of r's last pixel if way is 1, and of its first if way is -1.
func (r *Run) end(way int) int { return r.X0 + (r.X1-1-r.X0)&^(way>>1) }

// begun reports whether there is a run i that starts no later than p, in raster order if way is 1
// and in the reverse order if it is -1.
func begun(runs []Run, i int, p image.Point, way int) bool {
	return uint(i) < uint(len(runs)) && int64(way)*(int64(p.Y-runs[i].Y)<<32+int64(p.X-runs[i].end(-way))) >= 0
}

// runBefore returns the index of the last run that has begun at p. There must be one. It is quick if guess is near.
func runBefore(runs []Run, p image.Point, way, guess int) int {
	i := min(max(guess, 0), len(runs)-1)
	for step := 1; !begun(runs, i, p, way); step *= 2 {
		i = min(max(i-way*step, 0), len(runs)-1)
	}
	for step := 1; step > 0; {
		if begun(runs, i+way*step, p, way) {
			i, step = i+way*step, 2*step
		} else {
			step /= 2
		}
	}
	return i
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
