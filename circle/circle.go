// Package circle finds circles in pictures, and fits them to blobs and points.
//
// [EqualArea] and [Around] summarise a blob, [Enclosing] and [Fit] a set of
// points. [Hough] finds circles by their edges and [Segment] by their colour;
// [Refine] takes a rough circle to a fraction of a pixel. A circle seen at an
// angle is an ellipse: rectify such a picture first, or give its outline to [FitEllipse].
//
// Coordinates are those of the image, where a pixel's centre is a whole number.
// The package keeps no state, and only [Circle.Draw] modifies an argument, so all
// else is safe for concurrent use.
package circle

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// A Circle is a disk. Its pixels are those whose centres lie inside it or on its edge.
type Circle struct {
	Center r2.Vec
	Radius float64
}

// String returns the centre and the radius to a tenth of a pixel.
func (c Circle) String() string {
	return fmt.Sprintf("(%.1f, %.1f) r=%.1f", c.Center.X, c.Center.Y, c.Radius)
}

// Contains reports whether p lies inside c or on its edge.
func (c Circle) Contains(p r2.Vec) bool {
	return c.Radius >= 0 && r2.Norm2(r2.Sub(p, c.Center)) <= c.Radius*c.Radius
}

// EqualArea returns the circle about the centroid of b that has its area.
func EqualArea(b blob.Blob) Circle {
	return Circle{b.Centroid, math.Sqrt(float64(b.Area) / math.Pi)}
}

// Around returns the smallest circle that contains the centres of all the pixels of b.
func Around(b blob.Blob) Circle {
	hull := b.Hull()
	points := make([]r2.Vec, len(hull))
	for i, p := range hull {
		points[i] = r2.Vec{X: float64(p.X), Y: float64(p.Y)}
	}
	return Enclosing(points)
}

// Draw makes the pixels of c foreground in m, as far as they are in bounds.
func (c Circle) Draw(m *morph.Mask) {
	for row := range c.rows(m.Bounds()) {
		m.SetRect(row, true)
	}
}

// Mean returns the mean colour of the pixels of c in img, or the zero colour if there are none.
func (c Circle) Mean(img image.Image) color.RGBA {
	var line image.RGBA
	var sum [4]int64
	var n int64
	for row := range c.rows(img.Bounds()) {
		for i, v := range pixels.Crop(&line, img, row).Pix {
			sum[i%4] += int64(v)
		}
		n += int64(row.Dx())
	}
	mean := func(i int) uint8 { return uint8((sum[i] + n/2) / max(n, 1)) }
	return color.RGBA{mean(0), mean(1), mean(2), mean(3)}
}

// bounds returns the smallest part of clip that holds the square around c.
func (c Circle) bounds(clip image.Rectangle) image.Rectangle {
	x0, x1 := span(c.Center.X, c.Radius, clip.Min.X, clip.Max.X)
	y0, y1 := span(c.Center.Y, c.Radius, clip.Min.Y, clip.Max.Y)
	return image.Rect(x0, y0, x1, y1)
}

// span returns the half-open range of whole numbers in [lo, hi) that are within reach of centre.
func span(centre, reach float64, lo, hi int) (int, int) {
	first, end := max(math.Ceil(centre-reach), float64(lo)), min(math.Floor(centre+reach)+1, float64(hi))
	if !(first < end) {
		return lo, lo
	}
	return int(first), int(end)
}

// rows yields the pixels of c inside clip, a row at a time.
func (c Circle) rows(clip image.Rectangle) func(yield func(image.Rectangle) bool) {
	return func(yield func(image.Rectangle) bool) {
		r := c.bounds(clip)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			dy := float64(y) - c.Center.Y
			x0, x1 := span(c.Center.X, math.Sqrt(c.Radius*c.Radius-dy*dy), clip.Min.X, clip.Max.X)
			if x0 < x1 && !yield(image.Rect(x0, y, x1, y+1)) {
				return
			}
		}
	}
}
