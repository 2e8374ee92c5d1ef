package vision

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/morph"
)

// drawStages hands out a picture of each stage of [Extract].
func drawStages(debug func(string, image.Image), first, second *shot, ev *evidence, r Result) {
	debug("before", first.view.Image())
	debug("after", second.view.Image())
	circles := newOverlay(second.view.Image())
	circles.paint(ev.change.Intruder, color.NRGBA{230, 40, 40, 110})
	drawSteps(debug, ev.change.Difference, ev.change.Steps, circles)
	drawResult(debug, second.img, r)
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

// stroke paints, with soft edges, the pixels of box that are within width/2 of a shape.
func (o overlay) stroke(box r2.Box, width float64, c color.Color, distance func(r2.Vec) float64) {
	r := image.Rect(int(box.Min.X), int(box.Min.Y), int(box.Max.X), int(box.Max.Y)).Inset(-int(width) - 2).Intersect(o.Rect)
	alpha := image.NewAlpha(r)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			inside := width/2 + 0.5 - distance(r2.Vec{X: float64(x), Y: float64(y)})
			alpha.SetAlpha(x, y, color.Alpha{uint8(255 * min(max(inside, 0), 1))})
		}
	}
	draw.DrawMask(o.RGBA, r, image.NewUniform(c), image.Point{}, alpha, r.Min, draw.Over)
}

func (o overlay) ring(ring circle.Circle, width float64, c color.Color) {
	x, y, r := ring.Center.X, ring.Center.Y, ring.Radius
	o.stroke(r2.NewBox(x-r, y-r, x+r, y+r), width, c, func(p r2.Vec) float64 {
		return math.Abs(r2.Norm(r2.Sub(p, ring.Center)) - r)
	})
}

func (o overlay) line(from, to r2.Vec, width float64, c color.Color) {
	along := r2.Sub(to, from)
	o.stroke(r2.NewBox(from.X, from.Y, to.X, to.Y), width, c, func(p r2.Vec) float64 {
		t := min(max(r2.Dot(r2.Sub(p, from), along)/r2.Norm2(along), 0), 1)
		return r2.Norm(r2.Sub(p, r2.Add(from, r2.Scale(t, along))))
	})
}

func (o overlay) arrow(from, to r2.Vec, width float64, c color.Color) {
	o.line(from, to, width, c)
	back := r2.Add(to, r2.Scale(4*width, r2.Unit(r2.Sub(from, to))))
	for _, angle := range []float64{-0.5, 0.5} {
		o.line(to, r2.Rotate(back, angle, to), width, c)
	}
}
