package naming

import (
	"math"
	"slices"

	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
)

// marginScale turns a margin in nats into log-odds. On real photos, 4 in 10 points with a margin
// under 1 are wrong, and 1 in 37 of those from 1.5 to 2.75.
const marginScale = 1.3

// mostForPlace bounds what the rules add, in nats, to the margin of one point over another for a piece
// between them. They may choose the point, but a close call is still for a person to check.
const mostForPlace = 1.5

// confidence returns, for each point, the probability that the first of the ranked solutions is right about it.
// That compares the solution with the best that gives the point something else (a max-marginal),
// and allows for a piece that gave no detection.
func (p *problem) confidence(ranked []solution) (confidence [xiangqi.NumSquares]float64) {
	best, placement := ranked[0], ranked[0].placement()
	margins := slices.Repeat([]float64{math.Inf(1)}, xiangqi.NumSquares)
	for i, e := range p.evidence {
		for j := range e {
			margins[e[j].square] = best.nats - p.bestOtherwise(best.rules, i, j, placement[e[j].square])
		}
		if len(e) > 1 && best.pieces[i] != xiangqi.NoPiece {
			name := NameOf(best.pieces[i])
			lead := e[0].nats[name] - e[1].nats[name]
			if best.squares[i] != e[0].square {
				lead = -lead
			}
			for j := range e {
				margins[e[j].square] = min(margins[e[j].square], lead+mostForPlace)
			}
		}
	}
	for _, other := range ranked[1:] {
		for sq, piece := range other.placement() {
			if piece != placement[sq] {
				margins[sq] = min(margins[sq], best.nats-other.nats)
			}
		}
	}
	for sq, unseen := range p.unseen(&placement) {
		confidence[sq] = sight.Logistic(marginScale*max(0, margins[sq])) * (1 - unseen)
	}
	return confidence
}

// bestOtherwise returns the log-probability of the best solution in which the point of option j
// of detection i does not hold a given piece, or is not empty.
func (p *problem) bestOtherwise(rules rulebook, i, j int, piece xiangqi.Piece) float64 {
	kept := p.evidence[i]
	defer func() { p.evidence[i] = kept }()
	if piece != xiangqi.NoPiece {
		p.evidence[i] = slices.Clone(kept)
		p.evidence[i][j].nats[NameOf(piece)] = math.Inf(-1)
		return p.solve(rules).nats
	}
	const bribe = 1000 // more than any evidence, so that the detection is not dropped
	p.evidence[i] = evidence{kept[j]}
	for name := range NumNames {
		p.evidence[i][0].nats[name] += bribe
	}
	return p.solve(rules).nats - bribe
}

const (
	// missRate is the share of pieces in plain view that give no detection, as counted on real photos.
	missRate = 0.001
	// mostSurvival bounds the probability that a piece is still on the board, and generalSurvival is a general's.
	mostSurvival    = 0.9
	generalSurvival = 0.98
)

// unseen returns, for each point, the probability that it holds one of the pieces that placement lacks.
// Each of those was captured, or stands where it could not be seen.
func (p *problem) unseen(placement *xiangqi.Placement) (chances [xiangqi.NumSquares]float64) {
	var count [NumNames]int
	var pieces, inView float64
	for sq, piece := range placement {
		if inView += (1 - p.obscured[sq]) / xiangqi.NumSquares; piece != xiangqi.NoPiece {
			count[NameOf(piece)]++
			pieces++
		}
	}
	for name, seen := range count {
		kind := PieceNamed(name).Kind()
		if seen >= kind.Count() {
			continue
		}
		// The more pieces are in view, the earlier in the game it is.
		survival := min(mostSurvival, (pieces+1)/(inView*float64(len(fullSet()))+2))
		if kind == xiangqi.General {
			survival = generalSurvival
		}
		joint, total := whereabouts(name, placement), 1-survival
		for sq := range joint {
			joint[sq] *= survival * max(missRate, p.obscured[sq])
			total += joint[sq]
		}
		for sq := range chances {
			chances[sq] = 1 - (1-chances[sq])*math.Pow(1-joint[sq]/total, float64(kind.Count()-seen))
		}
	}
	return chances
}
