package pixels

import (
	"image"
	"math/bits"

	"github.com/crescent/crescent/internal/kernel"
)

// Narrow returns the part r of src in 8 bits, or src itself if it is not [Deep]. Cameras store 10, 12 or
// 14 bits in 16, so it keeps the top 8 of the least even number that holds the levels. The depth is judged
// by r and a sample of the rest, so the cost is in proportion to r, which must lie in src.
func Narrow(src image.Image, r image.Rectangle) image.Image {
	if !Deep(src) {
		return src
	}
	const samples = 32 // each way
	var used uint32
	all := src.Bounds()
	for y := all.Min.Y; y < all.Max.Y; y += all.Dy()/samples + 1 {
		for x := all.Min.X; x < all.Max.X; x += all.Dx()/samples + 1 {
			red, green, blue, _ := src.At(x, y).RGBA()
			used |= red | green | blue
		}
	}
	channels, read := 4, colourLevels
	if _, grey := src.(*image.Gray16); grey {
		channels, read = 1, Levels
	}
	stride := channels * r.Dx()
	levels := make([]uint16, stride*r.Dy())
	for y := range r.Dy() {
		read(levels[y*stride:][:stride], src, r.Min.X, r.Min.Y+y)
	}
	for _, v := range levels {
		used |= uint32(v)
	}
	shift := (max(bits.Len32(used), 8) - 7) &^ 1
	pix := make([]byte, len(levels))
	for i, v := range levels {
		pix[i] = byte(v >> (shift & 15))
	}
	if channels == 1 {
		return &image.Gray{Pix: pix, Stride: stride, Rect: r}
	}
	for i := 3; i < len(pix); i += 4 {
		pix[i] = 255
	}
	return &image.RGBA{Pix: pix, Stride: stride, Rect: r}
}

// colourLevels fills buf with the red, green and blue, on white, and a zero for each pixel from (x, y) on.
func colourLevels(buf []uint16, src image.Image, x, y int) {
	fast, _ := src.(image.RGBA64Image)
	for i := range len(buf) / 4 {
		var r, g, b, a uint32
		if fast != nil {
			r, g, b, a = fast.RGBA64At(x+i, y).RGBA()
		} else {
			r, g, b, a = src.At(x+i, y).RGBA()
		}
		buf[4*i], buf[4*i+1], buf[4*i+2] = uint16(r+0xffff-a), uint16(g+0xffff-a), uint16(b+0xffff-a)
	}
}

// Halved returns src at half the size, rounded down, with its origin at (0, 0).
func Halved(src *image.Gray) *image.Gray {
	dst := SizeGray(nil, image.Rectangle{Max: src.Rect.Size().Div(2)})
	for y := range dst.Rect.Dy() {
		kernel.Halve(dst.Pix[y*dst.Stride:][:dst.Rect.Dx()], src.Pix[2*y*src.Stride:], src.Pix[(2*y+1)*src.Stride:])
	}
	return dst
}
