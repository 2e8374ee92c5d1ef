package diff_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
)

// clutter returns a picture of overlapping blocks.
func clutter(seed uint64, r image.Rectangle) *image.Gray {
	rng, img := rand.New(rand.NewPCG(seed, 1)), image.NewGray(r)
	fill(img, r, 120)
	for range 150 {
		corner := r.Min.Add(image.Pt(rng.IntN(r.Dx()), rng.IntN(r.Dy())))
		fill(img, image.Rectangle{corner, corner.Add(image.Pt(2+rng.IntN(r.Dx()/8), 2+rng.IntN(r.Dy()/8)))}, uint8(40+rng.IntN(160)))
	}
	return img
}

func fill(img draw.Image, r image.Rectangle, level uint8) {
	draw.Draw(img, r, image.NewUniform(color.Gray{Y: level}), image.Point{}, draw.Src)
}

// pixelsOff returns the farthest apart that two motions take a corner of r.
func pixelsOff(g, h grid.Homography, r image.Rectangle) (most float64) {
	for _, p := range []image.Point{r.Min, r.Max, {r.Min.X, r.Max.Y}, {r.Max.X, r.Min.Y}} {
		corner := r2.Vec{X: float64(p.X), Y: float64(p.Y)}
		most = max(most, r2.Norm(r2.Sub(g.Apply(corner), h.Apply(corner))))
	}
	return most
}

func shift(x, y float64) grid.Homography { return grid.Similarity(1, 0, r2.Vec{X: x, Y: y}) }

