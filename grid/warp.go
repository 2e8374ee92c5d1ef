package grid

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/internal/pixels"
)

// WarpOptions are the options of [WarpGray] and [WarpRGBA]. Nil means the defaults.
type WarpOptions struct {
	// Bilinear turns anti-aliasing off, as in [MapOptions].
	Bilinear bool

	// Fill is the colour of the pixels that show no part of the source. The
	// default is black in grey, and transparent in colour.
	Fill color.Color

	// Workers is the most goroutines that share a large warp. The default is GOMAXPROCS,
	// and 1 keeps all work on the caller's. The result is the same.
	Workers int
}

// warpBlock is the size of the parts that a warp is made in. Their places and taps,
// at 14 bytes a pixel, stay in the processor's cache however large the picture is. They are wide
// so that it foresees the rows, which gains a sixth on small turns and loses that on a quarter turn.
var warpBlock = image.Pt(640, 8)

// WarpGray returns the part inside bounds of src's 8-bit luma, after toResult has
// moved it: pixel p of src appears at toResult.Apply(p). A transparent src is seen on
// white, and of 16 bits the top byte is taken: see filter.FullScale.
// If toResult is singular or not finite, every pixel has the fill colour.
//
// It writes to dst, which must not share pixels with src and is reshaped if its bounds
// differ. To warp many pictures alike, or by more than a homography, prepare a [Map].
func WarpGray(dst *image.Gray, src image.Image, toResult Homography, bounds image.Rectangle, opts *WarpOptions) *image.Gray {
	dst = pixels.SizeGray(dst, bounds.Canon())
	fill := color.GrayModel.Convert(opts.fill()).(color.Gray)
	warp(target{dst.Pix, dst.Stride, 1, [4]byte{fill.Y}}, dst.Rect, pixels.OnWhite(src), toResult, opts)
	return dst
}

// WarpRGBA is like [WarpGray] in 8-bit colour, and keeps transparency.
func WarpRGBA(dst *image.RGBA, src image.Image, toResult Homography, bounds image.Rectangle, opts *WarpOptions) *image.RGBA {
	dst = pixels.SizeRGBA(dst, bounds.Canon())
	fill := color.RGBAModel.Convert(opts.fill()).(color.RGBA)
	warp(target{dst.Pix, dst.Stride, 4, [4]byte{fill.R, fill.G, fill.B, fill.A}}, dst.Rect, src, toResult, opts)
	return dst
}

func (o *WarpOptions) fill() color.Color {
	if o == nil || o.Fill == nil {
		return color.Transparent
	}
	return o.Fill
}

// warp filters src once, and paints dst a block at a time.
func warp(dst target, bounds image.Rectangle, src image.Image, toResult Homography, opts *WarpOptions) {
	if bounds.Empty() {
		return
	}
	// Inverting between the two corners keeps the digits that far origins would take.
	corner := translation(vec(src.Bounds().Min))
	toSource := corner.Then(toResult).Then(translation(vec(bounds.Min.Mul(-1)))).Inverse().Then(corner)
	whole := Map{size: bounds.Size(), origin: src.Bounds().Min, reach: src.Bounds()}
	if corners, ok := toSource.corners(whole.size); ok {
		whole.reach = enclose(corners, 1, whole.reach)
	}
	if !whole.reach.Empty() {
		whole.origin = whole.reach.Min
	}
	shrink, _ := measureShrink(whole.size, toSource.Apply)
	if opts == nil || !opts.Bilinear {
		whole.shrink = shrink
	}
	if opts != nil {
		whole.workers = opts.Workers
	}
	w := warpers.Get().(*warper)
	defer w.release()
	w.load(&whole, src, dst.bytes)
	job := warpJob{w, dst, whole.size, whole.origin, toSource, shrink}
	parallel.Share(w.workersFor(&whole), (whole.size.Y+warpBlock.Y-1)/warpBlock.Y, job, warpJob.run)
}

type warpJob struct {
	w            *warper
	dst          target
	size, origin image.Point
	toSource     Homography
	shrink       r2.Vec
}

