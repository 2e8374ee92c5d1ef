package grid

import (
	"image"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// Gray returns the luma of src, warped; it is 0 outside src, and where src is
// transparent. It writes to dst, which must not share pixels with src. A dst of the
// map's size keeps its origin, any other is reshaped to start at (0, 0), and nil allocates.
func (m *Map) Gray(dst *image.Gray, src image.Image) *image.Gray {
	if dst == nil || dst.Rect.Size() != m.size {
		dst = pixels.SizeGray(dst, image.Rectangle{Max: m.size})
	}
	if len(m.xs) == 0 {
		return dst
	}
	w := warpers.Get().(*warper)
	defer w.release()
	w.loadGray(m, src)
	w.paint(dst.Pix, dst.Stride, m, []byte{0})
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
	w := warpers.Get().(*warper)
	defer w.release()
	w.loadColour(m, src)
	w.paint(dst.Pix, dst.Stride, m, []byte{0, 0, 0, 0})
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

// fillOutside sets to fill, the bytes of one pixel, the pixels whose places are not in r.
func (m *Map) fillOutside(pix []byte, stride int, fill []byte, r image.Rectangle) {
	if !m.gaps && m.reach.In(r) {
		return
	}
	r = r.Sub(m.origin).Intersect(image.Rect(-farthest, -farthest, farthest, farthest))
	left, top := int32(r.Min.X*subpixels-subpixels/2), int32(r.Min.Y*subpixels-subpixels/2)
	width, height := uint32(r.Dx()*subpixels), uint32(r.Dy()*subpixels)
	for y := range m.size.Y {
		xs, ys, row := m.xs[y*m.size.X:][:m.size.X], m.ys[y*m.size.X:][:m.size.X], pix[y*stride:]
		for x := range xs {
			switch {
			case uint32(xs[x]-left) < width && uint32(ys[x]-top) < height:
			case len(fill) == 1:
				row[x] = fill[0]
			default:
				*(*[4]byte)(row[4*x:]) = [4]byte(fill)
			}
		}
	}
}

// A warper is the storage for applying maps. It is loaded with the filtered
// channels of a source, and then paints them through one map or several.
type warper struct {
	bounds   image.Rectangle // of the source
	channels []channel       // luma; luma and chroma; or red, green, blue and perhaps alpha
	ycbcr    bool

	storage [4]channel
	taps    [2]taps // for full-size planes and for chroma
	copied  image.RGBA
	block   Map // the part of a one-call warp that is being painted
}

// A channel is one plane of the source, filtered.
type channel struct {
	filter
	source []byte
	layout kernel.Layout
	warped []byte
}

var warpers = sync.Pool{New: func() any { return new(warper) }}

// release returns w to the pool, which must not keep the caller's image.
func (w *warper) release() {
	for i := range w.channels {
		w.channels[i].source = nil
	}
	warpers.Put(w)
}

// taps are a map's places as offsets and weights in one layout of the source.
// They are kept for the next channel and the next frame.
type taps struct {
	of      *Map
	layout  kernel.Layout
	offsets []uint32
	weights []uint16
}

// load filters the planes of src for m.
func (w *warper) load(m *Map, src image.Image, planes ...plane) {
	w.bounds, w.channels, w.ycbcr = src.Bounds(), w.storage[:len(planes)], false
	for i, p := range planes {
		c := &w.channels[i]
		c.source, c.layout = c.apply(p, m.shrink, m.origin)
	}
}

func (w *warper) loadGray(m *Map, src image.Image) {
	if r := m.region(src); r.Empty() {
		w.load(m, src)
	} else {
		w.load(m, src, channelPlane(src, pixels.Luma, r))
	}
}

// loadColour takes the planes of a YCbCr image as they are stored, so that only the result is converted.
func (w *warper) loadColour(m *Map, src image.Image) {
	r := m.region(src)
	if _, gray := src.(*image.Gray); gray || r.Empty() {
		w.loadGray(m, src)
		return
	}
	if src, ok := src.(*image.YCbCr); ok && src.Rect.Min.X >= 0 && src.Rect.Min.Y >= 0 {
		w.load(m, src, channelPlane(src, pixels.Luma, r), chromaPlane(src, src.Cb, r), chromaPlane(src, src.Cr, r))
		w.ycbcr = true
		return
	}
	rgba, opaque := w.premultiplied(src, r)
	planes := make([]plane, 0, 4)
	for c := pixels.Red; c <= pixels.Blue || c == pixels.Alpha && !opaque; c++ {
		planes = append(planes, channelPlane(rgba, c, r))
	}
	w.load(m, src, planes...)
}

// paint warps what was loaded into pix, whose pixels have as many bytes as fill: one or four.
func (w *warper) paint(pix []byte, stride int, m *Map, fill []byte) {
	switch {
	case len(w.channels) == 0:
	case len(fill) == 1:
		w.sample(pix, stride, m, 0)
	default:
		w.paintColour(pix, stride, m)
	}
	m.fillOutside(pix, stride, fill, w.bounds)
}

func (w *warper) paintColour(pix []byte, stride int, m *Map) {
	n := m.size.X
	var planes [4][]byte
	for i := range w.channels {
		c := &w.channels[i]
		c.warped = kernel.Resize(c.warped, len(m.xs))
		w.sample(c.warped, n, m, i)
		planes[i] = c.warped
	}
	if w.ycbcr {
		for y := range m.size.Y {
			kernel.FromYCbCr(pix[y*stride:], planes[0][y*n:][:n], planes[1][y*n:], planes[2][y*n:])
		}
		return
	}
	if len(w.channels) == 1 {
		planes[1], planes[2] = planes[0], planes[0]
	}
	alphaStride := n
	if len(w.channels) < 4 {
		w.storage[3].warped = kernel.Resize(w.storage[3].warped, n)
		planes[3], alphaStride = w.storage[3].warped, 0
		for i := range planes[3] {
			planes[3][i] = 0xff
		}
	}
	for y := range m.size.Y {
		kernel.Interleave(pix[y*stride:], planes[0][y*n:][:n], planes[1][y*n:], planes[2][y*n:], planes[3][y*alphaStride:])
	}
}

// sample warps the i-th channel into dst.
func (w *warper) sample(dst []byte, stride int, m *Map, i int) {
	c, t := &w.channels[i], &w.taps[0]
	if w.ycbcr && i > 0 {
		t = &w.taps[1]
	}
	if t.of != m || t.layout != c.layout {
		*t = taps{m, c.layout, kernel.Resize(t.offsets, len(m.xs)), kernel.Resize(t.weights, len(m.xs))}
		kernel.Taps(t.offsets, t.weights, m.xs, m.ys, &t.layout)
	}
	run := m.size.X
	if stride == run {
		run = len(m.xs)
	}
	for y := range len(m.xs) / run {
		kernel.Bilinear(dst[y*stride:][:run], c.source, &t.layout, t.offsets[y*run:], t.weights[y*run:])
	}
}

// premultiplied returns an image that holds the part r of src, and whether that part is opaque.
func (w *warper) premultiplied(src image.Image, r image.Rectangle) (*image.RGBA, bool) {
	var rgba *image.RGBA
	switch src := src.(type) {
	case *image.RGBA:
		rgba = src
	case *image.NRGBA:
		if same := (*image.RGBA)(src); pixels.OpaqueIn(same, r) {
			return same, true
		}
	}
	if rgba == nil {
		rgba = pixels.Crop(&w.copied, src, r)
	}
	return rgba, pixels.OpaqueIn(rgba, r)
}
