package kernel

// AccumulateBlock is the number of terms that [Accumulate] takes at a time.
const AccumulateBlock = 16

// Accumulate adds src to the start of dst.
func Accumulate(dst []int32, src []int16) {
	dst = dst[:len(src)]
	done := 0
	if HasSIMD && len(src) >= AccumulateBlock {
		done = len(src) &^ (AccumulateBlock - 1)
		accumulateSIMD(dst[:done], src)
	}
	for i := done; i < len(src); i++ {
		dst[i] += int32(src[i])
	}
}

//go:noescape
func accumulateSIMD(dst []int32, src []int16)
