package kernel

import "slices"

const (
	// MaxMedianSide is the side of the largest square whose pixels a byte can count.
	MaxMedianSide = 15
	// MedianBlock is the shortest row for which [Median] has vector code.
	MedianBlock = 32
)

// Median sets each level of dst to the median of the square of rows that starts at its index.
// Their number is odd, from 3 to MaxMedianSide.
//
// Three rows go through a sorting network. For more, the vector code bisects between the least
// and the greatest level of each square, and counts the levels that are below each guess.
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
		if rows := any(rows).([][]uint8); side == 3 {
			medianOf9SIMD(dst, rows[0], rows[1], rows[2])
		} else {
			medianSIMD(dst, rows)
		}
	case []uint16:
		if rows := any(rows).([][]uint16); side == 3 {
			median16Of9SIMD(dst, rows[0], rows[1], rows[2])
		} else {
			median16SIMD(dst, rows)
		}
	}
}

//go:noescape
func medianOf9SIMD(dst, a, b, c []uint8)

//go:noescape
func median16Of9SIMD(dst, a, b, c []uint16)

//go:noescape
func medianSIMD(dst []uint8, rows [][]uint8)

//go:noescape
func median16SIMD(dst []uint16, rows [][]uint16)

func medianGo[T uint8 | uint16](dst []T, rows [][]T) {
	if len(rows) == 3 {
		medianOf9Go(dst, rows[0], rows[1], rows[2])
		return
	}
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

// medianOf9Go sorts each column. The median is then the middle one of the greatest of their least
// levels, the middle of their middle ones, and the least of their greatest.
func medianOf9Go[T uint8 | uint16](dst, a, b, c []T) {
	middle := func(p, q, r int32) int32 { return max(min(p, q), min(max(p, q), r)) }
	column := func(x int) (lo, mid, hi int32) {
		p, q, r := int32(a[x]), int32(b[x]), int32(c[x])
		return min(p, q, r), middle(p, q, r), max(p, q, r)
	}
	lo0, mid0, hi0 := column(0)
	lo1, mid1, hi1 := column(1)
	for x := range dst {
		lo2, mid2, hi2 := column(x + 2)
		dst[x] = T(middle(max(lo0, lo1, lo2), middle(mid0, mid1, mid2), min(hi0, hi1, hi2)))
		lo0, mid0, hi0, lo1, mid1, hi1 = lo1, mid1, hi1, lo2, mid2, hi2
	}
}
