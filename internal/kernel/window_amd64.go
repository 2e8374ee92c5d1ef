//go:build !purego

package kernel

func dotWindow(a, b []float32, stride, w, h int) float32 {
	if HasAVX2 && HasFMA && w%8 == 0 {
		return dotWindowAVX2(&a[0], &b[0], stride, w, h)
	}
	return dotWindowGo(a, b, stride, w, h)
}

//go:noescape
func dotWindowAVX2(a, b *float32, stride, w, h int) float32
