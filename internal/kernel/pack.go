package kernel

import (
	"encoding/binary"
	"math/bits"
)

// Rows says how the rows of a mask and of its picture lie.
type Rows struct {
	Count                  int
	WordStride, ByteStride int
}

// Pack sets bit x of dst if src[x] is from lo to hi, and clears it if not, or if
// it is past src in the last word. lo must not be above hi.
func Pack(dst []uint64, src []byte, lo, hi byte) {
	PackRows(dst, src, len(src), Rows{Count: 1}, lo, hi)
}

// PackRows is [Pack] for each of some rows of a width, at less cost for each.
func PackRows(dst []uint64, src []byte, width int, r Rows, lo, hi byte) {
	n := width / 64
	pack(dst, src, n, r, lo, hi)
	if rest := width % 64; rest > 0 {
		var padded [64]byte
		for y := range r.Count {
			last := dst[y*r.WordStride+n:][:1]
			copy(padded[:rest], src[y*r.ByteStride+64*n:])
			pack(last, padded[:], 1, Rows{Count: 1}, lo, hi)
			last[0] &= 1<<rest - 1
		}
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
func Unpack(dst []byte, src []uint64) { UnpackRows(dst, src, len(dst), Rows{Count: 1}) }

// UnpackRows is to [Unpack] what [PackRows] is to Pack.
func UnpackRows(dst []byte, src []uint64, width int, r Rows) {
	n := width / 64
	unpack(dst, src, n, r)
	if rest := width % 64; rest > 0 {
		var padded [64]byte
		for y := range r.Count {
			unpack(padded[:], src[y*r.WordStride+n:], 1, Rows{Count: 1})
			copy(dst[y*r.ByteStride+64*n:], padded[:rest])
		}
	}
}

// pack, packDiff and unpack take 64 bytes for each word.

// hold reports whether there is anything to do for n words of each row, which must then be there.
func (r Rows) hold(words []uint64, bytes []byte, n int) bool {
	if n == 0 || r.Count == 0 {
		return false
	}
	_, _ = words[(r.Count-1)*r.WordStride+n-1], bytes[(r.Count-1)*r.ByteStride+64*n-1]
	return true
}

func pack(dst []uint64, src []byte, n int, r Rows, lo, hi byte) {
	switch {
	case !r.hold(dst, src, n):
	case HasSIMD:
		packSIMD(&dst[0], &src[0], n, r, lo, hi)
	default:
		for y := range r.Count {
			packGo(dst[y*r.WordStride:][:n], src[y*r.ByteStride:], lo, hi)
		}
	}
}

func packDiff(dst []uint64, a, b []byte, lo, hi byte) {
	if HasSIMD {
		packDiffSIMD(dst, a, b, lo, hi)
	} else {
		packDiffGo(dst, a, b, lo, hi)
	}
}

func unpack(dst []byte, src []uint64, n int, r Rows) {
	switch {
	case !r.hold(src, dst, n):
	case HasSIMD:
		unpackSIMD(&dst[0], &src[0], n, r)
	default:
		for y := range r.Count {
			unpackGo(dst[y*r.ByteStride:], src[y*r.WordStride:][:n])
		}
	}
}

//go:noescape
func packSIMD(dst *uint64, src *byte, n int, r Rows, lo, hi byte)

func packGo(dst []uint64, src []byte, lo, hi byte) {
	for i := range dst {
		block, word := (*[64]byte)(src[64*i:]), ^uint64(0)
		if lo > 0 {
			word = atLeast(block, lowBits*uint64(-lo), highBits, gatherSigns)
		}
		if hi < 255 {
			word &^= atLeast(block, lowBits*uint64(^hi), highBits, gatherSigns)
		}
		dst[i] = word
	}
}

// gatherSigns multiplies the highest bits of eight bytes into the highest byte.
const gatherSigns = 0x0002040810204081

// atLeast has bit i set where adding a byte of lack to block[i] carries, as the highest bit of
// their mean shows. It takes its constants as arguments, for the reason that [signs] gives.
func atLeast(block *[64]byte, lack, high, gather uint64) uint64 {
	eight := func(i int) uint64 {
		v := binary.LittleEndian.Uint64(block[8*i:])
		return (v&lack + (v^lack)>>1&^high) & high * gather >> 56 << (8 * i)
	}
	return eight(0) | eight(1) | eight(2) | eight(3) | eight(4) | eight(5) | eight(6) | eight(7)
}

//go:noescape
func packDiffSIMD(dst []uint64, a, b []byte, lo, hi byte)

func packDiffGo(dst []uint64, a, b []byte, lo, hi byte) {
	// Most of two frames differ by far less than lo, which is quicker to see than how much.
	reach := lowBits * uint64(1<<bits.Len8(max(lo, 1)-1)>>2)
	var distances [64]byte
	for i := range dst {
		p, q := (*[64]byte)(a[64*i:]), (*[64]byte)(b[64*i:])
		if reach != 0 && alike(p, q, reach, highBits) {
			dst[i] = 0
			continue
		}
		distance(&distances, p, q, highBits)
		packGo(dst[i:i+1], distances[:], lo, hi)
	}
}

// alike reports whether half of each difference between a and b, rounded down, is from -r
// up to r, where r is the power of two that each byte of reach holds.
func alike(a, b *[64]byte, reach, high uint64) bool {
	eight := func(i int) uint64 {
		q := binary.LittleEndian.Uint64(b[8*i:])
		differ := q ^ binary.LittleEndian.Uint64(a[8*i:])
		return ((differ>>1 | high) - differ&q + reach) ^ high
	}
	return (eight(0)|eight(1)|eight(2)|eight(3)|eight(4)|eight(5)|eight(6)|eight(7))&^(2*reach-lowBits) == 0
}

// distance sets dst to the absolute differences between a and b.
func distance(dst, a, b *[64]byte, high uint64) {
	for i := 0; i < len(dst); i += 8 {
		p, q := binary.LittleEndian.Uint64(a[i:]), binary.LittleEndian.Uint64(b[i:])
		s := swap[uint8](p, q, high)
		binary.LittleEndian.PutUint64(dst[i:], (q^s)-(p^s))
	}
}

//go:noescape
func unpackSIMD(dst *byte, src *uint64, n int, r Rows)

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

// PackFloats is [Pack] of numbers, with the limits in any order.
func PackFloats(dst []uint64, src []float32, lo, hi float32) {
	dst = dst[:(len(src)+63)/64]
	clear(dst)
	done := 0
	if HasSIMD && len(src) >= 8 {
		done = len(src) &^ 7
		packFloatsSIMD(dst, src[:done], lo, hi)
	}
	for x := done; x < len(src); x++ {
		if lo <= src[x] && src[x] <= hi {
			dst[x/64] |= 1 << (x % 64)
		}
	}
}

//go:noescape
func packFloatsSIMD(dst []uint64, src []float32, lo, hi float32)
