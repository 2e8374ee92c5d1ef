package morph

import (
	"image"
	"math"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// A DistanceMap holds a distance in pixels for each pixel of a rectangle.
type DistanceMap struct {
	// Pix holds the distances. The one at (x, y) is
	// Pix[(y-Rect.Min.Y)*Stride + (x-Rect.Min.X)].
	Pix    []float32
	Stride int
	Rect   image.Rectangle
}

// At returns the distance at (x, y), or 0 out of bounds.
func (d *DistanceMap) At(x, y int) float32 {
	if !image.Pt(x, y).In(d.Rect) {
		return 0
	}
	return d.Pix[(y-d.Rect.Min.Y)*d.Stride+x-d.Rect.Min.X]
}

// row returns the i-th row of d from the top.
func (d *DistanceMap) row(i int) []float32 { return d.Pix[i*d.Stride:][:d.Rect.Dx()] }

// Gray draws d into dst, and returns it. The levels rise evenly from black at 0 to white at
// the greatest finite distance, so they are for the eye; [ThresholdDistance] is exact. It
// treats dst as [Mask.Gray] does.
func (d *DistanceMap) Gray(dst *image.Gray) *image.Gray {
	dst = pixels.SizeGray(dst, d.Rect)
	out, greatest := planeOf(dst), float32(1)
	for i := range out.height() {
		for _, v := range d.row(i) {
			if v > greatest && isFinite(v) {
				greatest = v
			}
		}
	}
	for i := range out.height() {
		row := out.row(i)
		for x, v := range d.row(i) {
			row[x] = uint8(min(v/greatest, 1)*255 + 0.5)
		}
	}
	return dst
}

// DistanceOptions adjust [Distance].
type DistanceOptions struct {
	// Border is the rule for the outside. By default it counts as background.
	// Under Ignore it does not, and a mask without background is +Inf throughout.
	Border Border
}

// Distance makes dst the exact Euclidean distance from each pixel of src to the
// nearest background pixel, centre to centre. It is 0 on the background. The cost
// is nearly in proportion to the number of pixels, whatever the distances.
func Distance(dst *DistanceMap, src *Mask, opts *DistanceOptions) *DistanceMap {
	if dst == nil {
		dst = new(DistanceMap)
	}
	w, h := src.rect.Dx(), src.rect.Dy()
	*dst = DistanceMap{Pix: kernel.Resize(dst.Pix, w*h), Stride: w, Rect: src.rect}
	if src.rect.Empty() {
		return dst
	}
	var outside float32
	if opts != nil && opts.Border == Ignore {
		outside = float32(math.Inf(1))
	}
	above := dst.row(0)
	for x := range above {
		above[x] = outside
	}
	for y := range h {
		kernel.Recede(dst.row(y), above, src.row(y))
		above = dst.row(y)
	}
	if !slices.ContainsFunc(above, isFinite) {
		return dst // no column has any background
	}
	s := borrow()
	defer s.release()
	s.distances.Reset(w, h, outside)
	for y := h - 1; y >= 0; y-- {
		s.distances.Finish(dst.row(y))
	}
	return dst
}

func isFinite(distance float32) bool { return distance <= math.MaxFloat32 }
