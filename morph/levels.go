package morph

import (
	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// A depth holds what differs between 8 and 16 bits. Rows are bytes at both, laid out as
// package image does, so those of a Gray or a Gray16 are read and written where they lie.
type depth struct {
	size   int // of a level, in bytes
	excess func(dst, a, b []byte)
}

var (
	depth8  = depth{1, kernel.Excess}
	depth16 = depth{2, kernel.Excess16}
)

// read returns the i-th row of a picture: in buf, unless it is stored.
func (d *depth) read(picture *pixels.Reader, buf []byte, i int) []byte {
	if d.size == 1 {
		return picture.Row(buf, i)
	}
	return picture.Row16(buf, i)
}

// extreme is [kernel.Extreme] at the depth d.
func (d *depth) extreme(op kernel.Op, dst, first, src []byte, offsets []int) {
	if d.size == 1 {
		kernel.Extreme(op, dst, first, src, offsets)
	} else {
		kernel.Extreme16(op, dst, first, src, offsets)
	}
}
