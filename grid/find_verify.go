package grid

import (
	"cmp"
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lines"
)

// A sighting is a board that the search has accepted.
type sighting struct {
	Match
	score float64 // stretches explained
	clear bool    // its lines show well
	sure  bool    // no other seed could do better, so none need be tried
}

// settle lays the board on a patch, and reports whether it is really there.
func (s *search) settle(p patch) (sighting, bool) {
	layout := s.layout.points()

	// The patch may have grown crooked from a poor cell, so the board is laid
	// again on the lattice of each answer, until the answer stays the same.
	var (
		l Lattice
		v verdict
		a = adjustment{polarity: p.polarity, span: layout.span()}
	)
	for round := range 3 {
		best, lead, ok := s.choose(&p, layout)
		if !ok || round > 0 && samePlace(best, l) {
			v.lead = lead
			break
		}
		a.survey = newSurvey(s.pyr, &best, a.span.grown(1))
		l = a.polish(best)
		if v = s.judge(a, &l, lead); !v.bearsOut() {
			break
		}
		p = a.patchOn(l)
	}
	if !v.accepted() || s.layout.Cells && !s.pyr.suits(&l) {
		return sighting{}, false
	}
	if s.opts.Debug != nil {
		s.opts.Debug("marks", drawMarks(s.img, a, l))
	}
	return sighting{Match{s.upright(l).like(s.layout), v.coverage, v.residual}, v.explained() + diagonalWorth*v.seen, v.clear(), v.sure()}, true
}

// choose returns the best placement on p, and its lead over the next.
func (s *search) choose(p *patch, layout Layout) (best Lattice, lead float64, ok bool) {
	ways := p.placements(layout, 24)
	for i := range ways {
		seen, _ := s.diagonals(p.adjustment, &ways[i].lattice, growTolerance)
		ways[i].score += diagonalWorth * seen
	}
	ways = distinctBest(ways, 4)
	for i := range ways {
		w := &ways[i]
		a := adjustment{survey: w.survey, polarity: p.polarity, span: layout.span()}
		w.lattice = a.run(w.lattice, 0.2, growTolerance)
		for range 2 {
			w.lattice = a.step(w.lattice, 1.5*a.slack(&w.lattice))
		}
		seen, _ := s.diagonals(a, &w.lattice, a.slack(&w.lattice))
		e := a.weigh(&w.lattice)
		w.score, ok = e.explained()+diagonalWorth*seen, ok || e.bearsOut()
		w.score -= w.lattice.layout.oddness(layout)
	}
	if ways = distinctBest(ways, 2); !ok {
		return Lattice{}, 0, false
	}
	lead = ways[0].score
	if len(ways) > 1 {
		lead -= ways[1].score
	}
	return ways[0].lattice, lead, true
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
	l = l.MovePlane(Similarity(1, 0, l.At(origin.X, origin.Y)))
	l.layout = Layout{Cols: 2, Rows: 2}
	a.span = span(image.Rectangle(a.span.grown(2)).Sub(origin))
	return patch{lattice: l, adjustment: a, lined: a.span}
}

// A verdict is all that speaks for and against a placement.
type verdict struct {
	evidence
	view         float64 // the share of the board that is inside the image
	weakestBand  float64 // the least mean score of the horizontal lines between two gaps
	lead         float64 // over the next best placement, in stretches
	overrun      float64 // the score of lines that go on past the board
	gaps         bool    // whether it has any
	bridged      float64 // the score of lines across its gaps
	seen, sought float64 // stretches of diagonals
}

func (s *search) judge(a adjustment, l *Lattice, lead float64) verdict {
	if checkCorners(l.Corners()) != nil {
		return verdict{}
	}
	for i, g := range l.layout.Gaps {
		if ratio := g.Height / s.layout.Gaps[i].Height; max(ratio, 1/ratio) > 1.1*gapRange {
			return verdict{}
		}
	}
	v := verdict{evidence: a.weigh(l), lead: lead, gaps: len(l.layout.Gaps) > 0}
	v.view = float64(v.inView) / float64(a.span.len())
	slack := a.slack(l)
	t := a.survey.tally(l, a.span.grown(1), a.polarity, slack)
	v.overrun, v.bridged = t.excess(&l.layout)
	v.weakestBand = t.weakestBand(&l.layout)
	v.seen, v.sought = s.diagonals(a, l, slack)
	return v
}

// leastView is the share of a board that must be inside the image.
const leastView = 0.55

// accepted reports whether the board is there. A keyboard or a tiled floor
// can explain many stretches, so the board must also end where it should, and
// show either its diagonals or an unmistakable pattern of lines.
func (v verdict) accepted() bool {
	ends := v.overrun < 0.6*v.coverage+0.4*v.chance || v.sought > 0 && v.marked() && v.lead > 10
	plain := v.clear() && v.gaps && v.weaker > v.chance+0.45 && v.chance < 0.1 && max(v.overrun, v.bridged) < 0.3*v.coverage
	seen := v.significance() > 4+min(float64(v.inView)/200, 2) && v.weaker > v.chance+0.15 && v.weakestBand > v.chance+0.12 && v.balance > 0.3
	placed := v.lead > 8 || v.lead > 4 && v.coverage > v.chance+0.5
	return v.view > leastView && seen && placed && ends && (v.seen >= 0.2*v.sought || plain)
}

