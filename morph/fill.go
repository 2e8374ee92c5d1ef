package morph

import "image"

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
	f := s.flood.start(src, false, opts)
	f.seedBorder()
	f.spread()
	return Or(dst, src, &f.dry)
}

// ClearBorder makes dst src without the components that touch its edge.
func ClearBorder(dst, src *Mask, opts *FillOptions) *Mask {
	s := borrow()
	defer s.release()
	f := s.flood.start(src, true, opts)
	f.seedBorder()
	f.spread()
	return Copy(dst, &f.dry)
}

// Flood makes dst the region that a flood fill of src from seed covers: the
// connected pixels that are, like seed, foreground or background. It is empty if
// seed is out of bounds. To paint the region over, [Xor] it with src.
func Flood(dst, src *Mask, seed image.Point, opts *FillOptions) *Mask {
	if !seed.In(src.rect) {
		return dst.Reset(src.rect)
	}
	s := borrow()
	defer s.release()
	foreground := src.Bit(seed.X, seed.Y)
	f := s.flood.start(src, foreground, opts)
	f.seed(src.locate(seed.X, seed.Y))
	f.spread()
	if foreground {
		return AndNot(dst, src, &f.dry)
	}
	return Not(dst, Or(&f.dry, src, &f.dry))
}

// Reconstruct makes dst the components of src that share a pixel with marker.
// This is reconstruction by dilation; with a strict threshold as marker and a
// lenient one as src, it is thresholding with hysteresis.
func Reconstruct(dst, src, marker *Mask, opts *FillOptions) *Mask {
	common(src.rect, marker.rect)
	s := borrow()
	defer s.release()
	f := s.flood.start(src, true, opts)
	for i, word := range marker.words {
		f.seed(i, word)
	}
	f.spread()
	return AndNot(dst, src, &f.dry)
}
