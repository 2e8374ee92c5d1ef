package morph

import (
	"image"

	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/internal/pixels"
)

// What work costs, which decides when it is shared: nanoseconds on a fast core with AVX2,
// rounded from the benchmarks. They are for each pixel, unless they say otherwise.
const (
	packCost      = 0.02
	convertCost   = 0.1
	histogramCost = 0.15
	windowCost    = 0.25
	distanceCost  = 0.6
	termCost      = 0.008 // for each byte of each term of grey-level morphology
	wordCost      = 0.1   // for each word of a mask and each box of an element
)

// readCost returns the cost of getting a pixel's level.
func readCost(picture *pixels.Reader) float64 {
	if picture.Stored() {
		return 0
	}
	return convertCost
}

func area(r image.Rectangle) float64 { return float64(r.Dx()) * float64(r.Dy()) }

// rowsIn returns the number of rows of r that have pixels.
func rowsIn(r image.Rectangle) int {
	if r.Empty() {
		return 0
	}
	return r.Dy()
}

// shareRows runs a job on the rows of r, counted from 0, whose pixels each have the given cost.
func shareRows[J any](r image.Rectangle, cost float64, job J, rows func(job J, top, bottom int)) {
	parallel.Share(parallel.Workers(0, cost*area(r)), rowsIn(r), job, rows)
}

// workersFor is [parallel.Workers] for bands that each read so many rows besides their own.
func workersFor(limit int, cost float64, height, overlap int) int {
	return max(min(parallel.Workers(limit, cost), height/max(overlap, 1)), 1)
}
