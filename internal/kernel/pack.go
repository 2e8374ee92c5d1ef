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

// carries has bit i set where the sum of byte i of v and of lack carries, as the highest bit
// of their mean shows. It takes its constants as arguments, for the reason that [signs] gives.
func carries(v, lack, high, gather uint64) uint64 {
	return (v&lack + (v^lack)>>1&^high) & high * gather >> 56
}

// atLeast has bit i set where block[i] is at least 256 less a byte of lack.
func atLeast(block *[64]byte, lack, high, gather uint64) uint64 {
	eight := func(i int) uint64 {
		return carries(binary.LittleEndian.Uint64(block[8*i:]), lack, high, gather) << (8 * i)
	}
	return eight(0) | eight(1) | eight(2) | eight(3) | eight(4) | eight(5) | eight(6) | eight(7)
}

//go:noescape
func packDiffSIMD(dst []uint64, a, b []byte, lo, hi byte)

// packDiffGo first lists the halves of words in which some bytes differ by nearly lo, which
// in two frames are few, and is far quicker to see than how much they differ.
func packDiffGo(dst []uint64, a, b []byte, lo, hi byte) {
	reach := lowBits * uint64(1<<bits.Len8(max(lo, 1)-1)>>2)
	var list [256]uint8
	for len(dst) > 0 {
		words := dst[:min(len(dst), len(list)/2)]
		clear(words)
		n := 0
		if reach != 0 {
			n = listUnlike(&list, a[:64*len(words)], b, reach, ^uint64(highBits))
		}
		for ; reach == 0 && n < 2*len(words); n++ {
			list[n] = uint8(n)
		}
		for _, half := range list[:n] {
			p, q, within := (*[32]byte)(a[32*int(half):]), (*[32]byte)(b[32*int(half):]), ^uint32(0)
			if lo > 0 {
				within = apart(p, q, lowBits*uint64(-lo), highBits, gatherSigns)
			}
			if hi < 255 {
				within &^= apart(p, q, lowBits*uint64(^hi), highBits, gatherSigns)
			}
			words[half/2] |= uint64(within) << (half % 2 * 32)
		}
		dst, a, b = dst[len(words):], a[64*len(words):], b[64*len(words):]
	}
}

// listUnlike lists the blocks of 32 bytes in which half of some difference, rounded down, is not
// from -r up to r. r is what each byte of reach holds, a power of two.
func listUnlike(list *[256]uint8, a, b []byte, reach, low uint64) (n int) {
	a, b = a[:len(a):len(a)], b[:len(a):len(a)]
	coarse := ^(2*reach - lowBits)
	_ = list[0] // one test for nil
	for i := 0; i <= len(a)-32; i += 32 {
		p, q := a[i:i+32:i+32], b[i:i+32:i+32]
		// A byte is below 2r if it is within reach, and only if it is not does it borrow from the next.
		half := func(at int) uint64 {
			v := binary.LittleEndian.Uint64(q[at : at+8])
			differ := v ^ binary.LittleEndian.Uint64(p[at:at+8])
			return differ>>1&low - differ&v + reach
		}
		list[uint8(n)] = uint8(i >> 5)
		if (half(0)|half(8)|half(16)|half(24))&coarse != 0 {
			n++
		}
	}
	return n
}

// apart is atLeast of the absolute differences between a and b.
func apart(a, b *[32]byte, lack, high, gather uint64) uint32 {
	eight := func(i int) uint64 {
		p, q := binary.LittleEndian.Uint64(a[8*i:]), binary.LittleEndian.Uint64(b[8*i:])
		s := swap8(p, q, high)
		return carries((q^s)-(p^s), lack, high, gather) << (8 * i)
	}
	return uint32(eight(0) | eight(1) | eight(2) | eight(3))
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
