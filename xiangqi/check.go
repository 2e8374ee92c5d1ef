package xiangqi

import (
	"fmt"

	"github.com/crescent/crescent/internal/msg"
)

// A Rule is a reason for which a move is illegal.
type Rule uint8

// The rules, in the order in which a move is held against them. A move that
// breaks one from RuleOutOfTurn on is therefore right for its piece.
const (
	RuleOffBoard       Rule = iota + 1 // a point is not on the board
	RuleNoPiece                        // the origin is empty
	RuleShape                          // the piece never moves that way
	RulePalace                         // a general or an advisor leaves the palace
	RuleRiver                          // an elephant crosses the river
	RuleSoldier                        // a soldier goes back, or sideways before the river
	RuleOwnPiece                       // the destination holds a piece of the mover
	RuleHorseLeg                       // the horse is blocked
	RuleElephantEye                    // the elephant is blocked
	RuleBlocked                        // a chariot, or a cannon that captures nothing, jumps
	RuleCannonScreen                   // a cannon captures over no piece, or over several
	RuleOutOfTurn                      // the other side is to move
	RuleIgnoresCheck                   // the mover was in check and still is
	RuleIntoCheck                      // the mover was not in check and now is
	RuleFacingGenerals                 // the generals face each other on an open file
)

var ruleTexts = [...]string{
	RuleOffBoard:       "the point is off the board",
	RuleNoPiece:        "there is no piece to move",
	RuleShape:          "the piece does not move that way",
	RulePalace:         "the general and the advisors stay in the palace",
	RuleRiver:          "an elephant cannot cross the river",
	RuleSoldier:        "a soldier never retreats, and steps sideways only beyond the river",
	RuleOwnPiece:       "a piece cannot capture its own side",
	RuleHorseLeg:       "the horse's leg is blocked",
	RuleElephantEye:    "the elephant's eye is blocked",
	RuleBlocked:        "another piece is in the way",
	RuleCannonScreen:   "a cannon captures over exactly one piece",
	RuleOutOfTurn:      "it is the other side's turn",
	RuleIgnoresCheck:   "it leaves the general in check",
	RuleIntoCheck:      "it exposes the general to check",
	RuleFacingGenerals: "the generals would face each other",
}

// String says what is wrong, as a clause in lower case.
func (r Rule) String() string {
	if r == 0 || int(r) >= len(ruleTexts) {
		return fmt.Sprintf("Rule(%d)", r)
	}
	return ruleTexts[r]
}

// An IllegalMoveError names the first rule that a move breaks.
type IllegalMoveError struct {
	Move Move
	Rule Rule
}

func (e *IllegalMoveError) Error() string { return msg.English(e) }

// Message returns the format and the operands of the error's text, so that it can be translated.
func (e *IllegalMoveError) Message() (key string, args []any) {
	return msg.Textf("illegal move %v: %v", e.Move, e.Rule).Message()
}

// Check returns nil if m is legal, and otherwise an [*IllegalMoveError].
// It generates no moves.
func (p Position) Check(m Move) error {
	if rule := p.broken(m); rule != 0 {
		return &IllegalMoveError{m, rule}
	}
	return nil
}

// IsLegal reports whether m is legal. Unlike [Position.Check] it never allocates.
func (p Position) IsLegal(m Move) bool { return p.broken(m) == 0 }

// broken returns the first rule that m breaks, or zero.
func (p *Position) broken(m Move) Rule {
	if !m.onBoard() {
		return RuleOffBoard
	}
	if rule := p.board.movementRule(m); rule != 0 {
		return rule
	}
	if p.board[m.From].Side() != p.turn {
		return RuleOutOfTurn
	}
	switch danger := p.dangerAfter(m); {
	case danger == safe:
		return 0
	case danger == facing:
		return RuleFacingGenerals
	case p.danger(p.turn) == attacked:
		return RuleIgnoresCheck
	}
	return RuleIntoCheck
}

// movementRule judges m by the movement of its piece alone.
func (b *Placement) movementRule(m Move) Rule {
	piece, target := b[m.From], b[m.To]
	if piece == NoPiece {
		return RuleNoPiece
	}
	if m.From == m.To {
		return RuleShape
	}
	if rule := shapeRule(piece, m); rule != 0 {
		return rule
	}
	if target != NoPiece && target.Side() == piece.Side() {
		return RuleOwnPiece
	}
	switch kind := piece.Kind(); {
	case kind == Horse && b[m.via()] != NoPiece:
		return RuleHorseLeg
	case kind == Elephant && b[m.via()] != NoPiece:
		return RuleElephantEye
	case kind == Cannon && target != NoPiece:
		if b.between(m) != 1 {
			return RuleCannonScreen
		}
	case kind == Cannon || kind == Chariot:
		if b.between(m) != 0 {
			return RuleBlocked
		}
	}
	return 0
}

// between counts the pieces that a move along a file or a rank passes over.
func (b *Placement) between(m Move) (n int) {
	low, high, step := min(m.From, m.To), max(m.From, m.To), Square(1)
	if high-low >= NumFiles {
		step = NumFiles
	}
	for sq := low + step; sq < high; sq += step {
		if b[sq] != NoPiece {
			n++
		}
	}
	return n
}
