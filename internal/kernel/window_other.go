//go:build !amd64 || purego

package kernel

func dotWindow(a, b []float32, stride, w, h int) float32 {
	return dotWindowGo(a, b, stride, w, h)
}
