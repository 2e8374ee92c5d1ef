package kernel

// A Span is the coordinates from Start on, up to Start+Length.
type Span struct {
	Start  int32
	Length uint32
}

// Outside sets bit i%8 of dst[i/8] if xs[i] or ys[i] lies outside its span, and clears all other bits.
func Outside(dst []byte, xs, ys []int32, spans *[2]Span) {
	dst, ys = dst[:(len(xs)+7)/8], ys[:len(xs)]
	done := 0
	if HasSIMD && len(xs) >= 8 {
		done = len(xs) &^ 7
		outsideSIMD(dst, xs[:done], ys, spans)
	}
	outsideGo(dst[done/8:], xs[done:], ys[done:], spans)
}

//go:noescape
func outsideSIMD(dst []byte, xs, ys []int32, spans *[2]Span)

func outsideGo(dst []byte, xs, ys []int32, spans *[2]Span) {
	clear(dst)
	across, down := spans[0], spans[1]
	for i, y := range ys[:len(xs)] {
		if uint32(xs[i]-across.Start) >= across.Length || uint32(y-down.Start) >= down.Length {
			dst[i/8] |= 1 << (i % 8)
		}
	}
}
