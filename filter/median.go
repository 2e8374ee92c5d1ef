package filter

import (
	"image"

	"github.com/crescent/crescent/internal/kernel"
)

// Median makes dst the median of src over the square that reaches radius pixels each way. It
// removes specks and keeps edges sharp. The edge of src is repeated. Radii of 1 and 2 are by far the quickest.
func Median[P Picture](dst P, src image.Image, radius int) P {
	return apply(dst, src, median(checkRadius(radius)))
}

type median int

// maxBisectedRadius is the largest for which the benchmark finds bisection quicker than columns.
const maxBisectedRadius = 4

func (m median) plan8(size image.Point) pass[uint8] {
	if radius := int(m); radius > 2 && (radius > maxBisectedRadius || !suitsKernel(radius, size.X)) && radius <= min(kernel.MaxColumnsSide/2, size.X) {
		return withRadius(radius, 4, medianByColumns)
	}
	return planMedian[uint8](int(m), size)
}

func (m median) plan16(size image.Point) pass[uint16] { return planMedian[uint16](int(m), size) }

func (m median) planColours(image.Point) (pass[uint8], bool) {
	return planNetwork[uint8](int(m), kernel.ColourStep), 0 < m && m <= maxNetworkRadius
}

// maxNetworkRadius is the largest that has a sorting network.
const maxNetworkRadius = 2

func planNetwork[T level](radius, step int) pass[T] {
	if radius == 1 {
		return pass[T]{1, 0.05, func(dst, src plane[T], top, bottom int) { medianOf9(dst, src, step, top, bottom) }}
	}
	return pass[T]{2, 0.3, func(dst, src plane[T], top, bottom int) { medianOf25(dst, src, step, top, bottom) }}
}

func planMedian[T level](radius int, size image.Point) pass[T] {
	switch {
	case radius == 0:
		return planMean[T](0, size) // which is the pixel too
	case radius <= maxNetworkRadius:
		return planNetwork[T](radius, 1)
	case suitsKernel(radius, size.X):
		return withRadius(radius, 0.2*float64(radius*radius), medianByKernel[T])
	}
	return withRadius(radius, 4*float64(min(radius, size.Y)), medianByHistogram[T])
}

func medianOf9[T level](dst, src plane[T], step, top, bottom int) {
	var out [4][]T
	var in [6][]T
	var spare []T
	for y := top; y < bottom; y += len(out) {
		for i := range in {
			in[i] = src.row(y + i - 1)
		}
		for i := range out {
			if out[i] = dst.row(y + i); y+i >= bottom {
				spare = kernel.Resize(spare, src.w)
				out[i] = spare
			}
		}
		kernel.MediansOf9(&out, &in, step)
	}
}

func medianOf25[T level](dst, src plane[T], step, top, bottom int) {
	const radius = 2
	var in, padded, sorted [2*radius + 1][]T
	for i := range padded {
		padded[i] = make([]T, src.w+2*radius*step)
		sorted[i] = padded[i][radius*step:][:src.w]
	}
	for y := top; y < bottom; y++ {
		for i := range in {
			in[i] = src.row(y + i - radius)
		}
		kernel.SortColumns(&sorted, &in)
		for _, row := range padded {
			repeatEnds(row, radius, step)
		}
		kernel.MedianOf25(dst.row(y), &padded, step)
	}
}

// suitsKernel reports whether the kernel is quicker than a histogram, on rows of the given width.
func suitsKernel(radius, width int) bool {
	return 2*radius+1 <= kernel.MaxMedianSide && kernel.HasSIMD && width >= kernel.MedianBlock
}

func medianByKernel[T level](dst, src plane[T], radius, top, bottom int) {
	w := newWindow(src, radius, top, func(dst, src []T) { copy(dst, src) })
	for y := top; y < bottom; y++ {
		w.move()
		kernel.Median(dst.row(y), w.rows)
	}
}

