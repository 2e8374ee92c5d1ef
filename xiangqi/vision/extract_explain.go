package vision

import (
	"cmp"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

const (
	// sureEnough is the confidence under which an explanation is not reported.
	// It lets one plainly illegal move be named, which gets about 0.95.
	sureEnough = 0.9
	// Candidates are few enough for a person to choose from, and not beyond belief.
	mostCandidates = 5
	leastChance    = 1e-4
)

// A pair is two photos that have been compared.
type pair struct {
	*evidence.Comparison
	second       *evidence.Shot
	pos          xiangqi.Position
	contradicted points.Set // where the first photo does not show pos
	belied       points.Set // those of them at which a piece has come or gone, so that the second does
}

func newPair(first, second *evidence.Shot, pos xiangqi.Position, contradicted points.Set) pair {
	c := evidence.Compare(first, pos.Placement(), second)
	return pair{c, second, pos, contradicted, c.DistrustPlacement().And(contradicted)}
}

// explain reports the decoder's best explanation, or why it cannot be trusted.
func (p pair) explain(o ExtractOptions) Result {
	all := decode.Explain(decode.Start(p.pos, o.EitherSide), p.Evidence, &p.Cover, o.Casual)
	best := all[0]
	r := Result{
		Confidence: best.Chance, Position: p.pos, Board: Board{p.second.Lattice},
		Points: best.Points.List(), Unseen: p.Unseen.List(), Contradicted: p.contradicted.List(),
	}
	for _, x := range all {
		if x.Kind == decode.Played && len(r.Candidates) < mostCandidates && (x.Chance > leastChance || r.Candidates == nil) {
			r.Candidates = append(r.Candidates, candidate(x, o.Casual))
		}
	}
	doubt := all[slices.IndexFunc(all, func(x decode.Explanation) bool { return x.Kind == decode.Other || x.Kind == decode.Unseen })]
	switch {
	case p.restsOnContradiction(best):
		r.Points, r.why = best.Points.Or(doubt.Points).List(), p.contradiction(best.Points.Or(p.belied))
	case best.Kind == decode.Covered:
		r.Outcome, r.why = Occluded, msg.Textf("something covers %v", best.Points)
	case best.Kind == decode.Other:
		r.why = p.hint(msg.Textf("no move explains the change at %v", best.Points))
	case best.Kind == decode.Unseen, best.Chance < sureEnough && doubt.Kind == decode.Unseen:
		r.Points, r.Confidence = r.Unseen, 1-r.Candidates[0].Confidence
		r.why = msg.Textf("a move may have been made outside the picture, at %v", p.Unseen)
	case best.Chance < sureEnough:
		r.Points, r.Confidence = doubt.Points.List(), 1-best.Chance
		r.why = p.hint(msg.Textf("cannot tell what stands on %v", doubt.Points))
	case best.Steps == nil && !p.Faint.Empty():
		r.Points, r.why = p.Faint.List(), msg.Textf("one photo has too little detail to show whether a piece has left %v", p.Faint)
	case best.Steps == nil:
		r.Outcome = Unchanged
	case !best.Witnessed:
		r.why = p.hint(msg.Textf("cannot tell what stands on %v", best.Points))
	default:
		r.Outcome, r.Position = r.Candidates[0].Outcome, best.Steps[0].Before()
		r.play(r.Candidates[0].Moves, cmp.Or(best.Steps[0].Rule, best.Steps[len(best.Steps)-1].Rule))
	}
	r.Reason = r.why.String()
	return r
}

func candidate(x decode.Explanation, casual bool) Candidate {
	c := Candidate{Outcome: Unchanged, Confidence: x.Chance}
	for _, step := range x.Steps {
		if c.Outcome, c.Moves = Moved, append(c.Moves, step.Move); !step.Regular(casual) {
			c.Outcome = Illegal
		}
	}
	return c
}

// restsOnContradiction reports whether an explanation cannot be trusted, since the given position is wrong.
func (p pair) restsOnContradiction(x decode.Explanation) bool {
	switch {
	case x.Points.Empty():
		return !p.belied.Empty()
	case p.contradicted.Len() > pointsOfTwoPlies: // it is another position altogether
		return true
	case x.Kind == decode.Covered:
		return x.Points.Without(p.contradicted).Empty()
	}
	return !x.Points.And(p.contradicted).Empty()
}

// contradiction says where the first photo belies the given position, among the changed points if it does so there.
func (p pair) contradiction(changed points.Set) msg.Text {
	where := p.contradicted
	if !where.And(changed).Empty() {
		where = where.And(changed)
	}
	if p.second.Contradictions(p.pos.Placement()).Empty() {
		return msg.Textf("the first photo does not show the given position at %v, but the second does: are they in the wrong order?", where)
	}
	return msg.Textf("the first photo does not show the given position at %v", where)
}

// hint adds to the reason for an unclear outcome a likely cause, if there is one.
func (p pair) hint(why msg.Text) msg.Text {
	if p.Colourless {
		return msg.Textf("%v; the pieces show no colour, which a capture may need", why)
	}
	return why
}