// run paints some rows of blocks.
func (j warpJob) run(top, bottom int) {
	b := brushes.Get().(*brush)
	defer brushes.Put(b)
	b.block.origin = j.origin
	b.taps.resize(j.w, warpBlock.X*warpBlock.Y)
	for y := top * warpBlock.Y; y < bottom*warpBlock.Y; y += warpBlock.Y {
		for x := 0; x < j.size.X; x += warpBlock.X {
			h := translation(vec(image.Pt(x, y))).Then(j.toSource)
			b.block.size = image.Pt(min(warpBlock.X, j.size.X-x), min(warpBlock.Y, j.size.Y-y))
			if !b.block.project(h) {
				b.block.place(h.Apply, j.shrink, true)
			}
			b.taps.compute(j.w, &b.block, 0, len(b.block.xs))
			b.paint(j.dst.at(x, y), j.w, &b.block, &b.taps, 0, len(b.block.xs))
		}
	}
}

// project is [Map.place] for a homography. It does nothing, and reports false, if
// the places lie too far apart for single precision.
func (m *Map) project(h Homography) bool {
	const widest = 1 << 14 // pixels; leaves three of float32's bits below a subpixel
	h = h.Then(translation(vec(m.origin.Mul(-1))))
	corners, ok := h.corners(m.size)
	lo, hi := extent(corners)
	if !ok || max(hi.X-lo.X, hi.Y-lo.Y) > widest || max(-lo.X, -lo.Y, hi.X, hi.Y) >= farthest {
		return false
	}
	n := m.size.X * m.size.Y
	places := kernel.Resize(m.xs, 2*n)
	m.xs, m.ys, m.reach, m.gaps = places[:n], places[n:], around(lo, hi).Add(m.origin), false
	for y := range m.size.Y {
		scale := 1 / (h[7]*float64(y) + h[8])
		first := r2.Scale(scale, r2.Vec{X: h[1]*float64(y) + h[2], Y: h[4]*float64(y) + h[5]})
		ray := newRay(first, r2.Scale(scale, r2.Vec{X: h[0] - first.X*h[6], Y: h[3] - first.Y*h[6]}))
		ray.Recede = float32(h[6] * scale)
		ray.Fill(m.xs[y*m.size.X:][:m.size.X], m.ys[y*m.size.X:])
	}
	return true
}

// newRay returns the places, in fixed point, from first onwards in even steps.
func newRay(first, step r2.Vec) kernel.Ray {
	return kernel.Ray{
		X: int32(math.Floor(first.X*subpixels + 0.5)), DX: float32(step.X * subpixels),
		Y: int32(math.Floor(first.Y*subpixels + 0.5)), DY: float32(step.Y * subpixels),
	}
}

// corners returns where h takes the corner pixels of an image of the given size, and
// whether they enclose the rest, as they do unless the horizon runs through the image.
func (h Homography) corners(size image.Point) (corners [4]r2.Vec, ok bool) {
	last := vec(size.Sub(image.Pt(1, 1)))
	for i, c := range [4]r2.Vec{{}, {X: last.X}, last, {Y: last.Y}} {
		corners[i] = h.Apply(c)
		if !((h[6]*c.X+h[7]*c.Y+h[8])*h[8] > 0) || !finite(corners[i].X, corners[i].Y) {
			return corners, false
		}
	}
	return corners, true
}

// extent returns the least and the greatest coordinates of the corners.
func extent(corners [4]r2.Vec) (lo, hi r2.Vec) {
	lo, hi = corners[0], corners[0]
	for _, c := range corners[1:] {
		lo, hi = r2.Vec{X: min(lo.X, c.X), Y: min(lo.Y, c.Y)}, r2.Vec{X: max(hi.X, c.X), Y: max(hi.Y, c.Y)}
	}
	return lo, hi
}

// enclose returns the part of frame that is within margin of the box around corners.
func enclose(corners [4]r2.Vec, margin float64, frame image.Rectangle) image.Rectangle {
	lo, hi := extent(corners)
	within := func(p r2.Vec, by float64) r2.Vec {
		return r2.Vec{
			X: min(max(p.X+by, float64(frame.Min.X-2)), float64(frame.Max.X)),
			Y: min(max(p.Y+by, float64(frame.Min.Y-2)), float64(frame.Max.Y)),
		}
	}
	return around(within(lo, -margin), within(hi, margin)).Intersect(frame)
}
