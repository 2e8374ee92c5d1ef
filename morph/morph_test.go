package morph_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// define returns what each of the operations is defined to give.
func define(m *morph.Mask, e offsets, border morph.Border) map[string]plane {
	src, r := plane(m.Bit), m.Bounds()
	dilated, eroded := src.dilate(e).within(e.reach(r), false), src.erode(e).within(e.reach(r), false)
	opened, closed := eroded.dilate(e), dilated.erode(e)
	if border == morph.Ignore {
		eroded = src.within(r, true).erode(e).within(r, false)
		opened, closed = eroded.dilate(e), dilated.within(r, true).erode(e)
	}
	opened, closed = opened.within(r, false), closed.within(r, false)
	return map[string]plane{
		"dilate": dilated, "erode": eroded, "open": opened, "close": closed,
		"gradient": dilated.and(eroded.not()), "tophat": src.and(opened.not()), "blackhat": closed.and(src.not()),
	}
}

func drawOptions(t *rapid.T) *morph.Options {
	return rapid.SampledFrom([]*morph.Options{nil, {Workers: 2}, {Border: morph.Ignore}, {Border: morph.Background}}).Draw(t, "options")
}

func TestOperationsFollowTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, opts := drawMask(t), drawOptions(t)
		e, points := drawElement(t)
		border := morph.Background
		if opts != nil {
			border = opts.Border
		}
		for name, want := range define(m, points, border) {
			t.Logf("%s by\n%v", name, e)
			check(t, m, func(dst, src *morph.Mask) *morph.Mask { return operations[name](dst, src, e, opts) }, want)
		}
	})
}

func TestHitOrMissFollowsItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, opts := drawMask(t), drawOptions(t)
		hit, hits := drawElement(t)
		miss, misses := drawElement(t)
		src := plane(m.Bit)
		want := src.within(m.Bounds(), opts != nil && opts.Border == morph.Ignore).erode(hits).and(src.not().erode(misses))
		check(t, m, func(dst, src *morph.Mask) *morph.Mask { return morph.HitOrMiss(dst, src, hit, miss, opts) }, want)
	})
}

// shifted dilates by the definition too, but a whole mask at a time, which is quick
// enough for masks of many bands and for large elements.
func shifted(m *morph.Mask, e offsets, sign int) *morph.Mask {
	sum := morph.NewMask(m.Bounds())
	var moved *morph.Mask
	for _, d := range e {
		moved = morph.Crop(moved, m, m.Bounds().Sub(d.Mul(sign)))
		morph.Or(sum, sum, morph.Translate(moved, moved, d.Mul(sign)))
	}
	return sum
}

func TestBandsJoinUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := image.Rect(0, 0, rapid.IntRange(1, 700).Draw(t, "width"), rapid.IntRange(100, 400).Draw(t, "height"))
		m := masktest.Draw(t, r)
		e, points := drawElement(t)
		checkByShifting(t, m, e, points)
	})
}

func checkByShifting(t rapid.TB, m *morph.Mask, e morph.Element, points offsets) {
	r := m.Bounds()
	padded := morph.Crop(nil, m, points.reach(points.reach(r)))
	dilate := func(m *morph.Mask) *morph.Mask { return shifted(m, points, 1) }
	erode := func(m *morph.Mask) *morph.Mask { return morph.Not(nil, shifted(morph.Not(nil, m), points, -1)) }
	dilated, eroded := dilate(padded), erode(padded)
	for name, want := range map[string]*morph.Mask{"dilate": dilated, "erode": eroded, "open": dilate(eroded), "close": erode(dilated)} {
		if !operations[name](nil, m, e, nil).Equal(morph.Crop(nil, want, r)) {
			t.Fatalf("%s by\n%v\ndiffers", name, e)
		}
	}
}

