package grid

import (
	"image"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/internal/pixels"
)

// Gray returns the luma of src, warped; it is 0 outside src, and where src is
// transparent. It writes to dst, which must not share pixels with src. A dst of the
// map's size keeps its origin, any other is reshaped to start at (0, 0), and nil allocates.
func (m *Map) Gray(dst *image.Gray, src image.Image) *image.Gray {
	if dst == nil || dst.Rect.Size() != m.size {
		dst = pixels.SizeGray(dst, image.Rectangle{Max: m.size})
	}
	m.apply(target{pix: dst.Pix, stride: dst.Stride, bytes: 1}, src)
	return dst
}

// RGBA is like [Map.Gray] in colour. Pixels outside src are transparent.
func (m *Map) RGBA(dst *image.RGBA, src image.Image) *image.RGBA {
	if dst == nil || dst.Rect.Size() != m.size {
		dst = pixels.SizeRGBA(dst, image.Rectangle{Max: m.size})
	}
	m.apply(target{pix: dst.Pix, stride: dst.Stride, bytes: 4}, src)
	return dst
}

func (m *Map) apply(dst target, src image.Image) {
	if len(m.xs) == 0 {
		return
	}
	w := warpers.Get().(*warper)
	defer w.release()
	w.load(m, src, dst.bytes)
	job := mapJob{m: m, w: w, dst: dst, stale: w.taps.of != m || w.taps.layouts != w.layouts}
	w.taps.of = nil // until all are there, which a panic would prevent
	w.taps.resize(w, len(m.xs))
	parallel.Share(w.workersFor(m), m.size.Y, job, mapJob.run)
	w.taps.of, w.taps.layouts = m, w.layouts
}

type mapJob struct {
	m     *Map
	w     *warper
	dst   target
	stale bool // the warper's taps are not those of the map
}

func (j mapJob) run(top, bottom int) {
	b := brushes.Get().(*brush)
	defer brushes.Put(b)
	rows := max(warpBlock.X*warpBlock.Y/j.m.size.X, 1)
	for y := top; y < bottom; y += rows {
		from, to := y*j.m.size.X, min(y+rows, bottom)*j.m.size.X
		if j.stale {
			j.w.taps.compute(j.w, j.m, from, to)
		}
		b.paint(j.dst.at(0, y), j.w, j.m, &j.w.taps, from, to)
	}
}

// region returns the part of src that the map and its filter read.
func (m *Map) region(src image.Image) image.Rectangle {
	if m.reach.Empty() {
		return image.Rectangle{}
	}
	// A filter reaches less than twice the shrink, and chroma up to four pixels.
	return m.reach.Inset(-4 - int(2*max(m.shrink.X, m.shrink.Y))).Intersect(src.Bounds())
}

// What a byte costs to filter, and a pixel of one channel to paint, which decides when the work
// is shared: nanoseconds on a fast core with AVX2, rounded from the benchmarks.
const filterCost, paintCost = 0.05, 0.4

// A warper holds the filtered planes of a source, to be painted through one map or several.
type warper struct {
	bounds image.Rectangle // of the source
	// planes are none; luma; luma and chroma; or, if packed, pixels of four bytes.
	planes  [][]byte
	packed  bool
	layouts [2]kernel.Layout // of the first plane, and of chroma

	slots   [3][]byte // hold planes
	storage [3][]byte // hold those that had to be worked out
	taps    taps      // are kept for the next frame
}

var warpers = sync.Pool{New: func() any { return new(warper) }}

// release returns w to the pool, which must not keep the caller's image.
func (w *warper) release() {
	clear(w.slots[:])
	warpers.Put(w)
}

// load filters src for m, and for a result with so many bytes to a pixel. It takes the planes
// of a YCbCr image as they are stored, so that only the result is converted.
func (w *warper) load(m *Map, src image.Image, bytes int) {
	r := m.region(src)
	w.bounds, w.planes, w.packed, w.layouts = src.Bounds(), w.slots[:0], false, [2]kernel.Layout{}
	add := func(p plane) {
		pix, layout := p.filtered(m, &w.storage[len(w.planes)])
		w.layouts[min(len(w.planes), 1)], w.planes = layout, append(w.planes, pix)
	}
	_, gray := src.(*image.Gray)
	switch planar, _ := src.(*image.YCbCr); {
	case r.Empty():
	case gray || bytes == 1:
		add(lumaPlane(src, r))
	case planar != nil && planar.Rect.Min.X >= 0 && planar.Rect.Min.Y >= 0:
		add(lumaPlane(src, r))
		add(chromaPlane(planar, planar.Cb, r))
		add(chromaPlane(planar, planar.Cr, r))
	default:
		w.packed = true
		add(colourPlane(src, r))
	}
}

// workersFor returns how many goroutines should paint m.
func (w *warper) workersFor(m *Map) int {
	channels := len(w.planes)
	if w.packed {
		channels = 2
	}
	return parallel.Workers(m.workers, paintCost*float64(channels)*float64(m.size.X)*float64(m.size.Y))
}

// taps are a map's places as offsets and weights, in each layout of a source.
type taps struct {
	of      *Map
	layouts [2]kernel.Layout
	offsets [2][]uint32
	weights [2][]uint16
}

func (t *taps) resize(w *warper, places int) {
	for i := range min(len(w.planes), 2) {
		t.offsets[i], t.weights[i] = kernel.Resize(t.offsets[i], places), kernel.Resize(t.weights[i], places)
	}
}

// compute sets the taps for a range of m's places.
func (t *taps) compute(w *warper, m *Map, from, to int) {
	for i := range min(len(w.planes), 2) {
		kernel.Taps(t.offsets[i][from:to], t.weights[i][from:], m.xs[from:], m.ys[from:], &w.layouts[i])
	}
}
