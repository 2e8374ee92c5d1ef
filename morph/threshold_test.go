package morph_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/morph"
)

// drawGray draws noise with the bounds r, as part of a larger image.
func drawGray(t *rapid.T, r image.Rectangle) *image.Gray {
	whole := image.NewGray(r.Inset(-3))
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	levels := rapid.SampledFrom([]int{256, 3, 40}).Draw(t, "levels")
	for i := range whole.Pix {
		whole.Pix[i] = uint8(rng.IntN(levels))
	}
	return &image.Gray{Pix: whole.Pix[whole.PixOffset(r.Min.X, r.Min.Y):], Stride: whole.Stride, Rect: r}
}

func TestThresholdsFollowTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		r := m.Bounds()
		a, b := drawGray(t, r), drawGray(t, r)
		level := func(g *image.Gray, x, y int) int { return int(g.GrayAt(x, y).Y) }
		lo, hi := rapid.Uint8().Draw(t, "lo"), ^rapid.Uint8().Draw(t, "hi")
		between := func(v int) bool { return int(lo) <= v && v <= int(hi) }

		check(t, m, func(dst, _ *morph.Mask) *morph.Mask { return morph.Threshold(dst, a, lo, hi) },
			func(x, y int) bool { return between(level(a, x, y)) })
		check(t, m, func(dst, _ *morph.Mask) *morph.Mask { return morph.ThresholdDiff(dst, a, b, lo, hi) },
			func(x, y int) bool { return between(max(level(a, x, y)-level(b, x, y), level(b, x, y)-level(a, x, y))) })
		check(t, m, func(dst, src *morph.Mask) *morph.Mask { return morph.Threshold(dst, src, 0, 254) }, plane(m.Bit).not())

		radius := rapid.IntRange(0, 5).Draw(t, "radius")
		low, high := rapid.IntRange(-300, 20).Draw(t, "low"), rapid.IntRange(-20, 300).Draw(t, "high")
		check(t, m, func(dst, _ *morph.Mask) *morph.Mask { return morph.ThresholdMean(dst, a, radius, low, high) },
			func(x, y int) bool {
				window := image.Rect(x, y, x+1, y+1).Inset(-radius).Intersect(r)
				n, excess := window.Dx()*window.Dy(), 0
				for i := range n {
					excess += level(a, x, y) - level(a, window.Min.X+i%window.Dx(), window.Min.Y+i/window.Dx())
				}
				return low*n <= excess && excess <= high*n
			})
	})
}

func TestThresholdTakesTheLumaOfColours(t *testing.T) {
	img := image.NewNRGBA(image.Rect(4, 4, 7, 5))
	for i, c := range []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}} {
		img.Set(4+i, 4, c)
	}
	if got := morph.Threshold(nil, img, 70, 80); got.String() != "#.." || got.Bounds() != img.Rect {
		t.Errorf("got %v at %v, want red alone", got, got.Bounds())
	}
}

func TestGrayWritesOnlyItsPixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		got := drawGray(t, m.Bounds())
		want := &image.Gray{Pix: bytes.Clone(got.Pix), Stride: got.Stride, Rect: got.Rect}
		draw.Draw(want, want.Rect, m, want.Rect.Min, draw.Src)
		if m.Gray(got); !bytes.Equal(got.Pix, want.Pix) {
			t.Fatal("the bytes differ")
		}
	})
}

func TestOtsuMinimisesTheSpreadWithinClasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pix := rapid.SliceOfN(rapid.Byte(), 1, 60).Draw(t, "pixels")
		spread := func(level int) (total float64) {
			var n, sum [2]float64
			for _, v := range pix {
				class := min(int(v)/level, 1)
				n[class]++
				sum[class] += float64(v)
				total += float64(v) * float64(v)
			}
			return total - sum[0]*sum[0]/max(n[0], 1) - sum[1]*sum[1]/max(n[1], 1)
		}
		got := int(morph.Otsu(&image.Gray{Pix: pix, Stride: len(pix), Rect: image.Rect(0, 0, len(pix), 1)}))
		for level := 1; level < 256; level++ {
			if spread(level) < spread(got)-1e-6 {
				t.Fatalf("level %d is better than %d", level, got)
			}
		}
	})
}
