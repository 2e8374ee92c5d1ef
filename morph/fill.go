package morph

import (
	"image"
	"math"

	"github.com/crescent/crescent/internal/kernel"
)

// Connectivity says which foreground pixels are neighbours. The background always
// has the other connectivity, so that a closed curve parts inside from outside.
type Connectivity uint8

const (
	// Eight joins pixels that share an edge or a corner. It is the default.
	Eight Connectivity = iota
	// Four joins pixels that share an edge.
	Four
)

// FillOptions adjust the operations that follow connected pixels.
type FillOptions struct {
	// Connectivity is that of the foreground. With the default, Eight, holes are
	// 4-connected: they do not leak through a diagonal line.
	Connectivity Connectivity
}

// diagonal reports whether pixels of the foreground, or else of the background,
// are joined at their corners.
func (o *FillOptions) diagonal(foreground bool) bool {
	return foreground == (o == nil || o.Connectivity != Four)
}

// FillHoles makes dst src with its holes filled. A hole is a region of background
// that does not reach the edge of the mask.
func FillHoles(dst, src *Mask, opts *FillOptions) *Mask {
	s := borrow()
	defer s.release()
	if dst == src {
		src = Copy(&s.masks[0], src)
	}
	dst = reshape(dst, src.rect)
	if src.rect.Empty() {
		return dst
	}
	// Flood the background from outside, and what stays dry is the result. The
	// blank words beside the rows are outside, and wet from the start.
	dry, stride, last := dst.words, src.stride, len(src.words)-src.stride
	dst.SetRect(image.Rect(src.rect.Min.X, src.rect.Min.Y, src.rect.Max.X, src.rect.Min.Y+1), true)
	repeat(dry, stride)
	copy(dry, src.words[:stride])
	copy(dry[last:], src.words[last:])
	s.flood.run(dry, src.words, stride, opts.diagonal(false))
	return dst
}

// ClearBorder makes dst src without the components that touch its edge.
func ClearBorder(dst, src *Mask, opts *FillOptions) *Mask {
	s := borrow()
	defer s.release()
	if src.rect.Empty() {
		return reshape(dst, src.rect)
	}
	// What the water from the edge leaves dry is the background and the result.
	s.wall = kernel.Resize(s.wall, len(src.words))
	invert(s.wall, src.words)
	dry, last := kernel.Resize(s.masks[0].spare, len(src.words)), len(src.words)-src.stride
	s.masks[0].spare, dry[0] = dry, math.MaxUint64
	repeat(dry, 1)
	copy(dry, s.wall[:src.stride])
	copy(dry[last:], s.wall[last:])
	right, rightmost := wordsFor(src.rect.Dx()), uint64(1)<<((src.rect.Dx()-1)&63)
	for i := 0; i < len(dry); i += src.stride {
		dry[i+1] &= s.wall[i+1] | ^uint64(1)
		dry[i+right] &= s.wall[i+right] | ^rightmost
	}
	s.flood.trickle(dry, s.wall, src.stride, opts.diagonal(true))
	dst = reshape(dst, src.rect)
	kernel.Merge(kernel.And, dst.words, src.words, dry, dry)
	return dst
}

// Flood makes dst the region that a flood fill of src from seed covers: the
// connected pixels that are, like seed, foreground or background. It is empty if
// seed is out of bounds. To paint the region over, [Xor] it with src.
func Flood(dst, src *Mask, seed image.Point, opts *FillOptions) *Mask {
	s := borrow()
	defer s.release()
	marker := s.masks[0].Reset(src.rect)
	marker.SetBit(seed.X, seed.Y, true)
	foreground := src.Bit(seed.X, seed.Y)
	if !foreground {
		src = Not(&s.masks[1], src)
	}
	return reconstruct(dst, src, marker, opts.diagonal(foreground))
}

// Reconstruct makes dst the components of src that share a pixel with marker.
// This is reconstruction by dilation. With a lenient threshold as src and a strict
// one as marker, it is thresholding with hysteresis.
func Reconstruct(dst, src, marker *Mask, opts *FillOptions) *Mask {
	return reconstruct(dst, src, marker, opts.diagonal(true))
}

func reconstruct(dst, src, marker *Mask, diagonal bool) *Mask {
	s := borrow()
	defer s.release()
	// Inverting whole words makes the blank ones part of the wall.
	s.wall = kernel.Resize(s.wall, len(src.words))
	invert(s.wall, src.words)
	dst = And(dst, src, marker)
	invert(dst.words, dst.words)
	s.flood.trickle(dst.words, s.wall, dst.stride, diagonal)
	invert(dst.words, dst.words)
	return dst
}

// repeat copies the first n words over all the others.
func repeat(words []uint64, n int) {
	for done := n; done < len(words); {
		if done <= bandWords {
			n = done
		}
		done += copy(words[done:], words[:n])
	}
}
