package grid

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
)

// meshTile is the side of the coarsest tiles.
const meshTile = 16

// A mesh fills in a Map by adaptive subdivision.
type mesh struct {
	*Map
	toSource  func(r2.Vec) r2.Vec
	offset    r2.Vec  // the map's origin
	tolerance float64 // in source pixels
	lo, hi    r2.Vec  // the bounds of the places seen so far
}

// A tile is a rectangle of pixels, both ends included, and the places of its corners.
type tile struct {
	x0, y0, x1, y1 int
	nw, ne, sw, se r2.Vec
}

// at returns the place of a pixel, or NaN if it has none.
func (b *mesh) at(x, y int) r2.Vec {
	p := r2.Sub(b.toSource(r2.Vec{X: float64(x), Y: float64(y)}), b.offset)
	if p.X >= b.lo.X && p.X <= b.hi.X && p.Y >= b.lo.Y && p.Y <= b.hi.Y {
		return p
	}
	if !(math.Abs(p.X) < farthest && math.Abs(p.Y) < farthest) {
		b.gaps = true
		return r2.Vec{X: math.NaN(), Y: math.NaN()}
	}
	b.lo, b.hi = r2.Vec{X: min(b.lo.X, p.X), Y: min(b.lo.Y, p.Y)}, r2.Vec{X: max(b.hi.X, p.X), Y: max(b.hi.Y, p.Y)}
	return p
}

func (b *mesh) exact(r image.Rectangle) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x, i := r.Min.X, y*b.size.X+r.Min.X; x < r.Max.X; x, i = x+1, i+1 {
			if p := b.at(x, y); math.IsNaN(p.X) {
				b.xs[i], b.ys[i] = nowhere, nowhere
			} else {
				b.xs[i], b.ys[i] = int32(math.Floor(p.X*subpixels+0.5)), int32(math.Floor(p.Y*subpixels+0.5))
			}
		}
	}
}

func (b *mesh) cover() {
	last := b.size.Sub(image.Pt(1, 1))
	for y := 0; y < last.Y; y += meshTile {
		t := tile{y0: y, y1: min(y+meshTile, last.Y)}
		t.ne, t.se = b.at(0, t.y0), b.at(0, t.y1)
		for t.x1 < last.X {
			t.x0, t.x1, t.nw, t.sw = t.x1, min(t.x1+meshTile, last.X), t.ne, t.se
			t.ne, t.se = b.at(t.x1, t.y0), b.at(t.x1, t.y1)
			b.divide(&t)
		}
	}
}

// owned returns the pixels that t must fill: it leaves its far edges to its neighbours, if any.
func (b *mesh) owned(t *tile) image.Rectangle {
	r := image.Rectangle{Min: image.Pt(t.x0, t.y0), Max: image.Pt(t.x1, t.y1)}
	if r.Max.X == b.size.X-1 {
		r.Max.X++
	}
	if r.Max.Y == b.size.Y-1 {
		r.Max.Y++
	}
	return r
}

// divide cuts t in four. If its corners predicted the new ones, the quarters are
// interpolated, which on a smooth map has a quarter of the error just measured.
func (b *mesh) divide(t *tile) {
	w, h := t.x1-t.x0, t.y1-t.y0
	if w < 2 || h < 2 || w*h <= 16 {
		b.exact(b.owned(t))
		return
	}
	x, y := t.x0+w/2, t.y0+h/2
	fx, fy := float64(w/2)/float64(w), float64(h/2)/float64(h)
	north, south, west, east, centre := b.at(x, t.y0), b.at(x, t.y1), b.at(t.x0, y), b.at(t.x1, y), b.at(x, y)
	smooth := b.between(north, t.nw, t.ne, fx) && b.between(south, t.sw, t.se, fx) &&
		b.between(west, t.nw, t.sw, fy) && b.between(east, t.ne, t.se, fy) && b.between(centre, north, south, fy)
	quarters := [...]tile{
		{t.x0, t.y0, x, y, t.nw, north, west, centre},
		{x, t.y0, t.x1, y, north, t.ne, centre, east},
		{t.x0, y, x, t.y1, west, centre, t.sw, south},
		{x, y, t.x1, t.y1, centre, east, south, t.se},
	}
	for i := range quarters {
		if smooth {
			b.interpolate(&quarters[i])
		} else {
			b.divide(&quarters[i])
		}
	}
}

// between reports whether p is close to the point a fraction f of the way from a to z.
func (b *mesh) between(p, a, z r2.Vec, f float64) bool {
	return math.Abs(a.X+(z.X-a.X)*f-p.X) <= b.tolerance && math.Abs(a.Y+(z.Y-a.Y)*f-p.Y) <= b.tolerance
}

func (b *mesh) interpolate(t *tile) {
	r := b.owned(t)
	at := r.Min.Y*b.size.X + r.Min.X
	fx, fy := 1/float64(t.x1-t.x0), 1/float64(t.y1-t.y0)
	var x, y kernel.Ramp
	if !setRamp(&x, t.nw.X, t.ne.X, t.sw.X, t.se.X, fx, fy) || !setRamp(&y, t.nw.Y, t.ne.Y, t.sw.Y, t.se.Y, fx, fy) {
		b.exact(r)
		return
	}
	x.Fill(b.xs[at:], b.size.X, r.Dx(), r.Dy())
	y.Fill(b.ys[at:], b.size.X, r.Dx(), r.Dy())
}

// setRamp makes r run between the values at a tile's corners, where fx and fy are the
// reciprocals of its sides. It reports whether they are close enough for fixed point.
func setRamp(r *kernel.Ramp, nw, ne, sw, se, fx, fy float64) bool {
	const one = subpixels << kernel.RampBits
	across, down, twist := (ne-nw)*one, (sw-nw)*one, (se-sw-ne+nw)*one
	start := int64(nw*one) + 1<<(kernel.RampBits-1)
	r.Base, r.Start = int32(start>>kernel.RampBits), int32(start&(1<<kernel.RampBits-1))
	r.Across, r.Down, r.Twist = int32(across*fx), int32(down*fy), int32(twist*fx*fy)
	return math.Abs(across)+math.Abs(down)+math.Abs(twist) < 1<<30
}
