// Package pixels reads rows and channels of any image, without a call through an
// interface for each pixel of the standard types.
//
// Colours are alpha-premultiplied, as [color.Color] reports them, and agree with
// the conversions of [image/color] to within one level. The functions keep no
// state and are safe for concurrent use with distinct destinations.
package pixels

import (
	"image"
	"image/draw"
	"slices"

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
		if got := rgbaRow(row, src, r.Min.X, y); got != nil {
			copy(row, got)
		} else {
			line := image.Rect(r.Min.X, y, r.Max.X, y+1)
			draw.Draw(dst, line, src, line.Min, draw.Src)
		}
	}
	return dst
}

// SizeGray returns dst with bounds r. If it had other bounds its content is
// undefined and its storage is reused where that is large enough. A nil dst allocates.
func SizeGray(dst *image.Gray, r image.Rectangle) *image.Gray {
	if dst == nil {
		return image.NewGray(r)
	}
	if dst.Rect != r {
		*dst = image.Gray{Pix: resize(dst.Pix, dst.Stride == dst.Rect.Dx(), r.Dx()*r.Dy()), Stride: r.Dx(), Rect: r}
	}
	return dst
}

// SizeGray16 is like [SizeGray] for 16 bits.
func SizeGray16(dst *image.Gray16, r image.Rectangle) *image.Gray16 {
	if dst == nil {
		return image.NewGray16(r)
	}
	if dst.Rect != r {
		*dst = image.Gray16{Pix: resize(dst.Pix, dst.Stride == 2*dst.Rect.Dx(), 2*r.Dx()*r.Dy()), Stride: 2 * r.Dx(), Rect: r}
	}
	return dst
}

// SizeRGBA is like [SizeGray] for colour images.
func SizeRGBA(dst *image.RGBA, r image.Rectangle) *image.RGBA {
	if dst == nil {
		return image.NewRGBA(r)
	}
	if dst.Rect != r {
		*dst = image.RGBA{Pix: resize(dst.Pix, dst.Stride == 4*dst.Rect.Dx(), 4*r.Dx()*r.Dy()), Stride: 4 * r.Dx(), Rect: r}
	}
	return dst
}

// resize returns n bytes, from pix unless its rows have another image's pixels between them.
func resize(pix []byte, contiguous bool, n int) []byte {
	if !contiguous {
		pix = nil
	}
	return slices.Grow(pix[:0], n)[:n]
}
