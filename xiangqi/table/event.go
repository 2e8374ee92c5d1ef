package table

import (
	"time"

	"github.com/crescent/crescent/xiangqi"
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
	CodeFinished       Code = "finished"  // the game was finished before the table was opened; also a warning, about [Options.GameTags]
	CodeNoEngine       Code = "no_engine" // no engine is playing
	CodeNotDue         Code = "not_due"   // the engine's side is not to move
	CodeClosed         Code = "closed"
)

// The codes of a warning.
const (
	CodeNoBoard        Code = "no_board"        // the board that a rig or a Room expects is not in view
	CodeNotSaved       Code = "not_saved"       // the record could not be written; the next event tries again
	CodeSavedElsewhere Code = "saved_elsewhere" // the record is now in [State.Output], as after someone else changed the file
	CodeDrift          Code = "drift"           // the board has moved since the arm was calibrated
	CodeNoMoveSeen     Code = "no_move_seen"    // a long source has given no move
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

	// Command and ID are those of the command that was done or refused.
	Command Verb
	ID      ID
	// State comes with the end, and with the answer to [VerbState].
	State *State

	hasMM, hasArm bool // which coordinates of steps and faults mean something
}

// event returns an event of the present moment, without the kind's own fields.
func (t *Table) event(kind Kind, code Code, reason string) Event {
	e := t.State().event(kind, code)
	e.Reason, e.hasMM, e.hasArm = reason, !t.opts.Robot.Rig.Size.IsZero(), !t.opts.Robot.Rig.Arm.IsZero()
	return e
}

func (t *Table) written(before xiangqi.Position, m xiangqi.Move) string {
	if m == (xiangqi.Move{}) {
		return ""
	}
	return notation.Format(before, m, t.output.notation)
}

func (t *Table) fromTracker(v vision.Event) Event {
	e := t.event(Kind(v.Kind.String()), Code(v.Code), v.Reason)
	e.Ply, e.Status, e.Move, e.Written = v.Ply, v.Status, v.Move, t.written(v.Before, v.Move)
	e.Before, e.Position, e.Confidence, e.Points = v.Before, v.Position, v.Confidence, v.Points
	e.Result = map[xiangqi.Result]record.Result{
		xiangqi.RedWins: record.RedWins, xiangqi.BlackWins: record.BlackWins, xiangqi.Draw: record.Draw,
	}[v.Outcome.Result]
	return e
}

func (t *Table) fromPlayer(r robot.Event) Event {
	e := t.event(Kind(r.Kind.String()), Code(r.Code), r.Reason)
	e.Ply, e.Move, e.Written, e.Before = r.Ply, r.Move, t.written(r.Before, r.Move), r.Before
	e.Steps, e.Drift, e.Offset, e.Measured = r.Steps, r.Drift, r.Offset, r.Measured
	e.Seen, e.Points, e.Faults, e.Repair = r.Seen, r.Points, r.Faults, r.Repair
	return e
}
