package pixels

import (
	"encoding/binary"
	"image"
	"image/color"
	"math/bits"

	"github.com/crescent/crescent/internal/kernel"
)

// Bits returns the depth of the camera, which a picture of 16 bits does not state: the least of 8, 10,
// 12, 14 and 16 bits that holds every channel. No camera gives alpha, so such a picture that has any is of 16.
func Bits(src image.Image) int {
	if !Deep(src) {
		return 8
	}
	return depthOf(usedBits(src, src.Bounds()))
}

func depthOf(used uint16) int { return (max(bits.Len16(used), 8) + 1) &^ 1 }

// usedBits returns the union of the bits of the levels in r, or enough of it to show that they need all 16.
func usedBits(src image.Image, r image.Rectangle) (used uint16) {
	grey, _ := src.(*image.Gray16)
	for y := r.Min.Y; y < r.Max.Y && used < 1<<14; y++ {
		x := r.Min.X
		if grey != nil && r.Dx() > 0 {
			var four uint64
			for row := grey.Pix[grey.PixOffset(x, y):][:2*r.Dx()]; len(row) >= 8; row, x = row[8:], x+4 {
				four |= binary.BigEndian.Uint64(row)
			}
			used |= uint16(four | four>>16 | four>>32 | four>>48)
		}
		for ; x < r.Max.X; x++ {
			c := At16(src, x, y)
			if used |= c.R | c.G | c.B; c.A != 0xffff {
				return 0xffff
			}
		}
	}
	return used
}

// FullScale returns the top 8 of the [Bits] of src, on white, or src itself if it is not [Deep].
func FullScale(src image.Image) image.Image { return Narrow(src, src.Bounds()) }

// Narrow is [FullScale] for a caller that reads only the part r, which must lie in src. The depth
// is judged by r and a sample of the rest, so the cost is in proportion to r.
func Narrow(src image.Image, r image.Rectangle) image.Image {
	if !Deep(src) {
		return src
	}
	const samples = 32 // each way
	used, all := usedBits(src, r), src.Bounds()
	for y := all.Min.Y; y < all.Max.Y && r != all; y += all.Dy()/samples + 1 {
		for x := all.Min.X; x < all.Max.X; x += all.Dx()/samples + 1 {
			used |= usedBits(src, image.Rect(x, y, x+1, y+1))
		}
	}
	shift := (depthOf(used) - 8) & 15
	if model := src.ColorModel(); model == color.Gray16Model || model == color.Alpha16Model {
		dst, levels := SizeGray(nil, r), make([]uint16, r.Dx())
		for y := 0; y < r.Dy() && len(levels) > 0; y++ {
			Levels(levels, src, r.Min.X, r.Min.Y+y)
			row := dst.Pix[y*dst.Stride:][:len(levels)]
			for x, v := range levels {
				row[x] = byte(v >> shift)
			}
		}
		return dst
	}
	dst := SizeRGBA(nil, r)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c := At16(src, x, y)
			dst.SetRGBA(x, y, color.RGBA{byte((c.R + ^c.A) >> shift), byte((c.G + ^c.A) >> shift), byte((c.B + ^c.A) >> shift), 0xff})
		}
	}
	return dst
}

// Halved returns src at half the size, rounded down, with its origin at (0, 0).
func Halved(src *image.Gray) *image.Gray {
	dst := SizeGray(nil, image.Rectangle{Max: src.Rect.Size().Div(2)})
	for y := range dst.Rect.Dy() {
		kernel.Halve(dst.Pix[y*dst.Stride:][:dst.Rect.Dx()], src.Pix[2*y*src.Stride:], src.Pix[(2*y+1)*src.Stride:])
	}
	return dst
}
