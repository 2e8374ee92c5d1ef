//go:build !purego

package kernel

func weigh(dst, src []byte, weights *[4]int16) {
	if HasAVX2 && len(dst) >= 16 {
		weighAVX2(dst, src, weights)
	} else {
		weighGo(dst, src, weights)
	}
}

//go:noescape
func weighAVX2(dst, src []byte, weights *[4]int16)

func fromYCbCr(dst, y, cb, cr []byte) {
	if HasAVX2 && len(y) >= 8 {
		fromYCbCrAVX2(dst, y, cb, cr)
	} else {
		fromYCbCrGo(dst, y, cb, cr)
	}
}

//go:noescape
func fromYCbCrAVX2(dst, y, cb, cr []byte)

func interleave(dst, r, g, b, a []byte) {
	if HasAVX2 && len(r) >= 16 {
		interleaveAVX2(dst, r, g, b, a)
	} else {
		interleaveGo(dst, r, g, b, a)
	}
}

//go:noescape
func interleaveAVX2(dst, r, g, b, a []byte)
