package blob

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"
)

// A Blob is a set of pixels: a connected component of a mask's foreground, a part of
// one, or the pixels of one label. Its fields are for reading. One that did not come
// from this package has no pixels.
type Blob struct {
	Area     int             // the number of pixels
	Bounds   image.Rectangle // the smallest rectangle that holds them
	Centroid r2.Vec          // the mean of their centres

	source *source
	label  int
}

// A Run is the pixels of row Y from X0 up to, but not including, X1.
type Run struct{ Y, X0, X1 int }

// Runs returns the pixels of b as maximal runs in raster order. The slice is
// shared, and must not be modified.
func (b Blob) Runs() []Run {
	if b.source == nil {
		return nil
	}
	return b.source.runsOf(b.label)
}

// Select returns the blobs that keep accepts, in their order, in a new slice.
func Select(blobs []Blob, keep func(Blob) bool) []Blob {
	var kept []Blob
	for _, b := range blobs {
		if keep(b) {
			kept = append(kept, b)
		}
	}
	return kept
}

// Largest returns the first blob of the greatest area, or false if there is none.
func Largest(blobs []Blob) (Blob, bool) {
	var largest Blob
	for _, b := range blobs {
		if b.Area > largest.Area {
			largest = b
		}
	}
	return largest, largest.Area > 0
}
