package grid

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lines"
)

// A candidate is the board as it lies best on one patch.
type candidate struct {
	lattice Lattice // of points
	adjustment
	verdict
	sure bool // no other seed could do better, so none need be tried
}

// What other evidence is worth, in half-lines of a row or a column.
const (
	diagonalWorth = 1.5 // a diagonal's is longer, and few other lines run its way
	pieceWorth    = 3   // a piece hides up to four
	saddleWorth   = 4   // the rim of a chequered board has edges too, but no saddles
)

const (
	// So many placements are searched for other evidence, and so many of them fitted. One
	// that is hopeless half-lines behind the best is dropped. Where the frame cuts the
	// board, many explain the same lines, and more are searched.
	searchedWays, searchedCutWays, fittedWays = 12, 40, 4
	hopeless                                  = 30

	// missCost is what a placement pays for each half-line that it puts in view, as a share of
	// the coverage. Without it, one that laid lines on bare ground would tie with one that the frame cuts.
	missCost = 0.35

	placedTolerance = 0.2 // cells; a placement's gaps are right to a phase
	mostLayings     = 3
)

// verify lays the board on a patch, and says what speaks for it.
func (s *search) verify(p patch) *candidate {
	c := &candidate{adjustment: adjustment{polarity: p.polarity, span: s.layout.span()}}
	// The patch may have grown crooked from a poor cell, or stopped at a wall of pieces. So the
	// board is laid again on the lattice of each answer, until the answer stays the same.
	for round := range mostLayings {
		best, lead, ok := s.choose(&p)
		if !ok || round > 0 && samePlace(best, c.lattice) {
			c.lead = lead
			break
		}
		c.survey = newSurvey(s.pyr, &best, c.span.grown(c.margin()))
		c.lattice = c.polish(best)
		c.verdict = s.assess(c.adjustment, &c.lattice, lead)
		if !c.bearsOut() || samePlace(best, c.lattice) && lead >= hopeless && c.odds() > sureOdds {
			break
		}
		p = c.patchOn(c.lattice)
	}
	c.sure = c.odds() > sureOdds
	return c
}

// choose returns the best placement on p, and its lead over the next.
func (s *search) choose(p *patch) (best Lattice, lead float64, ok bool) {
	layout, turns := s.layout.points(), 4
	if s.symmetrical() {
		turns = 2
	}
	ways := p.placements(layout, turns, 2*searchedCutWays) // many are repeats
	if len(ways) == 0 {
		return Lattice{}, 0, false
	}
	searched := searchedWays
	if corners := ways[0].lattice.Corners(); slices.ContainsFunc(corners[:], func(c r2.Vec) bool { return !s.pyr.shows(c) }) {
		searched = searchedCutWays
	}
	ways = distinctBest(ways, searched)
	for i := range ways {
		w := &ways[i]
		w.score += s.otherEvidence(p.adjustment, &w.lattice, growTolerance).sum
	}
	ways = distinctBest(ways, fittedWays)
	sought, coverage := make([]int, len(ways)), 0.0
	for i := range ways {
		w := &ways[i]
		a := adjustment{survey: w.survey, polarity: p.polarity, span: layout.span()}
		w.lattice = a.run(w.lattice, placedTolerance, growTolerance)
		e := a.weigh(&w.lattice)
		other := s.otherEvidence(a, &w.lattice, e.slack)
		w.score = e.explained() + other.sum - e.bridges.sum - w.lattice.layout.gapCost(layout)
		sought[i], coverage, ok = e.inView+other.n, max(coverage, e.coverage), ok || e.bearsOut()
	}
	for i := range ways {
		ways[i].score -= missCost * coverage * float64(sought[i])
	}
	if ways = distinctBest(ways, 2); !ok {
		return Lattice{}, 0, false
	}
	if len(ways) == 1 {
		return ways[0].lattice, hopeless, true
	}
	return ways[0].lattice, ways[0].score - ways[1].score, true
}

// otherEvidence returns what speaks for l besides its rows and columns, in half-lines,
// and the number of half-lines of diagonals that were sought.
func (s *search) otherEvidence(a adjustment, l *Lattice, tolerance float64) mean {
	e := s.diagonals(a, l, tolerance)
	e.sum = diagonalWorth*e.sum + s.fitPieces(l).worth()
	if s.pyr.edgesOf != nil {
		e.sum += saddleWorth * math.Abs(s.pyr.edgesOf.saddles(l, l.layout.span().grown(-1)).sum)
	}
	return e
}

