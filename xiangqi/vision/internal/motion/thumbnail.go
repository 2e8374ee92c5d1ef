package motion

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A thumbnail holds one small tile around each point of the board. Comparing two costs microseconds.
type thumbnail [xiangqi.NumSquares]tile

// tileSide is the fewest pixels a cell at which one piece still differs from another.
const tileSide = 8

// A tile holds how far each pixel is from the mean, as a share of that, so that light hardly changes it.
type tile struct {
	levels [tileSide * tileSide]float32
	energy float32 // their sum of squares
}

// A sampler takes thumbnails of one place in frames of one size.
type sampler struct {
	bounds image.Rectangle
	warp   *grid.Map
	buf    *image.Gray
}

// newSampler watches a board, or with the zero Lattice the whole frame.
func newSampler(l grid.Lattice, bounds image.Rectangle) *sampler {
	size := image.Pt(xiangqi.NumFiles, xiangqi.NumRanks).Mul(tileSide)
	toSource := func(p r2.Vec) r2.Vec {
		return r2.Vec{
			X: float64(bounds.Min.X) + (p.X+0.5)*float64(bounds.Dx())/float64(size.X) - 0.5,
			Y: float64(bounds.Min.Y) + (p.Y+0.5)*float64(bounds.Dy())/float64(size.Y) - 0.5,
		}
	}
	if !l.IsZero() {
		const bank = xiangqi.NumRanks/2 - 1 // the row above the river
		wider := l.At(0, bank+1).Y - l.At(0, bank).Y - 1
		toSource = func(p r2.Vec) r2.Vec {
			x, y := (p.X+0.5)/tileSide-0.5, (p.Y+0.5)/tileSide-0.5
			return l.Pixel(r2.Vec{X: x, Y: y + wider*min(max(y-bank, 0), 1)})
		}
	}
	return &sampler{bounds: bounds, warp: grid.NewMap(size, toSource, nil)}
}

func (s *sampler) take(dst *thumbnail, img image.Image) {
	s.buf = s.warp.Gray(s.buf, img)
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		corner := s.buf.PixOffset(sq.File()*tileSide, (xiangqi.NumRanks-1-sq.Rank())*tileSide)
		dst[sq].set(s.buf.Pix[corner:], s.buf.Stride)
	}
}

// changes returns the points whose tiles differ by more than light and noise do.
func (a *thumbnail) changes(b *thumbnail) points.Set {
	// Root mean squares, as shares of the brightness. They were chosen by trial on rendered video.
	const (
		floor   = 0.03 // the least that counts: under the faintest moved piece
		ceiling = 0.07 // always counts, so that a moving camera is not taken for noise
		sigmas  = 3    // over the median tile, which shows the noise
	)
	var residual [xiangqi.NumSquares]float32
	for sq := range a {
		residual[sq] = a[sq].residual(&b[sq])
	}
	ranked := residual
	limit := min(max(sigmas*sigmas*field.Median(ranked[:]), floor*floor), ceiling*ceiling)
	return points.Where(func(sq xiangqi.Square) bool { return residual[sq] > limit })
}

// set stores the pixels at the start of pix, whose rows are stride apart.
func (t *tile) set(pix []uint8, stride int) {
	const pedestal = 16 // grey levels; keeps the noise of near-black tiles small
	sum := 0
	for y := range tileSide {
		for _, v := range pix[y*stride:][:tileSide] {
			sum += int(v)
		}
	}
	mean := float32(sum) / float32(len(t.levels))
	scale := 1 / (mean + pedestal)
	for y := range tileSide {
		row := t.levels[y*tileSide:][:tileSide]
		for x, v := range pix[y*stride:][:tileSide] {
			row[x] = (float32(v) - mean) * scale
		}
	}
	t.energy = t.dot(t)
}

func (t *tile) dot(u *tile) float32 {
	return kernel.DotWindow(t.levels[:], u.levels[:], tileSide, tileSide, tileSide)
}

// residual is the mean square difference of two tiles.
func (t *tile) residual(u *tile) float32 {
	return (t.energy - 2*t.dot(u) + u.energy) / float32(len(t.levels))
}
