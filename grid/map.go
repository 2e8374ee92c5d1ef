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
	// Workers is the most goroutines that share the work of applying a large map. The default
	// is GOMAXPROCS, and 1 keeps all work on the caller's. Only that one calls toSource.
	Workers int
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
	origin image.Point     // the source pixel that places are counted from
	xs, ys []int32         // each pixel's place in the source, in fixed point
	reach  image.Rectangle // the source pixels around those places
	gaps   bool            // whether some pixels have no place
	shrink r2.Vec          // source pixels to a pixel, along the source's axes

	workers int
}

const (
	subpixels = 1 << kernel.SubpixelBits
	// farthest bounds the distance from a map's origin that fixed point can hold.
	farthest = 1 << 22
	// nowhere stands for a place that is not finite or is beyond farthest.
	nowhere = -2 * farthest * subpixels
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
	m := &Map{size: size, workers: opts.Workers}
	if size.X == 0 || size.Y == 0 {
		return m
	}
	shrink, nearest := measureShrink(size, toSource)
	if !opts.Bilinear {
		m.shrink = shrink
	}
	const step = farthest / 2
	m.origin = image.Pt(int(nearest.X/step)*step, int(nearest.Y/step)*step)
	m.place(toSource, shrink, opts.Exact)
	return m
}

// place works out where each pixel of m lies in the source, reusing m's storage.
func (m *Map) place(toSource func(r2.Vec) r2.Vec, shrink r2.Vec, exact bool) {
	n := m.size.X * m.size.Y
	places := kernel.Resize(m.xs, 2*n)
	m.xs, m.ys, m.reach, m.gaps = places[:n], places[n:], image.Rectangle{}, false
	b := mesh{Map: m, toSource: toSource, offset: vec(m.origin), tolerance: min(shrink.X, shrink.Y) / 16}
	b.lo, b.hi = r2.Vec{X: farthest, Y: farthest}, r2.Vec{X: -farthest, Y: -farthest}
	if exact || m.size.X < 3 || m.size.Y < 3 {
		b.exact(image.Rectangle{Max: m.size})
	} else {
		b.cover()
	}
	if b.lo.X <= b.hi.X {
		m.reach = around(b.lo, b.hi).Add(m.origin)
	}
}

func vec(p image.Point) r2.Vec { return r2.Vec{X: float64(p.X), Y: float64(p.Y)} }

// around returns the pixels that interpolation reads for places from lo to hi.
func around(lo, hi r2.Vec) image.Rectangle {
	return image.Rect(int(math.Floor(lo.X)), int(math.Floor(lo.Y)), int(math.Ceil(hi.X))+1, int(math.Ceil(hi.Y))+1)
}

// Size returns the size of the images that m makes.
func (m *Map) Size() image.Point { return m.size }

// measureShrink returns the upper quartile, over 16 pixels spread across the map, of
// the extent of a pixel's footprint along each axis of the source. It also returns
// the place of whichever of them lies nearest to the source's (0, 0).
func measureShrink(size image.Point, toSource func(r2.Vec) r2.Vec) (shrink, nearest r2.Vec) {
	const side = 4
	xs, ys := make([]float64, 0, side*side), make([]float64, 0, side*side)
	least := float64(math.MaxInt - 2*farthest)
	for i := range side * side {
		p := r2.Vec{X: float64((size.X - 1) * (i%side*2 + 1) / (2 * side)), Y: float64((size.Y - 1) * (i/side*2 + 1) / (2 * side))}
		at := toSource(p)
		u, v := r2.Sub(toSource(r2.Vec{X: p.X + 1, Y: p.Y}), at), r2.Sub(toSource(r2.Vec{X: p.X, Y: p.Y + 1}), at)
		if x, y := math.Sqrt(u.X*u.X+v.X*v.X), math.Sqrt(u.Y*u.Y+v.Y*v.Y); x+y < farthest {
			xs, ys = append(xs, x), append(ys, y)
		}
		if d := max(math.Abs(at.X), math.Abs(at.Y)); d < least {
			nearest, least = at, d
		}
	}
	if len(xs) == 0 {
		return r2.Vec{}, nearest
	}
	slices.Sort(xs)
	slices.Sort(ys)
	return r2.Vec{X: xs[(len(xs)-1)*3/4], Y: ys[(len(ys)-1)*3/4]}, nearest
}
