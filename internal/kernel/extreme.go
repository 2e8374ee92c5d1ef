package kernel

import "encoding/binary"

// ExtremeBlock is the number of bytes that [Extreme] takes at a time.
const ExtremeBlock = 32

// Extreme sets each level of dst to the greatest of those of some terms if op is Or, and to
// the least if it is And. The terms are first, and src from each of the offsets on: numbers,
// which unlike slices a caller can store without work for the garbage collector.
//
// Any term may start at dst. If the length of dst is a multiple of ExtremeBlock, it may also
// start later in the same array.
func Extreme(op Op, dst, first, src []byte, offsets []int) {
	checkTerms(len(dst), first, src, offsets)
	if HasSIMD && len(dst) >= ExtremeBlock {
		extremeSIMD(op, dst, &first[0], &src[0], offsets)
	} else {
		extremeGo[uint8](op, dst, first, src, offsets)
	}
}

// Extreme16 is [Extreme] on big-endian levels of 16 bits.
func Extreme16(op Op, dst, first, src []byte, offsets []int) {
	checkTerms(len(dst), first, src, offsets)
	if HasSIMD && len(dst) >= ExtremeBlock {
		extreme16SIMD(op, dst, &first[0], &src[0], offsets)
	} else {
		extremeGo[uint16](op, dst, first, src, offsets)
	}
}

func checkTerms(n int, first, src []byte, offsets []int) {
	_ = first[n:]
	for _, offset := range offsets {
		_ = src[n:][offset:]
	}
}

//go:noescape
func extremeSIMD(op Op, dst []byte, first, src *byte, offsets []int)

//go:noescape
func extreme16SIMD(op Op, dst []byte, first, src *byte, offsets []int)

func extremeGo[T level](op Op, dst, first, src []byte, offsets []int) {
	// The least is the complement of the greatest of the complements.
	flip, high, whole := -uint64(op), signs[T](), len(dst)&^(ExtremeBlock-1)
	if len(offsets) == 1 && ^T(0) == 0xff {
		pickOfTwo(op, dst[:whole], first, src[offsets[0]:], high)
	} else {
		greatestOfMany[T](dst[:whole], first, src, offsets, flip, high)
	}
	for i := whole; i < len(dst); i += 8 {
		greatest := loadRest[T](first[i:len(dst)]) ^ flip
		for _, offset := range offsets {
			greatest ^= swap[T](loadRest[T](src[offset:][i:len(dst)])^flip, greatest, high)
		}
		storeRest[T](dst[i:], greatest^flip)
	}
}

// pickOfTwo keeps a byte of b, or of a for the least, unless the other wins.
func pickOfTwo(op Op, dst, a, b []byte, high uint64) {
	kept, le := b, binary.LittleEndian
	if op == And {
		kept = a
	}
	n := len(dst) // as the capacity of all, which leaves no bounds to check in the loop
	dst, a, b, kept = dst[:n:n], a[:n:n], b[:n:n], kept[:n:n]
	for i := 0; i <= n-32; i += 32 {
		out, p, q, k := dst[i:i+32:i+32], a[i:i+32:i+32], b[i:i+32:i+32], kept[i:i+32:i+32]
		le.PutUint64(out[0:], swap8(le.Uint64(p[0:]), le.Uint64(q[0:]), high)^le.Uint64(k[0:]))
		le.PutUint64(out[8:], swap8(le.Uint64(p[8:]), le.Uint64(q[8:]), high)^le.Uint64(k[8:]))
		le.PutUint64(out[16:], swap8(le.Uint64(p[16:]), le.Uint64(q[16:]), high)^le.Uint64(k[16:]))
		le.PutUint64(out[24:], swap8(le.Uint64(p[24:]), le.Uint64(q[24:]), high)^le.Uint64(k[24:]))
	}
}

func greatestOfMany[T level](dst, first, src []byte, offsets []int, flip, high uint64) {
	for i := 0; i <= len(dst)-32; i += 32 {
		p := first[i : i+32 : i+32]
		a, b, c, d := load[T](p[0:])^flip, load[T](p[8:])^flip, load[T](p[16:])^flip, load[T](p[24:])^flip
		for _, offset := range offsets {
			p = src[offset+i : offset+i+32 : offset+i+32]
			a ^= swap[T](load[T](p[0:])^flip, a, high)
			b ^= swap[T](load[T](p[8:])^flip, b, high)
			c ^= swap[T](load[T](p[16:])^flip, c, high)
			d ^= swap[T](load[T](p[24:])^flip, d, high)
		}
		p = dst[i : i+32 : i+32]
		store[T](p[0:], a^flip)
		store[T](p[8:], b^flip)
		store[T](p[16:], c^flip)
		store[T](p[24:], d^flip)
	}
}

// Excess sets each level of dst to that of a less that of b, or to 0 if that is
// negative. Either may be dst.
func Excess(dst, a, b []byte) {
	a, b = a[:len(dst)], b[:len(dst)]
	n := 0
	if HasSIMD && len(dst) >= 32 {
		n = len(dst) &^ 31
		excessSIMD(dst[:n], a, b)
	}
	excessGo[uint8](dst[n:], a[n:], b[n:])
}

// Excess16 is [Excess] on big-endian levels of 16 bits.
func Excess16(dst, a, b []byte) {
	a, b = a[:len(dst)], b[:len(dst)]
	n := 0
	if HasSIMD && len(dst) >= 32 {
		n = len(dst) &^ 31
		excess16SIMD(dst[:n], a, b)
	}
	excessGo[uint16](dst[n:], a[n:], b[n:])
}

//go:noescape
func excessSIMD(dst, a, b []byte)

//go:noescape
func excess16SIMD(dst, a, b []byte)

func excessGo[T level](dst, a, b []byte) {
	high, i := signs[T](), 0
	for ; i <= len(dst)-8; i += 8 {
		p := load[T](a[i : i+8])
		store[T](dst[i:i+8], p-(p^swap[T](p, load[T](b[i:i+8]), high)))
	}
	if i < len(dst) {
		p := loadRest[T](a[i:])
		storeRest[T](dst[i:], p-(p^swap[T](p, loadRest[T](b[i:]), high)))
	}
}