func medianByColumns(dst, src plane[uint8], radius, top, bottom int) {
	const strip = 512 // whose histograms, of 544 bytes for each column, stay in the second cache
	side := 2*radius + 1
	var columns kernel.Columns
	for left := 0; left < src.w; left += strip {
		right := min(left+strip, src.w)
		first, n := left-radius-1, right-left+side
		// read returns the columns of row y, which are zeros until the first enters.
		read := func(buf []uint8, y int) []uint8 {
			if y < top-radius {
				return buf
			}
			row, before := src.row(y), max(-first, 0)
			end := before + copy(buf[before:], row[max(first, 0):])
			for i := range before {
				buf[i] = row[0]
			}
			for i := end; i < n; i++ {
				buf[i] = row[src.w-1]
			}
			return buf
		}
		leaving, entering := make([]uint8, n), make([]uint8, n)
		columns.Reset(n, side)
		for y := top - 2*radius; y < bottom; y++ {
			if columns.Replace(read(leaving, y-radius-1), read(entering, y+radius)); y >= top {
				columns.Medians(dst.row(y)[left:right])
			}
		}
	}
}

// medianByHistogram moves one histogram along the rows, there and back, and counts only the
// pixels that enter and leave it, after Huang, Yang and Tang (1979).
func medianByHistogram[T level](dst, src plane[T], radius, top, bottom int) {
	h := newHistogram[T](2*int64(radius) + 1)
	for y := max(top-radius, 0); y <= min(top+radius, src.h-1); y++ {
		h.addLine(src.row(y), 1, src.w, 0, radius, repeats(y, src.h, top, radius))
	}
	x, step := 0, 1
	for y := top; y < bottom; y, step = y+1, -step {
		out := dst.row(y)
		for out[x] = h.median(); x+step >= 0 && x+step < src.w; out[x] = h.median() {
			h.addLine(src.pix[min(max(x-step*radius, 0), src.w-1):], src.stride, src.h, y, radius, -1)
			x += step
			h.addLine(src.pix[min(max(x+step*radius, 0), src.w-1):], src.stride, src.h, y, radius, 1)
		}
		h.addLine(src.row(y-radius), 1, src.w, x, radius, -1)
		h.addLine(src.row(y+radius+1), 1, src.w, x, radius, 1)
	}
}

// repeats returns how often pixel i, which is within a radius of the middle one, occurs there
// if the ends of its line of n are repeated.
func repeats(i, n, middle, radius int) int64 {
	times := 1
	if i == 0 {
		times += radius - middle
	}
	if i == n-1 {
		times += middle + radius - i
	}
	return int64(times)
}

// A histogram counts the levels of a square, singly and in groups.
type histogram[T level] struct {
	counts, groups []int64
	half           int64
	// The last median, and how many levels are lower.
	at    int
	below int64
}

const groupSize = 64

func newHistogram[T level](side int64) *histogram[T] {
	n := int(^T(0)) + 1
	return &histogram[T]{counts: make([]int64, n), groups: make([]int64, n/groupSize), half: side * side / 2}
}

// addLine counts, so many times, the pixels within a radius of the middle one, in a line of n that are stride apart.
func (h *histogram[T]) addLine(line []T, stride, n, middle, radius int, times int64) {
	counts, groups, at, below := h.counts, h.groups, int64(h.at), h.below
	add := func(v T, times int64) {
		counts[v] += times
		groups[v/groupSize] += times
		below += (int64(v) - at) >> 63 & times
	}
	for i, last := max(middle-radius, 0)*stride, min(middle+radius, n-1)*stride; i <= last; i += stride {
		add(line[i], times)
	}
	if over := radius - middle; over > 0 {
		add(line[0], times*int64(over))
	}
	if over := middle + radius - (n - 1); over > 0 {
		add(line[(n-1)*stride], times*int64(over))
	}
	h.below = below
}

// median walks from the last one, a group at a time where it can.
func (h *histogram[T]) median() T {
	at, below := h.at, h.below
	for below > h.half {
		if at%groupSize == 0 && below-h.groups[at/groupSize-1] > h.half {
			at -= groupSize
			below -= h.groups[at/groupSize]
		} else {
			at--
			below -= h.counts[at]
		}
	}
	for below+h.counts[at] <= h.half {
		if at%groupSize == 0 && below+h.groups[at/groupSize] <= h.half {
			below += h.groups[at/groupSize]
			at += groupSize
		} else {
			below += h.counts[at]
			at++
		}
	}
	h.at, h.below = at, below
	return T(at)
}
