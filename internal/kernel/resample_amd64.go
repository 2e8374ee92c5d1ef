//go:build !purego

package kernel

func halve(dst, a, b []byte) {
	if HasAVX2 && len(dst) >= 16 {
		halveAVX2(dst, a, b)
	} else {
		halveGo(dst, a, b)
	}
}

//go:noescape
func halveAVX2(dst, a, b []byte)

func smooth(dst, a, b, c []byte, side int) {
	if HasAVX2 && len(dst) >= 16 {
		smoothAVX2(dst, a, b, c, side)
	} else {
		smoothGo(dst, a, b, c, side)
	}
}

//go:noescape
func smoothAVX2(dst, a, b, c []byte, side int)

func taps(offsets []uint32, weights []uint16, xs, ys []int32, l *Layout) {
	if HasAVX2 && len(offsets) >= 8 {
		tapsAVX2(offsets, weights, xs, ys, l)
	} else {
		tapsGo(offsets, weights, xs, ys, l)
	}
}

//go:noescape
func tapsAVX2(offsets []uint32, weights []uint16, xs, ys []int32, l *Layout)

func bilinear(dst, src []byte, stride int, offsets []uint32, weights []uint16) {
	if HasAVX2 && len(dst) >= 16 {
		bilinearAVX2(dst, src, stride, offsets, weights)
	} else {
		bilinearGo(dst, src, stride, offsets, weights)
	}
}

//go:noescape
func bilinearAVX2(dst, src []byte, stride int, offsets []uint32, weights []uint16)

func ramp(dst []int32, stride, w, h int, r *Ramp) {
	if HasAVX2 && (w == 4 || w == 8) {
		rampAVX2(dst, stride, w, h, r)
	} else {
		rampGo(dst, stride, w, h, r)
	}
}

//go:noescape
func rampAVX2(dst []int32, stride, w, h int, r *Ramp)
