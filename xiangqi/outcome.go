package xiangqi

import (
	"fmt"

	"github.com/crescent/crescent/internal/msg"
)

// A Result says who won.
type Result uint8

// The results.
const (
	Ongoing Result = iota
	RedWins
	BlackWins
	Draw
)

// String returns the result as PGN writes it: "*", "1-0", "0-1" or "1/2-1/2".
func (r Result) String() string {
	if r > Draw {
		return fmt.Sprintf("Result(%d)", r)
	}
	return [...]string{"*", "1-0", "0-1", "1/2-1/2"}[r]
}

// MarshalText implements [encoding.TextMarshaler].
func (r Result) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Winner returns the side that won. It reports false if none did.
func (r Result) Winner() (Side, bool) {
	if r == BlackWins {
		return Black, true
	}
	return Red, r == RedWins
}

// A Reason says how a game ended. It is zero while the game goes on.
type Reason uint8

// The reasons.
const (
	Checkmate       Reason = iota + 1
	Stalemate              // no legal move, which loses
	GeneralCaptured        // only after a check was ignored
	NoAttackers            // neither side has a chariot, horse, cannon or soldier
	MoveLimit              // see [GameOptions]
	Repetition             // neither side is more at fault than the other
	PerpetualCheck         // by the loser
	PerpetualChase         // by the loser
)

// String returns a phrase such as "perpetual check".
func (r Reason) String() string {
	if r > PerpetualChase {
		return fmt.Sprintf("Reason(%d)", r)
	}
	return [...]string{
		"none", "checkmate", "stalemate", "capture of the general", "lack of attacking pieces",
		"the move limit", "repetition", "perpetual check", "perpetual chase",
	}[r]
}

// MarshalText implements [encoding.TextMarshaler].
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// An Outcome is the state of a game by the rules. The zero Outcome is a game that goes on.
type Outcome struct {
	Result Result `json:"result"`
	Reason Reason `json:"reason,omitempty"`
}

// Over reports whether the game has ended.
func (o Outcome) Over() bool { return o.Result != Ongoing }

// String returns a phrase such as "red wins by checkmate".
func (o Outcome) String() string { return msg.English(o) }

// Message returns the format and the operands of the phrase, so that it can be translated.
func (o Outcome) Message() (key string, args []any) {
	winner, won := o.Result.Winner()
	switch {
	case won && (o.Reason == PerpetualCheck || o.Reason == PerpetualChase):
		return msg.Textf("%v loses by %v", winner.Other(), o.Reason).Message()
	case won:
		return msg.Textf("%v wins by %v", winner, o.Reason).Message()
	case o.Over():
		return msg.Textf("draw by %v", o.Reason).Message()
	}
	return msg.Textf("in progress").Message()
}

func loss(loser Side, reason Reason) Outcome {
	if loser == Red {
		return Outcome{BlackWins, reason}
	}
	return Outcome{RedWins, reason}
}

// Outcome judges the game as it stands now. A mate on the move that reaches the
// move limit stands.
//
// Repetition is judged by the Asian rules. Over the moves since the position's
// first counted occurrence, perpetual check ranks above perpetual chase, and
// that above anything else. The side that ranks higher loses; equal ranks draw.
// A side chases if each of its moves threatens anew to capture one and the same
// piece, by a new attack or by pinning the defence. These threats do not count:
//   - one by a general or a soldier, or on a soldier short of the river;
//   - one whose capture would be illegal;
//   - one on a piece that can legally be avenged, unless a horse or a cannon
//     attacks a chariot;
//   - an offer to trade like pieces that the other side can legally accept.
func (g *Game) Outcome() Outcome {
	start, p := g.Start(), g.Position()
	for side := Red; side <= Black; side++ {
		if p.generalsOf(side).empty() && !start.generalsOf(side).empty() {
			return loss(side, GeneralCaptured)
		}
	}
	var room [usualMoves]Move
	if len(p.appendLegal(room[:0], true)) == 0 {
		if p.danger(p.turn) != safe {
			return loss(p.turn, Checkmate)
		}
		return loss(p.turn, Stalemate)
	}
	if !p.board.hasAttackers() {
		return Outcome{Draw, NoAttackers}
	}
	if since, ok := g.repeatedSince(); ok {
		return g.judgeRepetition(since)
	}
	if limit := g.options.MoveLimit; limit > 0 && p.PliesSinceCapture()/2 >= limit && p.PliesSinceCapture()/2-g.excessChecks() >= limit {
		return Outcome{Draw, MoveLimit}
	}
	return Outcome{}
}

// countedChecks is how many of a side's checks count towards the move limit, by the Asian rules.
const countedChecks = 10

// excessChecks returns how many checks since the last capture do not count.
// Of the moves before the game's start, none is taken for a check.
func (g *Game) excessChecks() int {
	var checks [2]int
	for i := g.Len() - 1; i >= 0 && g.plies[i].captured.Piece == NoPiece; i-- {
		if side := g.mover(i); g.positions[i+1].danger(side.Other()) == attacked {
			checks[side]++
		}
	}
	return max(checks[Red]-countedChecks, 0) + max(checks[Black]-countedChecks, 0)
}

func (b *Placement) hasAttackers() bool {
	for _, piece := range b {
		if piece.Kind() >= Horse {
			return true
		}
	}
	return false
}
