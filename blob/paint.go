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
		b.paint(dst, true)
	}
	return dst
}

func (b Blob) paint(dst *morph.Mask, on bool) {
	for _, run := range b.Runs() {
		dst.SetRect(run.rect(), on)
	}
}

func (r Run) rect() image.Rectangle { return image.Rect(r.X0, r.Y, r.X1, r.Y+1) }
