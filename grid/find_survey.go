package grid

import (
	"image"
	"math"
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
}

// A stretch is half of the line between two neighbouring points. Halves are
// the unit of evidence because a piece hides the half that is next to it.
type stretch struct {
	vertical bool
	line     int // the column or the row
	half     int // 2n and 2n+1 lie between points n and n+1 of the line
}

// ends returns the part of s, on the plane, that is clear of crossing lines.
func (s stretch) ends(layout *Layout) (a, b r2.Vec) {
	from := 0.1 + 0.44*float64(s.half&1)
	to, n := from+0.36, s.half>>1
	if s.vertical {
		x, y := float64(s.line), layout.lineY(n)
		h := layout.lineY(n+1) - y
		return r2.Vec{X: x, Y: y + from*h}, r2.Vec{X: x, Y: y + to*h}
	}
	y := layout.lineY(s.line)
	return r2.Vec{X: float64(n) + from, Y: y}, r2.Vec{X: float64(n) + to, Y: y}
}

// A span is the lines from Min to Max inclusive, and all stretches between
// their crossings.
type span image.Rectangle

// span returns all the lines of the layout.
func (l Layout) span() span {
	nx, ny := l.lines()
	return span{Max: image.Pt(nx-1, ny-1)}
}

func (w span) grown(n int) span { return span(image.Rectangle(w).Inset(-n)) }

// index numbers the stretches of w from 0, and gives -1 for any other.
func (w span) index(s stretch) int {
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

// all yields the stretches of w in the order of index.
func (w span) all(yield func(stretch) bool) {
	for y := w.Min.Y; y <= w.Max.Y; y++ {
		for h := 2 * w.Min.X; h < 2*w.Max.X; h++ {
			if !yield(stretch{false, y, h}) {
				return
			}
		}
	}
	for x := w.Min.X; x <= w.Max.X; x++ {
		for h := 2 * w.Min.Y; h < 2*w.Max.Y; h++ {
			if !yield(stretch{true, x, h}) {
				return
			}
		}
	}
}

// newSurvey probes every stretch of w.
func newSurvey(pyr *pyramid, l *Lattice, w span) *survey {
	s := &survey{pyr: pyr}
	for st := range w.all {
		s.add(l, st)
	}
	return s
}

// add probes one more stretch, up to halfway to the next line.
func (s *survey) add(l *Lattice, st stretch) {
	a, b := st.ends(&l.layout)
	s.pyr.probe(&s.marks, l, a, b, 0.5)
	s.typical = 0
}

// turned returns the survey for a lattice whose rows are the columns of s's.
func (s *survey) turned() *survey {
	t := *s
	for k := range t.marks {
		t.marks[k] = slices.Clone(t.marks[k])
		for i := range t.marks[k] {
			t.marks[k][i].vertical = !t.marks[k][i].vertical
		}
	}
	return &t
}

// weight says from 0 to 1 how much m looks like one of the board's lines. A
// faint mark counts in full where it has no stronger rival, as under glare,
// and for little beside one, as wood grain does.
func (s *survey) weight(m *mark) float64 {
	if s.typical == 0 {
		s.typical = typicalContrast(&s.marks)
	}
	if m.contrast < 0.05*s.typical {
		return 0
	}
	w := min(m.contrast/(0.7*min(max(m.rival, 0.3*s.typical), s.typical)), 1)
	return w * w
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

// A hit is the mark that best explains a stretch.
type hit struct {
	mark  *mark
	plane r2.Vec
	miss  float64 // from the line to the mark, in cells
	score float64 // from 0, for no mark, to 1
}

// A tally holds a hit for each stretch of a span.
type tally struct {
	span
	hits []hit
}

// score returns how well st was seen, or 0 if it is outside the span.
func (t *tally) score(st stretch) float64 {
	if i := t.index(st); i >= 0 {
		return t.hits[i].score
	}
	return 0
}

func (t *tally) sum() (sum float64) {
	for i := range t.hits {
		sum += t.hits[i].score
	}
	return sum
}

// tally holds the marks of one polarity against the lines of w on l. A mark counts
// for less the farther it is from its line, and for nothing at tolerance.
func (s *survey) tally(l *Lattice, w span, k lines.Polarity, tolerance float64) tally {
	return countHits(s.project(l, k), &l.layout, 0, w, tolerance)
}

// project returns the marks of one polarity on l's plane, scored by their weights.
func (s *survey) project(l *Lattice, k lines.Polarity) []hit {
	hits := make([]hit, 0, len(s.marks[k]))
	for i := range s.marks[k] {
		m := &s.marks[k][i]
		if weight := s.weight(m); weight > 0.05 {
			if p := l.Plane(m.pixel); math.Abs(p.X)+math.Abs(p.Y) < 1e6 {
				hits = append(hits, hit{mark: m, plane: p, score: weight})
			}
		}
	}
	return hits
}

// countHits tallies projected marks against layout, moved down by drop cells.
func countHits(marks []hit, layout *Layout, drop float64, w span, tolerance float64) tally {
	t := tally{w, make([]hit, w.len())}
	for _, h := range marks {
		x, y := h.plane.X, h.plane.Y-drop
		st := stretch{vertical: h.mark.vertical}
		if st.vertical {
			st.line = int(math.Floor(x + 0.5))
			h.miss = x - float64(st.line)
		} else {
			st.line = int(math.Floor(layout.rowAt(y) + 0.5))
			h.miss = y - layout.lineY(st.line)
		}
		if math.Abs(h.miss) >= tolerance {
			continue
		}
		if st.vertical {
			x = layout.rowAt(y)
		}
		st.half = int(math.Floor(2 * x))
		h.score *= biweight(h.miss / tolerance)
		if at := w.index(st); at >= 0 && h.score > t.hits[at].score {
			t.hits[at] = h
		}
	}
	return t
}

// biweight is Tukey's weight, which falls from 1 at 0 to 0 at ±1.
func biweight(x float64) float64 {
	x = max(1-x*x, 0)
	return x * x
}
