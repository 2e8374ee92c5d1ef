package morph

import (
	"image"
	"image/color"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// ColorModel returns a [color.Palette] of black and white, by which encoders know that
// a bit to a pixel is enough.
func (m *Mask) ColorModel() color.Model { return color.Palette{shade(false), shade(true)} }

func shade(on bool) color.Gray {
	if on {
		return color.Gray{Y: 255}
	}
	return color.Gray{}
}

// At returns the pixel at (x, y) as a color.Gray: white for foreground, else black.
func (m *Mask) At(x, y int) color.Color { return shade(m.Bit(x, y)) }

// ColorIndexAt returns 1 for foreground and 0 for background, which makes m an
// [image.PalettedImage].
func (m *Mask) ColorIndexAt(x, y int) uint8 {
	column, row := uint(x-m.rect.Min.X), uint(y-m.rect.Min.Y)
	if column >= uint(m.rect.Dx()) || row >= uint(m.rect.Dy()) {
		return 0
	}
	return uint8(m.words[row*uint(m.stride)+1+column/64] >> (column % 64) & 1)
}

// Opaque returns true: the background is black. [Mask.Alpha] makes it transparent.
func (m *Mask) Opaque() bool { return true }

// Set makes the pixel at (x, y) foreground if the luma of c is in the lighter half,
// and background if not.
func (m *Mask) Set(x, y int, c color.Color) {
	m.SetBit(x, y, color.GrayModel.Convert(c).(color.Gray).Y >= 128)
}

// Gray unpacks m into dst, as 255 for foreground and 0 for background, and
// returns it. A dst with the bounds of m is written where it lies, even if it is
// a sub-image. Any other is given those bounds, and nil is allocated.
func (m *Mask) Gray(dst *image.Gray) *image.Gray {
	dst = pixels.SizeGray(dst, m.rect)
	type job struct {
		dst *image.Gray
		m   *Mask
	}
	shareRows(m.rect, packCost, job{dst, m}, func(j job, top, bottom int) {
		for top < bottom {
			rows := j.m.slab(top, bottom, j.dst.Stride)
			kernel.UnpackRows(j.dst.Pix[top*j.dst.Stride:], j.m.words[top*j.m.stride+1:], j.m.rect.Dx(), rows)
			top += rows.Count
		}
	})
	return dst
}

// Alpha is like [Mask.Gray], but makes the foreground opaque and the background
// transparent, which is what draw.DrawMask takes for a mask.
func (m *Mask) Alpha(dst *image.Alpha) *image.Alpha {
	return (*image.Alpha)(m.Gray((*image.Gray)(dst)))
}