// marked reports whether the diagonals, if there are any, show well.
func (v verdict) marked() bool { return v.seen >= 0.4*v.sought }

// clear reports whether the lines show well and fit no other placement.
func (v verdict) clear() bool { return v.coverage > v.chance+0.35 && v.lead > 8 && v.view > 0.75 }

// sure reports whether the board is there beyond doubt.
func (v verdict) sure() bool {
	return v.accepted() && v.clear() && v.marked() && (v.sought > 0 || v.coverage > 0.8)
}

// distinctBest returns the n best ways, leaving out repeats of better ones.
func distinctBest(ways []placement, n int) (best []placement) {
	slices.SortStableFunc(ways, func(a, b placement) int { return cmp.Compare(b.score, a.score) })
	for _, w := range ways {
		if len(best) < n && !slices.ContainsFunc(best, func(b placement) bool { return samePlace(b.lattice, w.lattice) }) {
			best = append(best, w)
		}
	}
	return best
}

// diagonalWorth is what a stretch of a diagonal counts for beside one of a
// row or column: it is longer, and few other lines run its way.
const diagonalWorth = 1.5

// diagonals probes for the board's diagonals on l, and returns the sum of
// their stretches' scores and the number of those in view.
func (s *search) diagonals(a adjustment, l *Lattice, tolerance float64) (seen, sought float64) {
	var marks [lines.NumPolarities][]mark
	for _, d := range s.opts.Diagonals {
		from := l.At(d.From.X, d.From.Y)
		whole := r2.Sub(l.At(d.To.X, d.To.Y), from)
		size := d.To.Sub(d.From)
		cells := max(size.X, -size.X, size.Y, -size.Y)
		for half := range 2 * cells {
			t := float64(half/2) + 0.16 + 0.36*float64(half%2)
			at := func(t float64) r2.Vec { return r2.Add(from, r2.Scale(t/float64(cells), whole)) }
			marks[lines.Dark], marks[lines.Light] = marks[lines.Dark][:0], marks[lines.Light][:0]
			if !s.pyr.probe(&marks, l, at(t), at(t+0.32), 0.2) {
				continue
			}
			best := 0.0
			for _, m := range marks[a.polarity] {
				miss := r2.Cross(r2.Sub(l.Plane(m.pixel), from), r2.Unit(whole))
				best = max(best, a.survey.weight(&m)*biweight(miss/tolerance))
			}
			seen, sought = seen+best, sought+1
		}
	}
	return seen, sought
}

// excess returns how well lines show where the board should have none: beyond
// the side where they go on most, and across its gaps.
func (t *tally) excess(layout *Layout) (overrun, bridged float64) {
	all := layout.span()
	for side := range 4 {
		overrun = max(overrun, t.strip(all, side))
	}
	for _, g := range layout.Gaps {
		inner := all.pushed(0, -1).pushed(2, -1)
		inner.Min.Y, inner.Max.Y = g.After, g.After+1
		if inner.Min.X <= inner.Max.X {
			_, down := t.means(inner)
			bridged = max(bridged, down)
		}
	}
	return overrun, bridged
}

// weakestBand returns the least mean score of the horizontal lines on one side
// of a gap. If a whole band is unseen, the gap's height is a guess.
func (t *tally) weakestBand(layout *Layout) float64 {
	all := layout.span()
	band, least := all, 1.0
	for _, g := range append(slices.Clone(layout.Gaps), Gap{After: all.Max.Y}) {
		band.Max.Y = g.After
		// The line on the bank is left out, since it may be a fold in the gap.
		if band.Min.Y > 0 && band.Min.Y < band.Max.Y {
			band.Min.Y++
		}
		if band.Max.Y < all.Max.Y && band.Min.Y < band.Max.Y {
			band.Max.Y--
		}
		across, _ := t.means(band)
		band.Min.Y, least = g.After+1, min(least, across)
	}
	return least
}

// upright renumbers l, as far as the board's symmetry allows, so that its rows
// run most nearly left to right.
func (s *search) upright(l Lattice) Lattice {
	last := l.layout.span().Max
	for _, d := range s.opts.Diagonals {
		from, to := last.Sub(d.From), last.Sub(d.To)
		if !slices.Contains(s.opts.Diagonals, Diagonal{from, to}) && !slices.Contains(s.opts.Diagonals, Diagonal{to, from}) {
			return l
		}
	}
	choices := l.numberings()
	if len(s.opts.Diagonals) > 0 {
		choices = choices[:min(len(choices), 2)] // no quarter turns
	}
	return heading(choices, rightward)
}
