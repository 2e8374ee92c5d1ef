package decode

import (
	"cmp"
	"math"
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Kind is a kind of explanation.
type Kind uint8

// The kinds of explanation.
const (
	Played  Kind = iota // no ply, one that may be against the rules, or two regular ones
	Other               // pieces were lifted, added or rearranged
	Covered             // something hides a part of the board
	Unseen              // a move was made beyond the picture's edge
)

// An Explanation is one thing that may have happened between two photos.
type Explanation struct {
	Kind   Kind
	Steps  []*Step    // if it is Played
	Points points.Set // that differ, are covered or are unseen
	Chance float64

	last *Step
	cost float64
}

// Explain weighs all that may have happened between two photos, and returns it with the likeliest
// first. start is the position in the first, and cover the cost of each point being hidden in the
// second, on the scale of e.Costs.
//
// Moves compete with "something else", so a change that no move explains is never rounded to the nearest one.
func Explain(start *Step, e Evidence, cover *[xiangqi.NumSquares]float64, casual bool) []Explanation {
	const mostPlies = 2 // two photos cannot show the order of more
	seen := Observe(e, pair)
	var all []Explanation
	for _, h := range (Search{Casual: casual, depth: mostPlies}).hypotheses(NewBeam(start), func(xiangqi.Placement) *Observation { return seen }) {
		steps, _ := h.Last.Since(start)
		if len(steps) > 1 && (!steps[0].Regular(casual) || !steps[1].Regular(casual) || steps[1].Rule == xiangqi.RuleOutOfTurn) {
			continue
		}
		if len(steps) > 1 && steps[0].Before().Turn() != start.After.Turn() {
			h.Cost += costWaived - costLegal // either order fits the photos, so the position's turn stands
		}
		all = append(all, Explanation{Steps: steps, Points: points.Differing(start.Placement(), h.Last.Placement()), last: h.Last, cost: h.Cost})
	}
	byCost := func(a, b Explanation) int { return cmp.Compare(a.cost, b.cost) }
	nothing, likeliest := all[0], slices.MinFunc(all, byCost)
	all = append(all,
		slices.MinFunc([]Explanation{seen.andOther(nothing), seen.andOther(likeliest)}, byCost),
		slices.MinFunc([]Explanation{seen.andCovered(nothing, cover), seen.andCovered(likeliest, cover)}, byCost),
		seen.andUnseen(nothing))
	slices.SortStableFunc(all, byCost)

	total := 0.0
	for i := range all {
		all[i].Chance = math.Exp(all[0].cost - all[i].cost)
		total += all[i].Chance
	}
	for i := range all {
		all[i].Chance /= total
	}
	return all
}

// otherContent returns what it adds to x that sq holds whatever else suits it best.
func (o *Observation) otherContent(x Explanation, sq xiangqi.Square) float64 {
	others, held := o.charge[sq], x.last.After.At(sq)
	others[held] = math.Inf(1)
	return costOtherPoint + others.Least() - o.charge[sq][held]
}

// andOther returns the best explanation in which, after x, points change with no regard to moves.
func (o *Observation) andOther(x Explanation) Explanation {
	changed, cost := cheapestPoints(func(sq xiangqi.Square) float64 { return o.otherContent(x, sq) })
	return Explanation{Kind: Other, Points: changed.Or(x.Points), cost: x.cost + costOther + cost}
}

// andCovered returns the best explanation in which, after x, some points are covered and others may change.
func (o *Observation) andCovered(x Explanation, cover *[xiangqi.NumSquares]float64) Explanation {
	var changes [xiangqi.NumSquares]float64
	total := x.cost + costOther
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		changes[sq] = min(0, o.otherContent(x, sq))
		total += changes[sq]
	}
	covered, cost := cheapestPoints(func(sq xiangqi.Square) float64 {
		return costCoveredPoint + cover[sq] - o.Costs[sq].Least() - o.charge[sq][x.last.After.At(sq)] - changes[sq]
	})
	return Explanation{Kind: Covered, Points: covered, cost: total + cost}
}

// andUnseen returns the explanation in which x is followed by any legal move that no picture would show.
func (o *Observation) andUnseen(x Explanation) Explanation {
	moves := slices.DeleteFunc(x.last.After.LegalMoves(), func(m xiangqi.Move) bool { return !o.Unseen[m.From] || !o.Unseen[m.To] })
	return Explanation{Kind: Unseen, Points: o.Unseen, cost: x.cost + costLegal - math.Log(float64(len(moves)))}
}

// cheapestPoints returns every point whose cost is negative, or else the cheapest, and the sum of their costs.
func cheapestPoints(cost func(xiangqi.Square) float64) (chosen points.Set, sum float64) {
	least, where := math.Inf(1), xiangqi.Square(0)
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		c := cost(sq)
		if c < 0 {
			chosen[sq], sum = true, sum+c
		}
		if c < least {
			least, where = c, sq
		}
	}
	if chosen.Empty() {
		return points.Of(where), least
	}
	return chosen, sum
}
