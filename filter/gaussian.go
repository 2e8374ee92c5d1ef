package filter

import (
	"image"
	"math"

	"github.com/crescent/crescent/internal/kernel"
)

// Gaussian makes dst src blurred by a Gaussian whose standard deviation is sigma pixels. The edge
// of src is repeated. The weights reach 3·sigma at 8 bits and 4·sigma at 16, and the cost grows with
// that. A level is less than 1 from its exact value, and an even area keeps its own.
func Gaussian[P Picture](dst P, src image.Image, sigma float64) P {
	if !(sigma >= 0) {
		panic("filter: sigma is negative or not a number")
	}
	return apply(dst, src, gaussian(sigma))
}

type gaussian float64

// maxFixedSigma is the widest blur that is summed in 16-bit fixed point. Each weight's product is
// rounded, and a search over all levels found no even area changed up to here.
const maxFixedSigma = 16

func (g gaussian) plan8(size image.Point) pass[uint8] {
	const sigmas = 3
	vertical, horizontal := g.weights(sigmas, size.Y), g.weights(sigmas, size.X)
	if g <= maxFixedSigma {
		return blur(fixed(vertical), fixed(horizontal), kernel.BlurDown, kernel.BlurAcross)
	}
	deep := blur(floating(vertical), floating(horizontal), kernel.BlurDown16, kernel.BlurAcross16)
	return pass[uint8]{deep.reach, deep.cost, func(dst, src plane[uint8], top, bottom int) {
		first := max(top-deep.reach, 0)
		wide := newPlane[uint16](src.w, min(bottom+deep.reach, src.h)-first)
		blurred := newPlane[uint16](wide.w, wide.h)
		defer wide.release()
		defer blurred.release()
		for y := range wide.h {
			out := wide.row(y)
			for x, v := range src.row(first + y) {
				out[x] = uint16(v) << 8
			}
		}
		deep.rows(blurred, wide, top-first, bottom-first)
		for y := top; y < bottom; y++ {
			narrow(dst.row(y), blurred.row(y-first), 8)
		}
	}}
}

func (g gaussian) plan16(size image.Point) pass[uint16] {
	const sigmas = 4
	return blur(floating(g.weights(sigmas, size.Y)), floating(g.weights(sigmas, size.X)), kernel.BlurDown16, kernel.BlurAcross16)
}

// narrow sets dst to the levels of src, with so many bits rounded off.
func narrow(dst []uint8, src []uint16, bits uint) {
	for x, v := range src[:len(dst)] {
		dst[x] = uint8(min((uint32(v)+1<<bits>>1)>>bits, 255))
	}
}

// weights returns those of the blur kernels for a line of n pixels, out to so many sigmas. The
// taps that lie beyond an end, wherever the middle is, all read that end, and become one.
func (g gaussian) weights(sigmas float64, n int) []float64 {
	const (
		widest = 1e15 // which sees only the two ends, as any wider one does
		summed = 1024 // the taps beyond so many change slowly enough to be integrated
	)
	sigma := min(float64(g), widest)
	reach := math.Ceil(sigmas * sigma)
	radius, last := int(min(reach, float64(n))), int(min(reach, float64(max(n, summed))))
	weights, total := make([]float64, radius+1), 0.5
	weights[radius] = 0.5
	for d := 1; d <= last; d++ {
		w := math.Exp(-0.5 * (float64(d) / sigma) * (float64(d) / sigma))
		weights[max(radius-d, 0)] += w
		total += w
	}
	if float64(last) < reach {
		upTo := func(d float64) float64 { return sigma * math.Sqrt(math.Pi/2) * math.Erf((d+0.5)/sigma/math.Sqrt2) }
		tail := upTo(reach) - upTo(float64(last))
		weights[0], total = weights[0]+tail, total+tail
	}
	for i := range weights {
		weights[i] /= 2 * total
	}
	return weights
}

// fixed rounds the running total of the weights, so that they still add up exactly.
func fixed(weights []float64) []int16 {
	rounded, total, given := make([]int16, len(weights)), 0.0, int16(0)
	for i, w := range weights {
		total += w
		rounded[i] = int16(math.Round(total*2*kernel.BlurHalf)) - given
		given += rounded[i]
	}
	return rounded
}

func floating(weights []float64) []float32 {
	rounded := make([]float32, len(weights))
	for i, w := range weights {
		rounded[i] = float32(w)
	}
	return rounded
}

func blur[T level, S int16 | float32](vertical, horizontal []S, down func([]S, [][]T, []S), across func([]T, []S, []S)) pass[T] {
	return pass[T]{len(vertical) - 1, 0.02 * float64(len(vertical)+len(horizontal)), func(dst, src plane[T], top, bottom int) {
		margin := len(horizontal) - 1
		rows, sums := make([][]T, 2*len(vertical)-1), make([]S, src.w+2*margin)
		for y := top; y < bottom; y++ {
			for i := range rows {
				rows[i] = src.row(y + i - len(rows)/2)
			}
			down(sums[margin:][:src.w], rows, vertical)
			repeatEnds(sums, margin, 1)
			across(dst.row(y), sums, horizontal)
		}
	}}
}
