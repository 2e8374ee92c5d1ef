package vision

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/morph"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
)

// drawStages hands out a picture of each stage of [Extract].
func drawStages(debug func(string, image.Image), first, second *evidence.Shot, c *evidence.Comparison, r Result) {
	debug("before", first.View.Image())
	debug("after", second.View.Image())
	circles := newOverlay(second.View.Image())
	circles.paint(c.Pixels.Intruder, color.NRGBA{230, 40, 40, 110})
	drawSteps(debug, c.Pixels.Difference, c.Pixels.Steps, circles)
	drawResult(debug, second.Image, r)
}

// drawSteps hands out steps 1 to 8, the last drawn on circles.
func drawSteps(debug func(string, image.Image), difference *image.Gray, steps *diff.Steps, circles overlay) {
	stretched := &image.Gray{Pix: slices.Clone(difference.Pix), Stride: difference.Stride, Rect: difference.Rect}
	brightest := max(int(slices.Max(stretched.Pix)), 64) // noise alone stays dark
	for i, v := range stretched.Pix {
		stretched.Pix[i] = uint8(int(v) * 255 / brightest)
	}
	debug("difference", stretched)
	debug("step1-threshold", steps.Changed)
	debug("step2-close", steps.Closed)
	debug("step3-fill", steps.Filled)
	debug("step4-open-tall", steps.Tall)
	debug("step5-open-wide", steps.Wide)
	debug("step6-intersect", steps.Both)
	debug("step7-blobs", blob.Mask(nil, steps.Both.Bounds(), steps.Blobs...))
	for _, c := range steps.Circles {
		circles.ring(c, 2, color.NRGBA{0, 200, 70, 255})
	}
	debug("step8-circles", circles.RGBA)
}

// drawResult hands out step 9, drawn on the second photo.
func drawResult(debug func(string, image.Image), after image.Image, r Result) {
	move := newOverlay(after)
	cell := r.Board.lattice.CellSize()
	for _, sq := range r.Points {
		move.ring(circle.Circle{Center: r.Board.Pixel(sq), Radius: 0.55 * cell}, cell/16, amber)
	}
	for _, m := range r.Moves {
		move.arrow(r.Board.Pixel(m.From), r.Board.Pixel(m.To), cell/10, color.NRGBA{0, 110, 255, 230})
	}
	debug("step9-move", move.RGBA)
}

var amber = color.NRGBA{255, 110, 0, 255}

// An overlay is a copy of a picture to draw marks on.
type overlay struct{ *image.RGBA }

func newOverlay(img image.Image) overlay {
	o := overlay{image.NewRGBA(img.Bounds())}
	draw.Draw(o.RGBA, o.Rect, img, o.Rect.Min, draw.Src)
	return o
}

func (o overlay) paint(m *morph.Mask, c color.Color) {
	gray := m.Gray(nil)
	alpha := &image.Alpha{Pix: gray.Pix, Stride: gray.Stride, Rect: gray.Rect}
	draw.DrawMask(o.RGBA, gray.Rect, image.NewUniform(c), image.Point{}, alpha, gray.Rect.Min, draw.Over)
}

func (o overlay) ring(ring circle.Circle, width float64, c color.Color) {
	paint.Ring(o.RGBA, ring.Center, ring.Radius, width, c)
}

func (o overlay) arrow(from, to r2.Vec, width float64, c color.Color) {
	paint.Line(o.RGBA, from, to, width, c)
	back := r2.Add(to, r2.Scale(4*width, r2.Unit(r2.Sub(from, to))))
	for _, angle := range []float64{-0.5, 0.5} {
		paint.Line(o.RGBA, to, r2.Rotate(back, angle, to), width, c)
	}
}
