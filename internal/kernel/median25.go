package kernel

// The median of a 5×5 square, after Kolte, Smith and Su (1999). Its columns are sorted, which serves
// five squares, and then its rows. Only three diagonals can then hold the median: it is the middle
// one of the greatest level on the first, the median of the second, and the least on the third.

// SortColumns sets the five rows of dst, which are as long as the first, to those of src with each
// column sorted. They must not overlap.
func SortColumns[T uint8 | uint16](dst, src *[5][]T) {
	n := len(dst[0])
	tapRows(dst[:], len(dst), n)
	tapRows(src[:], len(src), n)
	if !HasSIMD || n < MedianBlock {
		sortColumnsGo(dst, src)
		return
	}
	switch dst := any(dst).(type) {
	case *[5][]uint8:
		sortColumnsSIMD(dst, any(src).(*[5][]uint8), n)
	case *[5][]uint16:
		sortColumns16SIMD(dst, any(src).(*[5][]uint16), 2*n)
	}
}

//go:noescape
func sortColumnsSIMD(dst, src *[5][]uint8, bytes int)

//go:noescape
func sortColumns16SIMD(dst, src *[5][]uint16, bytes int)

func sortColumnsGo[T uint8 | uint16](dst, src *[5][]T) {
	for x := range dst[0] {
		a, b, c, d, e := sort5(int32(src[0][x]), int32(src[1][x]), int32(src[2][x]), int32(src[3][x]), int32(src[4][x]))
		dst[0][x], dst[1][x], dst[2][x], dst[3][x], dst[4][x] = T(a), T(b), T(c), T(d), T(e)
	}
}

func sort5(a, b, c, d, e int32) (_, _, _, _, _ int32) {
	a, b, d, e = min(a, b), max(a, b), min(d, e), max(d, e)
	c, e = min(c, e), max(c, e)
	c, d, b, e = min(c, d), max(c, d), min(b, e), max(b, e)
	a, d = min(a, d), max(a, d)
	a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
	return a, min(b, c), max(b, c), d, e
}

// MedianOf25 sets each level of dst to the median of the five sorted columns that start at its index, and
// are step apart. That is 1, or for bytes it may be [ColourStep].
func MedianOf25[T uint8 | uint16](dst []T, sorted *[5][]T, step int) {
	tapRows(sorted[:], len(sorted), len(dst)+4*max(step, 1))
	if !HasSIMD || len(dst) < MedianBlock {
		medianOf25Go(dst, sorted, step)
		return
	}
	switch dst := any(dst).(type) {
	case []uint8:
		if step == ColourStep {
			colourMedianOf25SIMD(&dst[0], any(sorted).(*[5][]uint8), len(dst))
		} else {
			medianOf25SIMD(&dst[0], any(sorted).(*[5][]uint8), len(dst))
		}
	case []uint16:
		median16Of25SIMD(&dst[0], any(sorted).(*[5][]uint16), 2*len(dst))
	}
}

//go:noescape
func medianOf25SIMD(dst *uint8, src *[5][]uint8, bytes int)

//go:noescape
func colourMedianOf25SIMD(dst *uint8, src *[5][]uint8, bytes int)

//go:noescape
func median16Of25SIMD(dst *uint16, src *[5][]uint16, bytes int)

func medianOf25Go[T uint8 | uint16](dst []T, sorted *[5][]T, step int) {
	row := func(r []T) (_, _, _, _, _ int32) {
		return sort5(int32(r[0]), int32(r[step]), int32(r[2*step]), int32(r[3*step]), int32(r[4*step]))
	}
	for x := range dst {
		_, _, _, a0, b0 := row(sorted[0][x:])
		_, _, a1, b1, c1 := row(sorted[1][x:])
		_, a2, b2, c2, _ := row(sorted[2][x:])
		a3, b3, c3, _, _ := row(sorted[3][x:])
		b4, c4, _, _, _ := row(sorted[4][x:])
		_, _, b, _, _ := sort5(b0, b1, b2, b3, b4)
		dst[x] = T(middle(max(a0, a1, a2, a3), b, min(c1, c2, c3, c4)))
	}
}

func middle(a, b, c int32) int32 { return max(min(a, b), min(max(a, b), c)) }
