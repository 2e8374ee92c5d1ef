package vision

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A wholeReading is a [Reading] as evidence. It owes nothing to earlier frames.
type wholeReading struct {
	placement        xiangqi.Placement
	costs            points.Costs
	covered, outside points.Set
	doubtful         points.Set
}

// What a reading charges, in nats. It is surer of where pieces stand, and of their
// sides, than of their kinds. These allow for one error in 1,100, in 650 and in 20.
const (
	costWrongPoint = 7
	costWrongSide  = 6.5
	costWrongKind  = 3
	// costAgainstKnown is the benefit of the doubt for what is known to stand on a point.
	// It outweighs any doubt about a kind, and half of that about a point.
	costAgainstKnown = 3.5
)

// read reads the whole position in a shot.
func (t *Tracker) read(shot *evidence.Shot) (*wholeReading, bool) {
	reading, suspect, err := read(Board{shot.Lattice}, shot.Image, &ReadOptions{Set: t.opts.Set})
	if err != nil {
		return nil, false
	}
	r := &wholeReading{placement: reading.Position.Placement(), outside: detect.Outside(shot.Lattice, shot.Image.Bounds())}
	r.covered, r.doubtful = suspect.Without(r.outside), suspect.Or(points.Of(reading.Doubtful...))
	for sq, seen := range r.placement {
		for piece := range xiangqi.Piece(len(r.costs[sq])) {
			switch cost := &r.costs[sq][piece]; {
			case piece == seen, r.covered[sq], r.outside[sq]:
			case piece == xiangqi.NoPiece, seen == xiangqi.NoPiece:
				*cost = costWrongPoint
			case piece.Side() != seen.Side():
				*cost = costWrongSide
			default:
				*cost = costWrongKind * max(0, 2*reading.Confidence[sq]-1)
			}
		}
	}
	return r, true
}

// mismatches returns the points at which the reading disagrees with a placement about where a side's pieces stand.
func (r *wholeReading) mismatches(placement xiangqi.Placement) points.Set {
	return r.costs.AtLeast(placement, costWrongSide)
}

// evidence joins the reading with what else is known: the pieces that were held where
// nothing has changed, and elsewhere the comparison, if there is one.
func (r *wholeReading) evidence(held xiangqi.Placement, compared *decoding) decode.Evidence {
	const weight = 0.5 // of a comparison, which has just failed
	e := decode.Evidence{Costs: r.costs, Unseen: r.outside, Hidden: r.covered}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if compared == nil || !compared.comparison.Changed[sq] {
			e.Costs[sq][held[sq]] -= costAgainstKnown
			continue
		}
		other := compared.seen.Costs[sq]
		other.Normalize(2 * costWrongPoint)
		for piece, cost := range other {
			e.Costs[sq][piece] += weight * cost
		}
	}
	return e
}

// decodeReading takes the hypotheses through a reading, and returns the points at which
// it still disagrees with the best hypothesis. What was misread all along is no news.
func (t *Tracker) decodeReading(r *wholeReading, compared *decoding) (d *decoding, wrong points.Set) {
	f := frame{source: decode.Photo}
	d = t.extend(t.furthest(), f, func(held xiangqi.Placement) *decode.Observation {
		return decode.Observe(r.evidence(held, compared), f.source)
	})
	if wrong = r.mismatches(d.beam.Best().Placement()); compared != nil {
		wrong = wrong.And(compared.comparison.Changed)
	}
	return d, wrong
}

// audit lets a reading weigh in where close hypotheses disagree about the position.
// A comparison cannot, once the points in question have stopped changing.
func (t *Tracker) audit(shot *evidence.Shot, beam decode.Beam) decode.Beam {
	const (
		closeBy = 4   // nats: a rival with 2% or more
		weight  = 0.3 // since every later frame repeats a reading's mistakes
	)
	best := beam.Best().Placement()
	if !slices.ContainsFunc(beam, func(h decode.Hypothesis) bool { return h.Cost < closeBy && h.Last.Placement() != best }) {
		return beam
	}
	r, ok := t.read(shot)
	if !ok {
		return beam
	}
	return beam.Charge(func(last *decode.Step) float64 { return weight * r.costs.Total(last.Placement()) })
}

// playable returns a position with the placement if that has both generals.
func playable(placement xiangqi.Placement) (xiangqi.Position, bool) {
	pos := xiangqi.NewPosition(placement, xiangqi.Red)
	if pos.InCheck(xiangqi.Black) {
		pos = pos.WithTurn(xiangqi.Black)
	}
	has := func(side xiangqi.Side) bool {
		return slices.Contains(placement[:], xiangqi.NewPiece(side, xiangqi.General))
	}
	return pos, has(xiangqi.Red) && has(xiangqi.Black)
}
