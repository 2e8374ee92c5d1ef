package grid

import "gonum.org/v1/gonum/spatial/r2"

// A verdict is all that speaks for and against a placement.
type verdict struct {
	evidence
	share   float64 // of the board's half-lines that are inside the image
	lead    float64 // over the next best placement, in half-lines
	overrun float64 // the mean score of the lines that go on past the board, on the side where most do
	open    bool    // two opposite sides are so near the frame that no overrun could show
	gaps    bool    // whether the board has any

	diagonals    mean // the scores of those of their half-lines that are in view
	hasDiagonals bool
	pieces       pieceFit
}

// The limits of a verdict were chosen by trial, between the values that real and rendered boards
// have and those of keyboards, tiles, brickwork, other games' boards and misplaced lattices.
const (
	// The least share of a board that must be inside the image: if nothing but its ends
	// place it, if diagonals or gaps do too, and for the search to stop at it unaided.
	leastShare, leastMarkedShare, ampleShare = 0.55, 0.3, 0.75

	// Significance that is worth a closer look, and that proves lines. A large board needs
	// more, up to extraSignificance, since it can be laid in more ways.
	someSignificance, fullSignificance, extraSignificance = 2.5, 4, 2
	halfLinesPerSignificance                              = 200

	clearSignificance = 11 // at which a large board shows well, though pieces hide most of it

	// How far above chance a mean score must be.
	someLines  = 0.05 // in both directions, to be worth a closer look
	bandLines  = 0.12 // on each side of a gap
	bothLines  = 0.15 // in both directions, to prove lines
	clearLines = 0.35 // for a board that shows well
	plainLines = 0.45 // in both directions, for a board that needs neither diagonals nor ends
	fullLines  = 0.5  // for a board that needs only a small lead, as one with its pieces on it does

	leastParity = 0.3 // of balance
	plainChance = 0.1 // of a board whose ground is blank
	sureBare    = 0.8 // the coverage from which a board with no diagonals is sure

	// Leads, in half-lines. A line of a xiangqi board has 16 to 18.
	smallLead, fairLead, wideLead = 4, 8, 10

	// Overrun and bridging as a share of the way from chance to coverage: where a board
	// ends, and where it plainly does.
	mostOverrun, plainOverrun = 0.6, 0.3

	// The mean score of diagonals that are dashed, that are there, and that show well.
	dashedDiagonals, someDiagonals, clearDiagonals = 0.12, 0.2, 0.4
	fewestDiagonals                                = 4 // half-lines in view
)

// assess returns the verdict on l, whose survey reaches beyond it.
func (s *search) assess(a adjustment, l *Lattice, lead float64) verdict {
	const gapSlack = 1.1 // a fit may take a gap a little out of the range that was searched
	if checkCorners(l.Corners()) != nil {
		return verdict{}
	}
	for i, g := range l.layout.Gaps {
		if ratio := g.Height / s.layout.Gaps[i].Height; max(ratio, 1/ratio) > gapSlack*gapRange {
			return verdict{}
		}
	}
	v := verdict{evidence: a.weigh(l), lead: lead, gaps: len(l.layout.Gaps) > 0, hasDiagonals: len(s.opts.Diagonals) > 0}
	if v.inView == 0 {
		return verdict{}
	}
	v.share = float64(v.inView) / float64(a.span.len())
	t := a.survey.tally(l, a.span.grown(1), a.polarity, v.slack)
	var shown [4]bool
	for side := range shown {
		v.overrun = max(v.overrun, t.strip(a.span, side))
		beyond := a.span.beyond(side)
		middle := r2.Scale(0.5, r2.Add(l.At(beyond.Min.X, beyond.Min.Y), l.At(beyond.Max.X, beyond.Max.Y)))
		shown[side] = s.pyr.shows(l.pixel(middle))
	}
	v.open = !shown[0] && !shown[2] || !shown[1] && !shown[3]
	v.diagonals, v.pieces = s.diagonals(a, l, v.slack), s.fitPieces(l)
	return v
}