// margin returns how many cells beyond a board its survey reaches, which is how far
// it can move when it is laid again.
func (a adjustment) margin() int {
	const linesPerCell = 6
	return max(max(a.span.Max.X, a.span.Max.Y)/linesPerCell, 1)
}

// patchOn returns the patch that goes through the clearest row of cells of l.
func (a adjustment) patchOn(l Lattice) patch {
	t := a.survey.tally(&l, a.span, a.polarity, lineTolerance)
	origin, best := image.Pt(a.span.Max.X/2, 0), 0.0
	for y := range a.span.Max.Y {
		across, down := t.means(span{image.Pt(0, y), image.Pt(a.span.Max.X, y+1)})
		if across*down > best && !l.layout.isGap(y) {
			origin.Y, best = y, across*down
		}
	}
	l = l.MovePlane(translation(l.At(origin.X, origin.Y)))
	l.layout = Layout{Cols: 2, Rows: 2}
	a.span = span(image.Rectangle(a.span.grown(a.margin() + 1)).Sub(origin))
	return patch{lattice: l, adjustment: a, lined: a.span}
}

// distinctBest returns the n best ways, leaving out repeats of better ones and those that are hopeless.
func distinctBest(ways []placement, n int) (best []placement) {
	slices.SortStableFunc(ways, func(a, b placement) int { return cmp.Compare(b.score, a.score) })
	for _, w := range ways {
		if len(best) == n || w.score < ways[0].score-hopeless {
			break
		}
		if !slices.ContainsFunc(best, func(b placement) bool { return samePlace(b.lattice, w.lattice) }) {
			best = append(best, w)
		}
	}
	return best
}

// diagonals probes for the board's diagonals on l, and returns the scores of their half-lines in view.
func (s *search) diagonals(a adjustment, l *Lattice, tolerance float64) (scores mean) {
	const clearance, length, reach = 0.16, 0.32, 0.2 // as shares of the way across a cell
	marks := &s.diagonalMarks
	for _, d := range s.opts.Diagonals {
		from := l.At(d.From.X, d.From.Y)
		whole := r2.Sub(l.At(d.To.X, d.To.Y), from)
		size := d.To.Sub(d.From)
		cells := max(size.X, -size.X, size.Y, -size.Y)
		at := func(t float64) r2.Vec { return r2.Add(from, r2.Scale(t/float64(cells), whole)) }
		for half := range 2 * cells {
			t := float64(half/2) + clearance + (1-2*clearance-length)*float64(half%2)
			marks[lines.Dark], marks[lines.Light] = marks[lines.Dark][:0], marks[lines.Light][:0]
			if !s.pyr.probe(marks, l, at(t), at(t+length), reach) {
				continue
			}
			best := 0.0
			for _, m := range marks[a.polarity] {
				miss := r2.Cross(r2.Sub(l.Plane(m.pixel), from), r2.Unit(whole))
				best = max(best, a.survey.weight(&m)*biweight(miss/tolerance))
			}
			scores.add(best)
		}
	}
	return scores
}

// symmetrical reports whether a half turn leaves the board's pattern as it is.
func (s *search) symmetrical() bool {
	last := s.layout.span().Max
	for _, d := range s.opts.Diagonals {
		from, to := last.Sub(d.From), last.Sub(d.To)
		if !slices.Contains(s.opts.Diagonals, Diagonal{from, to}) && !slices.Contains(s.opts.Diagonals, Diagonal{to, from}) {
			return false
		}
	}
	return slices.Equal(s.layout.Gaps, s.layout.halfTurned().Gaps)
}

// upright renumbers l, as far as the board's symmetry allows, so that its rows
// run most nearly left to right.
func (s *search) upright(l Lattice) Lattice {
	switch {
	case len(s.opts.Diagonals) == 0:
		return heading(l.numberings(), rightward)
	case s.symmetrical():
		return heading([]Lattice{l, l.HalfTurn()}, rightward)
	}
	return l
}
