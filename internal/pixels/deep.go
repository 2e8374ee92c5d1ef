package pixels

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/crescent/crescent/internal/kernel"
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
// must lie in src, as [color.Gray16Model] gives it; that of YCbCr is 257 times Y. Behind
// what is transparent lies white if onWhite is set, and otherwise black.
func Luma16Row(buf []uint16, src image.Image, x, y int, onWhite bool) {
	if !opaqueLuma16(buf, src, x, y) {
		anyLuma16(buf, src, x, y, onWhite)
	}
}

// The weights of [color.Gray16Model].
const redWeight, greenWeight, blueWeight = 19595, 38470, 7471

func luma16(r, g, b uint32) uint32 {
	return (redWeight*r + greenWeight*g + blueWeight*b + 1<<15) >> 16
}

// opaqueLuma16 is Luma16Row, and reports true, if it knows the type and the pixels are opaque.
func opaqueLuma16(buf []uint16, src image.Image, x, y int) bool {
	switch m := src.(type) {
	case *image.Gray16:
		kernel.FromBigEndian(buf, m.Pix[m.PixOffset(x, y):])
		return true
	case *image.RGBA64:
		return weigh64(buf, m.Pix[m.PixOffset(x, y):])
	case *image.NRGBA64:
		return weigh64(buf, m.Pix[m.PixOffset(x, y):])
	case *image.Gray, *image.YCbCr, *image.NYCbCrA, mask:
		return widen(buf, src, x, y, 0x101)
	case *image.RGBA, *image.NRGBA, *image.Paletted:
		return weigh32(buf, src, x, y)
	}
	return false
}

// widen fills buf with multiples of the luma at 8 bits, and reports whether that is opaque.
func widen(buf []uint16, src image.Image, x, y int, gain uint16) bool {
	var levels [chunk]byte
	all := true
	for i := 0; i < len(buf); i += chunk {
		part := buf[i:min(i+chunk, len(buf))]
		row, opaque := grayRow(levels[:len(part)], src, x+i, y, Luma)
		for j, v := range row[:len(part)] {
			part[j] = uint16(v) * gain
		}
		all = all && opaque
	}
	return all
}

func weigh32(buf []uint16, src image.Image, x, y int) (opaque bool) {
	var colours [4 * chunk]byte
	all := ^uint32(0)
	for i := 0; i < len(buf); i += chunk {
		part := buf[i:min(i+chunk, len(buf))]
		row := RGBARow(colours[:4*len(part)], src, x+i, y)
		for j := range part {
			p := binary.LittleEndian.Uint32(row[4*j : 4*j+4])
			part[j] = uint16(((p&0xff*redWeight+p>>8&0xff*greenWeight+p>>16&0xff*blueWeight)*0x101 + 1<<15) >> 16)
			all &= p
		}
	}
	return all>>24 == 0xff
}

func weigh64(buf []uint16, row []byte) (opaque bool) {
	all := ^uint64(0)
	for i := range buf {
		p := binary.BigEndian.Uint64(row[8*i : 8*i+8])
		buf[i] = uint16(luma16(uint32(p>>48), uint32(uint16(p>>32)), uint32(p)>>16))
		all &= p
	}
	return uint16(all) == 0xffff
}

func anyLuma16(buf []uint16, src image.Image, x, y int, onWhite bool) {
	fast, _ := src.(image.RGBA64Image)
	for i := range buf {
		var r, g, b, a uint32
		if fast != nil {
			r, g, b, a = fast.RGBA64At(x+i, y).RGBA()
		} else {
			r, g, b, a = src.At(x+i, y).RGBA()
		}
		luma := luma16(r, g, b)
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
	} else {
		widen(buf, src, x, y, 1)
	}
}
