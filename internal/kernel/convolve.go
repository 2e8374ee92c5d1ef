package kernel

import (
	"math"
	"slices"
)

// A Convolution is a matrix product whose rows are read in place from a picture. A row
// is a window, and consists of runs of numbers that lie alike in every window.
type Convolution struct {
	Windows []int32 // where each starts in the input
	Runs    []int32 // where each starts in a window
	Length  int     // of a run

	Weights []float32 // for each number of a window, a row as long as Biases
	Biases  []float32 // a multiple of MatrixLanes
	Rectify bool      // negative sums become zero
}

// Convolve writes to dst the sums of each window in turn. The assembly fuses its
// operations, so its last bits differ from the twin's.
func Convolve(dst, input []float32, c *Convolution) {
	width := len(c.Biases)
	if width == 0 || width%MatrixLanes != 0 || len(c.Runs) == 0 || c.Length <= 0 || len(c.Weights) != len(c.Runs)*c.Length*width {
		panic("kernel: Convolve with weights of the wrong shape")
	}
	if len(c.Windows) == 0 {
		return
	}
	if min(slices.Min(c.Windows), slices.Min(c.Runs)) < 0 || int(slices.Max(c.Windows))+int(slices.Max(c.Runs))+c.Length > len(input) {
		panic("kernel: Convolve with a window outside the input")
	}
	dst = dst[:len(c.Windows)*width]
	const tile = 6
	if !HasSIMD || len(c.Windows) < tile {
		convolveGo(dst, input, c)
		return
	}
	floor := float32(math.Inf(-1))
	if c.Rectify {
		floor = 0
	}
	for column := 0; column < width; column += MatrixLanes { // outermost, so that its weights stay in the cache
		for i := 0; i < len(c.Windows); i += tile {
			i := min(i, len(c.Windows)-tile)
			convolve6SIMD(&dst[i*width+column], &input[0], &c.Weights[column], &c.Biases[column], &c.Windows[i], c.Runs, c.Length, width, floor)
		}
	}
}

// convolve6SIMD computes MatrixLanes sums of each of six windows, and raises them to floor.
//
//go:noescape
func convolve6SIMD(dst, input, weights, biases *float32, windows *int32, runs []int32, length, width int, floor float32)

// convolveGo leaves out the zeros of the input, which in a rectified network are most of it.
func convolveGo(dst, input []float32, c *Convolution) {
	var factors [256]factor
	width := len(c.Biases)
	for i, window := range c.Windows {
		sums := dst[i*width:][:width]
		copy(sums, c.Biases)
		n, row := 0, int32(0)
		for _, run := range c.Runs {
			for part := range slices.Chunk(input[window+run:][:c.Length], len(factors)) {
				if n+len(part) > len(factors) {
					addAllRows(sums, factors[:n], c.Weights)
					n = 0
				}
				for _, v := range part {
					factors[uint8(n)] = factor{v, row}
					n, row = n+isNonZero(v), row+int32(width)
				}
			}
		}
		addAllRows(sums, factors[:n], c.Weights)
		if c.Rectify {
			keepPositiveGo(sums, sums)
		}
	}
}
