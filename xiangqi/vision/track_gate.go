package vision

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
)

// A glance is a thumbnail of the board, one tile around each point. Comparing two
// costs microseconds, and tells whether a frame deserves a proper look.
type glance [xiangqi.NumSquares][glanceSide * glanceSide]uint8

const glanceSide = 8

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
		for y := range glanceSide {
			copy(dst[sq][y*glanceSide:][:glanceSide], g.buf.Pix[corner+y*g.buf.Stride:])
		}
	}
}

// changes returns the points whose tiles differ by more than light and noise do.
func (a *glance) changes(b *glance) pointSet {
	const (
		floor   = 0.03 // of the brightness: the least that counts
		ceiling = 0.07 // always counts, so that a moving camera is not taken for noise
	)
	var residual [xiangqi.NumSquares]float64
	for sq := range a {
		residual[sq] = tileResidual(&a[sq], &b[sq])
	}
	sorted := residual
	slices.Sort(sorted[:])
	limit := min(max(3*sorted[len(sorted)/2], floor), ceiling)
	var changed pointSet
	for sq, r := range residual {
		changed[sq] = r > limit
	}
	return changed
}

// tileResidual is the root mean square difference of two tiles, once each has been
// divided by its own brightness.
func tileResidual(a, b *[glanceSide * glanceSide]uint8) float64 {
	const (
		n        = glanceSide * glanceSide
		pedestal = 16 // keeps the noise of near-black tiles small
	)
	var sumA, sumB, aa, ab, bb int32
	for i := range a {
		x, y := int32(a[i])+pedestal, int32(b[i])+pedestal
		sumA, sumB, aa, ab, bb = sumA+x, sumB+y, aa+x*x, ab+x*y, bb+y*y
	}
	p, q := n/float64(sumA), n/float64(sumB)
	return math.Sqrt(max(0, p*p*float64(aa)-2*p*q*float64(ab)+q*q*float64(bb)) / n)
}
