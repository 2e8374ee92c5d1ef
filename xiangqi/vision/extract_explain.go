package vision

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/crescent/crescent/xiangqi"
)

// How unlikely each kind of event is before looking, in nats. A kind with
// more members costs more, since each is one among many: there are some 40
// legal moves, 1,600 pairs of plies and 2,800 ways to misplace one piece.
const (
	priorUnchanged = 1
	priorLegal     = 4.3
	priorWaived    = 2.5 // on top, for a ply that only a casual game allows
	priorSlip      = 7.5 // the piece's own movement is right, but not the turn or a check
	priorIllegal   = 10
	priorOwnPiece  = 14
	priorTwoPlies  = 9.5
	priorOther     = 2.5 // on top, for any further change ...
	priorPerPoint  = 5.5 // ... and each point that it changes
	priorCovered   = 2   // ... or that an arm hides
)

// sureEnough is the confidence under which an explanation is not reported.
const sureEnough = 0.85

// A story is one thing that may have happened between two photos.
type story struct {
	outcome Outcome
	moves   []xiangqi.Move
	rule    xiangqi.Rule
	points  []xiangqi.Square // of a story without moves
	cost    float64          // prior and evidence together, in nats
}

// explain weighs every story against the evidence and reports the best.
// Legal moves compete with illegal ones and with "something else", so a change
// that no legal move explains is never rounded to the nearest one.
func explain(ev *evidence, pos xiangqi.Position, o ExtractOptions) Result {
	nothing := story{outcome: Unchanged, cost: priorUnchanged}
	stories := []story{nothing}
	if o.EitherSide {
		stories = append(stories, ev.movesOfEither(pos, o.Casual)...)
	} else {
		stories = append(stories, ev.moves(pos, o.Casual)...)
	}
	byCost := func(a, b story) int { return cmp.Compare(a.cost, b.cost) }
	likeliest := slices.MinFunc(stories, byCost)
	other := slices.MinFunc([]story{ev.andMore(pos, nothing), ev.andMore(pos, likeliest)}, byCost)
	stories = append(stories, other, slices.MinFunc([]story{ev.andHidden(pos, nothing), ev.andHidden(pos, likeliest)}, byCost))
	slices.SortStableFunc(stories, byCost)
	best, total := stories[0], 0.0
	for _, s := range stories {
		total += math.Exp(best.cost - s.cost)
	}
	chance := func(s story) float64 { return math.Exp(best.cost-s.cost) / total }

	r := Result{Outcome: best.outcome, Confidence: chance(best), Position: pos, Points: best.points}
	for _, s := range stories {
		if s.outcome != Unclear && s.outcome != Occluded && len(r.Candidates) < 5 && (chance(s) > 1e-4 || r.Candidates == nil) {
			r.Candidates = append(r.Candidates, Candidate{s.outcome, s.moves, chance(s)})
		}
	}
	switch {
	case best.outcome == Occluded:
		r.Reason = "something covers " + listPoints(r.Points)
	case best.outcome == Unclear:
		r.Reason = "no move explains the change at " + listPoints(r.Points) + ev.hint()
	case r.Confidence < sureEnough:
		r.Outcome, r.Points = Unclear, other.points
		r.Confidence = 1 - r.Confidence
		r.Reason = "cannot tell what stands on " + listPoints(r.Points) + ev.hint()
	default:
		if o.EitherSide && best.moves != nil {
			r.Position = pos.WithTurn(pos.At(best.moves[0].From).Side())
		}
		r.play(best.moves, best.rule)
	}
	return r
}

// hint returns a clause that names a likely cause of an unclear outcome, or nothing.
func (ev *evidence) hint() string {
	switch {
	case ev.belied != nil:
		return "; the first photo does not show the given position at " + listPoints(ev.belied)
	case ev.colorless:
		return "; the pieces show no colour, which a capture may need"
	}
	return ""
}

// play records moves that break the given rule, if any, and the position they lead to.
func (r *Result) play(moves []xiangqi.Move, rule xiangqi.Rule) {
	start := r.Position
	r.Moves, r.Rule, r.Points = moves, rule, nil
	for _, m := range moves {
		if r.Reason == "" && !r.Position.IsLegal(m) {
			r.Reason = fmt.Sprintf("%s %v: %v", r.Position.At(m.From).Name(), m, brokenRule(r.Position, m))
		}
		r.Position = r.Position.Force(m)
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if start.At(sq) != r.Position.At(sq) {
			r.Points = append(r.Points, sq)
		}
	}
}

// brokenRule returns the first rule that m breaks, or 0.
func brokenRule(pos xiangqi.Position, m xiangqi.Move) xiangqi.Rule {
	if illegal, ok := errors.AsType[*xiangqi.IllegalMoveError](pos.Check(m)); ok {
		return illegal.Rule
	}
	return 0
}

func listPoints(points []xiangqi.Square) string {
	names := make([]string, len(points))
	for i, sq := range points {
		names[i] = sq.String()
	}
	return strings.Join(names, " ")
}

