package pixels

import (
	"encoding/binary"
	"image"
)

// OnWhite returns img as it looks on white paper, which is img itself if it is opaque.
func OnWhite(img image.Image) image.Image {
	if IsOpaque(img) {
		return img
	}
	r := img.Bounds()
	paper := SizeRGBA(nil, r)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		dst := paper.Pix[paper.PixOffset(r.Min.X, y):][:4*r.Dx()]
		row := RGBARow(dst, img, r.Min.X, y)
		for i := 0; i < len(dst); i += 4 {
			// Premultiplied colours leave room for the paper that shows through.
			pixel := binary.LittleEndian.Uint32(row[i : i+4])
			binary.LittleEndian.PutUint32(dst[i:i+4], pixel+^pixel>>24*0x01010101)
		}
	}
	return paper
}

// IsOpaque reports whether every pixel of img has full alpha.
func IsOpaque(img image.Image) bool {
	r := img.Bounds()
	switch m := img.(type) {
	case *image.RGBA:
		return OpaqueIn(m, r)
	case *image.NRGBA:
		return OpaqueIn((*image.RGBA)(m), r)
	case interface{ Opaque() bool }:
		return m.Opaque()
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if _, _, _, a := img.At(x, y).RGBA(); a != 0xffff {
				return false
			}
		}
	}
	return true
}

// OpaqueIn reports whether every pixel of r, which must lie in img, has full alpha.
func OpaqueIn(img *image.RGBA, r image.Rectangle) bool {
	for y := r.Min.Y; y < r.Max.Y && !r.Empty(); y++ {
		if !Opaque(img.Pix[img.PixOffset(r.Min.X, y):][:4*r.Dx()]) {
			return false
		}
	}
	return true
}
