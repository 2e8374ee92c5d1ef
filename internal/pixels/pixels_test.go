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
		image.NewRGBA64(r), image.NewNRGBA64(r), image.NewAlpha(r), image.NewAlpha16(r),
		image.NewPaletted(r, append(color.Palette{color.NRGBA{9, 200, 90, 100}}, palette.WebSafe...)),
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
		veiled := &image.NYCbCrA{YCbCr: *img, A: make([]uint8, len(img.Y)), AStride: img.YStride}
		for i := range veiled.A {
			veiled.A[i] = random() | uint8(i/img.YStride&1*255)
		}
		all = append(all, img, veiled)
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

func TestReaderAgainstAt(t *testing.T) {
	for _, r := range []image.Rectangle{image.Rect(0, 0, 300, 3), image.Rect(-7, -3, 9, 2)} {
		for _, src := range samples(r) {
			reader, white := NewReader(src), NeedsWhite(src)
			for i := range r.Dy() {
				row, stored := reader.Row(make([]byte, r.Dx()), i), reader.Row16(make([]byte, 2*r.Dx()), i)
				for x, deep := range reader.Levels16(make([]uint16, r.Dx()), i) {
					c := src.At(r.Min.X+x, r.Min.Y+i)
					want, slack := int(color.Gray16Model.Convert(c).(color.Gray16).Y), 0
					if _, _, _, a := c.RGBA(); white {
						want += 0xffff - int(a)
					}
					switch c.(type) {
					case color.YCbCr, color.NYCbCrA:
						slack = 0x101 / 2
					}
					if got := int(deep); max(got-want, want-got) > slack || got != int(stored[2*x])<<8|int(stored[2*x+1]) {
						t.Fatalf("%T at (%d, %d): %d, stored as %v, want %d", src, x, i, got, stored[2*x:][:2], want)
					}
					if got := int(row[x]); max(got-want>>8, want>>8-got) > 2 { // the colour and the ground are each rounded
						t.Fatalf("%T at (%d, %d): %d at 8 bits, want %d", src, x, i, got, want>>8)
					}
				}
			}
		}
	}
}

func TestBitsFindsTheLightestLevelAnywhere(t *testing.T) {
	for i := range 21 {
		img := image.NewGray16(image.Rect(1, 1, 8, 4))
		img.SetGray16(1+i%7, 1+i/7, color.Gray16{Y: 1 << (i % 16)})
		if got, want := Bits(img), max(i%16/2*2+2, 8); got != want {
			t.Errorf("got %d bits, want %d", got, want)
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
	for _, src := range []image.Image{all[0], all[2], all[3], all[15]} {
		if n := testing.AllocsPerRun(3, func() { Gray(&gray, src, Green); RGBA(&rgba, src) }); n != 0 {
			t.Errorf("%T: %g allocations", src, n)
		}
	}
}
