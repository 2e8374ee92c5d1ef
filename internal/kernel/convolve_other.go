//go:build !amd64 || purego

package kernel

func convolve(dst, input []float32, c *Convolution) { convolveGo(dst, input, c) }
