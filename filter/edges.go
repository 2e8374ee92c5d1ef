package filter

import (
	"image"
	"math"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// A Gradient holds how fast a picture grows lighter to the right and downwards.
// The zero value is empty, and ready to be a destination.
type Gradient struct {
	// X and Y hold the rows of Rect from the top, with no gap between them.
	X, Y []float32
	Rect image.Rectangle
}

// At returns the gradient at (x, y), which is zero out of bounds.
func (g *Gradient) At(x, y int) r2.Vec {
	if !image.Pt(x, y).In(g.Rect) {
		return r2.Vec{}
	}
	i := (y-g.Rect.Min.Y)*g.Rect.Dx() + x - g.Rect.Min.X
	return r2.Vec{X: float64(g.X[i]), Y: float64(g.Y[i])}
}

// Sobel makes dst the gradient of the grey levels of src, by Sobel's 3×3 weights, unscaled: a slope
// of one level a pixel gives 8, and a step of one level 4. The edge of src is repeated.
func Sobel(dst *Gradient, src image.Image) *Gradient {
	if dst == nil {
		dst = new(Gradient)
	}
	r := src.Bounds()
	n := max(r.Dx(), 0) * max(r.Dy(), 0)
	*dst = Gradient{kernel.ResizeUncleared(dst.X, n), kernel.ResizeUncleared(dst.Y, n), r}
	if n > 0 {
		atOwnDepth(src, dst, sobel[uint8], sobel[uint16])
	}
	return dst
}

// atOwnDepth calls one of two functions with dst and the grey levels of src.
func atOwnDepth[D any](src image.Image, dst D, run8 func(D, plane[uint8]), run16 func(D, plane[uint16])) {
	if pixels.Deep(src) {
		levels := read(src, grey16)
		defer levels.release()
		run16(dst, levels)
		return
	}
	levels := stored(src)
	if levels.pix == nil {
		levels = read(src, grey8)
		defer levels.release()
	}
	run8(dst, levels)
}

func read[T level](src image.Image, l layout[T]) plane[T] {
	size := src.Bounds().Size()
	dst := newPlane[T](size.X, size.Y)
	dst.bands(copyCost, func(top, bottom int) {
		from := source{Image: src, luma: pixels.NewReader(src)}
		for y := top; y < bottom; y++ {
			l.split([4][]T{dst.row(y)}, &from, y)
		}
	})
	return dst
}

// sobelCost is about how many nanoseconds the gradient of a pixel takes.
const sobelCost = 0.3

func sobel[T level](dst *Gradient, src plane[T]) {
	src.bands(sobelCost, func(top, bottom int) {
		w, squares := newWindow(src, 1, top, kernel.ToFloats[T]), make([]float32, src.w)
		for y := top; y < bottom; y++ {
			w.move()
			kernel.Sobel(dst.X[y*src.w:][:src.w], dst.Y[y*src.w:], squares, w.rows[0], w.rows[1], w.rows[2])
		}
	})
}

// Magnitude makes dst a picture of the edges of src: a quarter of the length of [Sobel]'s
// gradient, which beside a step is its height, or the greatest level if that is less.
func Magnitude[P Grey](dst P, src image.Image) P {
	return apply(dst, src, magnitude{})
}

type magnitude struct{}

func (magnitude) plan8(image.Point) pass[uint8] {
	return lengths(func(dst []uint8, src []uint16) { narrow(dst, src, 0) })
}

func (magnitude) plan16(image.Point) pass[uint16] {
	return lengths(func(dst, src []uint16) { copy(dst, src) })
}

func lengths[T level](store func(dst []T, src []uint16)) pass[T] {
	return pass[T]{1, 2 * sobelCost, func(dst, src plane[T], top, bottom int) {
		w, g, row := newWindow(src, 1, top, kernel.ToFloats[T]), newSlopes(src.w), make([]uint16, src.w)
		for y := top; y < bottom; y++ {
			w.move()
			g.set(w.rows)
			kernel.Lengths(row, g.squares[1:])
			store(dst.row(y), row)
		}
	}}
}

// slopes holds the gradients of a row, and zeros up to a whole word of a mask. Their squared
// lengths have one more zero at each end.
type slopes struct{ dx, dy, squares []float32 }

func newSlopes(width int) slopes {
	n := (width + 63) &^ 63
	all := make([]float32, 3*n+2)
	return slopes{all[:n], all[n : 2*n], all[2*n:]}
}

func (s slopes) set(rows [][]float32) {
	kernel.Sobel(s.dx[:len(rows[0])-2], s.dy, s.squares[1:], rows[0], rows[1], rows[2])
}

// Canny makes dst the edges of src, one pixel wide, by the method of Canny (1986). They are the
// pixels where the length of [Sobel]'s gradient is greatest across the edge and above low, and
// that such pixels connect to one where it is above high. The two may come in either order.
// It does not blur: give it the result of [Gaussian]. For a photo of 8 bits, try 50 and 150.
func Canny(dst *morph.Mask, src image.Image, low, high float64) *morph.Mask {
	if math.IsNaN(low) || math.IsNaN(high) {
		panic("filter: a threshold is not a number")
	}
	r := src.Bounds()
	if r.Empty() {
		return dst.Reset(r)
	}
	c := cannyPool.Get().(*canny)
	defer cannyPool.Put(c)
	c.weak.Reset(r)
	c.strong.Reset(r)
	square := func(v float64) float32 { return float32(max(v, 0) * max(v, 0)) }
	c.low, c.high = square(min(low, high)), square(max(low, high))
	atOwnDepth(src, c, suppress[uint8], suppress[uint16])
	return morph.Reconstruct(dst, &c.weak, &c.strong, nil)
}

// A canny holds the maxima of the gradient that pass each of two squared thresholds.
type canny struct {
	weak, strong morph.Mask
	low, high    float32
}

var cannyPool = sync.Pool{New: func() any { return new(canny) }}

func suppress[T level](c *canny, src plane[T]) {
	origin := c.weak.Bounds().Min.Y
	src.bands(2*sobelCost, func(top, bottom int) {
		w := newWindow(src, 1, top-1, kernel.ToFloats[T])
		g := []slopes{newSlopes(src.w), newSlopes(src.w), newSlopes(src.w)}
		for y := top - 1; y <= bottom; y++ {
			w.move()
			if last := rotate(g); y >= 0 && y < src.h {
				last.set(w.rows)
			} else {
				clear(last.squares)
			}
			if y > top {
				// These masks are our own, and no bit is set past the last pixel, whose length is zero.
				weak, strong := c.weak.Row(origin+y-1), c.strong.Row(origin+y-1)
				kernel.Maxima(weak, strong, g[1].dx, g[1].dy, g[0].squares, g[1].squares, g[2].squares, c.low, c.high)
			}
		}
	})
}
