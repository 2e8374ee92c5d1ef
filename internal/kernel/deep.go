package kernel

import "encoding/binary"

// Package image stores levels of 16 bits with the high byte first. In these kernels dst must
// not overlap src.

// FromBigEndian fills dst with the levels that src stores.
func FromBigEndian(dst []uint16, src []byte) {
	src = src[:2*len(dst)]
	if HasSIMD && len(dst) >= 16 {
		fromBigEndianSIMD(dst, src)
		return
	}
	for i := range dst {
		dst[i] = binary.BigEndian.Uint16(src[2*i : 2*i+2])
	}
}

//go:noescape
func fromBigEndianSIMD(dst []uint16, src []byte)

// ToBigEndian stores the levels of src in dst.
func ToBigEndian(dst []byte, src []uint16) {
	dst = dst[:2*len(src)]
	if HasSIMD && len(src) >= 16 {
		toBigEndianSIMD(dst, src)
		return
	}
	for i, v := range src {
		binary.BigEndian.PutUint16(dst[2*i:2*i+2], v)
	}
}

//go:noescape
func toBigEndianSIMD(dst []byte, src []uint16)

// HighBytes fills dst with the high bytes of the levels that src stores.
func HighBytes(dst, src []byte) {
	src = src[:2*len(dst)]
	if HasSIMD && len(dst) >= 32 {
		highBytesSIMD(dst, src)
		return
	}
	for i := range dst {
		dst[i] = src[2*i]
	}
}

//go:noescape
func highBytesSIMD(dst, src []byte)

// Pack16 is [Pack] of the levels that src stores.
func Pack16(dst []uint64, src []byte, lo, hi uint16) {
	n := len(src) / 128
	pack16(dst[:n], src, lo, hi)
	if rest := src[128*n:]; len(rest) > 0 {
		var padded [128]byte
		copy(padded[:], rest)
		pack16(dst[n:n+1], padded[:], lo, hi)
		dst[n] &= 1<<(len(rest)/2) - 1
	}
}

func pack16(dst []uint64, src []byte, lo, hi uint16) {
	if HasSIMD && len(dst) > 0 {
		pack16SIMD(dst, src, lo, hi)
	} else {
		pack16Go(dst, src, lo, hi)
	}
}

//go:noescape
func pack16SIMD(dst []uint64, src []byte, lo, hi uint16)

func pack16Go(dst []uint64, src []byte, lo, hi uint16) {
	// With 32 bits to a level, the bit above it tells whether a subtraction borrowed.
	const ones = 1<<32 | 1
	from, to := ones*(1<<16-uint64(lo)), ones*(1<<16+uint64(hi))
	within := func(v uint64) uint64 {
		v &= 0xffff * ones
		return (v + from) & (to - v) >> 16 & ones
	}
	for i := range dst {
		block := (*[128]byte)(src[128*i:])
		var word uint64
		for j := 120; j >= 0; j -= 8 {
			v := load[uint16](block[j:])
			four := within(v>>16) | within(v)<<1
			word = word<<4 | (four>>32|four<<2)&15
		}
		dst[i] = word
	}
}
