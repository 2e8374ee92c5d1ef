package pixels

import (
	"image"
	"image/color"
)

// At16 returns a pixel at 16 bits, and allocates nothing for the standard types.
func At16(src image.Image, x, y int) color.RGBA64 {
	if fast, ok := src.(image.RGBA64Image); ok {
		return fast.RGBA64At(x, y)
	}
	return color.RGBA64Model.Convert(src.At(x, y)).(color.RGBA64)
}
