package kernel

// Accumulate adds src to the start of dst.
func Accumulate(dst []int32, src []int16) {
	dst = dst[:len(src)]
	done := 0
	if HasSIMD && len(src) >= 16 {
		done = len(src) &^ 15
		accumulateSIMD(dst[:done], src)
	}
	for i := done; i < len(src); i++ {
		dst[i] += int32(src[i])
	}
}

//go:noescape
func accumulateSIMD(dst []int32, src []int16)
