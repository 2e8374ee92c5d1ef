package vision

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

// A step is a move or a set-up, linked to those before it. Steps never change, so
// the readings of a game share their common past.
type step struct {
	prev  *step
	depth int    // steps before it
	key   uint64 // identifies it together with its past

	move  xiangqi.Move // zero for a set-up, and for the start
	rule  xiangqi.Rule // that the move breaks
	after xiangqi.Position
	// anyTurn marks a position that was read from a picture, where either side may move.
	anyTurn bool
	// lax marks a game in which a turn or a check has been disregarded.
	lax  bool
	seen time.Duration
}

func firstStep(pos xiangqi.Position, anyTurn bool) *step {
	return &step{key: pos.Hash(), after: pos, anyTurn: anyTurn}
}

func (s *step) then(next step) *step {
	next.prev, next.depth, next.lax = s, s.depth+1, s.lax || casual(next.rule)
	next.key = (s.key<<13|s.key>>51)*0x9e3779b97f4a7c15 + next.after.Hash()
	return &next
}

func (s *step) setUp(pos xiangqi.Position, anyTurn bool) *step {
	return s.then(step{after: pos, anyTurn: anyTurn})
}

// facing returns the position in which the piece on from would move next.
func (s *step) facing(from xiangqi.Square) xiangqi.Position {
	if s.anyTurn {
		return s.after.WithTurn(s.after.At(from).Side())
	}
	return s.after
}

func (s *step) play(m xiangqi.Move, seen time.Duration) *step {
	before := s.facing(m.From)
	return s.then(step{move: m, rule: brokenRule(before, m), after: before.Force(m), seen: seen})
}

// before returns the position in which the move was made, or for a set-up the zero Position.
func (s *step) before() xiangqi.Position {
	if !s.isMove() {
		return xiangqi.Position{}
	}
	return s.prev.facing(s.move.From)
}

func (s *step) isMove() bool { return s.move != xiangqi.Move{} }

// regular reports whether s is a move that the game's rules allow.
func (s *step) regular(lenient bool) bool {
	return s.isMove() && (s.rule == 0 || lenient && casual(s.rule))
}

// at returns the step of s's past that has the given depth, or s if it has no such past.
func (s *step) at(depth int) *step {
	for s.depth > depth {
		s = s.prev
	}
	return s
}

// includes reports whether other is s or a part of its past.
func (s *step) includes(other *step) bool { return s.at(other.depth).key == other.key }

// since returns the steps of s that other lacks, in order, and how many of other's it lacks itself.
func (s *step) since(other *step) (added []*step, undone int) {
	for s.key != other.key && s.depth+other.depth > 0 {
		if s.depth >= other.depth {
			added, s = append(added, s), s.prev
		} else {
			undone, other = undone+1, other.prev
		}
	}
	slices.Reverse(added)
	return added, undone
}

// A line is one reading of the game so far.
type line struct {
	last *step
	cost float64 // in nats, against the best line
	// held is what stands on the board in the reference picture, by this reading.
	held xiangqi.Placement
}

// A beam holds the lines that are alive, the best first.
type beam []line

const (
	beamWidth  = 24
	beamWindow = 12 // nats behind the best at which a line is given up
)

func newBeam(last *step) beam { return beam{{last: last, held: last.after.Placement()}} }

// pruned sorts the lines and keeps the best, each once.
func (b beam) pruned() beam {
	slices.SortStableFunc(b, func(x, y line) int { return cmp.Compare(x.cost, y.cost) })
	var kept beam
	for _, l := range b {
		if l.cost -= b[0].cost; l.cost > beamWindow || len(kept) == beamWidth {
			break
		}
		if !slices.ContainsFunc(kept, func(k line) bool { return k.last.key == l.last.key }) {
			kept = append(kept, l)
		}
	}
	return kept
}

// confidence is the share of the lines, by weight, that include s.
func (b beam) confidence(s *step) float64 {
	var with, all float64
	for _, l := range b {
		weight := math.Exp(-l.cost)
		if all += weight; l.last.includes(s) {
			with += weight
		}
	}
	return with / all
}

// favouring returns the lines with a handicap on those that do not include s.
func (b beam) favouring(s *step, handicap float64) beam {
	b = slices.Clone(b)
	for i := range b {
		if !b[i].last.includes(s) {
			b[i].cost += handicap
		}
	}
	return b.pruned()
}

// rebased returns the lines for a new reference picture, which shows the present.
func (b beam) rebased() beam {
	b = slices.Clone(b)
	for i := range b {
		b[i].held = b[i].last.after.Placement()
	}
	return b
}
