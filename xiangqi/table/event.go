package table

import (
	"fmt"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A Kind says what an [Event] is about. Later releases may add kinds.
type Kind string

// The kinds of [vision.EventKind].
const (
	EventStart    Kind = "start"
	EventMove     Kind = "move"
	EventIllegal  Kind = "illegal"
	EventTakeback Kind = "takeback"
	EventSetUp    Kind = "setup"
	EventUnclear  Kind = "unclear"
	EventOccluded Kind = "occluded"
	EventLost     Kind = "lost"
	EventFound    Kind = "found"
	EventAdvice   Kind = "advice"
	EventGameOver Kind = "game_over"
)

// The kinds of [robot.EventKind].
const (
	EventReply     Kind = "reply"
	EventWaiting   Kind = "waiting"
	EventVerified  Kind = "verified"
	EventMisplaced Kind = "misplaced"
	EventCancelled Kind = "cancelled"
	EventHalt      Kind = "halt"
	EventClear     Kind = "clear"
	EventArrange   Kind = "arrange"
	EventArranged  Kind = "arranged"
)

// The table's own kinds.
const (
	EventDone      Kind = "done"      // a command was carried out
	EventRefused   Kind = "refused"   // a command was not, and nothing has changed
	EventWarning   Kind = "warning"   // something needs a person's attention; the recording goes on
	EventHeartbeat Kind = "heartbeat" // see [Options.Heartbeat]
	EventBoard     Kind = "board"     // a [Room] has found a board
	EventEnd       Kind = "end"       // the last event, with the State of the last game that was played
)

// A Code gives the cause of an event to a program, or to a translator. Unlike a Reason, it
// never changes. It is a [vision.EventCode], a [robot.Code] or one of those below; where
// there is no more to say, it is the name of the event's kind.
type Code string

// The codes of a refused command.
const (
	CodeUnknownCommand Code = "unknown_command"
	CodeBadCommand     Code = "bad_command" // an operand is missing, malformed or out of range
	CodeIllegalMove    Code = "illegal_move"
	CodeNoGame         Code = "no_game"   // no game has started yet
	CodeNoMoves        Code = "no_moves"  // there is no move to correct or undo
	CodeNoEdit         Code = "no_edit"   // there is no edit to revert or redo
	CodeBusy           Code = "busy"      // another program is writing the game's file
	CodeNoEngine       Code = "no_engine" // no engine is playing
	CodeNotDue         Code = "not_due"   // the engine's side is not to move, or there is no halt to resume from
	CodeClosed         Code = "closed"
)

// The codes of a warning.
const (
	CodeNoBoard        Code = "no_board"        // the board that a rig or a Room expects is not in view
	CodeNotSaved       Code = "not_saved"       // the record could not be written; it is tried again every second
	CodeSavedElsewhere Code = "saved_elsewhere" // the games are in another file than was asked for, which the Reason names
	CodeDrift          Code = "drift"           // the board has moved since the arm was calibrated
	CodeNoMoveSeen     Code = "no_move_seen"    // a long source has given no move
	CodeFinished       Code = "finished"        // a game that [Options.GameTags] names was finished before, and keeps its tags
	CodeUnreadable     Code = "unreadable"      // a game of the resumed file has a fault, and so no number
	CodeNoReply        Code = "no_reply"        // the engine has failed to make its move on the screen
)

// The codes of a heartbeat. While something is wrong on the board, it has the code of that instead.
const (
	CodeWatching Code = "watching"
	CodeThinking Code = "thinking" // the engine is
	CodePending  Code = "pending"  // the event's Move is a reply that has yet to be played
	CodeStalled  Code = "stalled"  // no frame has come since the last heartbeat
)

// An Event is one thing that has happened at a table. Fields that do not apply to its kind
// are zero, and those that [vision.Event] or [robot.Event] also has mean the same as there.
// It shares its slices with the table: do not change them.
type Event struct {
	Kind   Kind
	Code   Code
	Reason string // for people to read, in English

	// Board numbers the board in a [Room], and Game the game among [Table.Games], from 1.
	Board, Game, Ply int
	// GameID is that of the game in the archive, if it has one. The answer to a command names the game that it has changed.
	GameID archive.ID
	// Frame, Time and File are the Index, Time and Name of the latest frame.
	Frame int
	Time  time.Duration
	File  string

	Status     vision.MoveStatus
	Move       xiangqi.Move
	Written    string // Move in the notation of the record
	Before     xiangqi.Position
	Position   xiangqi.Position
	Confidence float64
	Points     []xiangqi.Square
	Result     record.Result

	Steps    []robot.Step
	Drift    vision.Drift
	Offset   float64
	Measured bool
	Seen     xiangqi.Move
	Faults   []robot.Fault
	Repair   []robot.Step
	Pieces   []r2.Vec

	// Command and ID are those of the command that was done or refused.
	Command Verb
	ID      ID
	// State comes with the end, and with the answer to [VerbState].
	State *State

	why                 msg.Text // the Reason
	hasMM, hasArm, hasZ bool     // which coordinates of steps and faults mean something
}

// event returns an event of the present moment, without the kind's own fields.
func (t *Table) event(kind Kind, code Code, why msg.Text) Event {
	e := t.State().event(kind, code)
	e.explain(why)
	rig := t.opts.Robot.Rig
	e.hasMM, e.hasArm, e.hasZ = !rig.Size.IsZero(), !rig.Arm.IsZero(), rig.Arm.Surface.Known
	return e
}

func (e *Event) explain(why msg.Text) { e.why, e.Reason = why, why.String() }

// Why returns the Reason as a message that can be translated.
func (e Event) Why() fmt.Stringer {
	if e.why.String() != e.Reason { // the caller has made or changed the event
		return msg.Textf("%s", e.Reason)
	}
	return e.why
}

func (t *Table) written(before xiangqi.Position, m xiangqi.Move) string {
	if m == (xiangqi.Move{}) {
		return ""
	}
	return notation.Format(before, m, t.State().Notation)
}

func (t *Table) fromTracker(v vision.Event) Event {
	e := t.event(Kind(v.Kind.String()), Code(v.Code), msg.Of(v))
	e.Ply, e.Status, e.Move, e.Written = v.Ply, v.Status, v.Move, t.written(v.Before, v.Move)
	e.Before, e.Position, e.Confidence, e.Points = v.Before, v.Position, v.Confidence, v.Points
	e.Result = record.ResultOf(v.Outcome.Result)
	return e
}

func (t *Table) fromPlayer(r robot.Event) Event {
	e := t.event(Kind(r.Kind.String()), Code(r.Code), msg.Of(r))
	e.Ply, e.Move, e.Written, e.Before = r.Ply, r.Move, t.written(r.Before, r.Move), r.Before
	e.Steps, e.Drift, e.Offset, e.Measured = r.Steps, r.Drift, r.Offset, r.Measured
	e.Seen, e.Points, e.Faults, e.Repair = r.Seen, r.Points, r.Faults, r.Repair
	e.Pieces, e.Position = r.Pieces, r.Position
	return e
}