// Stripes of unlike density make bands that a core settles wholly, partly or not at all.
func TestSettledRowsJoinUp(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 60 {
		m := morph.NewMask(image.Rect(0, 0, 1+rng.IntN(400), 100+rng.IntN(400)))
		for y, percent := 0, 50; y < m.Bounds().Dy(); y++ {
			if rng.IntN(40) == 0 {
				percent = []int{0, 2, 20, 80, 98, 100}[rng.IntN(6)]
			}
			for x := range m.Bounds().Dx() {
				m.SetBit(x, y, rng.IntN(100) < percent)
			}
		}
		size := image.Pt(1+rng.IntN(1+round*round/40), 8+rng.IntN(12))
		e := morph.Rect(size.X, size.Y)
		switch round % 3 {
		case 1:
			e = morph.Disk(size.Y - 2)
		case 2: // a core that is away from the origin
			shape := morph.NewMask(image.Rectangle{Max: size.Mul(2)})
			shape.SetRect(image.Rectangle{Max: size}, true)
			shape.SetBit(2*size.X-1, 2*size.Y-1, true)
			e = morph.Shape(shape)
		}
		checkByShifting(t, m, e, offsetsOf(morph.MustParse(e.String())))
	}
}

// Boxes nested about the origin share their passes in every way that there is.
func TestNestedBoxesShareTheirPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := morph.NewMask(image.Rect(-9, -6, 10, 7))
		for reach := rapid.IntRange(0, 2).Draw(t, "reach"); reach < 10; reach += rapid.IntRange(1, 4).Draw(t, "step") {
			top := rapid.IntRange(-6, 6).Draw(t, "top")
			shape.SetRect(image.Rect(-reach, top, reach+1, top+rapid.IntRange(1, 5).Draw(t, "height")), true)
		}
		checkByShifting(t, masktest.Draw(t, image.Rect(0, 0, 150, 40)), morph.Shape(shape), offsetsOf(shape))
	})
}

func TestALineDilatesAlikeAtEveryRow(t *testing.T) {
	r := image.Rect(0, 0, 70, 30)
	for y := range r.Dy() {
		line := masktest.Paint(r, func(_, row int) bool { return row == y })
		want := masktest.Paint(r, func(_, row int) bool { return y-4 <= row && row <= y+4 })
		if !morph.Dilate(morph.Not(nil, line), line, morph.Rect(3, 9), nil).Equal(want) {
			t.Errorf("the dilation of row %d differs", y)
		}
	}
}

func TestLargeDisksAgreeWithTheDistanceTransform(t *testing.T) {
	m := morph.NewMask(image.Rect(-5, 7, 400, 300))
	for i := range 6 {
		m.SetBit(i*i*i*37%400, 7+i*58, true)
	}
	distance := morph.Distance(nil, morph.Not(nil, m), &morph.DistanceOptions{Border: morph.Ignore})
	for _, r := range []int{11, 25, 31, 32, 33, 64, 100, 600} {
		want := masktest.Paint(m.Bounds(), func(x, y int) bool { return distance.At(x, y) <= float32(r) })
		if !morph.Dilate(nil, m, morph.Disk(r), nil).Equal(want) {
			t.Errorf("dilation by a disk of radius %d differs", r)
		}
		if got := morph.Erode(nil, morph.Not(nil, m), morph.Disk(r), &morph.Options{Border: morph.Ignore}); !morph.Not(got, got).Equal(want) {
			t.Errorf("erosion by a disk of radius %d differs", r)
		}
	}
}

func TestOpeningAndClosingObeyTheirLaws(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		e, _ := drawElement(t)
		opened, closed := morph.Open(nil, m, e, nil), morph.Close(nil, m, e, nil)
		if morph.AndNot(nil, opened, m).Count() > 0 || morph.AndNot(nil, m, closed).Count() > 0 {
			t.Fatal("the opening gained a pixel, or the closing lost one")
		}
		if !morph.Open(nil, opened, e, nil).Equal(opened) || !morph.Close(nil, closed, e, nil).Equal(closed) {
			t.Fatal("not idempotent")
		}
		by := image.Pt(37, -11)
		if !morph.Close(nil, morph.Translate(nil, m, by), e, nil).Equal(morph.Translate(nil, closed, by)) {
			t.Fatal("the closing depends on the origin")
		}
	})
}

