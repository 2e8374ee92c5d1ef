package grid

import (
	"image"
	"slices"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// Gray returns the luma of src, warped; it is 0 outside src. It writes to dst, which
// must not share pixels with src. A dst of the map's size keeps its origin, any
// other is reshaped to start at (0, 0), and nil allocates.
func (m *Map) Gray(dst *image.Gray, src image.Image) *image.Gray {
	if dst == nil || dst.Rect.Size() != m.size {
		dst = pixels.SizeGray(dst, image.Rectangle{Max: m.size})
	}
	if len(m.xs) == 0 {
		return dst
	}
	if r := m.region(src); !r.Empty() {
		w := warpers.Get().(*warper)
		w.sample(dst.Pix, dst.Stride, m, channelPlane(src, pixels.Luma, r), &w.taps[0])
		warpers.Put(w)
	}
	m.clearOutside(dst.Pix, dst.Stride, 1, src.Bounds())
	return dst
}

// RGBA is like [Map.Gray] in colour. Pixels outside src are transparent.
func (m *Map) RGBA(dst *image.RGBA, src image.Image) *image.RGBA {
	if dst == nil || dst.Rect.Size() != m.size {
		dst = pixels.SizeRGBA(dst, image.Rectangle{Max: m.size})
	}
	if len(m.xs) == 0 {
		return dst
	}
	if r := m.region(src); !r.Empty() {
		w := warpers.Get().(*warper)
		if ycbcr, ok := src.(*image.YCbCr); ok && ycbcr.Rect.Min.X >= 0 && ycbcr.Rect.Min.Y >= 0 {
			w.fromYCbCr(dst, m, ycbcr, r)
		} else {
			w.fromRGBA(dst, m, src, r)
		}
		warpers.Put(w)
	}
	m.clearOutside(dst.Pix, dst.Stride, 4, src.Bounds())
	return dst
}

// region returns the part of src that the map and its filter read.
func (m *Map) region(src image.Image) image.Rectangle {
	if m.reach.Empty() {
		return image.Rectangle{}
	}
	// A filter reaches less than twice the shrink, and chroma up to four pixels.
	return m.reach.Inset(-4 - int(2*max(m.shrink.X, m.shrink.Y))).Intersect(src.Bounds())
}

// clearOutside zeroes the pixels, of depth bytes each, whose places are not in r.
func (m *Map) clearOutside(pix []byte, stride, depth int, r image.Rectangle) {
	if !m.gaps && m.reach.In(r) {
		return
	}
	r = r.Intersect(image.Rect(-farthest, -farthest, farthest, farthest))
	left, top := int32(r.Min.X*subpixels-subpixels/2), int32(r.Min.Y*subpixels-subpixels/2)
	width, height := uint32(r.Dx()*subpixels), uint32(r.Dy()*subpixels)
	for y := range m.size.Y {
		xs, ys := m.xs[y*m.size.X:][:m.size.X], m.ys[y*m.size.X:][:m.size.X]
		for x := range xs {
			if uint32(xs[x]-left) >= width || uint32(ys[x]-top) >= height {
				clear(pix[y*stride+x*depth:][:depth])
			}
		}
	}
}

// A warper is the storage for applying a map, one channel at a time.
type warper struct {
	filter
	taps     [2]taps // for full-size planes and for chroma
	channels [4][]byte
	copied   image.RGBA
}

var warpers = sync.Pool{New: func() any { return new(warper) }}

// taps are a map's places as offsets and weights in one layout of the source.
// They are kept for the next channel and the next frame.
type taps struct {
	of      *Map
	layout  kernel.Layout
	offsets []uint32
	weights []uint16
}

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// sample filters p and warps it into dst.
func (w *warper) sample(dst []byte, stride int, m *Map, p plane, t *taps) {
	pix, layout := w.apply(p, m.shrink)
	if t.of != m || t.layout != layout {
		*t = taps{m, layout, sized(t.offsets, len(m.xs)), sized(t.weights, len(m.xs))}
		kernel.Taps(t.offsets, t.weights, m.xs, m.ys, &t.layout)
	}
	run := m.size.X
	if stride == run {
		run = len(m.xs)
	}
	for y := range len(m.xs) / run {
		kernel.Bilinear(dst[y*stride:][:run], pix, &t.layout, t.offsets[y*run:], t.weights[y*run:])
	}
}

// channel warps p into the i-th of the warper's own channels.
func (w *warper) channel(i int, m *Map, p plane, t *taps) []byte {
	w.channels[i] = sized(w.channels[i], len(m.xs))
	w.sample(w.channels[i], m.size.X, m, p, t)
	return w.channels[i]
}

// fromYCbCr warps the three planes as they are stored, and converts only the result.
func (w *warper) fromYCbCr(dst *image.RGBA, m *Map, src *image.YCbCr, r image.Rectangle) {
	luma := w.channel(0, m, channelPlane(src, pixels.Luma, r), &w.taps[0])
	cb := w.channel(1, m, chromaPlane(src, src.Cb, r), &w.taps[1])
	cr := w.channel(2, m, chromaPlane(src, src.Cr, r), &w.taps[1])
	for y, n := 0, m.size.X; y < m.size.Y; y++ {
		kernel.FromYCbCr(dst.Pix[y*dst.Stride:], luma[y*n:][:n], cb[y*n:], cr[y*n:])
	}
}

func (w *warper) fromRGBA(dst *image.RGBA, m *Map, src image.Image, r image.Rectangle) {
	var c [4][]byte
	opaque := true
	if gray, ok := src.(*image.Gray); ok {
		c[0] = w.channel(0, m, channelPlane(gray, pixels.Luma, r), &w.taps[0])
		c[1], c[2] = c[0], c[0]
	} else {
		src, opaque = w.premultiplied(src, r)
		for i := range 3 {
			c[i] = w.channel(i, m, channelPlane(src, pixels.Red+pixels.Channel(i), r), &w.taps[0])
		}
	}
	n, alphaStride := m.size.X, m.size.X
	if opaque {
		w.channels[3], alphaStride = sized(w.channels[3], n), 0
		c[3] = w.channels[3]
		for i := range c[3] {
			c[3][i] = 0xff
		}
	} else {
		c[3] = w.channel(3, m, channelPlane(src, pixels.Alpha, r), &w.taps[0])
	}
	for y := range m.size.Y {
		kernel.Interleave(dst.Pix[y*dst.Stride:], c[0][y*n:][:n], c[1][y*n:], c[2][y*n:], c[3][y*alphaStride:])
	}
}

// premultiplied returns an image that holds the part r of src, and whether that part is opaque.
func (w *warper) premultiplied(src image.Image, r image.Rectangle) (*image.RGBA, bool) {
	var rgba *image.RGBA
	switch src := src.(type) {
	case *image.RGBA:
		rgba = src
	case *image.NRGBA:
		if same := (*image.RGBA)(src); isOpaque(same, r) {
			return same, true
		}
	}
	if rgba == nil {
		rgba = pixels.Crop(&w.copied, src, r)
	}
	return rgba, isOpaque(rgba, r)
}

func isOpaque(img *image.RGBA, r image.Rectangle) bool {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		if !pixels.Opaque(img.Pix[img.PixOffset(r.Min.X, y):][:4*r.Dx()]) {
			return false
		}
	}
	return true
}
