package grid

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// A verdict is all that speaks for and against a placement.
type verdict struct {
	evidence
	share   float64 // of the board's half-lines that are inside the image
	lead    float64 // over the next best placement, in half-lines
	line    float64 // the length of its shorter lines, in cells
	overrun float64 // the mean score of the lines that go on past the board, on the side where most do
	open    bool    // two opposite sides are so near the frame that no overrun could show
	gaps    float64 // the sum of the squared octaves by which they differ from the layout's

	diagonals    mean // the scores of those of their half-lines that are in view
	hasDiagonals bool
	pieces       pieceFit
}

// assess returns the verdict on l, whose survey reaches beyond it.
func (s *search) assess(a adjustment, l *Lattice, lead float64) verdict {
	v := verdict{evidence: a.weigh(l), lead: lead, gaps: l.layout.gapCost(s.layout) / perOctave, hasDiagonals: len(s.opts.Diagonals) > 0}
	if v.inView == 0 || checkCorners(l.Corners()) != nil {
		return verdict{}
	}
	v.line = float64(min(a.span.Max.X, a.span.Max.Y))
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

// odds is the one score of a lattice: the log-odds that the board lies there. A keyboard or a tiled floor
// can explain many half-lines, so a board must pass five tests, and is as likely as the weakest.
//
// The weights began as a logistic fit to 7,000 right and wrong lattices, from real and rendered pictures of
// xiangqi, of other games and of no board, and were then rounded and moved to miss fewer boards.
// Each measure is bounded where more says no more.
func (v verdict) odds() float64 {
	lines := max(v.coverage-v.chance, someLines)
	// plain says from 0 to 1 whether other lines, of a mean score, show as well as the board's own.
	plain := func(score float64) float64 { return clamp((score-v.chance)/lines, 0, 1) }
	diagonals := plain(v.diagonals.value()) * min(float64(v.diagonals.n)/10, 1)
	onPoints, atHome := v.pieces.onPoints(), v.pieces.atHome()
	weaker, band, overrun := v.weaker-v.chance, v.weakestBand-v.chance, plain(v.overrun)

	// Lines run both ways, and not only every second one. Where pieces stand on the points, a trace is enough.
	lined := min(v.significance(), 8) + 10*weaker + 10*min(band, 0.25) + 12*min(v.balance, 0.6) - 30*v.chance + 3.5*onPoints - 13.5
	// They show on each side of a gap.
	whole := 30*band + 4*onPoints - 3.6
	// No other placement comes near. One that is a line off falls less far behind on a smaller board.
	lead := clamp(v.lead*math.Pow(8/max(v.line, 1), 0.25), 0, hopeless)
	placed := 1.8*math.Sqrt(lead) + 6.5*min(lines, 0.66) + 3.5*v.share - 3*v.gaps + 3*diagonals + (onPoints+atHome)/2 - 11.5
	// It is no part of a larger grid.
	ends := 8 - 14*overrun + 3.5*diagonals + 2*atHome
	// It shows its diagonals, or else its pieces where they belong, or an unmistakable gap, which half a board cannot.
	// Pieces between the lines are those of another game, or lie in their box.
	recognised := 13*diagonals + 3*atHome + min(onPoints, 5*onPoints) + 8*min(weaker, v.share-0.15) - 6*plain(v.bridges.value()) - 4*overrun - 5.5
	switch {
	case v.hasDiagonals:
	case v.open: // only plain lines tell it from a wall that runs out of the picture
		recognised = 20 * (weaker - 0.42)
	default:
		recognised = math.Inf(1)
	}
	return min(lined, whole, placed, ends, recognised)
}

// A lattice is a board if its odds are over 0. The search has three more marks.
const (
	sureOdds  = 4  // no other seed, and no piece, could show a better board
	clearOdds = 2  // no other rendition could
	faintOdds = -9 // it is worth asking for the pieces; the faintest board that they bore out had -6
)
