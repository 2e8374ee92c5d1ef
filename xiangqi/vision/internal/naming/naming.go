// Package naming gives the detections in a picture their kinds and sides, by their
// characters, their colours, their likeness to each other and where pieces usually stand.
//
// It is one model. A reading's probability is that of the picture, given the reading, times a
// prior: a mixture of the start position, the phases of a game and boards that were posed.
// The lattice is unknown too. A point's confidence is the share of all readings that agree about it.
package naming

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crescent/crescent/internal/sight"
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

// A look is what one detection shows by itself.
type look struct {
	*detect.Detection
	presence   float64           // the log-odds of being a piece
	characters [NumNames]float64 // the log-likelihood of each name
	hidden     float64           // the probability that its character does not show
	illegible  float64           // the likelihood that any piece would have looked as little like one
}

// Name names the detections of one picture all together. The set may be nil.
func Name(seen *detect.Result, set Specimens) Result {
	found := seen.Detections
	looks, redness, p := make([]look, len(found)), firstRedness(found, set), newProblem(seen)
	for i := range found {
		looks[i] = newLook(&found[i], seen.Obscured[found[i].Square], set)
		// A piece that is hard to make out is the face that was found there, unless that is a hand's or next to nothing.
		missed := &p.missed[found[i].Square]
		if seen.Hidden[found[i].Square] || found[i].Presence < -plainPresence {
			*missed *= sight.Logistic(-found[i].Presence)
		} else {
			looks[i].illegible, *missed = *missed, 0
		}
		p.evidence[i] = looks[i].evidence(redness[i])
	}

	// Each naming shows what tells the sides of this set apart, and what each kind looks like.
	blur, given := illegibility(found), p.hypotheses()
	var last []xiangqi.Piece
	for range refinements {
		pieces, _ := given[0].pieces()
		if slices.Equal(pieces, last) {
			break
		}
		for i, red := range refineRedness(found, pieces, set) {
			l := looks[i]
			if set == nil { // a learned set has shown that already, and for kinds with no fellow too
				weighFellows(&l.characters, i, found, pieces, blur)
			}
			p.evidence[i] = l.evidence(colourWeight * (redness[i] + red))
		}
		given, last = p.hypotheses(), pieces
	}
	return p.read(given)
}

func newLook(d *detect.Detection, obscured float64, set Specimens) look {
	l := look{d, d.Presence, CharacterNats(&d.Description), max(d.Blank, byObscured*obscured), 0}
	if set == nil {
		calibrate(&l.characters, &d.Description)
		return l
	}
	// A strange character passes for none, until the set shows it to be one.
	likest := set.weigh(&l.characters, &d.Description)
	l.presence += likest * d.Blank * d.Face.Score
	l.hidden *= math.Exp(-likest)
	return l
}

const (
	// colourWeight multiplies the log-odds of red by the model and by the other pieces, which see the same pixels.
	colourWeight = 0.8
	// A presence times presenceWeight, plus presenceOffset, is the log-likelihood of a piece beside that of none.
	presenceWeight, presenceOffset = 1.6, 1
	// The probability that a piece's looks say nothing of its name: at the least, and for a unit of look.hidden.
	leastMisled, misledByHidden = 1e-5, 0.1
	// byObscured is the share of a character that is lost where a piece would not have been found.
	byObscured = 0.8
	// missRate is the share of pieces in plain view that give no detection.
	missRate = 5e-5
)

func newProblem(seen *detect.Result) *problem {
	p := &problem{evidence: make([]evidence, len(seen.Detections)), beyond: seen.Beyond}
	for sq, obscured := range seen.Obscured {
		p.missed[sq] = max(missRate, obscured)
	}
	return p
}

// read returns the likeliest of the hypotheses on the given lattice, and weighs it against all readings on any.
func (p *problem) read(given []*hypothesis) Result {
	r := Result{Placement: given[0].placement()}
	r.Pieces, r.Squares = given[0].pieces()
	b := weigh(contenders(append(given, p.rivals()...)))
	for sq, piece := range r.Placement {
		if r.Confidence[sq] = b[sq][none]; piece != xiangqi.NoPiece {
			r.Confidence[sq] = b[sq][NameOf(piece)]
		}
	}
	return r
}

// evidence joins a look with the log-odds of being Red's.
func (l look) evidence(redness float64) evidence {
	nats := l.characters
	for kind := range NumKinds {
		nats[kind] += redness
	}
	// What hides a character, such as a finger or a marker, may make it look like any other, and of either colour.
	misled, total := min(1, leastMisled+misledByHidden*l.hidden+l.hidden*l.hidden*l.hidden), floats.LogSumExp(nats[:])
	present := math.Exp(presenceWeight*l.presence + presenceOffset)
	for name := range nats {
		nats[name] = math.Log(present*((1-misled)*NumNames*math.Exp(nats[name]-total)+misled) + l.illegible)
	}
	e := evidence{{l.Square, nats}}
	if l.RivalOdds > 0 {
		for name := range nats {
			nats[name] += math.Log(l.RivalOdds)
		}
		e = append(e, option{l.Rival, nats})
	}
	return e
}
