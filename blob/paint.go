package blob

import (
	"image"

	"github.com/crescent/crescent/morph"
)

// Mask makes dst a mask with the bounds r whose foreground is the blobs, and
// returns it. A nil dst is allocated.
func Mask(dst *morph.Mask, r image.Rectangle, blobs ...Blob) *morph.Mask {
	dst = dst.Reset(r)
	for _, b := range blobs {
		for _, run := range b.Runs() {
			dst.SetRect(run.rect(), true)
		}
	}
	return dst
}

func (r Run) rect() image.Rectangle { return image.Rect(r.X0, r.Y, r.X1, r.Y+1) }

// A LabelMap holds for each pixel of a rectangle the number of its blob, counted
// from 1, or 0 for the background.
type LabelMap struct {
	// Pix holds the labels. The one at (x, y) is
	// Pix[(y-Rect.Min.Y)*Stride + (x-Rect.Min.X)].
	Pix    []int32
	Stride int
	Rect   image.Rectangle
}

// At returns the label at (x, y), or 0 out of bounds.
func (l *LabelMap) At(x, y int) int {
	if !image.Pt(x, y).In(l.Rect) {
		return 0
	}
	return int(l.Pix[(y-l.Rect.Min.Y)*l.Stride+x-l.Rect.Min.X])
}

// Labels makes dst a label image with the bounds r, in which the pixels of
// blobs[i] are i+1, and returns it. A nil dst is allocated.
func Labels(dst *LabelMap, r image.Rectangle, blobs ...Blob) *LabelMap {
	if dst == nil {
		dst = new(LabelMap)
	}
	r = r.Canon()
	*dst = LabelMap{Pix: resize(dst.Pix, r.Dx()*r.Dy()), Stride: r.Dx(), Rect: r}
	clear(dst.Pix)
	for i, b := range blobs {
		for _, run := range b.Runs() {
			if part := run.rect().Intersect(r).Sub(r.Min); !part.Empty() {
				row := dst.Pix[part.Min.Y*dst.Stride:][part.Min.X:part.Max.X]
				for x := range row {
					row[x] = int32(i + 1)
				}
			}
		}
	}
	return dst
}

// resize returns a slice of length n with any content: s if it has the room.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
