package morph

import (
	"fmt"
	"image"

	"github.com/crescent/crescent/internal/kernel"
)

// And makes dst the intersection of a and b.
func And(dst, a, b *Mask) *Mask {
	dst = reshape(dst, common(a.rect, b.rect))
	kernel.Merge(kernel.And, dst.words, a.words, b.words, b.words)
	return dst
}

// Or makes dst the union of a and b.
func Or(dst, a, b *Mask) *Mask {
	dst = reshape(dst, common(a.rect, b.rect))
	kernel.Merge(kernel.Or, dst.words, a.words, b.words, b.words)
	return dst
}

// Xor makes dst the pixels in which a and b differ.
func Xor(dst, a, b *Mask) *Mask {
	dst = reshape(dst, common(a.rect, b.rect))
	out, x, y := dst.words, a.words[:len(dst.words)], b.words[:len(dst.words)]
	for i := range out {
		out[i] = x[i] ^ y[i]
	}
	return dst
}

// AndNot makes dst the pixels of a that are not in b.
func AndNot(dst, a, b *Mask) *Mask {
	dst = reshape(dst, common(a.rect, b.rect))
	out, x, y := dst.words, a.words[:len(dst.words)], b.words[:len(dst.words)]
	for i := range out {
		out[i] = x[i] &^ y[i]
	}
	return dst
}

// Not makes dst the complement of src within its bounds.
func Not(dst, src *Mask) *Mask {
	dst = reshape(dst, src.rect)
	invert(dst.words, src.words)
	dst.trim(dst.words)
	return dst
}

// invert takes whole vectors.
func invert(dst, src []uint64) {
	for i := 0; i < len(dst); i += kernel.Lanes {
		to, from := (*[kernel.Lanes]uint64)(dst[i:]), (*[kernel.Lanes]uint64)(src[i:])
		to[0], to[1], to[2], to[3] = ^from[0], ^from[1], ^from[2], ^from[3]
	}
}

// common returns the bounds that two sources must share.
func common(a, b image.Rectangle) image.Rectangle {
	if a != b {
		panic(fmt.Sprintf("morph: sources have the different bounds %v and %v", a, b))
	}
	return a
}
