//go:build !amd64 || purego

package kernel

func weigh(dst, src []byte, weights *[4]int16) {
	weighGo(dst, src, weights)
}

func fromYCbCr(dst, y, cb, cr []byte) {
	fromYCbCrGo(dst, y, cb, cr)
}

func interleave(dst, r, g, b, a []byte) {
	interleaveGo(dst, r, g, b, a)
}
