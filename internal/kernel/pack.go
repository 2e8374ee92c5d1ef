package kernel

// Pack sets bit x of dst where src[x] is from lo to hi, with lo ≤ hi.
func Pack(dst []uint64, src []byte, lo, hi byte) {
	clear(dst[:(len(src)+63)/64])
	for x, v := range src {
		if v-lo <= hi-lo {
			dst[x/64] |= 1 << (x % 64)
		}
	}
}

// PackDiff is Pack of the absolute difference of a and b.
func PackDiff(dst []uint64, a, b []byte, lo, hi byte) {
	clear(dst[:(len(a)+63)/64])
	for x, v := range a {
		if max(v, b[x])-min(v, b[x])-lo <= hi-lo {
			dst[x/64] |= 1 << (x % 64)
		}
	}
}

// Unpack sets dst[x] to 255 where bit x of src is set, and to 0 elsewhere.
func Unpack(dst []byte, src []uint64) {
	for x := range dst {
		dst[x] = -byte(src[x/64] >> (x % 64) & 1)
	}
}
