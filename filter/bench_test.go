package filter_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/internal/lab/picturetest"
	"github.com/crescent/crescent/morph"
)

// tiled repeats a photo to the given size. With grain, the worst case of a median or of Canny, it is noise instead.
func tiled(w, h int, grain bool) *image.RGBA {
	img, photo, rng := image.NewRGBA(image.Rect(0, 0, w, h)), picturetest.After(), rand.New(rand.NewPCG(1, 1))
	size := photo.Bounds().Size()
	for i := range w * h {
		img.Set(i%w, i/w, photo.At(i%w%size.X, i/w%size.Y))
		for c := 0; grain && c < 3; c++ {
			img.Pix[4*i+c] = uint8(rng.Uint32())
		}
	}
	return img
}

func BenchmarkFilters(b *testing.B) {
	for _, photo := range []struct {
		name string
		*image.RGBA
	}{{"320x240", tiled(320, 240, false)}, {"1920x1440", tiled(1920, 1440, false)}, {"noise", tiled(1920, 1440, true)}} {
		grey := filter.Gray(new(image.Gray), photo.RGBA)
		run(b, photo.name+"/Gray", func() { filter.Gray(grey, photo.RGBA) })
		benchmarkSmoothing(b, photo.name+"/grey", new(image.Gray), grey)
		benchmarkSmoothing(b, photo.name+"/deep", new(image.Gray16), filter.Gray(new(image.Gray16), photo.RGBA))
		benchmarkSmoothing(b, photo.name+"/colour", new(image.RGBA), photo.RGBA)
		slopes, edges, lengths := new(filter.Gradient), new(morph.Mask), new(image.Gray)
		run(b, photo.name+"/Extract", func() { filter.Extract(lengths, photo.RGBA, filter.Red) })
		run(b, photo.name+"/Sobel", func() { filter.Sobel(slopes, grey) })
		run(b, photo.name+"/Magnitude", func() { filter.Magnitude(lengths, grey) })
		run(b, photo.name+"/Canny", func() { filter.Canny(edges, grey, 50, 150) })
	}
}

func benchmarkSmoothing[P filter.Picture](b *testing.B, name string, dst P, src image.Image) {
	for _, sigma := range []float64{2, 12, 40} {
		run(b, fmt.Sprint(name, "/Gaussian", sigma), func() { filter.Gaussian(dst, src, sigma) })
	}
	run(b, name+"/Box7", func() { filter.Box(dst, src, 7) })
	for _, radius := range []int{1, 2, 7, 8, 30} {
		run(b, fmt.Sprint(name, "/Median", radius), func() { filter.Median(dst, src, radius) })
	}
}

func run(b *testing.B, name string, f func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			f()
		}
	})
}