func ExampleAlign() {
	golden := clutter(1, image.Rect(0, 0, 200, 150))
	sample := grid.WarpGray(nil, golden, grid.Similarity(1, 0.05, r2.Vec{X: 12.5, Y: -8}), golden.Rect, nil)

	h, err := diff.Align(golden, sample, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("turned by %.3f, and moved by %.1f\n", math.Atan2(h[3], h[0]), h.Apply(r2.Vec{}))
	// Output: turned by 0.050, and moved by {12.5 -8.0}
}

func TestAlignRecoversAnyMotion(t *testing.T) {
	frame := image.Rect(-120, -90, 120, 90)
	for seed := range uint64(16) {
		rng, model := rand.New(rand.NewPCG(seed, 2)), diff.Model(seed%4)
		upTo := func(most float64) float64 { return most * (2*rng.Float64() - 1) }
		want := grid.Identity()
		switch scale := 1 + upTo(0.12); model {
		case diff.Homography:
			want = grid.Homography{scale, 0, 0, 0, scale, 0, upTo(3e-4), upTo(3e-4), 1}
		case diff.Affine:
			want = grid.Homography{scale + upTo(0.03), upTo(0.03), 0, 0, scale, 0, 0, 0, 1}
		}
		if model != diff.Shift {
			want = want.Then(grid.Rotation(upTo(0.33), r2.Vec{}))
		}
		want = want.Then(shift(upTo(50), upTo(40)))
		scene := clutter(seed, frame.Inset(-80))
		b := grid.WarpGray(nil, scene, want, frame, nil)
		if seed >= 8 { // other light, noise, and a thing in the way
			draw.Draw(b, image.Rectangle{Min: frame.Min}, clutter(99, frame), frame.Min, draw.Src)
			for i, v := range b.Pix {
				b.Pix[i] = uint8(20 + float64(v)*(0.5+0.4*float64(i%b.Stride)/240) + 2*rng.NormFloat64())
			}
		}
		got, err := diff.Align(scene.SubImage(frame), b, &diff.AlignOptions{Model: model})
		if off := pixelsOff(got, want, frame); err != nil || !(off < []float64{0.1, 0.1, 0.3, 1}[model]) {
			t.Errorf("seed %d, model %d: %.2f pixels off, %v", seed, model, off, err)
		}
	}
}

func TestAlignHardScenes(t *testing.T) {
	frame := image.Rect(0, 0, 320, 320)
	wide := frame.Inset(-60)
	sparse, marked, strip := image.NewGray(wide), image.NewGray(wide), clutter(3, image.Rect(-60, -60, 1300, 100))
	fill(sparse, image.Rect(-60, 40, 70, 90), 255)
	fill(sparse, image.Rect(20, 200, 70, 290), 255)
	for i := range 22 * 22 {
		fill(marked, image.Rect(0, 0, 10, 10).Add(wide.Min).Add(image.Pt(i%22, i/22).Mul(20)), 200)
	}
	plain := image.NewGray(wide)
	copy(plain.Pix, marked.Pix)
	fill(marked, image.Rect(100, 90, 150, 130), 200)
	fill(marked, image.Rect(200, 220, 230, 270), 0)
	for name, c := range map[string]struct {
		scene  *image.Gray
		a, b   image.Rectangle
		motion grid.Homography
		guess  grid.Homography
	}{
		"sparse":              {scene: sparse, a: frame, b: frame, motion: grid.Similarity(1, 0.01, r2.Vec{X: 5, Y: -4})},
		"a pattern":           {scene: plain, a: frame, b: frame, motion: shift(4.3, -2.5)},
		"a pattern, far":      {scene: marked, a: frame, b: frame, motion: shift(43.3, -22.5)},
		"a strip":             {scene: strip, a: image.Rect(0, 0, 1200, 40), b: image.Rect(0, 0, 1200, 40), motion: shift(9.5, 3)},
		"a part":              {scene: clutter(4, wide), a: image.Rect(100, 100, 200, 180), b: frame, motion: shift(-7, 5.5)},
		"upside down, a hint": {clutter(5, wide), frame, frame, grid.Rotation(3, r2.Vec{X: 150, Y: 160}), grid.Rotation(math.Pi, r2.Vec{X: 160, Y: 160})},
	} {
		got, err := diff.Align(c.scene.SubImage(c.a), grid.WarpGray(nil, c.scene, c.motion, c.b, nil), &diff.AlignOptions{Guess: c.guess})
		if off := pixelsOff(got, c.motion, c.a); err != nil || !(off < 0.2) {
			t.Errorf("%s: %.2f pixels off, %v", name, off, err)
		}
	}
}

// tenBits returns img as a camera of 10 bits stores it.
func tenBits(img *image.Gray) *image.Gray16 {
	deep := image.NewGray16(img.Rect)
	for i, v := range img.Pix {
		deep.Pix[2*i], deep.Pix[2*i+1] = v>>6, v<<2
	}
	return deep
}

func TestAlignKeepsCoordinatesAndReadsAnyDepth(t *testing.T) {
	a := clutter(6, image.Rect(0, 0, 120, 100).Add(image.Pt(1<<22, -1<<22)))
	b := grid.WarpGray(nil, a, shift(6, 3), a.Rect, nil)
	want, err := diff.Align(a, b, nil)
	if off := pixelsOff(want, shift(6, 3), a.Rect); err != nil || !(off < 0.1) {
		t.Fatalf("%.2f pixels off, %v", off, err)
	}
	if got, err := diff.Align(tenBits(a), b, nil); got != want {
		t.Errorf("10 bits: got %v, %v; want %v", got, err, want)
	}
}

func TestAlignRefuses(t *testing.T) {
	r := image.Rect(0, 0, 160, 120)
	scene, blank, stripes := clutter(1, r), image.NewGray(r), image.NewGray(r)
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range stripes.Pix {
		stripes.Pix[i] = uint8(120 + 80*math.Sin(float64(i%160+i/160*2)/9) + 2*rng.NormFloat64())
	}
	for name, c := range map[string][2]image.Image{
		"another scene": {scene, clutter(2, r)}, "first blank": {blank, scene}, "second blank": {scene, blank},
		"stripes": {stripes, stripes}, "empty": {scene, new(image.Gray)}, "tiny": {scene.SubImage(image.Rect(0, 0, 99, 9)), scene},
	} {
		for _, model := range []diff.Model{diff.Shift, diff.Homography} {
			if h, err := diff.Align(c[0], c[1], &diff.AlignOptions{Model: model}); !errors.Is(err, diff.ErrNoMatch) {
				t.Errorf("%s, model %d: got %v, %v", name, model, h, err)
			}
		}
	}
	for _, guess := range []grid.Homography{{math.NaN()}, {1, 2, 3, 2, 4, 6, 0, 0, 1}, shift(1e30, 0)} {
		if h, err := diff.Align(scene, scene, &diff.AlignOptions{Guess: guess}); !errors.Is(err, diff.ErrNoMatch) {
			t.Errorf("guess %v: got %v, %v", guess, h, err)
		}
	}
}

func BenchmarkAlign(b *testing.B) {
	for _, side := range []int{160, 640, 3000} {
		b.Run(fmt.Sprint("side=", side), func(b *testing.B) {
			first := clutter(1, image.Rect(0, 0, side, side))
			second := grid.WarpGray(nil, first, grid.Similarity(1, 0.01, r2.Vec{X: 5, Y: -3}), first.Rect, nil)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := diff.Align(first, second, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAlignAWholeWithItsPart(t *testing.T) {
	whole := clutter(3, image.Rect(0, 0, 400, 300))
	part := *whole.SubImage(image.Rect(20, 12, 130, 110)).(*image.Gray)
	part.Rect = part.Rect.Sub(part.Rect.Min)
	for name, b := range map[string]image.Image{"grey": &part, "alpha": (*image.Alpha)(&part)} {
		h, err := diff.Align(whole, b, nil)
		if got := h.Apply(r2.Vec{X: 70, Y: 62}); err != nil || r2.Norm(r2.Sub(got, r2.Vec{X: 50, Y: 50})) > 0.1 {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}
