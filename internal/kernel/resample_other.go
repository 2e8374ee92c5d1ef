//go:build !amd64 || purego

package kernel

func halve(dst, a, b []byte) {
	halveGo(dst, a, b)
}

func smooth(dst, a, b, c []byte, side int) {
	smoothGo(dst, a, b, c, side)
}

func taps(offsets []uint32, weights []uint16, xs, ys []int32, l *Layout) {
	tapsGo(offsets, weights, xs, ys, l)
}

func bilinear(dst, src []byte, stride int, offsets []uint32, weights []uint16) {
	bilinearGo(dst, src, stride, offsets, weights)
}

func ramp(dst []int32, stride, w, h int, r *Ramp) {
	rampGo(dst, stride, w, h, r)
}
