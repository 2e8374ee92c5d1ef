package morph

import (
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/internal/pixels"
)

// A DistanceMap holds a distance in pixels for each pixel of a rectangle.
type DistanceMap struct {
	// Pix holds the distances. The one at (x, y) is
	// Pix[(y-Rect.Min.Y)*Stride + (x-Rect.Min.X)].
	Pix    []float32
	Stride int
	Rect   image.Rectangle
}

// At returns the distance at (x, y), or 0 out of bounds.
func (d *DistanceMap) At(x, y int) float32 {
	if !image.Pt(x, y).In(d.Rect) {
		return 0
	}
	return d.Pix[(y-d.Rect.Min.Y)*d.Stride+x-d.Rect.Min.X]
}

// row returns the i-th row of d from the top.
func (d *DistanceMap) row(i int) []float32 { return d.Pix[i*d.Stride:][:d.Rect.Dx()] }

// Gray draws d into dst, and returns it. The levels rise evenly from black at 0 to white at
// the greatest finite distance, so they are for the eye; [ThresholdDistance] is exact. It
// treats dst as [Mask.Gray] does.
func (d *DistanceMap) Gray(dst *image.Gray) *image.Gray {
	dst = pixels.SizeGray(dst, d.Rect)
	greatest := float32(1)
	for i := range rowsIn(d.Rect) {
		for _, v := range d.row(i) {
			if v > greatest && isFinite(v) {
				greatest = v
			}
		}
	}
	for i := range rowsIn(d.Rect) {
		row := dst.Pix[i*dst.Stride:][:d.Rect.Dx()]
		for x, v := range d.row(i) {
			if row[x] = 255; v < greatest {
				row[x] = uint8(v/greatest*255 + 0.5)
			}
		}
	}
	return dst
}

// DistanceOptions adjust [Distance].
type DistanceOptions struct {
	// Border is the rule for the outside. By default it counts as background.
	// Under Ignore it does not, and a mask without background is +Inf throughout.
	Border Border
	// Workers is the most goroutines that share a large job, as in [Options].
	Workers int
}

// Distance makes dst the exact Euclidean distance from each pixel of src to the
// nearest background pixel, centre to centre. It is 0 on the background. The cost
// is nearly in proportion to the number of pixels, whatever the distances.
func Distance(dst *DistanceMap, src *Mask, opts *DistanceOptions) *DistanceMap {
	if dst == nil {
		dst = new(DistanceMap)
	}
	w, h := src.rect.Dx(), src.rect.Dy()
	*dst = DistanceMap{Pix: kernel.ResizeUncleared(dst.Pix, w*h), Stride: w, Rect: src.rect}
	var o DistanceOptions
	if opts != nil {
		o = *opts
	}
	job := distanceJob{dst: dst, src: src}
	if o.Border == Ignore {
		job.outside = float32(math.Inf(1))
	}
	parallel.Share(parallel.Workers(o.Workers, distanceCost*area(src.rect)), rowsIn(src.rect), job, distanceJob.run)
	return dst
}

type distanceJob struct {
	dst     *DistanceMap
	src     *Mask
	outside float32
}

// run goes down the rows for the distances straight up, and then up them for the rest.
func (j distanceJob) run(top, bottom int) {
	s := borrow()
	defer s.release()
	below := s.distances.Reset(j.src.rect.Dx(), j.src.rect.Dy(), j.outside)
	above := j.dst.row(top)
	j.plumb(s, above, top-1, -1)
	j.plumb(s, below, bottom, 1)
	for y := top; y < bottom; y++ {
		kernel.Recede(j.dst.row(y), above, j.src.row(y))
		above = j.dst.row(y)
	}
	if !slices.ContainsFunc(above, isFinite) && !slices.ContainsFunc(below, isFinite) {
		return // no column has any background
	}
	for y := bottom - 1; y >= top; y-- {
		s.distances.Finish(j.dst.row(y))
	}
}

// plumb sets dst to how far the pixels of row y are from background, straight up if
// step is -1 and straight down if it is 1. The row may be the first outside the mask.
func (j distanceJob) plumb(s *scratch, dst []float32, y, step int) {
	open, left, distance := kernel.Resize(s.wall, wordsFor(len(dst))), len(dst), float32(0)
	s.wall = open
	for i := range open {
		open[i] = math.MaxUint64
	}
	open[len(open)-1] = j.src.lastWord()
	settle := func(i int, columns uint64, distance float32) {
		for open[i] &^= columns; columns != 0; columns &= columns - 1 {
			dst[64*i+bits.TrailingZeros64(columns)] = distance
			left--
		}
	}
	for ; left > 0 && y >= 0 && y < j.src.rect.Dy(); y, distance = y+step, distance+1 {
		for i, word := range j.src.row(y) {
			settle(i, open[i]&^word, distance)
		}
	}
	for i, columns := range open {
		settle(i, columns, distance+j.outside)
	}
}

func isFinite(distance float32) bool { return distance <= math.MaxFloat32 }
