package table

import (
	"fmt"
	"strings"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// String returns the event in English, with any steps on lines of their own. It is empty
// for what people need not read: a move that is not final, or a heartbeat without news.
func (e Event) String() string {
	text := e.describe()
	if e.Board == 0 || text == "" {
		return text
	}
	return fmt.Sprintf("board %d: %s", e.Board, text)
}

func (e *Event) describe() string {
	// The tracker marks a move as doubtful in the record under this confidence.
	const sure = 0.9
	detail := ""
	if e.Reason != "" {
		detail = " (" + e.Reason + ")"
	}
	switch e.Kind {
	case EventStart:
		return "new game from " + e.Position.FEN() + detail
	case EventMove:
		if e.Status != vision.Committed {
			return ""
		}
		if e.Confidence < sure {
			detail += " (doubtful)"
		}
		return fmt.Sprintf("%d. %-5v %s%s", e.Before.MoveNumber(), e.Before.At(e.Move.From).Side(), e.spell(), detail)
	case EventIllegal:
		return "illegal move " + e.spell() + detail
	case EventTakeback:
		if e.Move == (xiangqi.Move{}) {
			return "withdrawn: the new position" + detail
		}
		return "withdrawn: " + e.spell() + detail
	case EventSetUp:
		return "play goes on from " + e.Position.FEN()
	case EventFound:
		return "the board is in view again"
	case EventAdvice:
		return "may be claimed: " + e.Reason
	case EventGameOver:
		return "game over: " + e.Reason

	case EventReply:
		return "reply: " + e.spell() + e.listSteps(e.Steps) + e.listFaults()
	case EventVerified:
		if e.Measured {
			return fmt.Sprintf("the reply was played, %.1f mm from its point", e.Offset)
		}
		return "the reply was played"
	case EventMisplaced:
		return "misplaced: " + e.Reason + e.listSteps(e.Repair)
	case EventCancelled:
		return "cancelled: the reply " + e.spell() + detail

	case EventDone:
		if s := e.State; s != nil {
			return fmt.Sprintf("done: state: game %d at ply %d, result %v: %s", s.Game, s.Ply, s.Result, s.Position.FEN())
		}
		return "done: " + string(e.Command)
	case EventRefused:
		return "refused: " + e.Reason
	case EventHeartbeat:
		if e.Code != CodeStalled && e.Code != Code(robot.CodeMissingPiece) {
			return ""
		}
		return "still: " + e.Reason
	case EventEnd:
		return fmt.Sprintf("end at ply %d: %s", e.Ply, e.Position.FEN())
	}
	// More points than a hand covers are no help.
	const mostPoints = 8
	if n := len(e.Points); n > 0 && len(e.Faults) == 0 && (n <= mostPoints || e.Kind == EventWaiting) {
		return e.Reason + ": " + strings.Trim(fmt.Sprintf("%v", e.Points), "[]")
	}
	return e.Reason + e.listSteps(e.Repair)
}

// spell writes the move in coordinates and, where that is something else, as the record does.
func (e *Event) spell() string {
	if move := e.Move.String(); !strings.EqualFold(strings.ReplaceAll(e.Written, "-", ""), move) {
		return move + " " + e.Written
	}
	return e.Move.String()
}

func (e *Event) listFaults() string {
	var b strings.Builder
	for _, f := range e.Faults {
		fmt.Fprintf(&b, "\n          %v", f)
	}
	return b.String()
}

func (e *Event) listSteps(steps []robot.Step) string {
	var b strings.Builder
	for _, s := range steps {
		fmt.Fprintf(&b, "\n          %-8v%s", s.Action, s.Piece.Name())
		if s.Action == robot.Discard {
			continue
		}
		fmt.Fprintf(&b, " at %v", s.Square)
		if e.hasMM {
			fmt.Fprintf(&b, ": %.1f, %.1f mm", s.MM.X, s.MM.Y)
		}
		if e.hasArm {
			fmt.Fprintf(&b, "; arm %.5g, %.5g", round(s.Arm.X, armDecimals), round(s.Arm.Y, armDecimals))
		}
	}
	return b.String()
}
