package morph

import (
	"image"
	"math"

	"github.com/crescent/crescent/internal/pixels"
)

// ThresholdHysteresis makes dst the pixels of src that are at least as light as weak, and that such
// pixels connect to one at least as light as strong. It follows a faint thing from where that is
// plain, and leaves out faint noise. If strong is the lower level, it finds dark things likewise.
// The levels are at the picture's own depth: up to 65535 if it has 16 bits to a channel, and otherwise 255.
func ThresholdHysteresis(dst *Mask, src image.Image, weak, strong uint16, opts *FillOptions) *Mask {
	s := borrow()
	defer s.release()
	d, most := &depth8, uint16(math.MaxUint8)
	if pixels.Deep(src) {
		d, most = &depth16, math.MaxUint16
	}
	beyond := func(m *Mask, level uint16) *Mask {
		if strong < weak {
			return threshold(m, d, src, 0, min(level, most))
		}
		return threshold(m, d, src, level, most)
	}
	return Reconstruct(dst, beyond(&s.masks[0], weak), beyond(&s.masks[1], strong), opts)
}
