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

func (b box) plan8(size image.Point) pass[uint8] {
	if p, ok := b.planSmall(size, 1); ok {
		return p
	}
	return planMean[uint8](int(b), size)
}

func (b box) planColours(size image.Point) (pass[uint8], bool) {
	return b.planSmall(size, kernel.ColourStep)
}

func (b box) planSmall(size image.Point, step int) (p pass[uint8], ok bool) {
	side := 2*int(b) + 1
	return pass[uint8]{int(b), 0.1, func(dst, src plane[uint8], top, bottom int) { b.smallRows(dst, src, step, top, bottom) }},
		1 < side && side <= min(kernel.MaxBoxSide, size.X)
}

func (b box) plan16(size image.Point) pass[uint16] { return planMean[uint16](int(b), size) }

// checkRadius returns a radius whose square is counted without overflow.
func checkRadius(radius int) int {
	if radius < 0 {
		panic("filter: negative radius")
	}
	return min(radius, 1<<29)
}

// slide moves a band of rows down src. It calls move with the row that enters and the one that
// leaves, of which either may be blank, and then, from row top on, emit with the height of the band.
func slide[T level](src plane[T], radius, top, bottom int, move func(entering, leaving []T), emit func(y, rows int)) {
	radius = min(radius, src.h)
	first, blank := max(top-radius, 0), make([]T, src.w)
	row := func(y int) []T {
		if y < first || y >= src.h {
			return blank
		}
		return src.row(y)
	}
	for y := first - radius; y < bottom; y++ {
		if move(row(y+radius), row(y-radius-1)); y >= top {
			emit(y, min(y+radius+1, src.h)-max(y-radius, 0))
		}
	}
}

func planMean[T level](radius int, size image.Point) pass[T] {
	rows := meanRows[T, uint64]
	if area := int64(min(2*radius+1, size.X)) * int64(min(2*radius+1, size.Y)); area <= math.MaxInt32/int64(^T(0)) {
		rows = meanRows[T, uint32]
	}
	return withRadius(radius, 0.25, rows)
}

func meanRows[T level, S uint32 | uint64](dst, src plane[T], radius, top, bottom int) {
	var sums kernel.Window[S]
	sums.Reset(src.w, min(radius, src.w), false)
	slide(src, radius, top, bottom, func(entering, leaving []T) { kernel.Slide(&sums, entering, leaving) }, func(y, rows int) {
		sums.SetRows(rows)
		kernel.Mean(dst.row(y), &sums)
	})
}

// smallRows adds up each square's columns in 16 bits, which for a few is quicker than running sums in 32.
func (b box) smallRows(dst, src plane[uint8], step, top, bottom int) {
	radius, w := int(b), src.w
	sums, spare := make([]uint16, w), make([]uint16, w)
	slide(src, radius, top, bottom, func(entering, leaving []uint8) {
		kernel.BoxDown(spare, sums, entering, leaving)
		sums, spare = spare, sums
	}, func(y, rows int) {
		out := dst.row(y)
		kernel.BoxAcross(out[radius*step:w-radius*step], sums, 2*radius+1, step, rows)
		for c := range step {
			var left, right uint32
			for i := range 2 * radius {
				left, right = left+uint32(sums[i*step+c]), right+uint32(sums[w-1-i*step-c])
				if area, at := uint32((i+1)*rows), (i-radius)*step+c; i >= radius {
					out[at], out[w-1-at] = uint8((left+area/2)/area), uint8((right+area/2)/area)
				}
			}
		}
	})
}
