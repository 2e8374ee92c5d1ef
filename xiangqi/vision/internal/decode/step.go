package decode

import (
	"math/bits"
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// A Step is a move or a set-up, linked to those before it. Steps never change, so
// hypotheses share their common past.
type Step struct {
	Prev  *Step
	Depth int // the steps before it
	Ply   int // the moves up to and including it
	After xiangqi.Position

	Move xiangqi.Move // zero for a set-up, and for the start
	Rule xiangqi.Rule // that the move breaks
	// AnyTurn marks a position that was read from a picture, where either side may move.
	AnyTurn bool

	slipped bool   // a turn or a check has been disregarded in this game
	key     uint64 // identifies the step together with its past
}

// Start returns the first step of a game.
func Start(pos xiangqi.Position, anyTurn bool) *Step {
	return &Step{key: pos.WithTurn(xiangqi.Red).Hash(), After: pos, AnyTurn: anyTurn}
}

// SetUp returns the step by which play goes on from another position.
func (s *Step) SetUp(pos xiangqi.Position, anyTurn bool) *Step {
	return s.then(Step{Ply: s.Ply, After: pos, AnyTurn: anyTurn})
}

// Play returns the step that makes a move, legal or not.
func (s *Step) Play(m xiangqi.Move) *Step {
	before := s.facing(m.From)
	return s.then(Step{Ply: s.Ply + 1, Move: m, Rule: BrokenRule(before, m), After: before.Force(m)})
}

func (s *Step) then(next Step) *Step {
	next.Prev, next.Depth, next.slipped = s, s.Depth+1, s.slipped || Waivable(next.Rule)
	next.key = mix(s.key, next.After.WithTurn(xiangqi.Red).Hash())
	return &next
}

// mix returns a hash of two numbers that depends on their order.
func mix(a, b uint64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15 // the multiplier of Fibonacci hashing
	return bits.RotateLeft64(a, 13)*goldenRatio + b
}

// facing returns the position in which the piece on from would move next.
func (s *Step) facing(from xiangqi.Square) xiangqi.Position {
	if s.AnyTurn {
		return s.After.WithTurn(s.After.At(from).Side())
	}
	return s.After
}

// Before returns the position in which the move was made, or for a set-up the zero Position.
func (s *Step) Before() xiangqi.Position {
	if !s.IsMove() {
		return xiangqi.Position{}
	}
	return s.Prev.facing(s.Move.From)
}

// Placement returns where the pieces stand after the step.
func (s *Step) Placement() xiangqi.Placement { return s.After.Placement() }

// IsMove reports whether s is a move, and not a set-up or the start.
func (s *Step) IsMove() bool { return s.Move != xiangqi.Move{} }

// Regular reports whether s is a move that the game's rules allow.
func (s *Step) Regular(casual bool) bool {
	return s.IsMove() && (s.Rule == 0 || casual && Waivable(s.Rule))
}

// Key is the same for steps that have the same past and lead to the same position.
func (s *Step) Key() uint64 { return s.key }

// Is reports whether two steps have the same [Step.Key].
func (s *Step) Is(other *Step) bool { return s.key == other.key }

// Ancestor returns the step of s's past that has the given depth, or s if that is not in its past.
func (s *Step) Ancestor(depth int) *Step {
	for s.Depth > max(depth, 0) {
		s = s.Prev
	}
	return s
}

// Includes reports whether other is s or a part of its past.
func (s *Step) Includes(other *Step) bool { return s.Ancestor(other.Depth).Is(other) }

// Since returns the steps of s that other lacks, in order, and how many of other's it lacks itself.
func (s *Step) Since(other *Step) (added []*Step, undone int) {
	for !s.Is(other) && s.Depth+other.Depth > 0 {
		if s.Depth >= other.Depth {
			added, s = append(added, s), s.Prev
		} else {
			undone, other = undone+1, other.Prev
		}
	}
	slices.Reverse(added)
	return added, undone
}
