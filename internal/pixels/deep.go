package pixels

import (
	"encoding/binary"
	"image"
	"image/color"
)

// Deep reports whether src has 16 bits to a channel.
func Deep(src image.Image) bool {
	switch src.(type) {
	case *image.Gray16, *image.RGBA64, *image.NRGBA64, *image.Alpha16:
		return true
	case image.PalettedImage:
		return false
	}
	m := src.ColorModel()
	return m == color.Gray16Model || m == color.RGBA64Model || m == color.NRGBA64Model || m == color.Alpha16Model
}

// Luma16Row fills buf with the luma of the pixels that start at (x, y), all of which
// must lie in src, as [color.Gray16Model] gives it. Behind what is transparent lies
// white if onWhite is set, and otherwise black.
func Luma16Row(buf []uint16, src image.Image, x, y int, onWhite bool) {
	if g, ok := src.(*image.Gray16); ok {
		row := g.Pix[g.PixOffset(x, y):]
		for i := range buf {
			buf[i] = binary.BigEndian.Uint16(row[2*i:])
		}
		return
	}
	fast, _ := src.(image.RGBA64Image)
	for i := range buf {
		var r, g, b, a uint32
		if fast != nil {
			r, g, b, a = fast.RGBA64At(x+i, y).RGBA()
		} else {
			r, g, b, a = src.At(x+i, y).RGBA()
		}
		luma := (19595*r + 38470*g + 7471*b + 1<<15) >> 16
		if onWhite {
			luma = min(luma+0xffff-a, 0xffff)
		}
		buf[i] = uint16(luma)
	}
}

// Levels fills buf with the luma of the pixels that start at (x, y), all of which must
// lie in src, at its own depth: up to 65535 if it is [Deep], and otherwise to 255.
func Levels(buf []uint16, src image.Image, x, y int) {
	if Deep(src) {
		Luma16Row(buf, src, x, y, false)
		return
	}
	var bytes [chunk]byte
	for i := 0; i < len(buf); i += chunk {
		for j, v := range GrayRow(bytes[:min(chunk, len(buf)-i)], src, x+i, y, Luma) {
			buf[i+j] = uint16(v)
		}
	}
}
