package morph_test

import (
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

// around returns the number of pixels of img within a radius of (x, y), and the sums of
// their levels and of the squares of those.
func around(r image.Rectangle, level func(x, y int) int, x, y, radius int) (n, sum, squares int64) {
	window := image.Rect(x, y, x+1, y+1).Inset(-radius).Intersect(r)
	for ; n < int64(window.Dx()*window.Dy()); n++ {
		v := int64(level(window.Min.X+int(n)%window.Dx(), window.Min.Y+int(n)/window.Dx()))
		sum, squares = sum+v, squares+v*v
	}
	return n, sum, squares
}

func TestDeepThresholdsFollowTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		r := m.Bounds()
		a, b := drawGray16(t, r), drawGray16(t, r)
		level := func(x, y int) int { return int(a.Gray16At(x, y).Y) }
		lo, hi := rapid.Uint16().Draw(t, "lo"), ^rapid.Uint16().Draw(t, "hi")
		between := func(v int) bool { return int(lo) <= v && v <= int(hi) }

		check(t, m, func(dst, _ *morph.Mask) *morph.Mask { return morph.Threshold16(dst, a, lo, hi) },
			func(x, y int) bool { return between(level(x, y)) })
		check(t, m, func(dst, _ *morph.Mask) *morph.Mask { return morph.ThresholdDiff16(dst, a, b, lo, hi) },
			func(x, y int) bool { d := level(x, y) - int(b.Gray16At(x, y).Y); return between(max(d, -d)) })
		check(t, m, func(dst, src *morph.Mask) *morph.Mask { return morph.Threshold16(dst, src, 65535, 65535) }, m.Bit)

		radius := rapid.IntRange(0, 5).Draw(t, "radius")
		low, high := rapid.Int64Range(-70000, 200).Draw(t, "low"), rapid.Int64Range(-200, 70000).Draw(t, "high")
		check(t, m, func(dst, _ *morph.Mask) *morph.Mask {
			return morph.ThresholdMean16(dst, a, radius, int(low), int(high))
		},
			func(x, y int) bool {
				n, sum, _ := around(r, level, x, y, radius)
				excess := int64(level(x, y))*n - sum
				return low*n <= excess && excess <= high*n
			})
	})
}

// checkSauvola holds some pixels against the definition, but for those that rounding decides.
func checkSauvola(t rapid.TB, gray *image.Gray, radius int, k float64, step int) *morph.Mask {
	r, got := gray.Rect, morph.ThresholdSauvola(nil, gray, radius, k)
	level := func(x, y int) int { return int(gray.GrayAt(x, y).Y) }
	for i := 0; i < r.Dx()*r.Dy(); i += step {
		x, y := r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx()
		n, sum, squares := around(r, level, x, y, radius)
		mean, deviation := float64(sum)/float64(n), math.Sqrt(float64(squares*n-sum*sum))/float64(n)
		margin := mean*(1+k*(deviation/128-1)) + 0.5 - float64(level(x, y))
		if math.Abs(margin) > 0.02 && got.Bit(x, y) != (margin > 0) {
			t.Fatalf("at (%d, %d) the level is %v below the limit, but ink is %v", x, y, margin, got.Bit(x, y))
		}
	}
	return got
}

func TestSauvolaFollowsItsDefinitionAtEveryDepth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		gray := drawGray(t, masktest.Bounds(t))
		gray.SetGray(gray.Rect.Min.X, gray.Rect.Min.Y, color.Gray{Y: 200}) // which tells the range
		radius, k := rapid.IntRange(0, 6).Draw(t, "radius"), float64(rapid.IntRange(-3, 6).Draw(t, "k"))/10
		want, shift, deep := checkSauvola(t, gray, radius, k, 1), 2*rapid.IntRange(0, 4).Draw(t, "shift"), image.NewGray16(gray.Rect)
		for i, v := range levelsOf(gray) {
			deep.Pix[2*i], deep.Pix[2*i+1] = uint8(v>>8<<shift>>8), uint8(v>>8<<shift)
		}
		if !morph.ThresholdSauvola(nil, deep, radius, k).Equal(want) {
			t.Fatalf("%d bits give other ink", 8+shift)
		}
	})
}

