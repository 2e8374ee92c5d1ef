package paint_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/paint"
)

func TestShapesCoverTheirAreas(t *testing.T) {
	const far = 1 << 22
	at := func(x, y float64) r2.Vec { return r2.Vec{X: far + x, Y: y} }
	for name, c := range map[string]struct {
		draw func(*image.RGBA)
		area float64
	}{
		"level":      {func(m *image.RGBA) { paint.Line(m, at(5, 5), at(25, 5), 3, color.White) }, 23 * 3},
		"slanting":   {func(m *image.RGBA) { paint.Line(m, at(35, 5), at(5, 45), 2, color.White) }, 52 * 2},
		"point":      {func(m *image.RGBA) { paint.Line(m, at(9, 9), at(9, 9), 4, color.White) }, 16},
		"endless":    {func(m *image.RGBA) { paint.Line(m, at(20, -1e12), at(20, 1e12), 1, color.White) }, 50},
		"not finite": {func(m *image.RGBA) { paint.Line(m, at(math.NaN(), 3), at(20, math.Inf(1)), 1, color.White) }, 0},
		"disc":       {func(m *image.RGBA) { paint.Disc(m, at(20.3, 20), 10, color.White) }, 100 * math.Pi},
		"ring":       {func(m *image.RGBA) { paint.Ring(m, at(20, 20), 15, 2, color.Alpha{A: 128}) }, 30 * math.Pi},
	} {
		img := image.NewRGBA(image.Rect(far, 0, far+50, 50))
		c.draw(img)
		area := 0.0
		for i := 3; i < len(img.Pix); i += 4 {
			area += float64(img.Pix[i]) / 255
		}
		if math.Abs(area-c.area) > 0.02*c.area {
			t.Errorf("%s covers %.1f pixels, want %.1f", name, area, c.area)
		}
	}
}
