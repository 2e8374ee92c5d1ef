package vision

import (
	"fmt"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// An EventKind says what a [Tracker] has noticed.
type EventKind uint8

// The kinds of event.
const (
	// EventStart begins a game, from the event's Position.
	EventStart EventKind = iota + 1
	// EventMove reports a move; see [MoveStatus].
	EventMove
	// EventIllegal reports a move against the rules. If it stays on the board and
	// play goes on, it is committed like any other, with its Reason.
	EventIllegal
	// EventTakeback withdraws the last committed or illegal move, or a set-up.
	EventTakeback
	// EventSetUp reports a position that no moves explain. The game goes on from it.
	EventSetUp
	// EventUnclear reports a change that is not explained yet.
	EventUnclear
	// EventOccluded reports that something stays over the board.
	EventOccluded
	// EventLost reports that the board cannot be seen.
	EventLost
	// EventFound reports that a lost or occluded board is in plain view again.
	EventFound
	// EventAdvice reports that a player could claim the event's Outcome, by
	// repetition or a draw rule. The game goes on.
	EventAdvice
	// EventGameOver reports mate, stalemate or the capture of a general.
	EventGameOver
)

// String returns the kind's name in lower case, such as "game_over".
func (k EventKind) String() string {
	names := [...]string{"start", "move", "illegal", "takeback", "setup", "unclear", "occluded", "lost", "found", "advice", "game_over"}
	if k < EventStart || int(k) > len(names) {
		return fmt.Sprintf("EventKind(%d)", uint8(k))
	}
	return names[k-1]
}

// MarshalText returns the kind's name.
func (k EventKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// A MoveStatus says how far a move can be relied on. Each move is first
// provisional, and then committed or revised.
type MoveStatus uint8

// The statuses of a move.
const (
	// Provisional is the best reading so far: show it, but do not act on it.
	Provisional MoveStatus = iota + 1
	// Committed is in the record. Only an [EventTakeback] removes it.
	Committed
	// Revised withdraws a provisional move. Any that replaces it follows.
	Revised
)

// String returns the status in lower case, or "" for the zero value.
func (s MoveStatus) String() string {
	switch s {
	case Provisional:
		return "provisional"
	case Committed:
		return "committed"
	case Revised:
		return "revised"
	}
	return ""
}

// MarshalText returns the status in lower case.
func (s MoveStatus) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// An EventCode says why an event came, in a word that programs can rely on and
// translate. Where there is no more to say, it is the name of the event's kind.
type EventCode string

// The codes that say more than the kind.
const (
	CodeTakenBack  EventCode = "taken_back" // the players stepped a move back
	CodeMisread    EventCode = "misread"    // later frames show that a move was not made
	CodeTidied     EventCode = "tidied"     // what passed for a move was the pieces being put back
	CodeCorrected  EventCode = "corrected"  // by [Tracker.Correct]
	CodeUndone     EventCode = "undone"     // by [Tracker.Undo]
	CodeSearching  EventCode = "searching"  // no board has been seen yet
	CodeMissing    EventCode = "missing"    // the event's Points lack their pieces
	CodeUnexpected EventCode = "unexpected" // the board does not show the position that was given
	CodeDiffers    EventCode = "differs"    // it nearly does, and that position is trusted
	CodeMirrored   EventCode = "mirrored"   // the game starts in a mirrored picture, which is corrected for
	CodeSeveral    EventCode = "several"    // it starts on one of several boards in view
	CodeResumed    EventCode = "resumed"    // the picture has returned to an earlier game, which goes on
)

// An Event is one thing that a [Tracker] has noticed. Fields that do not apply to
// its kind are zero.
type Event struct {
	Kind   EventKind
	Code   EventCode
	Status MoveStatus // of an EventMove

	// Game is the index in [Tracker.Records] of the game that it concerns.
	Game int
	// Ply numbers a move within its game, from 1. In other events it is the number
	// of moves so far.
	Ply int
	// Frame counts the frames fed, from 0, and Time is that frame's time.
	Frame int
	Time  time.Duration

	// Move is the move made or withdrawn, and Before the position it was made in.
	Move   xiangqi.Move
	Before xiangqi.Position
	// Position is the game's position once the event has happened.
	Position xiangqi.Position
	// Confidence is the probability of the move, by the frames so far.
	Confidence float64

	Points  []xiangqi.Square // those that are covered or unexplained
	Outcome xiangqi.Outcome
	Reason  string // for people to read

	why msg.Text // the Reason, for translating
}

// Message returns the key and the operands of the event's Reason.
func (e Event) Message() (key string, args []any) { return e.why.Message() }
