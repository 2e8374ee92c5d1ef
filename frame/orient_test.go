package frame

import (
	"fmt"
	"image"
	"image/color/palette"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

func TestUprightKeepsTypeAndColours(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, h := rapid.IntRange(1, 70).Draw(t, "w"), rapid.IntRange(1, 70).Draw(t, "h")
		tag, r := rapid.IntRange(1, 8).Draw(t, "tag"), image.Rect(0, 0, w, h)
		ratio := image.YCbCrSubsampleRatio(rapid.IntRange(0, len(chromaCells)-1).Draw(t, "ratio"))
		ycc, gray, deep := image.NewNYCbCrA(r, ratio), image.NewGray(r), image.NewGray16(r)
		paletted, rgba, cmyk, wide := image.NewPaletted(r, palette.Plan9), image.NewNRGBA(r), image.NewCMYK(r), image.NewNRGBA64(r)
		noise := rand.NewChaCha8([32]byte{byte(w), byte(h)})
		for _, pix := range [][]uint8{ycc.Y, ycc.Cb, ycc.Cr, ycc.A, gray.Pix, deep.Pix, paletted.Pix, rgba.Pix, cmyk.Pix, wide.Pix} {
			_, _ = noise.Read(pix)
		}
		for _, img := range []image.Image{&ycc.YCbCr, ycc, gray, deep, paletted, rgba, cmyk, wide} {
			got := orientations[tag].upright(img)
			if fmt.Sprintf("%T", got) != fmt.Sprintf("%T", img) {
				t.Fatalf("%T became %T", img, got)
			}
			if d := distance(picturetest.Stored(got, tag), img); d != 0 {
				t.Fatalf("%T is off by %v", img, d)
			}
		}
	})
}

func BenchmarkUpright(b *testing.B) {
	photo := image.NewYCbCr(image.Rect(0, 0, 4032, 3024), image.YCbCrSubsampleRatio420)
	for _, tag := range []int{3, 6} {
		b.Run(fmt.Sprint("tag=", tag), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				orientations[tag].upright(photo)
			}
		})
	}
}
