package circle

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
)

// A sampler interpolates planes at a pattern of points, which may be laid anywhere.
type sampler struct {
	values [][]uint8 // by plane, then by point

	xs, ys  []int32
	offsets []uint32
	weights []uint16
}

// fixed rounds a coordinate. The offset makes it positive, so that cutting off the fraction rounds down.
func fixed(v float64) int32 { return int32(int64(v*(1<<kernel.SubpixelBits) + (0.5 + 1<<32))) }

// resize sets the number of points, and keeps those that there are unless it must grow.
func (s *sampler) resize(n int) { s.xs, s.ys = kernel.Resize(s.xs, n), kernel.Resize(s.ys, n) }

func (s *sampler) set(i int, at r2.Vec) { s.xs[i], s.ys[i] = fixed(at.X), fixed(at.Y) }

// sample sets the values for the pattern about origin. The planes must be at least 2×2.
// A point outside them gets the nearest value.
func (s *sampler) sample(p planes, origin r2.Vec) {
	n, from := len(s.xs), r2.Sub(vec(p[0].Rect.Min), origin)
	layout := kernel.Layout{
		X: fixed(from.X), Y: fixed(from.Y),
		Width: int32(p.size().X), Height: int32(p.size().Y), Stride: int32(p[0].Stride),
	}
	s.offsets, s.weights, s.values = kernel.Resize(s.offsets, n), kernel.Resize(s.weights, n), kernel.Resize(s.values, len(p))
	kernel.Taps(s.offsets, s.weights, s.xs, s.ys, &layout)
	for i, plane := range p {
		s.values[i] = kernel.Resize(s.values[i], n)
		kernel.Bilinear(s.values[i], plane.Pix, &layout, s.offsets, s.weights)
	}
}
