package blob

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/morph"
)

// A labelledRun is a run of pixels that have one label.
type labelledRun struct {
	Run
	label int32
}

// appendRuns appends the maximal runs of each label other than 0 in a row that
// starts at (x, y).
func appendRuns(runs []labelledRun, row []int32, x, y int) []labelledRun {
	for start, end := 0, 0; start < len(row); start = end {
		label := row[start]
		for end++; end < len(row) && row[end] == label; {
			end++
		}
		if label != 0 {
			runs = append(grow(runs, 1), labelledRun{Run{y, x + start, x + end}, label})
		}
	}
	return runs
}

// assemble returns a blob for each label from 1 to n, of runs that are maximal and in
// raster order. A label with no run gives a blob with no pixels.
func assemble(runs []labelledRun, n int, c morph.Connectivity) []Blob {
	s := &source{connectivity: c, runs: make([]Run, len(runs)), starts: make([]int, n+3)}
	s.sorted.Do(func() {
		for _, run := range runs {
			s.starts[run.label+2]++
		}
		for i := 1; i < len(s.starts); i++ {
			s.starts[i] += s.starts[i-1]
		}
		for _, run := range runs {
			next := &s.starts[run.label+1]
			s.runs[*next] = run.Run
			*next++
		}
	})
	blobs := make([]Blob, n)
	for i := range blobs {
		var area int
		var bounds image.Rectangle
		var sum r2.Vec
		for _, run := range s.runsOf(i + 1) {
			length := run.X1 - run.X0
			area, bounds = area+length, bounds.Union(run.rect())
			sum.X += float64(length) * (float64(run.X0) + float64(length-1)/2)
			sum.Y += float64(length) * float64(run.Y)
		}
		if area > 0 {
			centroid := r2.Vec{X: sum.X / float64(area), Y: sum.Y / float64(area)}
			blobs[i] = Blob{Area: area, Bounds: bounds, Centroid: centroid, source: s, label: i + 1}
		}
	}
	return blobs
}
