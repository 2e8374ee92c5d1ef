package morph_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// naiveHSV finds the hue as the place on the edge of the colour hexagon.
func naiveHSV(r, g, b float64) morph.HSV {
	most, chroma := max(r, g, b), max(r, g, b)-min(r, g, b)
	c := morph.HSV{S: chroma / max(most, 1), V: most / 255}
	switch {
	case chroma == 0:
	case most == r:
		c.H = math.Mod(360+60*(g-b)/chroma, 360)
	case most == g:
		c.H = 120 + 60*(b-r)/chroma
	default:
		c.H = 240 + 60*(r-g)/chroma
	}
	return c
}

func TestThresholdHSVFollowsTheDefinitionAtEveryDepth(t *testing.T) {
	var got *morph.Mask
	rapid.Check(t, func(t *rapid.T) {
		r, rng := masktest.Bounds(t), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		lo := morph.HSV{H: float64(30 * rng.IntN(12)), S: float64(rng.IntN(6)) / 10, V: float64(rng.IntN(3)) / 5}
		hi := morph.HSV{H: float64(30 * rng.IntN(13)), S: float64(4+rng.IntN(7)) / 10, V: float64(2+rng.IntN(4)) / 5}
		src, deep, gain := image.NewRGBA(r), image.NewRGBA64(r), []uint16{1, 257}[rng.IntN(2)]
		want := masktest.Paint(r, func(x, y int) bool {
			c := color.RGBA{uint8(17 * rng.IntN(16)), uint8(17 * rng.IntN(16)), uint8(rng.IntN(256)), 255}
			if image.Pt(x, y) == r.Min {
				c.R = 255
			}
			src.Set(x, y, c)
			deep.Set(x, y, color.RGBA64{gain * uint16(c.R), gain * uint16(c.G), gain * uint16(c.B), 0xffff})
			v := naiveHSV(float64(c.R), float64(c.G), float64(c.B))
			if ours := morph.ToHSV(c); math.Abs(ours.H-v.H)+math.Abs(ours.S-v.S)+math.Abs(ours.V-v.V) > 1e-4 {
				t.Fatalf("%v is %v, want %v", c, ours, v)
			}
			hue := lo.H <= v.H && v.H <= hi.H || lo.H > hi.H && (lo.H <= v.H || v.H <= hi.H) || v.H == 0 && hi.H == 360
			return hue && lo.S <= v.S && v.S <= hi.S && lo.V <= v.V && v.V <= hi.V
		})
		for _, img := range []image.Image{src, deep} {
			if got = morph.ThresholdHSV(got, img, lo, hi); !got.Equal(want) {
				t.Fatalf("%T from %v to %v: got\n%v\nwant\n%v", img, lo, hi, got, want)
			}
		}
	})
}

func TestThresholdHSVReadsInkOnWhite(t *testing.T) {
	r := image.Rect(0, 0, 40, 2)
	for _, img := range []draw.Image{image.NewNRGBA(r), image.NewRGBA(r), image.NewNRGBA64(r)} {
		img.Set(3, 1, color.Black)
		img.Set(4, 1, color.White)
		if dark := morph.ThresholdHSV(nil, img, morph.HSV{S: math.Inf(-1)}, morph.HSV{H: 360, S: math.Inf(1), V: 0.5}); dark.Count() != 1 || !dark.Bit(3, 1) {
			t.Errorf("%T gives\n%v", img, dark)
		}
	}
}

func TestThresholdHysteresisFollowsTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, rng := masktest.Bounds(t), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		weak, strong, four := uint16(rng.IntN(300)), uint16(rng.IntN(300)), rng.IntN(2)
		src, deep := image.NewGray(r), image.NewGray16(r)
		var seeds []image.Point
		lenient := masktest.Paint(r, func(x, y int) bool {
			v := uint16(rng.IntN(256))
			src.SetGray(x, y, color.Gray{uint8(v)})
			deep.SetGray16(x, y, color.Gray16{4 * v})
			beyond := func(level uint16) bool { return v == level || v < level == (strong < weak) }
			if beyond(strong) {
				seeds = append(seeds, image.Pt(x, y))
			}
			return beyond(weak)
		})
		want, opts := masktest.Reach(lenient, four == 0, seeds...), &morph.FillOptions{Connectivity: morph.Connectivity(four)}
		if !morph.ThresholdHysteresis(nil, src, weak, strong, opts).Equal(want) || !morph.ThresholdHysteresis(nil, deep, 4*weak, 4*strong, opts).Equal(want) {
			t.Fatalf("levels %d and %d do not give\n%v", weak, strong, want)
		}
	})
}

func ExampleThresholdHSV() {
	photo := image.NewRGBA(image.Rect(0, 0, 5, 1))
	for x, c := range []color.RGBA{{200, 30, 50, 255}, {90, 20, 10, 255}, {230, 210, 210, 255}, {240, 150, 20, 255}, {30, 60, 200, 255}} {
		photo.Set(x, 0, c) // crimson, red in the shade, a pale pink, orange and blue
	}
	fmt.Print(morph.ThresholdHSV(nil, photo, morph.HSV{H: 340, S: 0.4, V: 0.2}, morph.HSV{H: 20, S: 1, V: 1}))
	// Output: ##...
}

func ExampleToHSV() {
	fmt.Printf("%.2f\n", morph.ToHSV(color.RGBA{R: 51, G: 153, B: 153, A: 255}))
	// Output: {180.00 0.67 0.60}
}

func ExampleThresholdHysteresis() {
	levels := []uint8{0, 90, 200, 120, 90, 0, 120, 90, 0}
	row := &image.Gray{Pix: levels, Stride: len(levels), Rect: image.Rect(0, 0, len(levels), 1)}
	fmt.Print(morph.ThresholdHysteresis(nil, row, 80, 180, nil))
	// Output: .####....
}

func BenchmarkThresholdsOfColour(b *testing.B) {
	photo, m := image.NewRGBA(image.Rect(0, 0, 1920, 1440)), new(morph.Mask)
	_, _ = rand.NewChaCha8([32]byte{}).Read(photo.Pix)
	for i := 3; i < len(photo.Pix); i += 4 {
		photo.Pix[i] = 255
	}
	b.Run("HSV", func(b *testing.B) {
		for b.Loop() {
			morph.ThresholdHSV(m, photo, morph.HSV{S: 0.3, V: 0.2}, morph.HSV{H: 60, S: 1, V: 1})
		}
	})
	b.Run("Hysteresis", func(b *testing.B) {
		for b.Loop() {
			morph.ThresholdHysteresis(m, photo, 160, 220, nil)
		}
	})
}

func TestADimPictureGivesOneMaskAtEveryDepth(t *testing.T) {
	var hsv, ink *morph.Mask
	for _, bits := range []int{8, 10, 12, 16} {
		dim, rng := image.NewRGBA64(image.Rect(0, 0, 40, 30)), rand.New(rand.NewPCG(1, 1))
		for i := range 40 * 30 {
			v := uint16(rng.IntN(120)) << (bits - 8) // under half of the range
			dim.SetRGBA64(i%40, i/40, color.RGBA64{R: v, G: v, B: v, A: 0xffff})
		}
		h, s := morph.ThresholdHSV(nil, dim, morph.HSV{V: 0.3}, morph.HSV{H: 360, S: 1, V: 1}), morph.ThresholdSauvola(nil, dim, 5, 0.5)
		if bits == 8 {
			hsv, ink = h, s
		}
		if wrong := morph.Xor(nil, h, hsv).Count() + morph.Xor(nil, s, ink).Count(); wrong > 0 || h.Count() == 0 {
			t.Errorf("%d bits: %d pixels differ", bits, wrong)
		}
	}
}
