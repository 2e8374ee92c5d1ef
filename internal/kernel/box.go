package kernel

import "math/bits"

// Mean sets dst to the rounded means of w.
func Mean[T uint8 | uint16, S uint32 | uint64](dst []T, w *Window[S]) {
	dst = dst[:len(w.counts)]
	narrow, n := vectorPart(w)
	if !HasSIMD || n < 16 {
		meanGo(dst, w.sums, w.sums[w.span:], w.counts)
		return
	}
	switch dst := any(dst).(type) {
	case []uint8:
		meanSIMD(dst, narrow.sums, narrow.sums[w.span:], narrow.counts)
	case []uint16:
		mean16SIMD(dst, narrow.sums, narrow.sums[w.span:], narrow.counts)
	}
}

//go:noescape
func meanSIMD(dst []uint8, left, right, counts []uint32)

//go:noescape
func mean16SIMD(dst []uint16, left, right, counts []uint32)

func meanGo[T uint8 | uint16, S uint32 | uint64](dst []T, left, right, counts []S) {
	left, right, counts = left[:len(dst)], right[:len(dst)], counts[:len(dst)]
	for x := range dst {
		dst[x] = T(int32(float32(int64(right[x]-left[x]))/float32(int64(counts[x])) + 0.5))
	}
}

// MaxBoxSide is the side of the largest odd square of bytes whose sum fits in 16 bits.
const MaxBoxSide = 15

// BoxDown sets dst to the sums of columns, with one row added and another taken away. It must not overlap them.
func BoxDown(dst, sums []uint16, entering, leaving []uint8) {
	n := len(dst)
	if HasSIMD && n >= 16 {
		boxDownSIMD(dst, sums[:n], entering[:n], leaving[:n])
	} else {
		boxDownGo(dst, sums, entering, leaving)
	}
}

//go:noescape
func boxDownSIMD(dst, sums []uint16, entering, leaving []uint8)

func boxDownGo(dst, sums []uint16, entering, leaving []uint8) {
	sums, entering, leaving = sums[:len(dst)], entering[:len(dst)], leaving[:len(dst)]
	for x := range dst {
		dst[x] = sums[x] + uint16(entering[x]) - uint16(leaving[x])
	}
}

// BoxAcross sets each level of dst to the mean, within 0.51, of the side columns that start at its index and are
// step apart, each of which sums so many rows. The side is from 3 to MaxBoxSide, and the rows are no more.
func BoxAcross(dst []uint8, sums []uint16, side, step, rows int) {
	span := (side - 1) * step
	sums = sums[:len(dst)+span]
	area := side * rows
	shift := bits.Len(uint(area-1)) - 1
	scale := (1<<(16+shift) + area - 1) / area
	if HasSIMD && len(dst) >= 64 && side > 1 && step > 0 {
		boxAcrossSIMD(dst, sums, span, area/2, scale, shift, step)
	} else {
		boxAcrossGo(dst, sums, span, area/2, scale, shift, step)
	}
}

//go:noescape
func boxAcrossSIMD(dst []uint8, sums []uint16, span, half, scale, shift, step int)

func boxAcrossGo(dst []uint8, sums []uint16, span, half, scale, shift, step int) {
	entering, leaving := sums[span:][:len(dst)], sums[:len(dst)]
	for first := range min(step, len(dst)) {
		total := uint32(half)
		for x := first; x < span; x += step {
			total += uint32(sums[x])
		}
		for x := uint(first); x < uint(len(dst)); x += uint(step) {
			total += uint32(entering[x])
			dst[x] = uint8(total * uint32(scale) >> ((16 + shift) & 31))
			total -= uint32(leaving[x])
		}
	}
}
