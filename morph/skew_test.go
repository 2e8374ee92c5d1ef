package morph_test

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// page returns lines of letter-like marks, turned by angle about the middle.
func page(size image.Point, angle float64) *morph.Mask {
	straight, rng := morph.NewMask(image.Rectangle{Max: size}.Sub(size.Div(2))), rand.New(rand.NewPCG(3, 3))
	text, unit := straight.Bounds().Inset(size.X/8), max(size.X/500, 1)
	for y := text.Min.Y; y < text.Max.Y; y += 17 * unit {
		for x := text.Min.X + rng.IntN(9*unit); x < text.Max.X; x += unit * (2 + rng.IntN(3) + 6*(rng.IntN(9)/8)) {
			straight.SetRect(image.Rect(x, y-unit*(6+3*(rng.IntN(4)/3)), x+unit*(1+rng.IntN(2)), y+3*unit*(rng.IntN(8)/7)), true)
		}
	}
	sin, cos := math.Sincos(angle)
	return masktest.Paint(straight.Bounds(), func(x, y int) bool {
		return straight.Bit(int(math.Round(float64(x)*cos+float64(y)*sin)), int(math.Round(float64(y)*cos-float64(x)*sin)))
	})
}

func TestSkewFindsTheAngleOfLines(t *testing.T) {
	for _, degrees := range []float64{0, 0.15, -0.4, 2.75, -9.3, 21, -38} {
		m := page(image.Pt(1000, 800), degrees*math.Pi/180)
		for _, m := range []*morph.Mask{m, morph.Not(nil, m)} {
			if angle, confidence := morph.Skew(m); math.Abs(angle*180/math.Pi-degrees) > 0.05 || confidence < 0.7 {
				t.Errorf("got %.3f° with a confidence of %.2f, want %v°", angle*180/math.Pi, confidence, degrees)
			}
		}
	}
}

func TestSkewDoubtsWhatHasNoLines(t *testing.T) {
	r, rng := image.Rect(-300, -300, 300, 300), rand.New(rand.NewPCG(4, 4))
	for name, on := range map[string]func(x, y int) bool{
		"noise":  func(_, _ int) bool { return rng.IntN(5) == 0 },
		"a disk": func(x, y int) bool { return x*x+y*y < 200*200 },
		"blank":  func(_, _ int) bool { return false },
		"black":  func(_, _ int) bool { return true },
	} {
		if _, confidence := morph.Skew(masktest.Paint(r, on)); confidence >= 0.5 {
			t.Errorf("%s has a confidence of %.2f", name, confidence)
		}
	}
}

func TestSkewTakesAnyMask(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		if rapid.Bool().Draw(t, "long") {
			m = morph.Crop(nil, m, image.Rectangle{m.Bounds().Min, m.Bounds().Max.Add(image.Pt(rapid.IntRange(0, 3000).Draw(t, "more"), 0))})
		}
		if angle, confidence := morph.Skew(m); !(math.Abs(angle) <= math.Pi/4+1e-9 && 0 <= confidence && confidence <= 1) {
			t.Fatalf("got %v and %v", angle, confidence)
		}
	})
}
