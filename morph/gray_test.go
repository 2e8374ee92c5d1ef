package morph_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

var grayOperations = map[string]struct {
	at8  func(*image.Gray, image.Image, morph.Element, *morph.Options) *image.Gray
	at16 func(*image.Gray16, image.Image, morph.Element, *morph.Options) *image.Gray16
}{
	"dilate": {morph.DilateGray, morph.DilateGray16}, "erode": {morph.ErodeGray, morph.ErodeGray16},
	"open": {morph.OpenGray, morph.OpenGray16}, "close": {morph.CloseGray, morph.CloseGray16},
	"tophat": {morph.TopHatGray, morph.TopHatGray16}, "blackhat": {morph.BlackHatGray, morph.BlackHatGray16},
	"gradient": {morph.GradientGray, morph.GradientGray16},
}

// levelsOf returns the levels of img at 16 bits, in raster order.
func levelsOf(img image.Image) []int {
	r := img.Bounds()
	levels := make([]int, r.Dx()*r.Dy())
	for i := range levels {
		levels[i] = int(color.Gray16Model.Convert(img.At(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx())).(color.Gray16).Y)
	}
	return levels
}

// defineGray returns the result of each operation, pixel by pixel.
func defineGray(img image.Image, e offsets) map[string][]int {
	r := image.Rectangle{Max: img.Bounds().Size()}
	extreme := func(src []int, sign, outside int) []int {
		dst := slices.Repeat([]int{outside}, len(src))
		for i := range dst {
			for _, d := range e {
				if p := image.Pt(i%r.Dx(), i/r.Dx()).Sub(d.Mul(sign)); p.In(r) {
					dst[i] = sign * max(sign*dst[i], sign*src[p.Y*r.Dx()+p.X])
				}
			}
		}
		return dst
	}
	less := func(a, b []int) []int {
		a = slices.Clone(a)
		for i := range a {
			a[i] = max(a[i]-b[i], 0)
		}
		return a
	}
	src := levelsOf(img)
	dilated, eroded := extreme(src, 1, 0), extreme(src, -1, 0xffff)
	opened, closed := extreme(eroded, 1, 0), extreme(dilated, -1, 0xffff)
	return map[string][]int{
		"dilate": dilated, "erode": eroded, "open": opened, "close": closed,
		"gradient": less(dilated, eroded), "tophat": less(src, opened), "blackhat": less(closed, src),
	}
}

// defineGrayOnBlack is defineGray on a black plane that reaches as far as two probes can.
func defineGrayOnBlack(img image.Image, e offsets) map[string][]int {
	r, reach := img.Bounds(), image.Rect(0, 0, 1, 1)
	for _, d := range e {
		reach = reach.Union(image.Rect(d.X, d.Y, d.X+1, d.Y+1))
	}
	plane := image.NewGray16(image.Rectangle{Min: r.Min.Sub(reach.Size()), Max: r.Max.Add(reach.Size())})
	draw.Draw(plane, r, img, r.Min, draw.Src)
	results := defineGray(plane, e)
	for name, levels := range results {
		results[name] = nil
		for y := range r.Dy() {
			results[name] = append(results[name], levels[(y+reach.Dy())*plane.Rect.Dx()+reach.Dx():][:r.Dx()]...)
		}
	}
	return results
}

// drawGray16 draws noise of 16 or of 10 bits with the bounds r.
func drawGray16(t *rapid.T, r image.Rectangle) *image.Gray16 {
	g, rng := image.NewGray16(r), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	top := rapid.SampledFrom([]int{256, 4}).Draw(t, "top")
	for i := 0; i < len(g.Pix); i += 2 {
		g.Pix[i], g.Pix[i+1] = uint8(rng.IntN(top)), uint8(rng.Uint32())
	}
	return g
}

func TestGrayOperationsFollowTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := masktest.Bounds(t)
		e, points := drawElement(t)
		gray, deep, opts := drawGray(t, r), drawGray16(t, r), drawOptions(t)
		define := defineGray
		if opts != nil && opts.Border == morph.Background {
			define = defineGrayOnBlack
		}
		want8, want16 := define(gray, points), define(deep, points)
		for name, op := range grayOperations {
			own := &image.Gray{Pix: bytes.Clone(gray.Pix), Stride: gray.Stride, Rect: r}
			for _, got := range []*image.Gray{op.at8(nil, gray, e, opts), op.at8(own, own, e, opts), op.at8(new(image.Gray), gray, e, opts)} {
				if got.Rect != r || !slices.Equal(levelsOf(got), want8[name]) {
					t.Fatalf("%s differs, by\n%v", name, e)
				}
			}
			if got := op.at16(nil, deep, e, opts); got.Rect != r || !slices.Equal(levelsOf(got), want16[name]) {
				t.Fatalf("%s differs on 16 bits, by\n%v", name, e)
			}
		}
	})
}

// The sizes reach well beyond what the definition could check.
func TestGrayMorphologyCommutesWithThresholding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := image.Rect(-3, 5, rapid.IntRange(100, 400).Draw(t, "right"), rapid.IntRange(6, 200).Draw(t, "bottom"))
		e, _ := drawElement(t)
		switch size := rapid.IntRange(1, 90); rapid.IntRange(0, 4).Draw(t, "kind") {
		case 0:
			e = morph.Rect(size.Draw(t, "w"), size.Draw(t, "h"))
		case 1:
			e = morph.Disk(size.Draw(t, "radius"))
		case 2:
			n, rises := size.Draw(t, "length"), rapid.Bool().Draw(t, "rises")
			e = morph.Shape(masktest.Paint(image.Rect(0, 0, n, n), func(x, y int) bool { return rises && x+y == n-1 || !rises && x == y }))
		case 3:
			e = morph.Rect(3, 3)
		}
		// Levels that rise away from a few points leave something for every element to do.
		seeds, rng := morph.Not(nil, morph.NewMask(r)), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 9 {
			seeds.SetBit(rng.IntN(r.Max.X), rng.IntN(r.Max.Y), false)
		}
		gray, level := morph.Distance(nil, seeds, &morph.DistanceOptions{Border: morph.Ignore}).Gray(nil), uint8(1+rng.IntN(200))
		opts := &morph.Options{Border: rapid.SampledFrom([]morph.Border{morph.Ignore, morph.Background}).Draw(t, "border")}
		for _, name := range []string{"dilate", "erode", "open", "close"} {
			want := operations[name](nil, morph.Threshold(nil, gray, level, 255), e, opts)
			if !morph.Threshold(nil, grayOperations[name].at8(nil, gray, e, opts), level, 255).Equal(want) {
				t.Fatalf("%s differs at level %d", name, level)
			}
			if deep := grayOperations[name].at16(nil, gray, e, opts); !morph.Threshold(nil, deep, level, 255).Equal(want) {
				t.Fatalf("%s differs on 16 bits at level %d", name, level)
			}
		}
	})
}

func TestGrayElementsOfAnySize(t *testing.T) {
	for _, e := range []morph.Element{morph.Rect(1<<30, 1<<30), morph.Disk(8192)} {
		if got := morph.ErodeGray(nil, grays([]uint8{5, 9, 7}, []uint8{8, 6, 3}), e, nil); !bytes.Equal(got.Pix, []uint8{3, 3, 3, 3, 3, 3}) {
			t.Errorf("got %v, want the least level throughout", got.Pix)
		}
	}
}
