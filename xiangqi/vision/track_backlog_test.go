package vision

import (
	"image"
	"testing"
)

func TestBacklogReusesItsCopies(t *testing.T) {
	var b backlog
	frame := image.NewYCbCr(image.Rect(0, 0, 8, 8), image.YCbCrSubsampleRatio420)
	first := b.copyOf(frame).(*image.YCbCr)
	b.recycle(first)
	frame.Y[0] = 7
	if second := b.copyOf(frame).(*image.YCbCr); &second.Y[0] != &first.Y[0] || second.Y[0] != 7 {
		t.Error("the second copy is not the new frame in the storage of the first")
	}
}
