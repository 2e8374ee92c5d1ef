package paint_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame/paint"
)

func TestShapesCoverTheirAreas(t *testing.T) {
	const far = 1 << 22
	at := func(x, y float64) r2.Vec { return r2.Vec{X: far + x, Y: y} }
	for name, c := range map[string]struct {
		draw func(*image.RGBA)
		area float64
	}{
		"level":         {func(m *image.RGBA) { paint.Line(m, at(5, 5), at(25, 5), 3, color.White) }, 23 * 3},
		"slanting":      {func(m *image.RGBA) { paint.Line(m, at(35, 5), at(5, 45), 2, color.White) }, 52 * 2},
		"point":         {func(m *image.RGBA) { paint.Line(m, at(9, 9), at(9, 9), 4, color.White) }, 16},
		"endless":       {func(m *image.RGBA) { paint.Line(m, at(20, -1e12), at(20, 1e12), 1, color.White) }, 50},
		"not finite":    {func(m *image.RGBA) { paint.Line(m, at(math.NaN(), 3), at(20, math.Inf(1)), 1, color.White) }, 0},
		"endless width": {func(m *image.RGBA) { paint.Disc(m, at(20, 20), math.Inf(1), color.White) }, 0},
		"disc":          {func(m *image.RGBA) { paint.Disc(m, at(20.3, 20), 10, color.White) }, 100 * math.Pi},
		"ring":          {func(m *image.RGBA) { paint.Ring(m, at(20, 20), 15, 2, color.Alpha{A: 128}) }, 30 * math.Pi},
		"path": {func(m *image.RGBA) {
			paint.Path(m, []r2.Vec{at(5, 10), at(35, 10), at(15, 10)}, 6, color.Alpha{A: 128}) // back over itself
		}, (30*6 + 9*math.Pi) / 2},
		"outline": {func(m *image.RGBA) {
			paint.Outline(m, []image.Point{{far + 5, 5}, {far + 25, 5}, {far + 25, 15}, {far + 5, 15}}, 1, color.White)
		}, 60},
		"no outline": {func(m *image.RGBA) { paint.Outline(m, []r2.Vec{}, 1, color.White) }, 0},
		"far text":   {func(m *image.RGBA) { paint.Text(m, at(1e12, 20), "8", 1e9, color.White) }, 0},
		"fill": {func(m *image.RGBA) {
			paint.Fill(m, &image.Gray{Pix: []uint8{255, 255, 0, 51}, Stride: 4, Rect: image.Rect(far-1, 3, far+3, 4)}, color.White)
		}, 1.2},
		"tint": {func(m *image.RGBA) {
			paint.Tint(m, &image.Gray{Pix: []uint8{9, 200, 0, 51}, Stride: 4, Rect: image.Rect(far-1, 3, far+3, 4)}, 0.4)
		}, 0.8},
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

func TestTextIsCentred(t *testing.T) {
	img := image.NewRGBA(image.Rect(-90, -70, -30, -30))
	paint.Text(img, r2.Vec{X: -60, Y: -50}, "808", 20, color.White)
	var sum r2.Vec
	area := 0.0
	for i := range len(img.Pix) / 4 {
		ink := float64(img.Pix[4*i]) / 255
		sum, area = r2.Add(sum, r2.Scale(ink, r2.Vec{X: float64(i%60 - 30), Y: float64(i/60 - 20)})), area+ink
	}
	if off := r2.Scale(1/area, sum); area < 100 || r2.Norm(off) > 0.4 {
		t.Errorf("the text covers %.0f pixels, %v from its centre", area, off)
	}
}

func BenchmarkPaint(b *testing.B) {
	canvas, middle := black(1920, 1080), r2.Vec{X: 960, Y: 540}
	var contour []r2.Vec
	for a := 0.0; a < 2*math.Pi; a += 1.0 / 200 {
		contour = append(contour, r2.Rotate(r2.Vec{X: 960, Y: 340}, a, middle))
	}
	shape := black(1920, 1080)
	paint.Disc(shape, middle, 400, color.White)
	for name, draw := range map[string]func(){
		"Canvas":  func() { paint.Canvas(shape) },
		"Line":    func() { paint.Line(canvas, r2.Vec{}, middle, 2, color.White) },
		"Outline": func() { paint.Outline(canvas, contour, 2, color.White) },
		"Ring":    func() { paint.Ring(canvas, middle, 200, 2, color.White) },
		"Text":    func() { paint.Text(canvas, middle, "1234", 20, color.White) },
		"Fill":    func() { paint.Fill(canvas, shape, color.White) },
		"Tint":    func() { paint.Tint(canvas, shape, 0.5) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.ReportAllocs(); b.Loop(); {
				draw()
			}
		})
	}
}
