package xiangqi

import (
	"github.com/crescent/crescent/internal/msg"
)

// ErrUnreachable is wrapped by the error for a position that no game can reach.
var ErrUnreachable = msg.New("no game reaches this position")

// Validate returns an error that wraps [ErrUnreachable] and names each fault: a
// missing general, too many pieces of a kind, a piece where it cannot stand,
// facing generals, or a check against the side that has just moved. It does not
// search for the moves that would lead to p.
func (p Position) Validate() error {
	var faults []msg.Text
	fault := func(format string, args ...any) { faults = append(faults, msg.Textf(format, args...)) }

	var counts [pieceLimit]int
	for sq := range Square(NumSquares) {
		piece := p.board[sq]
		counts[piece]++
		side := piece.Side()
		switch {
		case !piece.CanStand(sq):
			fault("a %s cannot stand on %v", msg.Key(piece.Name()), sq)
		case piece.Kind() == Soldier && sq.rankFrom(side) == 3 && p.board[reaches[sq].soldier[side][0]] == piece:
			fault("two %ss share file %c before the river", msg.Key(piece.Name()), 'a'+sq.File())
		}
	}
	for side := Red; side <= Black; side++ {
		if counts[side.piece(General)] == 0 {
			fault("%v has no general", side)
		}
		for kind := General; kind <= Soldier; kind++ {
			if n := counts[side.piece(kind)]; n > kind.Count() {
				fault("%v has %d %vs", side, n, kind)
			}
		}
	}
	switch waiting := p.turn.Other(); p.danger(waiting) {
	case facing:
		fault("the generals face each other")
	case attacked:
		fault("%v is in check but not to move", waiting)
	}
	if faults == nil {
		return nil
	}
	return msg.Errorf("%w: %s", ErrUnreachable, msg.Join(faults, "; "))
}
