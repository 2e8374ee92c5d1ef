package decode

import (
	"cmp"
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Search extends hypotheses by whatever may have been played, so that they fit an observation.
type Search struct {
	// Casual accepts a move out of turn, or one that leaves the general exposed.
	Casual bool
	// Now is the time of the observation.
	Now time.Duration
	// Committed is the last step that is known to have come to rest, or nil if all have. A later
	// move may still be in the making, and so may one that was first observed within Grace of Now.
	Committed *Step
	Grace     time.Duration

	depth int // in plies; 0 is maxDepth
}

const (
	// maxDepth is the most plies between two observations. Longer runs have too many orders to tell.
	maxDepth = 6
	// breadth is how many branches go on from each depth: twice the beam, since some lead nowhere.
	breadth = 2 * beamWidth
	// misfit is the cost from which a point is worth mending by a move: anything but a tie.
	misfit = 0.5
)

// A branch is a hypothesis in the middle of a search.
type branch struct {
	Hypothesis              // whose Cost lacks the observation's
	seen       *Observation // as this hypothesis has it
	observed   float64      // what that charges for the position
	next       xiangqi.Move // to be added to Last, if the branch gets its turn

	played bool // since the search began; takebacks come first
	broke  bool // a rule; once is believable
	// answered says that a reply to Last was seen and has been stepped back, so Last was no move in the making.
	answered bool
}

func (b branch) total() float64 { return b.Cost + b.observed }

// Extend returns the best continuations of a beam. observe gives the observation for a hypothesis,
// since a picture is read with the help of what stood on the board in the reference.
//
// The search goes one ply deeper at a time, and only by moves that touch a point which does not
// fit. So it ends at once where little has happened, and no move arises among hidden points.
func (s Search) Extend(beam Beam, observe func(reference xiangqi.Placement) *Observation) Beam {
	return s.hypotheses(beam, observe).pruned()
}

// hypotheses returns all that the search visits, in no order and with their whole costs.
func (s Search) hypotheses(beam Beam, observe func(reference xiangqi.Placement) *Observation) (found Beam) {
	var level, next []branch
	for _, h := range beam {
		seen := observe(h.Reference)
		level = append(level, branch{Hypothesis: h, seen: seen, observed: seen.Cost(h.Last.Placement())})
	}
	best, visited := level[0].total(), make(map[uint64]bool)
	for left := cmp.Or(s.depth, maxDepth); len(level) > 0; left-- {
		slices.SortStableFunc(level, func(a, b branch) int { return cmp.Compare(a.total(), b.total()) })
		clear(visited)
		for _, b := range level {
			if len(visited) == breadth {
				break
			}
			if b = s.advance(b); visited[b.Last.key] {
				continue
			}
			visited[b.Last.key], best = true, min(best, b.total())
			h := b.Hypothesis
			h.Cost = b.total()
			found = append(found, h)
			// A ply mends two points at most, and two may stay wrong.
			if left > 0 && b.observed <= float64(2*left+2)*b.seen.limit {
				next = s.appendBranches(next, b, best+beamWindow)
			}
		}
		level, next = next, level[:0]
	}
	return found
}

// advance makes the move that b is waiting to make, if any.
func (s Search) advance(b branch) branch {
	if b.next != (xiangqi.Move{}) {
		step := b.Last.Play(b.next)
		step.seen, step.Witnessed = s.Now, b.seen.witnesses(b.Last.After, b.next)
		b.Last, b.next = step, xiangqi.Move{}
	}
	return b
}

func (s Search) inTheMaking(step *Step) bool {
	return s.Committed != nil && !s.Committed.Includes(step)
}

// appendBranches appends what may follow b at a cost under limit.
func (s Search) appendBranches(dst []branch, b branch, limit float64) []branch {
	last := b.Last
	wrong := b.seen.charge.AtLeast(last.Placement(), misfit)
	if wrong.Empty() {
		return dst
	}
	if !b.played && last.Prev != nil {
		if back := s.stepBack(b); back.Cost < limit {
			dst = append(dst, back)
		}
	}
	if b.Cost+costLegal >= limit {
		return dst
	}
	var buf [128]xiangqi.Move
	legal := last.After.AppendLegalMoves(buf[:0])
	mated := len(legal) == 0 && !last.AnyTurn
	if last.AnyTurn {
		legal = last.After.WithTurn(last.After.Turn().Other()).AppendLegalMoves(legal)
	}
	for _, m := range legal {
		if wrong[m.From] || wrong[m.To] {
			dst = s.appendMove(dst, b, m, 0, limit)
		}
	}
	if mated && !s.Casual {
		return dst // whatever moves now is being put away
	}
	return s.appendIllegal(dst, b, wrong, limit)
}

func (s Search) stepBack(b branch) branch {
	last := b.Last
	if !last.Regular(s.Casual) || !b.answered && (s.inTheMaking(last) || last.seen > 0 && s.Now-last.seen < s.Grace) {
		b.Cost += costSecondTry
	} else {
		b.Cost += costTakeback
	}
	b.Last, b.observed, b.answered = last.Prev, b.seen.Cost(last.Prev.Placement()), last.Witnessed
	return b
}

// appendIllegal appends the moves against the rules. Such a move must be plain to see at both
// its ends, and two in a row by one piece are one, unless it came to rest between them. A piece
// cannot take one of its own side: that is a piece gone and another moved.
func (s Search) appendIllegal(dst []branch, b branch, wrong points.Set, limit float64) []branch {
	last, pos := b.Last, b.Last.After
	for from := range wrong.All() {
		mover := pos.At(from)
		if mover == xiangqi.NoPiece || last.IsMove() && from == last.Move.To && (b.played || s.inTheMaking(last)) {
			continue
		}
		for to := range wrong.All() {
			m, victim := xiangqi.Move{From: from, To: to}, pos.At(to)
			origin, destination := b.seen.charge.Change(pos, m)
			if origin+destination > -costLegal || victim != xiangqi.NoPiece && victim.Side() == mover.Side() {
				continue
			}
			rule := BrokenRule(last.facing(from), m)
			if waived := s.Casual && Waivable(rule); waived || rule != 0 && !b.broke && destination < 0 {
				dst = s.appendMove(dst, b, m, rule, limit)
			}
		}
	}
	return dst
}

// appendMove appends the branch that goes on from b by m, which breaks the given rule if any.
func (s Search) appendMove(dst []branch, b branch, m xiangqi.Move, rule xiangqi.Rule, limit float64) []branch {
	pos, seen := b.Last.After, b.seen
	origin, destination := seen.charge.Change(pos, m)
	if b.Cost += prior(b.Last, rule, s.Casual); b.played {
		b.Cost += costUnobserved
	}
	if victim := pos.At(m.To); victim != xiangqi.NoPiece && seen.Still[m.To] && victim == b.Reference[m.To] {
		b.Cost += seen.limit // even if its like takes back, that one will not stand just as it did
	}
	// A move that fits no better may still lead somewhere, but not one that spoils a point.
	if b.Cost >= limit || origin+destination >= seen.limit-misfit {
		return dst
	}
	b.next, b.observed = m, b.observed+origin+destination
	b.played, b.broke = true, b.broke || rule != 0 && (!s.Casual || !Waivable(rule))
	return append(dst, b)
}
