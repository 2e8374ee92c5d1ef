package grid

import (
	"image"
	"image/color"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
)

// WarpOptions are the options of [WarpGray] and [WarpRGBA]. Nil means the defaults.
type WarpOptions struct {
	// Bilinear turns anti-aliasing off, as in [MapOptions].
	Bilinear bool

	// Fill is the colour of the pixels that show no part of the source. The
	// default is black in grey, and transparent in colour.
	Fill color.Color
}

// warpBlock is the size of the parts that a warp is made in. Their places and taps,
// at 14 bytes a pixel, stay in the processor's cache however large the picture is.
var warpBlock = image.Pt(512, 32)

// WarpGray returns the part inside bounds of src's 8-bit luma, after toResult has
// moved it: pixel p of src appears at toResult.Apply(p). A transparent src is seen on
// white. If toResult is singular or not finite, every pixel has the fill colour.
//
// It writes to dst, which must not share pixels with src and is reshaped if its bounds
// differ. To warp many pictures alike, or by more than a homography, prepare a [Map].
func WarpGray(dst *image.Gray, src image.Image, toResult Homography, bounds image.Rectangle, opts *WarpOptions) *image.Gray {
	dst = pixels.SizeGray(dst, bounds.Canon())
	fill := color.GrayModel.Convert(opts.fill()).(color.Gray)
	warp(dst.Pix, dst.Stride, dst.Rect, pixels.OnWhite(src), toResult, []byte{fill.Y}, opts)
	return dst
}

// WarpRGBA is like [WarpGray] in 8-bit colour, and keeps transparency.
func WarpRGBA(dst *image.RGBA, src image.Image, toResult Homography, bounds image.Rectangle, opts *WarpOptions) *image.RGBA {
	dst = pixels.SizeRGBA(dst, bounds.Canon())
	fill := color.RGBAModel.Convert(opts.fill()).(color.RGBA)
	warp(dst.Pix, dst.Stride, dst.Rect, src, toResult, []byte{fill.R, fill.G, fill.B, fill.A}, opts)
	return dst
}

func (o *WarpOptions) fill() color.Color {
	if o == nil || o.Fill == nil {
		return color.Transparent
	}
	return o.Fill
}

// warp filters src once, and paints pix, whose pixels are like fill, a block at a time.
func warp(pix []byte, stride int, bounds image.Rectangle, src image.Image, toResult Homography, fill []byte, opts *WarpOptions) {
	if bounds.Empty() {
		return
	}
	// Inverting between the two corners keeps the digits that far origins would take.
	corner := translation(vec(src.Bounds().Min))
	toSource := corner.Then(toResult).Then(translation(vec(bounds.Min.Mul(-1)))).Inverse().Then(corner)
	whole := Map{size: bounds.Size(), origin: src.Bounds().Min}
	whole.reach = toSource.reach(whole.size, src.Bounds())
	if !whole.reach.Empty() {
		whole.origin = whole.reach.Min
	}
	shrink, _ := measureShrink(whole.size, toSource.Apply)
	if opts == nil || !opts.Bilinear {
		whole.shrink = shrink
	}
	w := warpers.Get().(*warper)
	defer w.release()
	if len(fill) == 1 {
		w.loadGray(&whole, src)
	} else {
		w.loadColour(&whole, src)
	}
	w.block.origin = whole.origin
	for y := 0; y < whole.size.Y; y += warpBlock.Y {
		for x := 0; x < whole.size.X; x += warpBlock.X {
			h := translation(vec(image.Pt(x, y))).Then(toSource)
			w.block.size = image.Pt(min(warpBlock.X, whole.size.X-x), min(warpBlock.Y, whole.size.Y-y))
			w.block.place(h.Apply, shrink, false)
			w.taps[0].of, w.taps[1].of = nil, nil // they were of the last block
			w.paint(pix[y*stride+x*len(fill):], stride, &w.block, fill)
		}
	}
}

// reach returns the part of frame that h takes the pixels of an image of the given size to.
func (h Homography) reach(size image.Point, frame image.Rectangle) image.Rectangle {
	last := vec(size.Sub(image.Pt(1, 1)))
	corners := [4]r2.Vec{{}, {X: last.X}, last, {Y: last.Y}}
	for i, c := range corners {
		if !((h[6]*c.X+h[7]*c.Y+h[8])*h[8] > 0) {
			return frame // the horizon runs through the image
		}
		if corners[i] = h.Apply(c); !finite(corners[i].X, corners[i].Y) {
			return frame
		}
	}
	return enclose(corners, 1, frame)
}

// enclose returns the part of frame that is within margin of the box around corners.
func enclose(corners [4]r2.Vec, margin float64, frame image.Rectangle) image.Rectangle {
	lo, hi := corners[0], corners[0]
	for _, c := range corners[1:] {
		lo, hi = r2.Vec{X: min(lo.X, c.X), Y: min(lo.Y, c.Y)}, r2.Vec{X: max(hi.X, c.X), Y: max(hi.Y, c.Y)}
	}
	clamp := func(p r2.Vec, by float64) r2.Vec {
		return r2.Vec{
			X: min(max(p.X+by, float64(frame.Min.X-2)), float64(frame.Max.X)),
			Y: min(max(p.Y+by, float64(frame.Min.Y-2)), float64(frame.Max.Y)),
		}
	}
	return around(clamp(lo, -margin), clamp(hi, margin)).Intersect(frame)
}
