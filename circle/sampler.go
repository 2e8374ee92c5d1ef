package circle

import (
	"math"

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

func fixed(v float64) int32 { return int32(math.Floor(v*(1<<kernel.SubpixelBits) + 0.5)) }

func (s *sampler) add(at r2.Vec) { s.xs, s.ys = append(s.xs, fixed(at.X)), append(s.ys, fixed(at.Y)) }

func (s *sampler) clear() { s.xs, s.ys = s.xs[:0], s.ys[:0] }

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

// distance is that of the colours at two points. It is scaled so that a step in grey counts
// as its height, and one in a single channel as over half.
func (s *sampler) distance(i, j int) float64 {
	r := int(s.values[0][i]) - int(s.values[0][j])
	if len(s.values) == 1 {
		return float64(max(r, -r))
	}
	g, b := int(s.values[1][i])-int(s.values[1][j]), int(s.values[2][i])-int(s.values[2][j])
	return math.Sqrt(float64(r*r+g*g+b*b) * (1.0 / 3))
}
