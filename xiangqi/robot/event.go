package robot

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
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
	// EventWaiting says that a reply is held back until the event's Points are
	// uncovered, or hold what the reply needs.
	EventWaiting
	// EventVerified says that the board shows the reply.
	EventVerified
	// EventMisplaced says that the board shows something else than the reply.
	EventMisplaced
	// EventCancelled withdraws a reply that has not been played. The arm should stop.
	EventCancelled
	// EventHalt tells the arm to stop where it is, at once, until an EventClear. It needs a rig with a size.
	EventHalt
	// EventClear ends a halt.
	EventClear
	// EventArrange asks for the Steps that set up the event's Position. Its Faults need a person.
	EventArrange
	// EventArranged says that the board shows that position.
	EventArranged
)

// String returns the kind's name in lower case, such as "reply".
func (k EventKind) String() string {
	if k < EventReply || k > EventArranged {
		return fmt.Sprintf("EventKind(%d)", uint8(k))
	}
	return [...]string{"reply", "waiting", "verified", "misplaced", "cancelled", "halt", "clear", "arrange", "arranged"}[k-EventReply]
}

// MarshalText returns the kind's name.
func (k EventKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// A Code gives the cause of an event or a [Fault] to a program. Unlike a Reason, it never changes.
type Code string

// The codes.
const (
	CodeMissingPiece Code = "missing_piece" // a point lacks its piece
	CodeStrayPiece   Code = "stray_piece"   // a piece stands where it should not
	CodeOffPoint     Code = "off_point"     // a piece is further from its point than the tolerance

	CodeCovered  Code = "covered"  // something is over the board
	CodeIntruder Code = "intruder" // something other than the arm is
	CodeDrift    Code = "drift"    // the board is not where the arm was calibrated

	CodeWrongMove   Code = "wrong_move"  // another move was made in place of the reply
	CodeRearranged  Code = "rearranged"  // the game goes on from another position
	CodeUnexplained Code = "unexplained" // the board changed in a way that no move explains

	CodeTakenBack Code = "taken_back" // the move that was answered is no longer in the game
	CodePlayedOn  Code = "played_on"  // the person has moved again
	CodeGameEnded Code = "game_ended" // the game has a result, or another has begun
	CodeWithdrawn Code = "withdrawn"  // by [Player.SetReply] or [Player.Cancel]
)

// An Event is news of one reply, of a halt or of an arrangement. Fields that do not apply to its kind are zero.
type Event struct {
	Kind EventKind
	Code Code // why a reply is waiting, misplaced, cancelled or halted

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

	// Pieces come with Steps and Repair, and are where all the pieces stand in the arm's
	// coordinates, on the board and in the tray, for a driver that has to steer between them.
	Pieces []r2.Vec
	// Position is the one that is being arranged.
	Position xiangqi.Position

	// Offset is how many millimetres from its point the piece that replied stands, if Measured is set.
	Offset   float64
	Measured bool

	// Seen is the move that was made in place of the reply, if it was a move.
	Seen xiangqi.Move
	// Points are those that are covered, or that are not as the reply would leave them.
	Points []xiangqi.Square
	// Faults are the pieces that are missing, stray or badly placed. Repair puts right
	// those that an arm can reach; whether to carry it out is the driver's choice.
	Faults []Fault
	Repair []Step

	Reason string // for people to read
	why    msg.Text
}

// Message returns the format and the operands of Reason, for translation.
func (e Event) Message() (key string, args []any) { return e.why.Message() }

func (e *Event) explain(code Code, why msg.Text) { e.Code, e.why, e.Reason = code, why, why.String() }
