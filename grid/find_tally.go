package grid

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/lines"
)

// A projection is a survey's marks on the plane of a lattice. Successive steps
// of a fit share most of the work, so it remembers what it was made for.
type projection struct {
	marks   []planeMark
	weighed bool
	sensor  Homography
	view    Homography
	k       float64
}

type planeMark struct {
	sensed   r2.Vec // its pixel, in the coordinates of the lens
	plane    r2.Vec
	weight   float64
	vertical bool
}

// project returns the marks of one polarity on l's plane. They are valid until the next call.
func (s *survey) project(l *Lattice, k lines.Polarity) []planeMark {
	p := &s.projections[k]
	if !p.weighed || p.sensor != l.sensor {
		*p = projection{marks: slices.Grow(p.marks[:0], len(s.marks[k])), weighed: true, sensor: l.sensor}
		for i := range s.marks[k] {
			m := &s.marks[k][i]
			if weight := s.weight(m); weight > leastWeight {
				p.marks = append(p.marks, planeMark{sensed: l.sensorInv.Apply(m.pixel), weight: weight, vertical: m.vertical})
			}
		}
	}
	if p.view != l.view || p.k != l.k {
		p.view, p.k = l.view, l.k
		h := &l.viewInv
		for i := range p.marks {
			// In homogeneous coordinates, straighten needs no division of its own.
			q := p.marks[i].sensed
			z := 1 + clamp(l.k*r2.Norm2(q), -strongestLens, strongestLens)
			w := 1 / (h[6]*q.X + h[7]*q.Y + h[8]*z)
			p.marks[i].plane = r2.Vec{X: (h[0]*q.X + h[1]*q.Y + h[2]*z) * w, Y: (h[3]*q.X + h[4]*q.Y + h[5]*z) * w}
		}
	}
	return p.marks
}

// A hit is the mark that best explains a half-line.
type hit struct {
	mark  int32   // its index in the projection
	miss  float32 // from the line to the mark, in cells
	score float32 // from 0, for no mark, to 1
}

// clearHit is the score from which a hit says where its line is.
const clearHit = 0.25

// A tally holds a hit for each half-line of a span.
type tally struct {
	span
	hits []hit
}

// tally holds the marks of one polarity against the lines of w on l. A mark counts
// for less the farther it is from its line, and for nothing at tolerance.
func (s *survey) tally(l *Lattice, w span, k lines.Polarity, tolerance float64) tally {
	return countHits(s.project(l, k), &l.layout, r2.Vec{}, w, tolerance)
}

// countHits tallies projected marks against layout, moved by shift.
func countHits(marks []planeMark, layout *Layout, shift r2.Vec, w span, tolerance float64) tally {
	t := tally{w, make([]hit, w.len())}
	for i := range marks {
		m := &marks[i]
		along, across := m.plane.X-shift.X, m.plane.Y-shift.Y
		st, miss := halfLine{vertical: m.vertical}, 0.0
		if !(math.Abs(along)+math.Abs(across) < farthest) {
			continue
		}
		if m.vertical {
			line := math.Floor(along + 0.5)
			st.line, miss, along = int(line), along-line, layout.rowAt(across)
		} else {
			st.line = int(math.Floor(layout.rowAt(across) + 0.5))
			miss = across - layout.lineY(st.line)
		}
		if math.Abs(miss) >= tolerance {
			continue
		}
		st.half = int(math.Floor(2 * along))
		score := float32(m.weight * biweight(miss/tolerance))
		if at := w.index(st); at >= 0 && score > t.hits[at].score {
			t.hits[at] = hit{int32(i), float32(miss), score}
		}
	}
	return t
}

// biweight is Tukey's weight, which falls from 1 at 0 to 0 at ±1.
func biweight(x float64) float64 {
	if x = 1 - x*x; x > 0 {
		return x * x
	}
	return 0
}

// score returns how well st was seen, or 0 if it is outside the span.
func (t *tally) score(st halfLine) float64 {
	if i := t.index(st); i >= 0 {
		return float64(t.hits[i].score)
	}
	return 0
}

func (t *tally) sum() (sum float64) {
	for _, h := range t.hits {
		sum += float64(h.score)
	}
	return sum
}

// means returns the mean scores of the horizontal and the vertical half-lines of w.
func (t *tally) means(w span) (across, down float64) {
	for st := range w.all {
		if st.vertical {
			down += t.score(st)
		} else {
			across += t.score(st)
		}
	}
	size := w.Max.Sub(w.Min)
	return across / float64(2*size.X*(size.Y+1)), down / float64(2*size.Y*(size.X+1))
}

// medianMiss returns the typical distance of a clear mark from its line.
func (t *tally) medianMiss() float64 {
	misses := make([]float64, 0, len(t.hits))
	for _, h := range t.hits {
		if h.score > clearHit {
			misses = append(misses, math.Abs(float64(h.miss)))
		}
	}
	if len(misses) == 0 {
		return 0
	}
	return field.Median(misses)
}
