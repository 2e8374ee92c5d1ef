package kernel

// The blur kernels convolve with a symmetric filter, down the columns and then along a row.
// Its weights run from the outermost tap to the middle one, and each multiplies the sum of
// two taps. The middle tap is taken twice, so the weights add up to a half.

const (
	// BlurHalf is what the weights of [BlurDown] and [BlurAcross] add up to.
	BlurHalf = 1 << 14
	// MaxBlurWeights is the most weights whose roundings cannot make their sums overflow.
	MaxBlurWeights = 127

	blurBits = 6 // of the fraction of a level that is kept between the two passes
)

// BlurDown sets dst to the weighted sums of rows, of which there are 2·len(weights) - 1.
func BlurDown(dst []int16, rows [][]uint8, weights []int16) {
	rows = tapRows(rows, 2*len(weights)-1, len(dst))
	if HasSIMD && len(dst) >= 64 {
		blurDownSIMD(dst, rows, weights)
	} else {
		blurDownGo(dst, rows, weights)
	}
}

// tapRows returns the first n rows, and panics unless there is one and each is as long as width.
func tapRows[T any](rows [][]T, n, width int) [][]T {
	_ = rows[n-1]
	for _, row := range rows[:n] {
		_ = row[:width]
	}
	return rows[:n]
}

//go:noescape
func blurDownSIMD(dst []int16, rows [][]uint8, weights []int16)

func blurDownGo(dst []int16, rows [][]uint8, weights []int16) {
	clear(dst)
	for k, w := range weights {
		a, b := rows[k][:len(dst)], rows[len(rows)-1-k][:len(dst)]
		for x := range dst {
			dst[x] += int16(((int32(a[x])+int32(b[x]))*(int32(w)<<blurBits) + BlurHalf) >> 15)
		}
	}
}

// BlurAcross sets each level of dst from the 2·len(weights) - 1 sums of [BlurDown] that start at its index.
func BlurAcross(dst []uint8, sums, weights []int16) {
	sums = sums[:len(dst)+2*len(weights[1:])]
	if HasSIMD && len(dst) >= 64 {
		blurAcrossSIMD(dst, sums, weights)
	} else {
		blurAcrossGo(dst, sums, weights)
	}
}

//go:noescape
func blurAcrossSIMD(dst []uint8, sums, weights []int16)

func blurAcrossGo(dst []uint8, sums, weights []int16) {
	var totals [256]int32
	for ; len(dst) > 0; dst, sums = dst[min(len(dst), len(totals)):], sums[min(len(dst), len(totals)):] {
		part := totals[:min(len(dst), len(totals))]
		clear(part)
		for k, w := range weights {
			a, b := sums[k:][:len(part)], sums[2*len(weights)-2-k:][:len(part)]
			for x := range part {
				part[x] += (int32(a[x]+b[x])*int32(w) + BlurHalf) >> 15
			}
		}
		for x, total := range part {
			dst[x] = uint8(min((total+1<<(blurBits-1))>>blurBits, 255))
		}
	}
}

// BlurDown16 is [BlurDown] on 16 bits, with any number of weights that add up to 0.5.
func BlurDown16(dst []float32, rows [][]uint16, weights []float32) {
	rows = tapRows(rows, 2*len(weights)-1, len(dst))
	if HasSIMD && len(dst) >= 32 {
		blurDown16SIMD(dst, rows, weights)
	} else {
		blurDown16Go(dst, rows, weights)
	}
}

//go:noescape
func blurDown16SIMD(dst []float32, rows [][]uint16, weights []float32)

// The twins convert each product, which keeps it from being fused and rounded differently on some processors.
func blurDown16Go(dst []float32, rows [][]uint16, weights []float32) {
	clear(dst)
	for k, w := range weights {
		a, b := rows[k][:len(dst)], rows[len(rows)-1-k][:len(dst)]
		for x := range dst {
			dst[x] += float32(float32(int32(a[x])+int32(b[x])) * w)
		}
	}
}

// BlurAcross16 is [BlurAcross] for the sums of [BlurDown16].
func BlurAcross16(dst []uint16, sums, weights []float32) {
	sums = sums[:len(dst)+2*len(weights[1:])]
	if HasSIMD && len(dst) >= 32 {
		blurAcross16SIMD(dst, sums, weights)
	} else {
		blurAcross16Go(dst, sums, weights)
	}
}

//go:noescape
func blurAcross16SIMD(dst []uint16, sums, weights []float32)

func blurAcross16Go(dst []uint16, sums, weights []float32) {
	for x := range dst {
		taps, total := sums[x:][:2*len(weights)-1], float32(0)
		for k, w := range weights {
			total += float32((taps[k] + taps[len(taps)-1-k]) * w)
		}
		dst[x] = uint16(min(int32(total+0.5), 0xffff))
	}
}
