package filter

import (
	"image"
	"math"

	"github.com/crescent/crescent/internal/kernel"
)

// Box makes dst the rounded mean of src over the square that reaches radius pixels each way,
// or over as much of it as is within bounds. The cost does not depend on the radius.
func Box[P Picture](dst P, src image.Image, radius int) P {
	return apply(dst, src, box(checkRadius(radius)))
}

type box int

func (b box) run8(dst, src plane[uint8])   { mean(dst, src, int(b)) }
func (b box) run16(dst, src plane[uint16]) { mean(dst, src, int(b)) }

// checkRadius returns a radius whose square is counted without overflow.
func checkRadius(radius int) int {
	if radius < 0 {
		panic("filter: negative radius")
	}
	return min(radius, 1<<29)
}

func mean[T level](dst, src plane[T], radius int) {
	area := int64(min(2*radius+1, src.w)) * int64(min(2*radius+1, src.h))
	src.bands(0.2, func(top, bottom int) {
		if area <= math.MaxInt32/int64(^T(0)) {
			meanRows[T, uint32](dst, src, radius, top, bottom)
		} else {
			meanRows[T, uint64](dst, src, radius, top, bottom)
		}
	})
}

func meanRows[T level, S uint32 | uint64](dst, src plane[T], radius, top, bottom int) {
	var sums kernel.Window[S]
	sums.Reset(src.w, min(radius, src.w), false)
	radius = min(radius, src.h)
	first, blank := max(top-radius, 0), make([]T, src.w)
	row := func(y int) []T {
		if y < first || y >= src.h {
			return blank
		}
		return src.row(y)
	}
	for y := first - radius; y < bottom; y++ {
		kernel.Slide(&sums, row(y+radius), row(y-radius-1))
		if y >= top {
			sums.SetRows(min(y+radius+1, src.h) - max(y-radius, 0))
			kernel.Mean(dst.row(y), &sums)
		}
	}
}
