package paint

import (
	"image"
	"image/color"

	"github.com/crescent/crescent/internal/pixels"
)

// Canvas returns a copy of a picture to draw on, with the same bounds. The grey of a 10-bit or
// 12-bit camera is brought to the full range.
func Canvas(src image.Image) *image.RGBA { return pixels.RGBA(nil, pixels.FullScale(src)) }

// Fill lays ink over dst where a mask is white, and less of it where that is grey.
func Fill(dst *image.RGBA, mask image.Image, ink color.Color) {
	r, brush := dst.Rect.Intersect(mask.Bounds()), newBrush(dst, ink)
	row := make([]uint8, r.Dx())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for i, v := range pixels.GrayRow(row, mask, r.Min.X, y, pixels.Luma) {
			if v != 0 {
				brush.blend(r.Min.X+i, y, float64(v)/255)
			}
		}
	}
}

// Tint lays a picture of labels over dst, with an opacity from 0 to 1. Black is no label, and is left out.
func Tint(dst *image.RGBA, labels image.Image, opacity float64) {
	r, brush := dst.Rect.Intersect(labels.Bounds()), brush{dst: dst}
	var row *image.RGBA
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row = pixels.Crop(row, labels, image.Rect(r.Min.X, y, r.Max.X, y+1))
		for i := range r.Dx() {
			if p := row.Pix[4*i:][:4]; p[0]|p[1]|p[2] != 0 {
				brush.ink = [4]float64{float64(p[0]), float64(p[1]), float64(p[2]), float64(p[3])}
				brush.blend(r.Min.X+i, y, min(opacity, 1))
			}
		}
	}
}
