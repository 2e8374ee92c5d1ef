package kernel

// Halve sets each byte of dst to the rounded mean of two neighbours in a and the two below them in b.
func Halve(dst, a, b []byte) { halveGo(dst, a, b) }

// Smooth sets dst to (side·a + (256-2·side)·b + side·c) / 256, rounded, for side in 0..128.
func Smooth(dst, a, b, c []byte, side int) { smoothGo(dst, a, b, c, side) }

// Taps prepares Bilinear.
func Taps(offsets []uint32, weights []uint16, xs, ys []int32, l *Layout) {
	tapsGo(offsets, weights, xs, ys, l)
}

// Bilinear interpolates.
func Bilinear(dst, src []byte, stride int, offsets []uint32, weights []uint16) {
	bilinearGo(dst, src, stride, offsets, weights)
}

// Weigh mixes the channels of 4-byte pixels.
func Weigh(dst, src []byte, weights *[4]int16) { weighGo(dst, src, weights) }

// FromYCbCr converts to RGBA.
func FromYCbCr(dst, y, cb, cr []byte) { fromYCbCrGo(dst, y, cb, cr) }
