package grid

import (
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
)

// MapOptions adjusts [NewMap]. Nil and the zero value mean the defaults.
type MapOptions struct {
	// Bilinear turns anti-aliasing off: each pixel is interpolated from the four
	// nearest, however much the map shrinks the source.
	Bilinear bool
	// Exact calls toSource for every pixel. By default it is called on a mesh that
	// is made finer wherever interpolation would be off by more than a few
	// hundredths of a pixel of the result, which misses a bump narrower than 8 pixels.
	Exact bool
}

// A Map is a prepared warp, such as the rectification of a board seen at an angle.
// It can be applied to any number of images, by several goroutines at once.
//
// Where a map shrinks its source it filters it first, so that fine detail does not
// alias. One filter serves the whole map, and suits the more reduced part of it.
// The cost of applying a map grows with the area that it reads and writes, not with
// the size of the source.
type Map struct {
	size   image.Point
	xs, ys []int32         // each pixel's place in the source, in fixed point
	reach  image.Rectangle // the source pixels around those places
	gaps   bool            // whether some pixels have no place
	shrink r2.Vec          // source pixels to a pixel, along the source's axes
}

const (
	subpixels = 1 << kernel.SubpixelBits
	// farthest bounds the coordinates that fixed point can hold.
	farthest = 1 << 22
	// nowhere stands for a place that is not finite or is beyond farthest.
	nowhere = -2 * farthest * subpixels
	// meshTile is the side of the coarsest tiles.
	meshTile = 16
)

// NewMap prepares a warp to an image of the given size, whose pixel p shows the
// source at toSource(p). A pixel's centre is a whole number on both sides. Where
// toSource is not finite the pixel lies outside the source. NewMap does not keep
// toSource, and panics if the size is negative or exceeds 2²⁸ pixels.
func NewMap(size image.Point, toSource func(r2.Vec) r2.Vec, opts *MapOptions) *Map {
	if size.X < 0 || size.Y < 0 || float64(size.X)*float64(size.Y) > 1<<28 {
		panic(fmt.Sprintf("grid: NewMap with size %d×%d", size.X, size.Y))
	}
	if opts == nil {
		opts = new(MapOptions)
	}
	n := size.X * size.Y
	places := make([]int32, 2*n)
	m := &Map{size: size, xs: places[:n], ys: places[n:]}
	if n == 0 {
		return m
	}
	shrink := measureShrink(size, toSource)
	if !opts.Bilinear {
		m.shrink = shrink
	}
	b := mesh{Map: m, toSource: toSource, tolerance: min(shrink.X, shrink.Y) / 16}
	b.lo, b.hi = r2.Vec{X: farthest, Y: farthest}, r2.Vec{X: -farthest, Y: -farthest}
	if opts.Exact || size.X < 3 || size.Y < 3 {
		b.exact(image.Rectangle{Max: size})
	} else {
		b.cover()
	}
	if b.lo.X <= b.hi.X {
		m.reach = image.Rect(int(math.Floor(b.lo.X)), int(math.Floor(b.lo.Y)), int(math.Ceil(b.hi.X))+1, int(math.Ceil(b.hi.Y))+1)
	}
	return m
}

// Size returns the size of the images that m makes.
func (m *Map) Size() image.Point { return m.size }

// measureShrink returns the upper quartile, over 16 pixels spread across the map, of
// the extent of a pixel's footprint along each axis of the source.
func measureShrink(size image.Point, toSource func(r2.Vec) r2.Vec) r2.Vec {
	const side = 4
	xs, ys := make([]float64, 0, side*side), make([]float64, 0, side*side)
	for i := range side * side {
		p := r2.Vec{X: float64((size.X - 1) * (i%side*2 + 1) / (2 * side)), Y: float64((size.Y - 1) * (i/side*2 + 1) / (2 * side))}
		at := toSource(p)
		u, v := r2.Sub(toSource(r2.Vec{X: p.X + 1, Y: p.Y}), at), r2.Sub(toSource(r2.Vec{X: p.X, Y: p.Y + 1}), at)
		if x, y := math.Sqrt(u.X*u.X+v.X*v.X), math.Sqrt(u.Y*u.Y+v.Y*v.Y); x+y < farthest {
			xs, ys = append(xs, x), append(ys, y)
		}
	}
	if len(xs) == 0 {
		return r2.Vec{}
	}
	slices.Sort(xs)
	slices.Sort(ys)
	return r2.Vec{X: xs[(len(xs)-1)*3/4], Y: ys[(len(ys)-1)*3/4]}
}

// A mesh fills in a Map by adaptive subdivision.
type mesh struct {
	*Map
	toSource  func(r2.Vec) r2.Vec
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
	p := b.toSource(r2.Vec{X: float64(x), Y: float64(y)})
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
