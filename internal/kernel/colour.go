package kernel

import "encoding/binary"

// WeightOne is what the weights of [Weigh] add up to.
const WeightOne = 1 << 14

// Weigh sets each byte of dst to the rounded, weighted mean of a 4-byte pixel of src, and
// reports whether the last byte of every pixel is 255. No weight may be negative.
// As in all the colour kernels, dst must not overlap an input.
func Weigh(dst, src []byte, weights *[4]int16) (opaque bool) {
	if HasSIMD && len(dst) >= 32 {
		return weighSIMD(dst, src[:4*len(dst)], weights)
	}
	return weighGo(dst, src[:4*len(dst)], weights)
}

//go:noescape
func weighSIMD(dst, src []byte, weights *[4]int16) (opaque bool)

func weighGo(dst, src []byte, weights *[4]int16) (opaque bool) {
	src = src[:4*len(dst)]
	// Multiplying by the weights in the opposite order leaves a dot product in the high half.
	even, odd := uint64(weights[0])<<32|uint64(weights[2]), uint64(weights[1])<<32|uint64(weights[3])
	const lanes = 0xff<<32 | 0xff
	all := ^uint64(0)
	for i := range dst {
		v := uint64(binary.LittleEndian.Uint32(src[4*i : 4*i+4]))
		all &= v
		v |= v >> 16 << 32
		dst[i] = byte((v&lanes*even + v>>8&lanes*odd + WeightOne<<31) >> 46)
	}
	return byte(all>>24) == 0xff
}

// The JFIF coefficients, scaled by WeightOne.
const (
	crToRed   = 22970
	cbToGreen = -5638
	crToGreen = -11700
	cbToBlue  = 29032
)

// FromYCbCr converts three planes, each as long as y, to opaque RGBA.
func FromYCbCr(dst, y, cb, cr []byte) {
	dst, cb, cr = dst[:4*len(y)], cb[:len(y)], cr[:len(y)]
	if HasSIMD && len(y) >= 8 {
		fromYCbCrSIMD(dst, y, cb, cr)
	} else {
		fromYCbCrGo(dst, y, cb, cr)
	}
}

//go:noescape
func fromYCbCrSIMD(dst, y, cb, cr []byte)

func fromYCbCrGo(dst, y, cb, cr []byte) {
	dst, cb, cr = dst[:4*len(y)], cb[:len(y)], cr[:len(y)]
	for i, luma := range y {
		l, u, v := int32(luma)*WeightOne+WeightOne/2, int32(cb[i])-128, int32(cr[i])-128
		r, g, b := (l+crToRed*v)>>14, (l+cbToGreen*u+crToGreen*v)>>14, (l+cbToBlue*u)>>14
		if uint32(r|g|b) > 255 {
			r, g, b = min(max(r, 0), 255), min(max(g, 0), 255), min(max(b, 0), 255)
		}
		binary.LittleEndian.PutUint32(dst[4*i:4*i+4], uint32(r|g<<8|b<<16)|0xff<<24)
	}
}

// Interleave packs four planes, each as long as r, into 4-byte pixels.
func Interleave(dst, r, g, b, a []byte) {
	dst, g, b, a = dst[:4*len(r)], g[:len(r)], b[:len(r)], a[:len(r)]
	if HasSIMD && len(r) >= 16 {
		interleaveSIMD(dst, r, g, b, a)
	} else {
		interleaveGo(dst, r, g, b, a)
	}
}

//go:noescape
func interleaveSIMD(dst, r, g, b, a []byte)

func interleaveGo(dst, r, g, b, a []byte) {
	dst, g, b, a = dst[:4*len(r)], g[:len(r)], b[:len(r)], a[:len(r)]
	for i := range r {
		binary.LittleEndian.PutUint32(dst[4*i:4*i+4], uint32(r[i])|uint32(g[i])<<8|uint32(b[i])<<16|uint32(a[i])<<24)
	}
}

// Deinterleave undoes [Interleave].
func Deinterleave(r, g, b, a, src []byte) {
	src, g, b, a = src[:4*len(r)], g[:len(r)], b[:len(r)], a[:len(r)]
	if HasSIMD && len(r) >= 32 {
		deinterleaveSIMD(r, g, b, a, src)
	} else {
		deinterleaveGo(r, g, b, a, src)
	}
}

//go:noescape
func deinterleaveSIMD(r, g, b, a, src []byte)

func deinterleaveGo(r, g, b, a, src []byte) {
	g, b, a = g[:len(r)], b[:len(r)], a[:len(r)]
	for i := range r {
		p := src[4*i : 4*i+4]
		r[i], g[i], b[i], a[i] = p[0], p[1], p[2], p[3]
	}
}
