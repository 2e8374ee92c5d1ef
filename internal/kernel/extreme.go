package kernel

import "encoding/binary"

// ExtremeBlock is the number of levels that [Extreme] takes at a time.
const ExtremeBlock = 128

// Extreme sets each level of dst to the greatest of those of the terms if op is Or,
// and to the least if it is And. The length of dst is a multiple of ExtremeBlock.
// There is at least one term, and any may start at dst, or later in the same array.
func Extreme(op Op, dst []uint8, terms [][]uint8) {
	checkTerms(dst, terms)
	if HasSIMD {
		extremeSIMD(op, dst, terms)
	} else {
		extremeGo(op, dst, terms)
	}
}

// Extreme16 is [Extreme] on 16 bits.
func Extreme16(op Op, dst []uint16, terms [][]uint16) {
	checkTerms(dst, terms)
	if HasSIMD {
		extreme16SIMD(op, dst, terms)
	} else {
		extreme16Go(op, dst, terms)
	}
}

func checkTerms[T uint8 | uint16](dst []T, terms [][]T) {
	if len(dst) == 0 || len(dst)%ExtremeBlock != 0 || len(terms) == 0 {
		panic("kernel: no terms, or no whole number of blocks")
	}
	for _, term := range terms {
		_ = term[len(dst)-1]
	}
}

//go:noescape
func extremeSIMD(op Op, dst []uint8, terms [][]uint8)

func extremeGo(op Op, dst []uint8, terms [][]uint8) {
	// The least is the complement of the greatest of the complements.
	flip := -uint64(op)
	for i := 0; i < len(dst); i += 32 {
		var a, b, c, d uint64
		for _, term := range terms {
			block := term[i : i+32]
			a = greater(a, binary.LittleEndian.Uint64(block)^flip)
			b = greater(b, binary.LittleEndian.Uint64(block[8:])^flip)
			c = greater(c, binary.LittleEndian.Uint64(block[16:])^flip)
			d = greater(d, binary.LittleEndian.Uint64(block[24:])^flip)
		}
		for j, word := range [...]uint64{a, b, c, d} {
			binary.LittleEndian.PutUint64(dst[i+8*j:], word^flip)
		}
	}
}

// greater returns the greater of each two bytes of a and b.
func greater(a, b uint64) uint64 {
	return b ^ (a^b)&(atLeast(a, b)&highBits>>7*0xff)
}

//go:noescape
func extreme16SIMD(op Op, dst []uint16, terms [][]uint16)

func extreme16Go(op Op, dst []uint16, terms [][]uint16) {
	flip := -uint16(op)
	for i := 0; i < len(dst); i += ExtremeBlock {
		var greatest [ExtremeBlock]uint16
		for _, term := range terms {
			for j, v := range term[i : i+ExtremeBlock] {
				greatest[j] = max(greatest[j], v^flip)
			}
		}
		for j, v := range &greatest {
			dst[i+j] = v ^ flip
		}
	}
}

// Excess sets each level of dst to that of a less that of b, or to 0 if that is
// negative. Either may be dst.
func Excess(dst, a, b []uint8) {
	a, b = a[:len(dst)], b[:len(dst)]
	n := 0
	if HasSIMD && len(dst) >= 32 {
		n = len(dst) &^ 31
		excessSIMD(dst[:n], a, b)
	}
	excessGo(dst[n:], a[n:], b[n:])
}

// Excess16 is [Excess] on 16 bits.
func Excess16(dst, a, b []uint16) { excessGo(dst, a[:len(dst)], b[:len(dst)]) }

//go:noescape
func excessSIMD(dst, a, b []uint8)

func excessGo[T uint8 | uint16](dst, a, b []T) {
	for i := range dst {
		dst[i] = T(max(int(a[i])-int(b[i]), 0))
	}
}
