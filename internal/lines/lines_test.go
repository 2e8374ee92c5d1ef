package lines_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/internal/lines"
	"github.com/crescent/crescent/internal/pixels"
)

func TestTraceJoinsALineAcrossADisc(t *testing.T) {
	var tracer lines.Tracer
	centre := r2.Vec{X: 70.3, Y: 64.6}
	for polarity, ink := range map[lines.Polarity]uint8{lines.Dark: 118, lines.Light: 138} {
		for degrees := 0.0; degrees < 180; degrees += 15 {
			canvas, ground := image.NewRGBA(image.Rect(0, 0, 140, 130)), color.Gray{Y: 128}
			draw.Draw(canvas, canvas.Rect, image.NewUniform(ground), image.Point{}, draw.Src)
			arm := r2.Rotate(r2.Vec{X: 50}, degrees*math.Pi/180, r2.Vec{})
			paint.Line(canvas, r2.Sub(centre, arm), r2.Add(centre, arm), 2, color.Gray{Y: ink})
			paint.Disc(canvas, centre, 14, ground)
			runs := tracer.Trace(pixels.Gray(nil, canvas, pixels.Luma), canvas.Rect.Inset(3))
			found := lines.Join(runs[polarity], 16)
			if len(found) != 1 || len(runs[1-polarity]) > 0 {
				t.Fatalf("ink %d at %g°: %d segments, and %d of the other polarity", ink, degrees, len(found), len(runs[1-polarity]))
			}
			s := found[0]
			if aside := r2.Cross(r2.Sub(r2.Add(centre, arm), s.Centre), s.Dir); math.Abs(aside) > 0.2 || math.Abs(s.To-s.From-100) > 4 {
				t.Errorf("ink %d at %g°: %.2f pixels aside and %.0f long", ink, degrees, aside, s.To-s.From)
			}
		}
	}
}