// movesOfEither returns the stories in which whoever moves first has the turn.
// Pictures cannot tell the order of two plies, so there the position's turn stands.
func (ev *evidence) movesOfEither(pos xiangqi.Position, lenient bool) (stories []story) {
	for _, side := range []xiangqi.Side{pos.Turn(), pos.Turn().Other()} {
		for _, s := range ev.moves(pos.WithTurn(side), lenient) {
			if len(s.moves) > 1 && side != pos.Turn() {
				s.cost += priorWaived
			}
			if pos.At(s.moves[0].From).Side() == side {
				stories = append(stories, s)
			}
		}
	}
	return stories
}

// moves returns the stories of one ply, legal or not, and of two.
func (ev *evidence) moves(pos xiangqi.Position, lenient bool) (stories []story) {
	ev.eachMove(pos, func(first xiangqi.Move, rule xiangqi.Rule) {
		s := story{outcome: Illegal, moves: []xiangqi.Move{first}, rule: rule}
		switch {
		case rule == 0:
			s.outcome, s.cost = Moved, priorLegal
		case casual(rule) && lenient:
			s.outcome, s.cost = Moved, priorLegal+priorWaived
		case casual(rule):
			s.cost = priorSlip
		case pos.At(first.To) != xiangqi.NoPiece && pos.At(first.To).Side() == pos.At(first.From).Side():
			s.cost = priorOwnPiece
		default:
			s.cost = priorIllegal
		}
		prior, next := s.cost, pos.Force(first)
		s.cost += ev.price(pos, next, first.From, first.To)
		stories = append(stories, s)
		if s.outcome != Moved {
			return
		}
		ev.eachMove(next, func(second xiangqi.Move, rule xiangqi.Rule) {
			if rule != 0 && (!lenient || !casual(rule) || rule == xiangqi.RuleOutOfTurn) {
				return
			}
			cost := prior - priorLegal + priorTwoPlies + ev.price(pos, next.Force(second), first.From, first.To, second.From, second.To)
			if rule != 0 {
				cost += priorWaived
			}
			stories = append(stories, story{Moved, []xiangqi.Move{first, second}, cmp.Or(s.rule, rule), nil, cost})
		})
	})
	return stories
}

// eachMove visits every displacement of a piece from a point that does not look untouched,
// to any other such point or, so that there is always a runner-up, to wherever it may legally go.
func (ev *evidence) eachMove(pos xiangqi.Position, visit func(xiangqi.Move, xiangqi.Rule)) {
	for from := range xiangqi.Square(xiangqi.NumSquares) {
		if ev.still[from] || pos.At(from) == xiangqi.NoPiece {
			continue
		}
		for to := range xiangqi.Square(xiangqi.NumSquares) {
			switch m := (xiangqi.Move{From: from, To: to}); {
			case pos.IsLegal(m):
				visit(m, 0)
			case to != from && !ev.still[to]:
				visit(m, brokenRule(pos, m))
			}
		}
	}
}

// price returns how much worse the evidence fits end than start, which differ
// only at the touched points. A touched point may hold the like of what it held.
func (ev *evidence) price(start, end xiangqi.Position, touched ...xiangqi.Square) (cost float64) {
	for i, sq := range touched {
		switch {
		case slices.Contains(touched[:i], sq):
		case start.At(sq) != end.At(sq):
			cost += ev.cost[sq][end.At(sq)] - ev.cost[sq][start.At(sq)]
		case ev.still[sq]:
			cost += stillCost
		}
	}
	return cost
}

// swap returns the cost of sq holding whatever else suits it best, against what it held.
func (ev *evidence) swap(sq xiangqi.Square, held xiangqi.Piece) float64 {
	best := math.Inf(1)
	for piece, cost := range ev.cost[sq] {
		if xiangqi.Piece(piece) != held {
			best = min(best, cost)
		}
	}
	return priorPerPoint + best - ev.cost[sq][held]
}

// andMore returns the best story in which, after s, points change with no regard to moves.
func (ev *evidence) andMore(pos xiangqi.Position, s story) story {
	end := Result{Position: pos}
	end.play(s.moves, 0)
	more := cheapestPoints(story{outcome: Unclear, cost: s.cost + priorOther}, func(sq xiangqi.Square) float64 {
		return ev.swap(sq, end.Position.At(sq))
	})
	more.points = slices.Compact(slices.Sorted(slices.Values(append(more.points, end.Points...))))
	return more
}

// andHidden returns the best story in which, after s, some points are covered and others may change.
func (ev *evidence) andHidden(pos xiangqi.Position, s story) story {
	for _, m := range s.moves {
		pos = pos.Force(m)
	}
	hidden := story{outcome: Occluded, cost: s.cost + priorOther}
	var changes [xiangqi.NumSquares]float64
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		changes[sq] = min(0, ev.swap(sq, pos.At(sq)))
		hidden.cost += changes[sq]
	}
	return cheapestPoints(hidden, func(sq xiangqi.Square) float64 {
		return priorCovered + ev.cover[sq] - ev.cost[sq][pos.At(sq)] - changes[sq]
	})
}

// cheapestPoints adds to s every point that lowers its cost, or else the one that raises it least.
func cheapestPoints(s story, cost func(xiangqi.Square) float64) story {
	least, where := math.Inf(1), xiangqi.Square(0)
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		c := cost(sq)
		if c < 0 {
			s.cost, s.points = s.cost+c, append(s.points, sq)
		}
		if c < least {
			least, where = c, sq
		}
	}
	if s.points == nil {
		s.cost, s.points = s.cost+least, []xiangqi.Square{where}
	}
	return s
}
