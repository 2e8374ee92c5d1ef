// Package naming gives the detections in a picture their kinds and sides, by their
// characters, their colours, their likeness to each other and the rules.
package naming

import (
	"math"
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// A Result is what stands on a board.
type Result struct {
	// Pieces and Squares say what each detection is, which may be no piece, and where.
	Pieces  []xiangqi.Piece
	Squares []xiangqi.Square
	// Confidence is, for each point, the probability that Placement is right about it.
	Confidence [xiangqi.NumSquares]float64
	Placement  xiangqi.Placement
}

// refinements is how often the pieces are named again, in the light of what the others turned out to be.
const refinements = 2

// plainPresence is the presence above which a detection is taken for a piece, whatever its name.
const plainPresence = 2

// Name names the detections of one picture all together. The set may be nil.
func Name(seen *detect.Result, set Specimens) Result {
	found := seen.Detections
	characters, presence := make([][NumNames]float64, len(found)), make([]float64, len(found))
	for i := range found {
		d := &found[i]
		characters[i], presence[i] = CharacterNats(&d.Description), d.Presence
		if set == nil {
			calibrate(&characters[i], &d.Description)
		} else {
			// A strange character passes for none, until the set shows it to be one.
			likest := set.weigh(&characters[i], &d.Description)
			presence[i] += max(0, likest) * d.Blank * d.Face.Score
		}
	}
	redness, p := firstRedness(found, set), newProblem(len(found), &seen.Obscured)
	for i := range found {
		p.evidence[i] = newEvidence(&found[i], presence[i], characters[i], redness[i])
	}
	ranked := p.rank()

	// Each naming shows what tells the sides of this set apart, and what each kind looks like.
	for range refinements {
		for i, red := range refineRedness(found, ranked[0].pieces, set) {
			nats := characters[i]
			if set == nil { // a learned set has shown that already, and for kinds with no fellow too
				weighFellows(&nats, i, found, ranked[0].pieces)
			}
			p.evidence[i] = newEvidence(&found[i], presence[i], nats, redness[i]+red)
		}
		ranked = p.rank()
	}
	best := ranked[0]
	return Result{Pieces: best.pieces, Squares: best.squares, Placement: best.placement(), Confidence: p.confidence(ranked)}
}

// newEvidence joins the log-odds of being a piece, the log-likelihood of each name, and the log-odds of being Red's.
func newEvidence(d *detect.Detection, presence float64, nats [NumNames]float64, redness float64) evidence {
	// What hides a character, such as a finger, lends the piece its own colour too.
	redness *= 1 - d.Blank*d.Blank
	for kind := range NumKinds {
		nats[kind] += redness
	}
	// That it is hard to name is no reason to think that a plain piece is not there.
	presence += max(0, presence-plainPresence)
	top := slices.Max(nats[:])
	for name := range nats {
		nats[name] += presence - top
	}
	e := evidence{{d.Square, nats}}
	if d.RivalOdds > 0 {
		for name := range nats {
			nats[name] += math.Log(d.RivalOdds)
		}
		e = append(e, option{d.Rival, nats})
	}
	return e
}
