package analysis

import (
	"cmp"
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// declineLoss is the least loss of a [Decline]. It is above that of a mistake, since a shallow search
// favours the side to move: at depth 6, Fairy-Stockfish swings by 0.15 in a sound opening.
const declineLoss = 0.2

// A Decline is a stretch of play in which a side lost a fifth of the game or more, though no one
// move of it is a mistake: the loss came in small steps, or showed only after its cause.
type Decline struct {
	Side        xiangqi.Side
	First, Last int // its plies, counted as [Mistake.Ply] is
	// Loss is how much of the side's [Evaluation.Expectation] went.
	Loss float64
	// Costliest is the side's move in the stretch that lost most, or nil if the engine knew no better than any.
	Costliest *Mistake
}

// declines finds the swings between the review's mistakes.
func (r *reviewer) declines() []Decline {
	var found []Decline
	for _, side := range []xiangqi.Side{xiangqi.Red, xiangqi.Black} {
		at := func(n int) float64 { return r.Evaluations[n].Expectation(side) }
		peak, trough := 0, 0
		for n := 1; n <= len(r.Evaluations); n++ {
			if n < len(r.Evaluations) && r.steps[n-1] != nil && r.steps[n-1].Loss < mistakeLoss {
				if at(n) < at(trough) {
					trough = n
				}
				// A recovery ends a decline only if it is large enough to count itself.
				if at(n) < min(at(peak), at(trough)+declineLoss) {
					continue
				}
			}
			if trough > peak && at(peak)-at(trough) >= declineLoss {
				found = append(found, Decline{side, peak + 1, trough, at(peak) - at(trough), costliest(r.steps[peak:trough], side)})
			}
			peak, trough = n, n
		}
	}
	slices.SortStableFunc(found, func(a, b Decline) int { return cmp.Compare(b.Loss, a.Loss) })
	return found
}

func costliest(steps []*Mistake, side xiangqi.Side) (worst *Mistake) {
	for _, m := range steps {
		if m.Before.Position.Turn() == side && m.Loss > 0 && (worst == nil || m.Loss > worst.Loss) {
			worst = m
		}
	}
	return worst
}
