package decode

import (
	"errors"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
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
	// costIllegalAgain is for answering such a move with another, which is likelier no play at all.
	costIllegalAgain = 17
	// costTakeback is for stepping back a ply: a fifth as likely as any one legal move.
	costTakeback = 5
	// costNextTakeback is for going on with that, for second thoughts and for mending an illegal move. All are common.
	costNextTakeback = 2.5
	// costUnobserved is for each position that play passed through between two
	// observations: it allows for one reply in five coming before the board is clear.
	costUnobserved = 1.5
	// costOtherPiece is for moving one piece while another of its side is off its point.
	costOtherPiece = 2
)

// beamWindow is how far behind the best a hypothesis is given up: odds of 1 in 9 million.
const beamWindow = 16

// misfit is the cost from which a point is worth mending by a move: anything but a tie.
const misfit = 0.5

// plainlyWrong is the cost at which a point contradicts a position: odds of 55 to 1.
const plainlyWrong = 4

// positive is the least gain at an end of a move that counts as having seen it: odds of 3 to 1.
const positive = 1.1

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
	case !Waivable(rule) && last.Rule != 0 && !Waivable(last.Rule):
		return costIllegalAgain
	case !Waivable(rule):
		return costIllegal
	case casual:
		return costWaived
	case last.slipped:
		return costNextSlip
	}
	return costSlip
}

// A moveSearch finds the moves that may mend what a picture charges for a position.
type moveSearch struct {
	charge *points.Costs
	casual bool
	// blind are points among which a legal move is tried although it mends nothing, since it may let a reply do so.
	blind *points.Set
	// stale are points that changed while the camera was away. That is no sign of a move against the rules,
	// though one may seem out of turn because the other side went to and fro.
	stale points.Set
	// broke says that a rule has been broken since the picture before, and moved that any move has been made.
	broke, moved bool
}

// each calls try for every move that may follow last, with the rule that it breaks. A legal move must touch a point
// that does not fit. One against the rules must be plain to see at both its ends, and comes once: enough of them would
// explain anything. Two in a row by one piece are one, and a piece never takes one of its own side.
func (s moveSearch) each(last *Step, try func(xiangqi.Move, xiangqi.Rule)) {
	pos := last.After
	wrong := s.charge.AtLeast(pos.Placement(), misfit)
	if wrong.Empty() {
		return
	}
	var buf [128]xiangqi.Move
	legal := pos.AppendLegalMoves(buf[:0])
	mated := len(legal) == 0 && !last.AnyTurn
	if last.AnyTurn {
		legal = pos.WithTurn(pos.Turn().Other()).AppendLegalMoves(legal)
	}
	for _, m := range legal {
		if wrong[m.From] || wrong[m.To] || s.blind != nil && s.blind[m.From] && s.blind[m.To] {
			try(m, 0)
		}
	}
	if mated && !s.casual {
		return // whatever moves now is being put away
	}
	misfits := wrong.List()
	for _, from := range misfits {
		mover := pos.At(from)
		if mover == xiangqi.NoPiece || s.moved && from == last.Move.To {
			continue
		}
		for _, to := range misfits {
			m, victim := xiangqi.Move{From: from, To: to}, pos.At(to)
			origin, destination := s.charge.Change(pos, m)
			if origin+destination > -costLegal || victim != xiangqi.NoPiece && victim.Side() == mover.Side() {
				continue
			}
			if rule := BrokenRule(last.facing(from), m); s.casual && Waivable(rule) || rule != 0 && !s.broke && (!s.stale[to] || rule == xiangqi.RuleOutOfTurn) && destination < 0 {
				try(m, rule)
			}
		}
	}
}
