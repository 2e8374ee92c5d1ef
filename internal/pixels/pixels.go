// Package pixels reads rows and channels of any image, without a call through an
// interface for each pixel of the standard types.
//
// Colours are alpha-premultiplied, as [color.Color] reports them, and agree with
// the conversions of [image/color] to within one level. The functions keep no
// state and are safe for concurrent use with distinct destinations.
package pixels

import (
	"image"
	"math"

	"github.com/crescent/crescent/internal/kernel"
)

// A Channel is one 8-bit measure of a colour.
type Channel uint8

// The channels. Luma has the weights of JPEG.
const (
	Luma Channel = iota
	Red
	Green
	Blue
	Alpha
)

var channelWeights = [...][4]int16{
	Luma:  {4899, 9617, 1868, 0},
	Red:   {0: kernel.WeightOne},
	Green: {1: kernel.WeightOne},
	Blue:  {2: kernel.WeightOne},
	Alpha: {3: kernel.WeightOne},
}

// Gray returns one channel of src, with the bounds of src. It writes to dst,
// which is reshaped if its bounds differ and allocated if it is nil.
func Gray(dst *image.Gray, src image.Image, c Channel) *image.Gray {
	r := src.Bounds()
	dst = SizeGray(dst, r)
	if r.Empty() {
		return dst
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := dst.Pix[dst.PixOffset(r.Min.X, y):][:r.Dx()]
		if got := GrayRow(row, src, r.Min.X, y, c); &got[0] != &row[0] {
			copy(row, got)
		}
	}
	return dst
}

// RGBA returns a copy of src with the same bounds. It treats dst as [Gray] does.
func RGBA(dst *image.RGBA, src image.Image) *image.RGBA {
	return Crop(dst, src, src.Bounds())
}

// Crop is like [RGBA] but copies only the part of src inside r.
func Crop(dst *image.RGBA, src image.Image, r image.Rectangle) *image.RGBA {
	r = r.Intersect(src.Bounds())
	dst = SizeRGBA(dst, r)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := dst.Pix[dst.PixOffset(r.Min.X, y):][:4*r.Dx()]
		if got := RGBARow(row, src, r.Min.X, y); &got[0] != &row[0] {
			copy(row, got)
		}
	}
	return dst
}

// SizeGray returns dst with bounds r. If it is nil or had other bounds, its content is undefined,
// and the caller must write every pixel. Its storage is reused where that is large enough.
func SizeGray(dst *image.Gray, r image.Rectangle) *image.Gray { return size(dst, r, 1) }

// SizeGray16 is like [SizeGray] for 16 bits.
func SizeGray16(dst *image.Gray16, r image.Rectangle) *image.Gray16 {
	return (*image.Gray16)(size((*image.Gray)(dst), r, 2))
}

// SizeRGBA is like [SizeGray] for colour images.
func SizeRGBA(dst *image.RGBA, r image.Rectangle) *image.RGBA {
	return (*image.RGBA)(size((*image.Gray)(dst), r, 4))
}

// SizeRGBA64 is like [SizeRGBA] for 16 bits.
func SizeRGBA64(dst *image.RGBA64, r image.Rectangle) *image.RGBA64 {
	return (*image.RGBA64)(size((*image.Gray)(dst), r, 8))
}

// size lays dst out for pixels of so many bytes.
func size(dst *image.Gray, r image.Rectangle, bytes int) *image.Gray {
	switch {
	case dst == nil:
		dst = new(image.Gray)
	case dst.Rect == r:
		return dst
	case dst.Stride != bytes*dst.Rect.Dx():
		dst.Pix = nil // its rows have another image's pixels between them
	}
	if r.Dx() < 0 || r.Dy() < 0 || float64(bytes)*float64(r.Dx())*float64(r.Dy()) >= math.MaxInt {
		panic("crescent: bounds " + r.String() + " are negative or too large")
	}
	*dst = image.Gray{Pix: kernel.ResizeUncleared(dst.Pix, bytes*r.Dx()*r.Dy()), Stride: bytes * r.Dx(), Rect: r}
	return dst
}
