package pixels

import (
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"math/rand/v2"
	"testing"
)

// unknown hides an image's type and its optional methods.
type unknown struct{ image.Image }

func samples(r image.Rectangle) []image.Image {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func() uint8 { return uint8(rng.Uint32()) }
	var all []image.Image
	for _, img := range []draw.Image{
		image.NewGray(r), image.NewGray16(r), image.NewRGBA(r), image.NewNRGBA(r), image.NewCMYK(r), image.NewPaletted(r, palette.WebSafe[:9]),
	} {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				img.Set(x, y, color.NRGBA{random(), random(), random(), random() | uint8(y&1*255)})
			}
		}
		all = append(all, img)
	}
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		img := image.NewYCbCr(r, ratio)
		for i := range img.Y {
			img.Y[i] = 64 + random()/2
		}
		for i := range img.Cb {
			img.Cb[i], img.Cr[i] = 96+random()/4, 96+random()/4
		}
		all = append(all, img)
	}
	return append(all, unknown{all[2]})
}

func TestAgainstAt(t *testing.T) {
	var gray image.Gray
	var rgba image.RGBA
	for _, r := range []image.Rectangle{image.Rect(0, 0, 300, 3), image.Rect(3, 1, 40, 4), image.Rect(-7, -3, 9, 2), image.Rect(0, 0, 1, 1), image.Rect(2, 2, 2, 5), {}} {
		for _, src := range samples(r) {
			if RGBA(&rgba, src); !rgba.Rect.Eq(r) {
				t.Fatalf("%T: bounds %v, want %v", src, rgba.Rect, r)
			}
			for c := Luma; c <= Alpha; c++ {
				if Gray(&gray, src, c); gray.Rect != r {
					t.Fatalf("%T: bounds %v, want %v", src, gray.Rect, r)
				}
				for i := range r.Dx() * r.Dy() {
					x, y := r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx()
					want := channelOf(src.At(x, y), c)
					for _, got := range []int{int(gray.GrayAt(x, y).Y), channelOf(rgba.At(x, y), c)} {
						if got < want-1 || got > want+1 {
							t.Fatalf("%T %v, channel %d at (%d, %d): %d, want %d", src, r, c, x, y, got, want)
						}
					}
				}
			}
		}
	}
}

func channelOf(c color.Color, channel Channel) int {
	r, g, b, a := c.RGBA()
	return int([]uint32{(299*r + 587*g + 114*b) / 1000, r, g, b, a}[channel] >> 8)
}

func TestReuseAllocatesNothing(t *testing.T) {
	var gray image.Gray
	var rgba image.RGBA
	all := samples(image.Rect(0, 0, 40, 4))
	for _, src := range []image.Image{all[0], all[2], all[3], all[8]} {
		if n := testing.AllocsPerRun(3, func() { Gray(&gray, src, Green); RGBA(&rgba, src) }); n != 0 {
			t.Errorf("%T: %g allocations", src, n)
		}
	}
}