// accepted reports whether the board is there. A keyboard or a tiled floor
// can explain many half-lines, so the board must also be placed beyond doubt,
// end where it should, and show what is particular to it.
func (v verdict) accepted() bool {
	return v.inFrame() && v.lined() && v.placed() && v.ends() && v.recognised()
}

// inFrame reports whether enough of the board is inside the image.
func (v verdict) inFrame() bool {
	return v.share > leastShare || v.share > leastMarkedShare && (v.marked() || v.pieces.onPoints())
}

// lined reports whether lines run both ways all over the board. Where pieces
// stand on its points, a trace of them is enough.
func (v verdict) lined() bool {
	if v.pieces.onPoints() {
		return v.bearsOut() && v.balance > leastParity && v.weakestBand > v.chance
	}
	needed := fullSignificance + min(float64(v.inView)/halfLinesPerSignificance, extraSignificance)
	return v.significance() > needed && v.weaker > v.chance+bothLines && v.weakestBand > v.chance+bandLines && v.balance > leastParity
}

// placed reports whether no other placement comes near.
func (v verdict) placed() bool {
	return v.lead > fairLead || v.lead > smallLead && (v.coverage > v.chance+fullLines || v.pieces.allOnPoints())
}

// ends reports whether the board is no part of a larger grid.
func (v verdict) ends() bool {
	if v.marked() && v.lead > wideLead && !v.goesOn(v.bridges.value()) {
		return true
	}
	return !v.goesOn(v.overrun) && (!v.open || v.hasDiagonals || v.weaker > v.chance+plainLines)
}

// goesOn reports whether lines of a mean score are about as plain as the board's own.
func (v verdict) goesOn(score float64) bool {
	return score >= v.chance+mostOverrun*(v.coverage-v.chance)
}

// recognised reports whether a board that should have diagonals shows them, or else
// its pieces where they belong, or an unmistakable pattern of lines and gaps.
func (v verdict) recognised() bool {
	if !v.hasDiagonals || v.marked() {
		return true
	}
	gapped := v.clear() && v.gaps && max(v.overrun, v.bridges.value()) < plainOverrun*v.coverage
	switch diagonals := v.diagonals.value(); {
	case gapped && v.chance < plainChance && (v.weaker > v.chance+plainLines || diagonals >= dashedDiagonals):
		return true
	case v.pieces.astray() || v.goesOn(v.bridges.value()):
		return false
	case v.pieces.prior < 0 && v.share <= ampleShare:
		return false // a cut board is likelier to be misplaced than posed against the rules
	case v.diagonals.n < fewestDiagonals:
		return v.pieces.onPoints() && v.bridges.value() < plainOverrun*v.coverage
	default:
		// Pieces in their rows fit a sheared lattice too, so they excuse only diagonals as faint as the other lines.
		return diagonals >= someDiagonals || v.pieces.onPoints() && diagonals >= v.coverage/2
	}
}

// marked reports whether there are diagonals that show well, or pieces where they belong.
func (v verdict) marked() bool {
	return v.diagonals.n >= fewestDiagonals && v.diagonals.value() >= clearDiagonals || v.pieces.atHome()
}

// clear reports whether the lines show well and fit no other placement.
func (v verdict) clear() bool {
	return (v.coverage > v.chance+clearLines || v.significance() > clearSignificance) && v.lead > fairLead && v.share > ampleShare
}

// rough reports whether the lines stray from the lattice, as on a wrinkled sheet.
func (v verdict) rough() bool { return v.slack > lineTolerance }

// sure reports whether the board is there beyond doubt, and no other seed could do better.
// On a wrinkled sheet one can, so there the lines alone are not enough.
func (v verdict) sure() bool {
	switch {
	case !v.accepted():
		return false
	case v.pieces.allOnPoints() && v.lead > wideLead && v.coverage > v.chance+bothLines:
		return true
	case v.hasDiagonals:
		return v.coverage > v.chance+clearLines && v.marked() && !v.rough() && (v.clear() || v.lead > wideLead && v.share > leastShare)
	}
	return v.clear() && v.coverage > sureBare
}
