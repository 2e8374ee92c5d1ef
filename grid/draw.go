package grid

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
)

// The colours of debug pictures.
var (
	latticeColor = color.RGBA{0, 110, 255, 255}
	usedColor    = color.RGBA{0, 220, 0, 255}
	unusedColor  = color.RGBA{255, 0, 200, 255}
)

// A sketch is a copy of an image to draw on.
type sketch struct {
	*image.RGBA
	pen int // pixels
}

func newSketch(img image.Image) sketch {
	size := img.Bounds().Size()
	return sketch{pixels.RGBA(nil, img), 1 + max(size.X, size.Y)/1400}
}

func (s sketch) dot(p r2.Vec, width int, c color.RGBA) {
	if !(math.Abs(p.X)+math.Abs(p.Y) < 1e8) {
		return
	}
	x0, y0 := int(math.Round(p.X-float64(width-1)/2)), int(math.Round(p.Y-float64(width-1)/2))
	for y := range width {
		for x := range width {
			s.SetRGBA(x0+x, y0+y, c)
		}
	}
}

func (s sketch) line(a, b r2.Vec, c color.RGBA) {
	d := r2.Sub(b, a)
	steps := min(math.Ceil(r2.Norm(d))+1, float64(s.Rect.Dx()+s.Rect.Dy()))
	for i := 0.0; i <= steps; i++ {
		s.dot(r2.Add(a, r2.Scale(i/steps, d)), s.pen, c)
	}
}

// lattice draws the lines of w on the lattice of points l.
func (s sketch) lattice(l *Lattice, w span, c color.RGBA) {
	for st := range w.all {
		n := st.half >> 1
		switch {
		case st.half&1 == 1:
		case !st.vertical:
			s.line(l.Pixel(l.At(n, st.line)), l.Pixel(l.At(n+1, st.line)), c)
		case !l.layout.isGap(n) || w.isBorder(st):
			s.line(l.Pixel(l.At(st.line, n)), l.Pixel(l.At(st.line, n+1)), c)
		}
	}
}

// drawMarks shows l, the marks that lie on its lines and the clear ones that do not.
func drawMarks(img image.Image, a adjustment, l Lattice) image.Image {
	s := newSketch(img)
	s.lattice(&l, a.span, latticeColor)
	for _, m := range a.survey.marks[a.ink] {
		if a.survey.weight(&m) > 0.5 {
			s.dot(m.pixel, 3*s.pen, unusedColor)
		}
	}
	for _, h := range a.survey.tally(&l, a.span, a.ink, lineTolerance).hits {
		if h.score > 0.25 {
			s.dot(h.mark.pixel, 4*s.pen, usedColor)
		}
	}
	return s.RGBA
}

// streaks shows the lines of one ink that were traced, and the cells that were tried.
func (s sketch) streaks(streaks []streak, k ink, tried []seed) {
	for _, st := range streaks {
		s.line(st.point(st.from), st.point(st.to), [numInks]color.RGBA{latticeColor, unusedColor}[k])
	}
	for _, sd := range tried {
		for i, c := range sd.corners {
			s.line(c, sd.corners[(i+1)%4], usedColor)
		}
	}
}
