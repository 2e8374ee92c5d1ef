package vision

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/xiangqi"
)

// A glance is a thumbnail of the board, one tile around each point. Comparing two
// costs microseconds, and tells whether a frame deserves a proper look.
type glance [xiangqi.NumSquares]tile

const glanceSide = 8

// A tile holds how far each pixel is from the mean, as a share of that.
type tile struct {
	levels [glanceSide * glanceSide]float32
	energy float32 // their sum of squares
}

// A glancer takes glances at one place in frames of one size.
type glancer struct {
	bounds image.Rectangle
	warp   *grid.Map
	buf    *image.Gray
}

// newGlancer watches a board, or with the zero Board the whole frame.
func newGlancer(board Board, bounds image.Rectangle) *glancer {
	size := image.Pt(xiangqi.NumFiles, xiangqi.NumRanks).Mul(glanceSide)
	toSource := func(p r2.Vec) r2.Vec {
		return r2.Vec{
			X: float64(bounds.Min.X) + (p.X+0.5)*float64(bounds.Dx())/float64(size.X) - 0.5,
			Y: float64(bounds.Min.Y) + (p.Y+0.5)*float64(bounds.Dy())/float64(size.Y) - 0.5,
		}
	}
	if !board.IsZero() {
		lattice, extra := board.Lattice(), board.River()-1
		toSource = func(p r2.Vec) r2.Vec {
			x, y := (p.X+0.5)/glanceSide-0.5, (p.Y+0.5)/glanceSide-0.5
			return lattice.Pixel(r2.Vec{X: x, Y: y + extra*min(max(y-riverRow, 0), 1)})
		}
	}
	return &glancer{bounds: bounds, warp: grid.NewMap(size, toSource, nil)}
}

func (g *glancer) take(dst *glance, img image.Image) {
	g.buf = g.warp.Gray(g.buf, img)
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		corner := g.buf.PixOffset(sq.File()*glanceSide, (xiangqi.NumRanks-1-sq.Rank())*glanceSide)
		dst[sq].set(g.buf.Pix[corner:], g.buf.Stride)
	}
}

// changes returns the points whose tiles differ by more than light and noise do.
func (a *glance) changes(b *glance) pointSet {
	const (
		floor   = 0.03 // of the brightness: the least that counts
		ceiling = 0.07 // always counts, so that a moving camera is not taken for noise
	)
	var residual [xiangqi.NumSquares]float32
	for sq := range a {
		residual[sq] = a[sq].residual(&b[sq])
	}
	ranked := residual
	limit := min(max(3*3*field.Median(ranked[:]), floor*floor), ceiling*ceiling)
	var changed pointSet
	for sq, r := range residual {
		changed[sq] = r > limit
	}
	return changed
}

// set stores the pixels at the start of pix, whose rows are stride apart.
func (t *tile) set(pix []uint8, stride int) {
	const pedestal = 16 // keeps the noise of near-black tiles small
	sum := 0
	for y := range glanceSide {
		for _, v := range pix[y*stride:][:glanceSide] {
			sum += int(v)
		}
	}
	mean := float32(sum) / float32(len(t.levels))
	scale := 1 / (mean + pedestal)
	for y := range glanceSide {
		row := t.levels[y*glanceSide:][:glanceSide]
		for x, v := range pix[y*stride:][:glanceSide] {
			row[x] = (float32(v) - mean) * scale
		}
	}
	t.energy = t.dot(t)
}

func (t *tile) dot(u *tile) float32 {
	return kernel.DotWindow(t.levels[:], u.levels[:], glanceSide, glanceSide, glanceSide)
}

// residual is the mean square difference of two tiles.
func (t *tile) residual(u *tile) float32 {
	return (t.energy - 2*t.dot(u) + u.energy) / float32(len(t.levels))
}
