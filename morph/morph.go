package morph

// A Border is a rule for what lies outside a mask or a picture. The zero value leaves it to
// the operation: [Background] for masks, and [Ignore] for grey levels.
type Border uint8

const (
	// Ignore is OpenCV's rule, by which the outside never affects the result:
	// it is background to a dilation and foreground to an erosion.
	Ignore Border = iota + 1
	// Background takes the source for part of an unbounded plane of background, or of black.
	// Erosion eats in from the edges, and a closing never loses a pixel.
	Background
)

// Options adjust the operations that take an [Element].
type Options struct {
	// Border is the rule for the outside.
	Border Border
	// Workers is the most goroutines that share a large job. The default is GOMAXPROCS,
	// and 1 keeps all work on the caller's.
	Workers int
}

func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}

// Dilate makes dst the Minkowski sum of src and e: the union of the copies of e
// that have their origin on a foreground pixel.
func Dilate(dst, src *Mask, e Element, opts *Options) *Mask {
	return apply(dst, src, e, opts.orDefault().Workers, dilation)
}

// Erode makes dst the positions of e's origin at which all of e lies on foreground.
func Erode(dst, src *Mask, e Element, opts *Options) *Mask {
	o := opts.orDefault()
	if o.Border == Ignore {
		dst = Not(dst, src)
		return Not(dst, apply(dst, dst, e, o.Workers, contact))
	}
	return apply(dst, src, e, o.Workers, erosion)
}

// Open erodes and then dilates, which keeps the foreground that e fits into.
// Nothing shifts, even if e has a side of even length.
func Open(dst, src *Mask, e Element, opts *Options) *Mask {
	o := opts.orDefault()
	if o.Border == Ignore {
		dst = Erode(dst, src, e, opts)
		return Dilate(dst, dst, e, opts)
	}
	return apply(dst, src, e, o.Workers, erosion, dilation)
}

// Close dilates and then erodes, which fills the gaps that e does not fit into.
// Nothing shifts, even if e has a side of even length.
func Close(dst, src *Mask, e Element, opts *Options) *Mask {
	o := opts.orDefault()
	if o.Border == Ignore {
		dst = Dilate(dst, src, e, opts)
		return Erode(dst, dst, e, opts)
	}
	return apply(dst, src, e, o.Workers, dilation, erosion)
}

// Gradient makes dst the dilation of src less its erosion: a band along its edges.
func Gradient(dst, src *Mask, e Element, opts *Options) *Mask {
	s := borrow()
	defer s.release()
	inner := Erode(&s.masks[0], src, e, opts)
	dst = Dilate(dst, src, e, opts)
	return AndNot(dst, dst, inner)
}

// TopHat makes dst what an opening removes: the foreground that e does not fit into.
func TopHat(dst, src *Mask, e Element, opts *Options) *Mask {
	s := borrow()
	defer s.release()
	return AndNot(dst, src, Open(&s.masks[0], src, e, opts))
}

// BlackHat makes dst what a closing adds: the gaps that e does not fit into.
func BlackHat(dst, src *Mask, e Element, opts *Options) *Mask {
	s := borrow()
	defer s.release()
	return AndNot(dst, Close(&s.masks[0], src, e, opts), src)
}

// HitOrMiss makes dst the positions at which all of hit lies on foreground and all
// of miss on background. Under [Ignore], the outside satisfies both.
func HitOrMiss(dst, src *Mask, hit, miss Element, opts *Options) *Mask {
	s := borrow()
	defer s.release()
	spoilt := apply(&s.masks[0], src, miss, opts.orDefault().Workers, contact)
	dst = Erode(dst, src, hit, opts)
	return AndNot(dst, dst, spoilt)
}
