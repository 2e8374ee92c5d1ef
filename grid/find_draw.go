package grid

import (
	"image"
	"image/color"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/internal/lines"
	"github.com/crescent/crescent/internal/pixels"
)

// The colours of debug pictures.
var (
	latticeColor = color.RGBA{0, 110, 255, 255}
	usedColor    = color.RGBA{0, 220, 0, 255}
	unusedColor  = color.RGBA{255, 0, 200, 255}
)

// A canvas is a copy of an image to draw on.
type canvas struct {
	*image.RGBA
	pen float64 // pixels
}

func newCanvas(img image.Image) canvas {
	const pixelsPerPen = 1400
	size := img.Bounds().Size()
	return canvas{pixels.RGBA(nil, img), float64(1 + max(size.X, size.Y)/pixelsPerPen)}
}

func (c canvas) line(a, b r2.Vec, ink color.RGBA) { paint.Line(c.RGBA, a, b, c.pen, ink) }

// lattice draws the lines of w on the lattice of points l.
func (c canvas) lattice(l *Lattice, w span, ink color.RGBA) {
	for st := range w.all {
		n := st.half >> 1
		switch {
		case st.half&1 == 1:
		case !st.vertical:
			c.line(l.Pixel(l.At(n, st.line)), l.Pixel(l.At(n+1, st.line)), ink)
		case !l.layout.isGap(n) || w.isBorder(st):
			c.line(l.Pixel(l.At(st.line, n)), l.Pixel(l.At(st.line, n+1)), ink)
		}
	}
}

// drawMarks shows l, the marks that lie on its lines and the clear ones that do not.
func drawMarks(img image.Image, a adjustment, l Lattice) image.Image {
	c := newCanvas(img)
	c.lattice(&l, a.span, latticeColor)
	for _, m := range a.survey.marks[a.polarity] {
		if a.survey.weight(&m) > 2*clearHit {
			paint.Disc(c.RGBA, m.pixel, 1.5*c.pen, unusedColor)
		}
	}
	l.sheet = nil
	marks := a.survey.project(&l, a.polarity)
	for _, h := range a.survey.tally(&l, a.span, a.polarity, lineTolerance).hits {
		if h.score > clearHit {
			paint.Disc(c.RGBA, l.sensor.Apply(marks[h.mark].sensed), 2*c.pen, usedColor)
		}
	}
	return c.RGBA
}

// segments shows the lines of one polarity that were traced, and the cells that were tried.
func (c canvas) segments(segments []lines.Segment, k lines.Polarity, tried []seed) {
	for _, s := range segments {
		c.line(s.At(s.From), s.At(s.To), [lines.NumPolarities]color.RGBA{latticeColor, unusedColor}[k])
	}
	for _, sd := range tried {
		for i, p := range sd.corners {
			c.line(p, sd.corners[(i+1)%4], usedColor)
		}
	}
}
