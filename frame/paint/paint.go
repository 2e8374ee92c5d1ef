// Package paint draws results on a picture: anti-aliased lines, outlines, circles and text,
// and translucent masks and labels. Start with [Canvas], and end with frame.Save.
//
// A pixel's centre is a whole number. Ink is laid over what is there, and may be translucent.
// Shapes are clipped to the picture and cost only what they span of it; one that is not finite
// paints nothing. A picture serves one goroutine at a time.
package paint

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// Line draws a stroke from a to b, whose square ends reach half its width beyond them.
func Line(dst *image.RGBA, a, b r2.Vec, width float64, ink color.Color) {
	brush := newBrush(dst, ink)
	beside(dst.Rect, a, b, width+1, func(x, y int, across, along, length float64) {
		brush.blend(x, y, overlap(across, -width/2, width/2)*overlap(along, -width/2, length+width/2))
	})
}

// beside visits at least the pixels of r that are within reach of the segment from a to b. It
// gives their distance from its line, how far they are along it, and its length.
func beside(r image.Rectangle, a, b r2.Vec, reach float64, visit func(x, y int, across, along, length float64)) {
	dir, length := r2.Vec{X: 1}, r2.Norm(r2.Sub(b, a))
	if length > 0 {
		dir = r2.Scale(1/length, r2.Sub(b, a))
	}
	top, bottom := clip(min(a.Y, b.Y)-reach, max(a.Y, b.Y)+reach, r.Min.Y, r.Max.Y)
	for y := top; y < bottom; y++ {
		lo, hi := min(a.X, b.X)-reach, max(a.X, b.X)+reach
		if dir.Y != 0 {
			x, half := a.X+(float64(y)-a.Y)*dir.X/dir.Y, reach/math.Abs(dir.Y)
			lo, hi = max(lo, x-half), min(hi, x+half)
		}
		left, right := clip(lo, hi, r.Min.X, r.Max.X)
		for x := left; x < right; x++ {
			d := r2.Vec{X: float64(x) - a.X, Y: float64(y) - a.Y}
			visit(x, y, r2.Cross(d, dir), r2.Dot(d, dir), length)
		}
	}
}

// A Point is a pixel, or any place in a picture.
type Point interface{ image.Point | r2.Vec }

// Path draws a stroke through the points, with round joints and ends. No pixel is painted twice.
func Path[P Point](dst *image.RGBA, points []P, width float64, ink color.Color) {
	covered := map[image.Point]float64{}
	for i, p := range points {
		beside(dst.Rect, vec(points[max(i-1, 0)]), vec(p), width/2+1, func(x, y int, across, along, length float64) {
			beyond := max(-along, along-length, 0)
			if c := overlap(math.Sqrt(across*across+beyond*beyond), -width/2, width/2); c > 0 {
				covered[image.Pt(x, y)] = max(covered[image.Pt(x, y)], c)
			}
		})
	}
	brush := newBrush(dst, ink)
	for p, c := range covered {
		brush.blend(p.X, p.Y, c)
	}
}

// Outline draws a [Path] that returns to its first point, such as a blob's contour.
func Outline[P Point](dst *image.RGBA, points []P, width float64, ink color.Color) {
	Path(dst, slices.Concat(points, points[:min(1, len(points))]), width, ink)
}

func vec[P Point](p P) r2.Vec {
	if pixel, ok := any(p).(image.Point); ok {
		return r2.Vec{X: float64(pixel.X), Y: float64(pixel.Y)}
	}
	return any(p).(r2.Vec)
}

// Ring draws a circle with a stroke that is centred on it.
func Ring(dst *image.RGBA, centre r2.Vec, radius, width float64, ink color.Color) {
	brush, reach := newBrush(dst, ink), radius+width/2+1
	top, bottom := clip(centre.Y-reach, centre.Y+reach, dst.Rect.Min.Y, dst.Rect.Max.Y)
	left, right := clip(centre.X-reach, centre.X+reach, dst.Rect.Min.X, dst.Rect.Max.X)
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			d := math.Sqrt(r2.Norm2(r2.Vec{X: float64(x) - centre.X, Y: float64(y) - centre.Y}))
			brush.blend(x, y, overlap(d, radius-width/2, radius+width/2))
		}
	}
}

// Disc draws a filled circle.
func Disc(dst *image.RGBA, centre r2.Vec, radius float64, ink color.Color) {
	Ring(dst, centre, 0, 2*radius, ink)
}

// clip returns the whole numbers from lo to hi that are in the half-open range given.
func clip(lo, hi float64, first, end int) (from, to int) {
	if !(lo <= hi && hi-lo <= math.MaxFloat64 && lo < float64(end) && hi >= float64(first)) {
		return 0, 0
	}
	return int(max(math.Ceil(lo), float64(first))), int(min(math.Floor(hi)+1, float64(end)))
}

// overlap returns how much of a pixel whose centre is at x lies between lo and hi.
func overlap(x, lo, hi float64) float64 { return max(min(x+0.5, hi)-max(x-0.5, lo), 0) }

// A brush lays one colour over the pixels of a picture.
type brush struct {
	dst *image.RGBA
	ink [4]float64 // premultiplied, from 0 to 255
}

func newBrush(dst *image.RGBA, ink color.Color) brush {
	r, g, b, a := ink.RGBA()
	return brush{dst, [4]float64{float64(r) / 257, float64(g) / 257, float64(b) / 257, float64(a) / 257}}
}

func (b *brush) blend(x, y int, coverage float64) {
	if !(coverage > 0) {
		return
	}
	pixel, kept := b.dst.Pix[b.dst.PixOffset(x, y):][:4], 1-coverage*b.ink[3]/255
	for i, v := range pixel {
		pixel[i] = uint8(float64(v)*kept + b.ink[i]*coverage + 0.5)
	}
}
