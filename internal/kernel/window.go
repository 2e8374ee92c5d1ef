package kernel

// DotWindow returns the sum of a[i]*b[i] over a window of w×h values that
// starts at index 0 of both slices and whose rows are stride apart.
func DotWindow(a, b []float32, stride, w, h int) float32 {
	if w <= 0 || h <= 0 {
		return 0
	}
	n := (h-1)*stride + w
	a, b = a[:n], b[:n]
	if HasSIMD && w%8 == 0 {
		return dotWindowSIMD(&a[0], &b[0], stride, w, h)
	}
	return dotWindowGo(a, b, stride, w, h)
}

//go:noescape
func dotWindowSIMD(a, b *float32, stride, w, h int) float32

func dotWindowGo(a, b []float32, stride, w, h int) float32 {
	var s0, s1, s2, s3 float32
	for y := range h {
		p, q := a[y*stride:][:w], b[y*stride:][:w]
		for len(p) >= 4 && len(q) >= 4 {
			s0 += p[0] * q[0]
			s1 += p[1] * q[1]
			s2 += p[2] * q[2]
			s3 += p[3] * q[3]
			p, q = p[4:], q[4:]
		}
		for x, v := range p {
			s0 += v * q[x]
		}
	}
	return s0 + s1 + s2 + s3
}
