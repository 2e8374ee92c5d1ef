package pixels

import (
	"image"
	"image/draw"
)

// OnWhite returns img as it looks on white paper, which is img itself if it is opaque.
func OnWhite(img image.Image) image.Image {
	r := img.Bounds()
	switch m := img.(type) {
	case *image.RGBA:
		if OpaqueIn(m, r) {
			return img
		}
	case *image.NRGBA:
		if OpaqueIn((*image.RGBA)(m), r) {
			return img
		}
	case interface{ Opaque() bool }:
		if m.Opaque() {
			return img
		}
	}
	paper := image.NewRGBA(r)
	draw.Draw(paper, r, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, r, img, r.Min, draw.Over)
	return paper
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
