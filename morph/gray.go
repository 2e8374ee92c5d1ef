package morph

import (
	"image"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/internal/pixels"
)

// DilateGray makes each pixel of dst the greatest level of src under e turned by half a
// turn, which spreads what is light. A threshold of the result is [Dilate] of the same
// threshold of src under the same [Border], and likewise for erosion, opening and closing.
//
// In all of grey-level morphology the default border is [Ignore]: where all of e falls
// outside, a dilation is black and an erosion white. The functions that end in Gray read
// src at 8 bits, and those in Gray16 at 16. They treat dst as [Mask.Gray] does, and it may be src.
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
	picture := pixels.NewReader(src)
	dst = pixels.SizeGray(dst, picture.Bounds())
	grayJob{&depth8, op, e, *dst, picture}.apply(src, opts.orDefault())
	return dst
}

func applyGray16(dst *image.Gray16, src image.Image, e Element, opts *Options, op grayOperation) *image.Gray16 {
	picture := pixels.NewReader(src)
	dst = pixels.SizeGray16(dst, picture.Bounds())
	grayJob{&depth16, op, e, image.Gray(*dst), picture}.apply(src, opts.orDefault())
	return dst
}

// A grayJob is one call of grey-level morphology.
type grayJob struct {
	*depth
	grayOperation
	element Element
	dst     image.Gray // at either depth
	picture pixels.Reader
}

func (j grayJob) apply(src image.Image, o Options) {
	switch {
	case j.dst.Rect.Empty():
	case o.Border == Background:
		j.onBlack(o.Workers)
	case overlaps(j.dst.Pix, src):
		s := borrow()
		defer s.release()
		j.picture = j.copyTo(&s.picture, image.Point{})
		j.share(o.Workers)
	default:
		j.share(o.Workers)
	}
}

// onBlack works on a copy with a black margin, so wide that what is beyond it makes no difference.
func (j grayJob) onBlack(workers int) {
	s, out := borrow(), j.dst
	defer s.release()
	closing := len(j.probes) == 2 && j.probes[0] == dilation
	j.element = j.element.limit(out.Rect.Size(), closing)
	margin := j.element.extent().Size()
	if j.element.boxes == nil {
		margin = margin.Div(2) // from any of its pixels, a convex element has one in the margin
	}
	j.picture = j.copyTo(&s.picture, margin)
	j.dst = image.Gray{Pix: kernel.Resize(s.result, len(s.picture.Pix)), Stride: s.picture.Stride, Rect: s.picture.Rect}
	s.result = j.dst.Pix
	j.share(workers)
	for i := range out.Rect.Dy() {
		copy(out.Pix[i*out.Stride:][:out.Rect.Dx()*j.size], j.dst.Pix[(margin.Y+i)*j.dst.Stride+margin.X*j.size:])
	}
}

// copyTo copies the picture into buffer with a black margin, and returns a reader of that.
func (j *grayJob) copyTo(buffer *image.Gray, margin image.Point) pixels.Reader {
	size := j.dst.Rect.Size()
	r := image.Rectangle{Max: size.Add(margin.Mul(2))}
	*buffer = image.Gray{Pix: kernel.Resize(buffer.Pix, r.Dx()*r.Dy()*j.size), Stride: r.Dx() * j.size, Rect: r}
	if margin != (image.Point{}) {
		clear(buffer.Pix)
	}
	for i := range size.Y {
		row := buffer.Pix[(margin.Y+i)*buffer.Stride+margin.X*j.size:]
		copy(row, j.read(&j.picture, row, i))
	}
	if j.size == 1 {
		return pixels.NewReader(buffer)
	}
	return pixels.NewReader((*image.Gray16)(buffer))
}

// overlaps reports whether pix may hold levels of src.
func overlaps(pix []byte, src image.Image) bool {
	var own []byte
	switch src := src.(type) {
	case *image.Gray:
		own = src.Pix
	case *image.Gray16:
		own = src.Pix
	case *image.Alpha:
		own = src.Pix
	case *image.YCbCr:
		own = src.Y
	default:
		return false
	}
	return &own[0] == &pix[0] || &own[:cap(own)][cap(own)-1] == &pix[:cap(pix)][cap(pix)-1]
}

func (j grayJob) share(workers int) {
	extent := j.element.limit(j.dst.Rect.Size(), false).extent()
	terms := 6
	if j.element.radius > 0 || j.element.boxes != nil {
		terms = max(2*extent.Dy(), len(j.element.boxes))
	}
	cost := termCost * area(j.dst.Rect) * float64(j.size*terms*(len(j.probes)+len(j.less)))
	parallel.Share(workersFor(workers, cost, j.dst.Rect.Dy(), extent.Dy()), j.dst.Rect.Dy(), j, grayJob.run)
}

// run streams rows through all probes, so no picture but the result is stored.
func (j grayJob) run(top, bottom int) {
	s := borrow()
	defer s.release()
	defer s.filters[0].forget()
	defer s.filters[1].forget()
	width := j.dst.Rect.Dx() * j.size
	first := j.chain(s.filters[:], j.probes, top)
	if j.less == nil {
		for i := top; i < bottom; i++ {
			first.filter.next(j.dst.Pix[i*j.dst.Stride:][:width])
		}
		return
	}
	second := j.chain(s.filters[len(j.probes):], j.less, top)
	a, b := s.row(0, width), s.row(1, width)
	for i := top; i < bottom; i++ {
		j.excess(j.dst.Pix[i*j.dst.Stride:][:width], first.read(a, i), second.read(b, i))
	}
}

// chain puts a filter for each probe behind the picture, ready to yield the rows from top on.
func (j *grayJob) chain(filters []grayFilter, probes []probe, top int) graySource {
	source := graySource{depth: j.depth, picture: j.picture}
	for i, p := range probes {
		filters[i].prepare(source, j.element, p)
		source.filter = &filters[i]
	}
	source.start(top)
	return source
}
