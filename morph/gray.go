package morph

import (
	"image"

	"github.com/crescent/crescent/internal/pixels"
)

// DilateGray makes each pixel of dst the greatest level of src under e turned by half a
// turn, which spreads what is light. A threshold of the result is [Dilate] of the same
// threshold of src under [Ignore], and likewise for erosion, opening and closing.
//
// In all of grey-level morphology the outside never counts, whatever opts.Border says,
// and where all of e falls outside a dilation is black and an erosion white. The
// functions that end in Gray read src at 8 bits, and those in Gray16 at 16. They treat
// dst as [Mask.Gray] does, and it may be src.
func DilateGray(dst *image.Gray, src image.Image, e Element, opts *Options) *image.Gray {
	return applyGray(dst, src, e, opts, grayDilation)
}

// ErodeGray makes each pixel of dst the least level of src under e, which spreads what
// is dark. [DilateGray] gives the conventions.
func ErodeGray(dst *image.Gray, src image.Image, e Element, opts *Options) *image.Gray {
	return applyGray(dst, src, e, opts, grayErosion)
}

// OpenGray erodes and then dilates, which levels the light features that e does not fit into.
func OpenGray(dst *image.Gray, src image.Image, e Element, opts *Options) *image.Gray {
	return applyGray(dst, src, e, opts, grayOpening)
}

// CloseGray dilates and then erodes, which fills the dark features that e does not fit into.
func CloseGray(dst *image.Gray, src image.Image, e Element, opts *Options) *image.Gray {
	return applyGray(dst, src, e, opts, grayClosing)
}

// GradientGray makes dst the dilation of src less its erosion, or black where that is
// negative: the contrast along its edges.
func GradientGray(dst *image.Gray, src image.Image, e Element, opts *Options) *image.Gray {
	return applyGray(dst, src, e, opts, grayGradient)
}

// TopHatGray makes dst what an opening removes: the light features that e does not fit
// into, as their height above their surroundings. That takes away uneven light.
func TopHatGray(dst *image.Gray, src image.Image, e Element, opts *Options) *image.Gray {
	return applyGray(dst, src, e, opts, grayTopHat)
}

// BlackHatGray makes dst what a closing adds: the dark features that e does not fit
// into, as their depth below their surroundings.
func BlackHatGray(dst *image.Gray, src image.Image, e Element, opts *Options) *image.Gray {
	return applyGray(dst, src, e, opts, grayBlackHat)
}

// DilateGray16 is [DilateGray] on 16 bits.
func DilateGray16(dst *image.Gray16, src image.Image, e Element, opts *Options) *image.Gray16 {
	return applyGray16(dst, src, e, opts, grayDilation)
}

// ErodeGray16 is [ErodeGray] on 16 bits.
func ErodeGray16(dst *image.Gray16, src image.Image, e Element, opts *Options) *image.Gray16 {
	return applyGray16(dst, src, e, opts, grayErosion)
}

// OpenGray16 is [OpenGray] on 16 bits.
func OpenGray16(dst *image.Gray16, src image.Image, e Element, opts *Options) *image.Gray16 {
	return applyGray16(dst, src, e, opts, grayOpening)
}

// CloseGray16 is [CloseGray] on 16 bits.
func CloseGray16(dst *image.Gray16, src image.Image, e Element, opts *Options) *image.Gray16 {
	return applyGray16(dst, src, e, opts, grayClosing)
}

// GradientGray16 is [GradientGray] on 16 bits.
func GradientGray16(dst *image.Gray16, src image.Image, e Element, opts *Options) *image.Gray16 {
	return applyGray16(dst, src, e, opts, grayGradient)
}

// TopHatGray16 is [TopHatGray] on 16 bits.
func TopHatGray16(dst *image.Gray16, src image.Image, e Element, opts *Options) *image.Gray16 {
	return applyGray16(dst, src, e, opts, grayTopHat)
}

// BlackHatGray16 is [BlackHatGray] on 16 bits.
func BlackHatGray16(dst *image.Gray16, src image.Image, e Element, opts *Options) *image.Gray16 {
	return applyGray16(dst, src, e, opts, grayBlackHat)
}

// A grayOperation is the source after one sequence of probes, less the source after
// another if that is not nil.
type grayOperation struct{ probes, less []probe }

var (
	grayDilation = grayOperation{probes: []probe{dilation}}
	grayErosion  = grayOperation{probes: []probe{erosion}}
	grayOpening  = grayOperation{probes: []probe{erosion, dilation}}
	grayClosing  = grayOperation{probes: []probe{dilation, erosion}}
	grayGradient = grayOperation{grayDilation.probes, grayErosion.probes}
	grayTopHat   = grayOperation{[]probe{}, grayOpening.probes}
	grayBlackHat = grayOperation{grayClosing.probes, []probe{}}
)

func applyGray(dst *image.Gray, src image.Image, e Element, opts *Options, op grayOperation) *image.Gray {
	s := depth8.borrow()
	defer depth8.release(s)
	levels := s.read(src, onWhite(src))
	dst = pixels.SizeGray(dst, levels.rect)
	s.apply(planeOf(dst), levels, e, opts.orDefault().Workers, op)
	return dst
}

func applyGray16(dst *image.Gray16, src image.Image, e Element, opts *Options, op grayOperation) *image.Gray16 {
	s := depth16.borrow()
	defer depth16.release(s)
	levels := s.read(src, onWhite(src))
	s.apply(levels, levels, e, opts.orDefault().Workers, op)
	dst = pixels.SizeGray16(dst, levels.rect)
	for i := range levels.height() {
		row := dst.Pix[i*dst.Stride:]
		for x, v := range levels.row(i) {
			row[2*x], row[2*x+1] = byte(v>>8), byte(v)
		}
	}
	return dst
}

// apply makes dst, which may be src, the result of op.
func (s *grayScratch[T]) apply(dst, src plane[T], e Element, workers int, op grayOperation) {
	if src.rect.Empty() {
		return
	}
	if op.less == nil {
		s.probe(dst, src, e, workers, op.probes)
		return
	}
	// The side with more probes goes to the spare plane, so that dst is not written
	// while the other side still needs the source.
	s.spare.reshape(src.rect)
	var a, b plane[T]
	if len(op.probes) > len(op.less) {
		a, b = s.probe(s.spare, src, e, workers, op.probes), s.probe(dst, src, e, workers, op.less)
	} else {
		b, a = s.probe(s.spare, src, e, workers, op.less), s.probe(dst, src, e, workers, op.probes)
	}
	for i := range dst.height() {
		s.depth.excess(dst.row(i), a.row(i), b.row(i))
	}
}
