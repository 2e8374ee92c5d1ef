package grid

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/lines"
)

// A survey gathers the marks around a lattice. They are kept as pixels, so
// they can be held against any lattice near the one that they were sought on.
//
// The search works on lattices of points only. A board of cells is the
// lattice of its cells' corners until it is handed back.
type survey struct {
	pyr     *pyramid
	marks   [lines.NumPolarities][]mark
	typical float64 // the usual contrast of a line; 0 until it is asked for

	// The marks of each polarity that have any weight, as the last lattice projected them.
	projections [lines.NumPolarities]projection
}

// A halfLine is half of the line between two neighbouring points. Halves are
// the unit of evidence because a piece hides the half that is next to it.
type halfLine struct {
	vertical bool
	line     int // the column or the row
	half     int // 2n and 2n+1 lie between points n and n+1 of the line
}

// ends returns the part of s, on the plane, that is clear of crossing lines.
func (s halfLine) ends(layout *Layout) (a, b r2.Vec) {
	const clearance, length = 0.1, 0.36 // cells
	from := clearance + (1-2*clearance-length)*float64(s.half&1)
	to, n := from+length, s.half>>1
	if s.vertical {
		x, y := float64(s.line), layout.lineY(n)
		h := layout.lineY(n+1) - y
		return r2.Vec{X: x, Y: y + from*h}, r2.Vec{X: x, Y: y + to*h}
	}
	y := layout.lineY(s.line)
	return r2.Vec{X: float64(n) + from, Y: y}, r2.Vec{X: float64(n) + to, Y: y}
}

// A span is the lines from Min to Max inclusive, and all half-lines between
// their crossings.
type span image.Rectangle

// span returns all the lines of the layout.
func (l Layout) span() span {
	nx, ny := l.lines()
	return span{Max: image.Pt(nx-1, ny-1)}
}

func (w span) grown(n int) span { return span(image.Rectangle(w).Inset(-n)) }

// index numbers the half-lines of w from 0, and gives -1 for any other.
func (w span) index(s halfLine) int {
	dx, dy := w.Max.X-w.Min.X, w.Max.Y-w.Min.Y
	line, half, lines, halves, base := s.line-w.Min.Y, s.half-2*w.Min.X, dy+1, 2*dx, 0
	if s.vertical {
		line, half, lines, halves, base = s.line-w.Min.X, s.half-2*w.Min.Y, dx+1, 2*dy, lines*halves
	}
	if line < 0 || line >= lines || half < 0 || half >= halves {
		return -1
	}
	return base + line*halves + half
}

func (w span) len() int {
	dx, dy := w.Max.X-w.Min.X, w.Max.Y-w.Min.Y
	return 2*dx*(dy+1) + 2*dy*(dx+1)
}

// all yields the half-lines of w in the order of index.
func (w span) all(yield func(halfLine) bool) {
	for y := w.Min.Y; y <= w.Max.Y; y++ {
		for h := 2 * w.Min.X; h < 2*w.Max.X; h++ {
			if !yield(halfLine{false, y, h}) {
				return
			}
		}
	}
	for x := w.Min.X; x <= w.Max.X; x++ {
		for h := 2 * w.Min.Y; h < 2*w.Max.Y; h++ {
			if !yield(halfLine{true, x, h}) {
				return
			}
		}
	}
}

// usualMarks is about how many marks of each polarity a probe finds on a textured board.
const usualMarks = 3

// newSurvey probes every half-line of w.
func newSurvey(pyr *pyramid, l *Lattice, w span) *survey {
	s := &survey{pyr: pyr}
	for k := range s.marks {
		s.marks[k] = make([]mark, 0, usualMarks*w.len())
	}
	for st := range w.all {
		s.add(l, st)
	}
	return s
}

// add probes one more half-line, up to halfway to the next line.
func (s *survey) add(l *Lattice, st halfLine) {
	a, b := st.ends(&l.layout)
	s.pyr.probe(&s.marks, l, a, b, 0.5)
	s.typical = 0
	for k := range s.projections {
		s.projections[k].weighed = false
	}
}

// turned returns the survey of one polarity for a lattice whose rows are the columns of s's.
func (s *survey) turned(k lines.Polarity) *survey {
	t := &survey{pyr: s.pyr, typical: s.typicalContrast()}
	t.marks[k] = slices.Clone(s.marks[k])
	for i := range t.marks[k] {
		t.marks[k][i].vertical = !t.marks[k][i].vertical
	}
	return t
}

// The weight of a mark goes by its contrast, as a share of that of a typical line.
const (
	faintestMark = 0.05
	weakestRival = 0.3 // a mark is held against its strongest rival, or against this
	fullShare    = 0.7 // of that standard, from which it has full weight
	leastWeight  = 0.05
)

// weight says from 0 to 1 how much m looks like one of the board's lines. A
// faint mark counts in full where it has no stronger rival, as under glare,
// and for little beside one, as wood grain does.
func (s *survey) weight(m *mark) float64 {
	typical := s.typicalContrast()
	if m.contrast < faintestMark*typical {
		return 0
	}
	w := clamp(m.contrast/(fullShare*clamp(m.rival, weakestRival*typical, typical)), 0, 1)
	return w * w
}

func (s *survey) typicalContrast() float64 {
	if s.typical == 0 {
		s.typical = typicalContrast(&s.marks)
	}
	return s.typical
}

// typicalContrast returns the median, over the probes, of the strongest mark,
// for the polarity that has the higher one.
func typicalContrast(marks *[lines.NumPolarities][]mark) (typical float64) {
	var strongest [lines.NumPolarities][]float64
	for k := range marks {
		for _, m := range marks[k] {
			if m.contrast == m.rival {
				strongest[k] = append(strongest[k], m.contrast)
			}
		}
	}
	probes := max(len(strongest[lines.Dark]), len(strongest[lines.Light]))
	for _, c := range strongest {
		if len(c) > 0 {
			// A few strong marks of the wrong polarity must not set the standard.
			typical = max(typical, field.Median(c)*min(2*float64(len(c))/float64(probes), 1))
		}
	}
	return typical
}
