// Package peers times other Go libraries on the benchmark masks. It is a module of
// its own, so that they are no dependencies of crescent.
package peers

import (
	"image"
	"image/draw"
	"testing"

	"github.com/anthonynsimon/bild/effect"
	"github.com/anthonynsimon/bild/imgio"
	"github.com/disintegration/gift"
)

func BenchmarkDilateRect3x3(b *testing.B) {
	src, err := imgio.Open("../../../testdata/masks/parts.png")
	if err != nil {
		b.Fatal(err)
	}
	// Each library gets the type of image that it works in.
	rgba, gray := image.NewRGBA(src.Bounds()), image.NewGray(src.Bounds())
	draw.Draw(rgba, rgba.Rect, src, image.Point{}, draw.Src)
	for _, peer := range []struct {
		name   string
		dilate func() image.Image
	}{
		{"bild", func() image.Image { return effect.Dilate(rgba, 1) }},
		{"gift", func() image.Image { gift.New(gift.Maximum(3, false)).Draw(gray, src); return gray }},
	} {
		b.Run("mask=parts/impl="+peer.name, func(b *testing.B) {
			var dst image.Image
			for b.Loop() {
				dst = peer.dilate()
			}
			if got, want := foreground(dst), 920993; got != want {
				b.Fatalf("the result has %d pixels, and SciPy's %d", got, want)
			}
		})
	}
}

func foreground(img image.Image) int {
	n := 0
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if red, _, _, _ := img.At(x, y).RGBA(); red > 0 {
				n++
			}
		}
	}
	return n
}