func TestElementsOfAnySize(t *testing.T) {
	m := morph.MustParse(".... .#.. ...#")
	huge := morph.Rect(math.MaxInt, math.MaxInt)
	if got := morph.Dilate(nil, m, huge, nil).Count(); got != 12 {
		t.Errorf("the dilation has %d pixels, want all 12", got)
	}
	if got, want := morph.Close(nil, m, huge, nil), morph.Close(nil, m, morph.Rect(5, 5), nil); !got.Equal(want) {
		t.Errorf("the closing is\n%v\nwant\n%v", got, want)
	}
	if got := morph.Gradient(nil, m, morph.Disk(8192), nil).Count(); got != 12 {
		t.Errorf("the gradient has %d pixels, want all 12", got)
	}
	if !morph.Erode(nil, m, morph.Element{}, nil).Equal(m) {
		t.Error("the zero element is not the origin alone")
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	m := masktest.Named(t, "parts")
	m = morph.Crop(nil, m, m.Bounds().Inset(-700))
	for _, e := range []morph.Element{morph.Disk(6), morph.Rect(70, 21)} {
		for name, op := range operations {
			shared := morph.Copy(nil, m)
			if !op(shared, shared, e, &morph.Options{Workers: 3}).Equal(op(nil, m, e, nil)) {
				t.Errorf("%s differs", name)
			}
		}
	}
}

func TestReuseAllocatesNothing(t *testing.T) {
	if masktest.Race {
		t.Skip("the race detector empties pools at random")
	}
	src := morph.Crop(nil, masktest.Named(t, "parts"), image.Rect(0, 0, 300, 200))
	gray, shape := src.Gray(nil), morph.Shape(morph.MustParse("#.# .#. ##."))
	colour, distance := image.NewRGBA(gray.Rect), new(morph.DistanceMap)
	steps := map[string]step{
		"fill":      fillHoles,
		"border":    func(dst, src *morph.Mask) *morph.Mask { return morph.ClearBorder(dst, src, nil) },
		"flood":     func(dst, src *morph.Mask) *morph.Mask { return morph.Flood(dst, src, image.Pt(9, 9), nil) },
		"disk":      func(dst, src *morph.Mask) *morph.Mask { return morph.Close(dst, src, morph.Disk(40), nil) },
		"crop":      func(dst, src *morph.Mask) *morph.Mask { return morph.Crop(dst, src, gray.Rect) },
		"threshold": func(dst, _ *morph.Mask) *morph.Mask { return morph.ThresholdDiff(dst, gray, colour, 9, 255) },
		"mean":      func(dst, _ *morph.Mask) *morph.Mask { return morph.ThresholdMean(dst, gray, 5, 0, 255) },
		"sauvola":   func(dst, _ *morph.Mask) *morph.Mask { return morph.ThresholdSauvola(dst, gray, 5, 0.2) },
		"otsu":      func(dst, _ *morph.Mask) *morph.Mask { return morph.Threshold16(dst, gray, morph.Otsu16(gray), 65535) },
		"thin":      func(dst, src *morph.Mask) *morph.Mask { return morph.Thin(dst, src, &morph.ThinOptions{Prune: 5}) },
		"top-hat":   func(dst, src *morph.Mask) *morph.Mask { morph.TopHatGray(gray, src, shape, nil); return dst },
		"unpack":    func(dst, src *morph.Mask) *morph.Mask { src.Gray(gray); return dst },
		"distance":  func(dst, src *morph.Mask) *morph.Mask { morph.Distance(distance, src, nil); return dst },
	}
	for name, op := range operations {
		steps[name+" rect"], steps[name+" shape"] = with(op, morph.Rect(20, 7)), with(op, shape)
	}
	for name, do := range steps {
		dst := morph.Copy(nil, src)
		if n := testing.AllocsPerRun(10, func() { do(do(dst, src), dst) }); n > 0 {
			t.Errorf("%s allocates %v times", name, n)
		}
	}
}

func TestMistakesPanicByName(t *testing.T) {
	small, large := morph.MustParse("#"), morph.MustParse("##")
	for want, mistake := range map[string]func(){
		"0×3 has no pixels":     func() { morph.Rect(0, 3) },
		"radius of -1":          func() { morph.Disk(-1) },
		"shape has no pixels":   func() { morph.Shape(morph.MustParse("..")) },
		"different bounds":      func() { morph.And(nil, small, large) },
		"negative or too large": func() { morph.NewMask(image.Rect(0, 0, math.MaxInt, math.MaxInt)) },
		`row "#x"`:              func() { morph.MustParse("## #x") },
		"negative radius":       func() { morph.ThresholdMean(nil, small, -1, 0, 0) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "morph: ") || !strings.Contains(got, want) {
					t.Errorf("panicked with %q, want %q in it", got, want)
				}
			}()
			mistake()
		}()
	}
}
