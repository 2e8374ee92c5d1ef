package decode

import (
	"cmp"
	"math"
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// What the explanations of two photos cost that are not moves. Two changed points
// cost 3 more than costIllegal, so that one plainly illegal move is still named as such.
const (
	costOther        = 3   // anything else happened ...
	costOtherPoint   = 5.5 // ... and each point that it changed
	costCoveredPoint = 2   // ... or that it hides
)

// Limits on what one point of a pair can charge, so that no misjudged point overrules all else.
const (
	limitInPair = 20
	// limitOutside is for a point beyond the picture's edge, where anything may happen.
	limitOutside = 2
)

// Evidence is what the second of two photos says about each point.
type Evidence struct {
	Costs points.Costs
	// Still are the points that look just as they do in the first.
	Still points.Set
	// Unseen are those beyond the edge of either.
	Unseen points.Set
}

// A pair is evidence within the limits.
type pair struct {
	Evidence
	charge points.Costs
}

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
	// Witnessed says that the last of the Steps was seen done, and is not only inferred.
	Witnessed bool

	last *Step
	cost float64
}

// Explain weighs all that may have happened between two photos, and returns it with the likeliest
// first. start is the position in the first, and cover the cost of each point being hidden in the
// second, on the scale of e.Costs.
//
// Moves compete with "something else", so a change that no move explains is never rounded to the nearest one.
func Explain(start *Step, e Evidence, cover *[xiangqi.NumSquares]float64, casual bool) []Explanation {
	seen := &pair{e, e.Costs}
	for sq, unseen := range e.Unseen {
		if seen.charge[sq].Normalize(limitInPair); unseen {
			seen.charge[sq].Normalize(limitOutside)
		}
	}
	all := []Explanation{{last: start, cost: seen.charge.Total(start.Placement())}}
	all = seen.appendPlies(all, all[0], casual)
	for _, first := range all[1:] { // two photos cannot show the order of more than two plies
		if first.last.Regular(casual) {
			all = seen.appendPlies(all, first, casual)
		}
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

// appendPlies appends the explanations that add one ply to x.
func (o *pair) appendPlies(all []Explanation, x Explanation, casual bool) []Explanation {
	second, pos := x.Steps != nil, x.last.After
	start := x.last.Ancestor(x.last.Depth - len(x.Steps))
	moveSearch{charge: &o.charge, casual: casual, broke: second, moved: second}.each(x.last, func(m xiangqi.Move, rule xiangqi.Rule) {
		origin, destination := o.charge.Change(pos, m)
		// A move that fits no better may still lead somewhere, but not one that spoils a point.
		if origin+destination >= limitInPair-misfit || second && rule == xiangqi.RuleOutOfTurn {
			return
		}
		cost := x.cost + prior(x.last, rule, casual) + origin + destination
		if victim := pos.At(m.To); victim != xiangqi.NoPiece && o.Still[m.To] && victim == start.After.At(m.To) {
			cost += limitInPair // even if its like takes back, that one will not stand just as it did
		}
		if second {
			if cost += costUnobserved; x.last.Before().Turn() != start.After.Turn() {
				cost += costWaived - costLegal // either order fits the photos, so the position's turn stands
			}
		}
		step := x.last.Play(m)
		origin, destination = o.Costs.Change(pos, m)
		all = append(all, Explanation{
			Steps: append(slices.Clip(x.Steps), step), Points: points.Differing(start.Placement(), step.Placement()), last: step, cost: cost,
			Witnessed: !o.Unseen[m.To] && destination <= -positive && (origin <= -positive || o.Unseen[m.From]),
		})
	})
	return all
}

// otherContent returns what it adds to x that sq holds whatever else suits it best.
func (o *pair) otherContent(x Explanation, sq xiangqi.Square) float64 {
	others, held := o.charge[sq], x.last.After.At(sq)
	others[held] = math.Inf(1)
	return costOtherPoint + others.Least() - o.charge[sq][held]
}

// andOther returns the best explanation in which, after x, points change with no regard to moves.
func (o *pair) andOther(x Explanation) Explanation {
	changed, cost := cheapestPoints(func(sq xiangqi.Square) float64 { return o.otherContent(x, sq) })
	return Explanation{Kind: Other, Points: changed.Or(x.Points), cost: x.cost + costOther + cost}
}

// andCovered returns the best explanation in which, after x, some points are covered and others may change.
func (o *pair) andCovered(x Explanation, cover *[xiangqi.NumSquares]float64) Explanation {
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
func (o *pair) andUnseen(x Explanation) Explanation {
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
