package grid

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// evidence is what a survey says about a whole lattice of points.
type evidence struct {
	inView   int     // half-lines inside the image
	coverage float64 // their mean score
	weaker   float64 // the same for the direction that shows less
	chance   float64 // the same for a lattice shifted off the lines
	slack    float64 // the tolerance that they were scored at
	residual float64 // pixels

	// balance compares the odd and the even lines, in the direction where they
	// differ more. It is near 0 for a lattice with twice the true number.
	balance float64

	// weakestBand is the least mean score of the horizontal lines on one side of a gap.
	// If a band is in view and unseen, the gap's height is a guess.
	weakestBand float64

	bridges mean // the scores of the inner lines across the gaps, where the board need have none
}

// offTheLines is a shift, in cells, that is clear of the lines and of the seams between pieces.
const offTheLines = 0.33

// weigh sums up the evidence for l.
func (a adjustment) weigh(l *Lattice) evidence {
	all, e := l.layout.span(), evidence{slack: a.slack(l), weaker: 1, balance: 1, weakestBand: 1}
	marks := a.survey.project(l, a.polarity)
	count := func(shift, tolerance float64) tally {
		return countHits(marks, &l.layout, r2.Vec{X: shift, Y: shift}, all, tolerance)
	}
	t, before, after := count(0, e.slack), count(-offTheLines, e.slack), count(offTheLines, e.slack)
	loose := count(0, 2*lineTolerance) // an outermost line may have run together with a frame beside it

	var byParity [2][2]mean // of the rows, and of the columns
	bands, chance := make([]mean, len(l.layout.Gaps)+1), mean{}
	for st := range all.all {
		if !a.survey.pyr.showsHalfLine(l, st) {
			continue
		}
		score := t.score(st)
		if st.vertical && l.layout.isGap(st.half>>1) {
			if !all.isBorder(st) {
				e.bridges.add(score)
			}
			continue
		}
		if all.isBorder(st) {
			score = loose.score(st)
		}
		chance.add((before.score(st) + after.score(st)) / 2)
		if st.vertical {
			byParity[1][st.line&1].add(score)
			continue
		}
		byParity[0][st.line&1].add(score)
		if band, inner := l.layout.bandOf(st.line); inner {
			bands[band].add(score)
		}
	}
	for _, m := range byParity {
		even, odd := m[0].value(), m[1].value()
		if m[0].n == 0 || m[1].n == 0 || even+odd == 0 {
			return evidence{}
		}
		e.coverage += m[0].sum + m[1].sum
		e.weaker = min(e.weaker, mean{m[0].sum + m[1].sum, m[0].n + m[1].n}.value())
		e.balance = min(e.balance, min(even, odd)/max(even, odd))
	}
	for _, band := range bands {
		// A single line at the edge of the frame says too little.
		if band.n > 3*(l.layout.Cols-1) {
			e.weakestBand = min(e.weakestBand, band.value())
		}
	}
	e.inView, e.chance, e.residual = chance.n, chance.value(), t.medianMiss()*l.CellSize()
	e.coverage /= float64(e.inView)
	return e
}

// A mean is the running mean of some scores, and 0 for none.
type mean struct {
	sum float64
	n   int
}

func (m *mean) add(score float64) { m.sum, m.n = m.sum+score, m.n+1 }

func (m mean) value() float64 { return m.sum / float64(max(m.n, 1)) }

// bandOf returns the number of gaps above a horizontal line, and whether the line is
// clear of them. One on the bank of a gap may be a fold in it.
func (l *Layout) bandOf(line int) (band int, inner bool) {
	for _, g := range l.Gaps {
		if g.After < line {
			band++
		}
	}
	return band, !l.isGap(line) && !l.isGap(line-1)
}

// explained returns the sum of the half-lines' scores.
func (e evidence) explained() float64 { return e.coverage * float64(e.inView) }

// significance grows with the lead of the lines over chance, and with their number.
func (e evidence) significance() float64 {
	return (e.coverage - e.chance) * math.Sqrt(float64(e.inView))
}

// The significance, and the lead over chance in both directions, that are worth a closer look.
const someSignificance, someLines = 2.5, 0.05

// bearsOut reports whether there are lines enough to improve a given lattice.
func (e evidence) bearsOut() bool {
	return e.significance() > someSignificance && e.weaker > e.chance+someLines
}
