package kernel

import (
	"encoding/binary"
	"math/bits"
)

// Pack sets bit x of dst if src[x] is from lo to hi, and clears it if not, or if
// it is past src in the last word. lo must not be above hi.
func Pack(dst []uint64, src []byte, lo, hi byte) {
	n := len(src) / 64
	pack(dst[:n], src, lo, hi)
	if rest := src[64*n:]; len(rest) > 0 {
		var padded [64]byte
		copy(padded[:], rest)
		pack(dst[n:n+1], padded[:], lo, hi)
		dst[n] &= 1<<len(rest) - 1
	}
}

// PackDiff is Pack of the absolute difference between a and as much of b.
func PackDiff(dst []uint64, a, b []byte, lo, hi byte) {
	n, b := len(a)/64, b[:len(a)]
	packDiff(dst[:n], a, b, lo, hi)
	if rest := a[64*n:]; len(rest) > 0 {
		var paddedA, paddedB [64]byte
		copy(paddedA[:], rest)
		copy(paddedB[:], b[64*n:])
		packDiff(dst[n:n+1], paddedA[:], paddedB[:], lo, hi)
		dst[n] &= 1<<len(rest) - 1
	}
}

// Unpack sets dst[x] to 255 if bit x of src is set, and to 0 if not.
func Unpack(dst []byte, src []uint64) {
	n := len(dst) / 64
	unpack(dst, src[:n])
	if rest := dst[64*n:]; len(rest) > 0 {
		var padded [64]byte
		unpack(padded[:], src[n:n+1])
		copy(rest, padded[:])
	}
}

// pack, packDiff and unpack take 64 bytes for each word.

func pack(dst []uint64, src []byte, lo, hi byte) {
	if HasSIMD {
		packSIMD(dst, src, lo, hi)
	} else {
		packGo(dst, src, lo, hi)
	}
}

func packDiff(dst []uint64, a, b []byte, lo, hi byte) {
	if HasSIMD {
		packDiffSIMD(dst, a, b, lo, hi)
	} else {
		packDiffGo(dst, a, b, lo, hi)
	}
}

func unpack(dst []byte, src []uint64) {
	if HasSIMD {
		unpackSIMD(dst, src)
	} else {
		unpackGo(dst, src)
	}
}

// The twins work on the eight bytes of a word at once.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// atLeast has the high bit of each byte set where that byte of a is b's or more.
// The other bits mean nothing.
func atLeast(a, b uint64) uint64 {
	return a&^b | ((a|highBits)-b&^highBits)&^(a^b)
}

// within has bit i set where byte i of v lies between those of lo and hi.
func within(v, lo, hi uint64) uint64 {
	return (atLeast(v, lo) & atLeast(hi, v) & highBits) * 0x0002040810204081 >> 56
}

// distance returns the absolute differences between the bytes of a and b.
func distance(a, b uint64) uint64 {
	swap := (a ^ b) & (atLeast(b, a) & highBits >> 7 * 0xff)
	return (a ^ swap) - (b ^ swap)
}

func octet(block *[64]byte, i int) uint64 { return binary.LittleEndian.Uint64(block[i&7*8:]) }

//go:noescape
func packSIMD(dst []uint64, src []byte, lo, hi byte)

func packGo(dst []uint64, src []byte, lo, hi byte) {
	low, high := lowBits*uint64(lo), lowBits*uint64(hi)
	for i := range dst {
		block := (*[64]byte)(src[64*i:])
		var word uint64
		for j := 7; j >= 0; j-- {
			word = word<<8 | within(octet(block, j), low, high)
		}
		dst[i] = word
	}
}

//go:noescape
func packDiffSIMD(dst []uint64, a, b []byte, lo, hi byte)

func packDiffGo(dst []uint64, a, b []byte, lo, hi byte) {
	low, high := lowBits*uint64(lo), lowBits*uint64(hi)
	// Bytes that agree in the highest bit of lo, and above it, differ by less than lo.
	coarse := lowBits * uint64(byte(0xff<<bits.Len8(lo>>1)))
	for i := 0; i < len(dst); i++ {
		if lo > 0 {
			if i += clearAlike(dst[i:], a[64*i:], b[64*i:], coarse); i == len(dst) {
				return
			}
		}
		dst[i] = diffWord((*[64]byte)(a[64*i:]), (*[64]byte)(b[64*i:]), low, high)
	}
}

// clearAlike clears the words of dst for as long as their bytes in a and b agree in
// the bits of mask, and returns how many those are.
func clearAlike(dst []uint64, a, b []byte, mask uint64) int {
	order := binary.LittleEndian
	for i := range dst {
		p, q := (*[64]byte)(a[64*i:64*i+64]), (*[64]byte)(b[64*i:64*i+64])
		unlike := order.Uint64(p[0:]) ^ order.Uint64(q[0:])
		unlike |= order.Uint64(p[8:]) ^ order.Uint64(q[8:])
		unlike |= order.Uint64(p[16:]) ^ order.Uint64(q[16:])
		unlike |= order.Uint64(p[24:]) ^ order.Uint64(q[24:])
		unlike |= order.Uint64(p[32:]) ^ order.Uint64(q[32:])
		unlike |= order.Uint64(p[40:]) ^ order.Uint64(q[40:])
		unlike |= order.Uint64(p[48:]) ^ order.Uint64(q[48:])
		unlike |= order.Uint64(p[56:]) ^ order.Uint64(q[56:])
		if unlike&mask != 0 {
			return i
		}
		dst[i] = 0
	}
	return len(dst)
}

func diffWord(p, q *[64]byte, lo, hi uint64) (word uint64) {
	for j := 7; j >= 0; j-- {
		word = word<<8 | within(distance(octet(p, j), octet(q, j)), lo, hi)
	}
	return word
}

//go:noescape
func unpackSIMD(dst []byte, src []uint64)

func unpackGo(dst []byte, src []uint64) {
	for i, word := range src {
		block := (*[64]byte)(dst[64*i:])
		for j := range 8 {
			own := word & 0xff * lowBits & 0x8040201008040201 // byte k keeps bit k
			binary.LittleEndian.PutUint64(block[8*j:], (own+(highBits-lowBits))&highBits>>7*0xff)
			word >>= 8
		}
	}
}
