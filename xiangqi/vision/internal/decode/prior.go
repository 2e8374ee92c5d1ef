package decode

import (
	"errors"

	"github.com/crescent/crescent/xiangqi"
)

// What each thing that players do costs before any picture is seen, in nats over doing
// nothing. A kind of event with more members costs more, since each is one among many.
// Those that are not counted were chosen by trial, to rank as their comments say.
const (
	costLegal = 3.5 // ln 35: one of the legal moves of a usual position
	// costWaived is for a move out of turn, or one that ignores a check, in a casual
	// game: a twelfth as likely as a legal one.
	costWaived = 6
	// costSlip is for the same in a strict game. It must exceed costTakeback + costLegal, so
	// that a piece which is moved again reads as a changed move.
	costSlip = 10
	// costNextSlip is for players who have slipped before. It lies between the last two.
	costNextSlip = 7.5
	// costIllegal is for a piece moved against its nature: ln 2,800 for the ways
	// to misplace one piece, and ln 20 for how seldom anyone does.
	costIllegal = 11
	// costTakeback is for stepping back a committed ply: a fifth as likely as any one legal move.
	costTakeback = 5
	// costSecondTry is for changing a move before its piece has come to rest, or for
	// mending an illegal one. Both are common, so it only has to be more than nothing.
	costSecondTry = 1.5
	// costUnobserved is for each position that play passed through between two
	// observations: it allows for one reply in five coming before the board is clear.
	costUnobserved = 1.5
)

// What it costs that a piece is missing from its point, since it may be in someone's hand.
const (
	costLiftedInMotion = 0   // a hand is at work
	costLiftedByHand   = 2.5 // a hand is in view; under costLegal, so that no move to a hidden point is preferred
	costLiftedInVideo  = 7   // over costSecondTry and an unobserved ply, so that a capture that is hard to see is preferred
	costLiftedInPhoto  = 8   // people take photos between moves, not during them
)

// What the explanations of two photos cost that are not moves. Two changed points
// cost 3 more than costIllegal, so that one plainly illegal move is still named as such.
const (
	costOther        = 3   // anything else happened ...
	costOtherPoint   = 5.5 // ... and each point that it changed
	costCoveredPoint = 2   // ... or that it hides
)

// Limits on what one point can charge, so that no misjudged point overrules all else.
const (
	// limitInGame lets a point outweigh two plies and not three.
	limitInGame = 10
	// limitInPair is higher, since two photos have no later frames to mend a mistake.
	limitInPair = 20
	// limitOutside is for a point beyond the picture's edge, where anything may happen. It makes
	// a move to such a point dearer than a lifted piece, until play goes on.
	limitOutside = 2
)

// Waivable reports whether a casual game lets a breach of the rule pass.
func Waivable(rule xiangqi.Rule) bool { return rule >= xiangqi.RuleOutOfTurn }

// BrokenRule returns the first rule that m breaks, or 0.
func BrokenRule(pos xiangqi.Position, m xiangqi.Move) xiangqi.Rule {
	if illegal, ok := errors.AsType[*xiangqi.IllegalMoveError](pos.Check(m)); ok {
		return illegal.Rule
	}
	return 0
}

// prior returns the cost of a move that follows last and breaks the given rule, if any.
func prior(last *Step, rule xiangqi.Rule, casual bool) float64 {
	switch {
	case rule == 0:
		return costLegal
	case !Waivable(rule):
		return costIllegal
	case casual:
		return costWaived
	case last.slipped:
		return costNextSlip
	}
	return costSlip
}
