package kernel

import "slices"

const (
	// MaxMedianSide is the side of the largest square whose pixels a byte can count.
	MaxMedianSide = 15
	// MedianBlock is the shortest row for which [Median] has vector code.
	MedianBlock = 32
	// ColourStep is how far apart the levels of one channel are, in a row of colours.
	ColourStep = 4
)

// Median sets each level of dst to the median of the square of rows that starts at its index.
// Their number is odd, from 3 to MaxMedianSide. The vector code bisects between the least and
// the greatest level of each square, and counts the levels that are below each guess.
func Median[T uint8 | uint16](dst []T, rows [][]T) {
	side := len(rows)
	if side < 3 || side > MaxMedianSide || side%2 == 0 {
		panic("kernel: Median of a wrong number of rows")
	}
	rows = tapRows(rows, side, len(dst)+side-1)
	if !HasSIMD || len(dst) < MedianBlock {
		medianGo(dst, rows)
		return
	}
	switch dst := any(dst).(type) {
	case []uint8:
		medianSIMD(dst, any(rows).([][]uint8))
	case []uint16:
		median16SIMD(dst, any(rows).([][]uint16))
	}
}

//go:noescape
func medianSIMD(dst []uint8, rows [][]uint8)

//go:noescape
func median16SIMD(dst []uint16, rows [][]uint16)

func medianGo[T uint8 | uint16](dst []T, rows [][]T) {
	var room [MaxMedianSide * MaxMedianSide]T
	for x := range dst {
		square := room[:0]
		for _, row := range rows {
			square = append(square, row[x:x+len(rows)]...)
		}
		slices.Sort(square)
		dst[x] = square[len(square)/2]
	}
}

// MediansOf9 sets four rows to the medians of 3×3 squares of six, whose ends are repeated. All
// are as long as the first of dst, which is not empty. Neighbours are step apart, as for [MedianOf25].
//
// Each three in a row are sorted. The median is then the middle one of the greatest of their least
// levels, the middle of their middle ones, and the least of their greatest.
func MediansOf9[T uint8 | uint16](dst *[4][]T, src *[6][]T, step int) {
	n := len(dst[0])
	tapRows(dst[:], len(dst), n)
	tapRows(src[:], len(src), n)
	if !HasSIMD || n < MedianBlock+step {
		mediansOf9Go(dst, src, step)
		return
	}
	switch dst := any(dst).(type) {
	case *[4][]uint8:
		if step == ColourStep {
			colourMediansOf9SIMD(dst, any(src).(*[6][]uint8), n/ColourStep)
		} else {
			mediansOf9SIMD(dst, any(src).(*[6][]uint8), n)
		}
	case *[4][]uint16:
		medians16Of9SIMD(dst, any(src).(*[6][]uint16), n)
	}
}

//go:noescape
func mediansOf9SIMD(dst *[4][]uint8, src *[6][]uint8, n int)

//go:noescape
func colourMediansOf9SIMD(dst *[4][]uint8, src *[6][]uint8, n int)

//go:noescape
func medians16Of9SIMD(dst *[4][]uint16, src *[6][]uint16, n int)

// mediansOf9Go sorts the columns instead, so that it can keep two from one pixel to the next.
func mediansOf9Go[T uint8 | uint16](dst *[4][]T, src *[6][]T, step int) {
	for y, out := range dst {
		out = out[:len(dst[0])]
		a, b, c := src[y][:len(out)], src[y+1][:len(out)], src[y+2][:len(out)]
		column := func(x int) (lo, mid, hi int32) {
			p, q, r := int32(a[x]), int32(b[x]), int32(c[x])
			return min(p, q, r), middle(p, q, r), max(p, q, r)
		}
		for first := range step {
			lo0, mid0, hi0 := column(first)
			lo1, mid1, hi1 := lo0, mid0, hi0
			for x, last := first, len(out)-step+first; x <= last; x += step {
				lo2, mid2, hi2 := column(min(x+step, last))
				out[x] = T(middle(max(lo0, lo1, lo2), middle(mid0, mid1, mid2), min(hi0, hi1, hi2)))
				lo0, mid0, hi0, lo1, mid1, hi1 = lo1, mid1, hi1, lo2, mid2, hi2
			}
		}
	}
}
