package robot

import (
	"fmt"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An EventKind says what a [Player] has to tell.
type EventKind uint8

// The kinds of event.
const (
	// EventReply asks for the event's Steps to be carried out.
	EventReply EventKind = iota + 1
	// EventWaiting says that a reply is held back until the event's Points are uncovered.
	EventWaiting
	// EventVerified says that the board shows the reply.
	EventVerified
	// EventMisplaced says that the board shows something else than the reply.
	EventMisplaced
)

// String returns the kind's name in lower case, such as "reply".
func (k EventKind) String() string {
	if k < EventReply || k > EventMisplaced {
		return fmt.Sprintf("EventKind(%d)", uint8(k))
	}
	return [...]string{"reply", "waiting", "verified", "misplaced"}[k-EventReply]
}

// MarshalText returns the kind's name.
func (k EventKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// An Event is news of one reply. Fields that do not apply to its kind are zero.
type Event struct {
	Kind EventKind

	// Move is the reply, Before the position that it is made in, and Ply its number in the game.
	Move   xiangqi.Move
	Before xiangqi.Position
	Ply    int
	// Search is what the engine said of the reply.
	Search engine.Result

	// Steps make the reply. Drift, which comes with them, is how far the board
	// lies from where the arm was calibrated.
	Steps []Step
	Drift vision.Drift

	// Offset is how many millimetres from its point a verified piece stands, if Measured is set.
	Offset   float64
	Measured bool

	// Seen is the move that was made in place of the reply, if it was a move.
	Seen xiangqi.Move
	// Points are those that are covered, or that are not as the reply would leave them.
	Points []xiangqi.Square
	Reason string // for people to read
}
