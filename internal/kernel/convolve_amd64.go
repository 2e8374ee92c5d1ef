//go:build !purego

package kernel

import "math"

func convolve(dst, input []float32, c *Convolution) {
	const tile = 6
	if !HasAVX2 || !HasFMA || len(c.Windows) < tile {
		convolveGo(dst, input, c)
		return
	}
	width, floor := len(c.Biases), float32(math.Inf(-1))
	if c.Rectify {
		floor = 0
	}
	for column := 0; column < width; column += MatrixLanes { // outermost, so that its weights stay in the cache
		for i := 0; i < len(c.Windows); i += tile {
			i := min(i, len(c.Windows)-tile)
			convolve6FMA(&dst[i*width+column], &input[0], &c.Weights[column], &c.Biases[column], &c.Windows[i], c.Runs, c.Length, width, floor)
		}
	}
}

//go:noescape
func convolve6FMA(dst, input, weights, biases *float32, windows *int32, runs []int32, length, width int, floor float32)