func TestLargeWindowsDoNotOverflow(t *testing.T) {
	gray, rng := image.NewGray(image.Rect(0, 0, 2100, 2100)), rand.New(rand.NewPCG(1, 1))
	for i := range gray.Pix {
		gray.Pix[i] = uint8(255 - rng.IntN(8))
	}
	for _, radius := range []int{90, 91, 140} {
		checkSauvola(t, gray.SubImage(image.Rect(0, 0, 300, 300)).(*image.Gray), radius, 0.01, 499)
	}
	for _, radius := range []int{1023, math.MaxInt} {
		if !morph.ThresholdMean(nil, gray, radius, -255, 0).Equal(morph.Threshold(nil, gray, 0, 251)) {
			t.Errorf("a radius of %d does not part the levels at their mean", radius)
		}
	}
}

func TestThresholdOtsuIsTheSameAtEveryDepth(t *testing.T) {
	disk := masktest.Paint(image.Rect(0, 0, 60, 50), func(x, y int) bool { return math.Hypot(float64(x-30), float64(y-20)) < 15 })
	for _, levels := range [][2]uint16{{150, 175}, {600, 700}, {2400, 2800}, {38550, 44975}} {
		img := image.NewGray16(disk.Bounds())
		draw.Draw(img, img.Rect, image.NewUniform(color.Gray16{Y: levels[1]}), image.Point{}, draw.Src)
		if got := morph.ThresholdOtsu(nil, img).Count(); got != 60*50 {
			t.Errorf("of a light picture at %d, %d pixels are light", levels[1], got)
		}
		draw.DrawMask(img, img.Rect, image.NewUniform(color.Gray16{Y: levels[0]}), image.Point{}, disk.Alpha(nil), image.Point{}, draw.Over)
		if got := morph.ThresholdOtsu(nil, img); !morph.Not(got, got).Equal(disk) {
			t.Errorf("a disk of %d on %d gives\n%v", levels[0], levels[1], got)
		}
	}
}

// Large pictures are counted in pairs at 8 bits, but not at 16.
func TestOtsuAgreesAcrossDepths(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 12 {
		gray := image.NewGray(image.Rect(0, 0, 9+rng.IntN(8), 16000+rng.IntN(9)))
		deep, dark, light := image.NewGray16(gray.Rect), 1+rng.IntN(200), 1+rng.IntN(200)
		for i := range gray.Pix {
			if gray.Pix[i] = uint8(rng.IntN(dark)); i%gray.Stride%2 == 0 && i > len(gray.Pix)/3 {
				gray.Pix[i] = uint8(255 - rng.IntN(light))
			}
			deep.Pix[2*i+1] = gray.Pix[i]
		}
		if got, want := morph.Otsu(gray), morph.Otsu16(deep); uint16(got) != want {
			t.Errorf("got %d at 8 bits and %d at 16", got, want)
		}
	}
}

func TestTransparentPicturesAreReadOnTheGroundThatShowsThem(t *testing.T) {
	ink := morph.MustParse("........ .##..#.. .#...##. ........")
	r := ink.Bounds()
	for _, canvas := range []func() draw.Image{
		func() draw.Image { return image.NewRGBA(r) }, func() draw.Image { return image.NewNRGBA(r) },
		func() draw.Image { return image.NewNRGBA64(r) },
		func() draw.Image {
			return image.NewPaletted(r, color.Palette{color.Transparent, color.Black, color.White})
		},
	} {
		dark, light, alpha := canvas(), canvas(), ink.Alpha(nil)
		draw.DrawMask(dark, r, image.Black, r.Min, alpha, r.Min, draw.Src)
		draw.DrawMask(light, r, image.White, r.Min, alpha, r.Min, draw.Src)
		for name, got := range map[string]*morph.Mask{
			"Otsu":       morph.Threshold(nil, dark, 0, morph.Otsu(dark)-1),
			"Otsu16":     morph.Threshold16(nil, dark, 0, morph.Otsu16(dark)-1),
			"mean":       morph.ThresholdMean(nil, dark, 3, -255, -10),
			"Sauvola":    morph.ThresholdSauvola(nil, dark, 3, 0.2),
			"black-hat":  morph.Threshold(nil, morph.BlackHatGray(nil, dark, morph.Rect(5, 5), nil), 128, 255),
			"difference": morph.ThresholdDiff(nil, canvas(), dark, 128, 255),
			"light ink":  morph.Threshold(nil, light, 128, 255),
			"alpha":      morph.Threshold(nil, alpha, 128, 255),
		} {
			if !got.Equal(ink) {
				t.Errorf("%s of an %T gives\n%v", name, dark, got)
			}
		}
	}
}
