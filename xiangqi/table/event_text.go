package table

import (
	"fmt"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// String returns the event in English, with any steps on lines of their own. It is empty
// for what people need not read: a move that is not final, or a heartbeat without news.
func (e Event) String() string { return msg.English(e) }

// Message returns the format and the operands of [Event.String], so that it can be translated.
func (e Event) Message() (key string, args []any) {
	e.why = msg.Textf("%v", e.Why())
	text := e.describe()
	if e.Board != 0 && text.String() != "" {
		text = msg.Textf("board %d: %v", e.Board, text)
	}
	return text.Message()
}

// detailed adds the event's reason, if it has one, in brackets.
func (e *Event) detailed(text msg.Text) msg.Text {
	if e.Reason == "" {
		return text
	}
	return msg.Textf("%v (%v)", text, e.why)
}

func (e *Event) describe() msg.Text {
	switch e.Kind {
	case EventStart:
		return e.detailed(msg.Textf("new game from %s", e.Position.FEN()))
	case EventMove:
		if e.Status != vision.Committed {
			return msg.Text{}
		}
		text := msg.Textf("%d. red   %s", e.Before.MoveNumber(), e.spell())
		if e.Before.At(e.Move.From).Side() == xiangqi.Black {
			text = msg.Textf("%d. black %s", e.Before.MoveNumber(), e.spell())
		}
		if text = e.detailed(text); e.Confidence < sure {
			return msg.Textf("%v (doubtful)", text)
		}
		return text
	case EventIllegal:
		return e.detailed(msg.Textf("illegal move %s", e.spell()))
	case EventTakeback:
		if e.Move == (xiangqi.Move{}) {
			return e.detailed(msg.Textf("withdrawn: the new position"))
		}
		return e.detailed(msg.Textf("withdrawn: %s", e.spell()))
	case EventSetUp:
		return msg.Textf("play goes on from %s", e.Position.FEN())
	case EventFound:
		return msg.Textf("the board is in view again")
	case EventAdvice:
		return msg.Textf("may be claimed: %v", e.why)
	case EventGameOver:
		return msg.Textf("game over: %v", e.why)

	case EventReply:
		lines := append([]msg.Text{msg.Textf("reply: %s", e.spell())}, e.listSteps(e.Steps)...)
		for _, f := range e.Faults {
			lines = append(lines, msg.Textf("%v", f))
		}
		return indented(lines...)
	case EventVerified:
		if e.Measured {
			return msg.Textf("the reply was played, %.1f mm from its point", e.Offset)
		}
		return msg.Textf("the reply was played")
	case EventMisplaced:
		return indented(append([]msg.Text{msg.Textf("misplaced: %v", e.why)}, e.listSteps(e.Repair)...)...)
	case EventHalt:
		return msg.Textf("halt: %v", e.why)
	case EventClear:
		return msg.Textf("all clear")
	case EventArrange:
		return indented(append([]msg.Text{e.detailed(msg.Textf("setting up %s", e.Position.FEN()))}, e.listSteps(e.Steps)...)...)
	case EventArranged:
		return msg.Textf("the pieces are set up")
	case EventCancelled:
		if e.Move == (xiangqi.Move{}) {
			return e.why
		}
		return e.detailed(msg.Textf("cancelled: the reply %s", e.spell()))

	case EventDone:
		if s := e.State; s != nil {
			return msg.Textf("done: state: game %d at ply %d, result %v: %s", s.Game, s.Ply, s.Result, s.Position.FEN())
		}
		return e.detailed(msg.Textf("done: %s", string(e.Command)))
	case EventRefused:
		return msg.Textf("refused: %v", e.why)
	case EventHeartbeat:
		if e.Code != CodeStalled && e.Code != Code(robot.CodeMissingPiece) {
			return msg.Text{}
		}
		return msg.Textf("still: %v", e.why)
	case EventEnd:
		return msg.Textf("end at ply %d: %s", e.Ply, e.Position.FEN())
	}
	// More points than a hand covers are no help.
	const mostPoints = 8
	if n := len(e.Points); n > 0 && len(e.Faults) == 0 && (n <= mostPoints || e.Kind == EventWaiting) {
		return msg.Textf("%v: %v", e.why, strings.Trim(fmt.Sprintf("%v", e.Points), "[]"))
	}
	return indented(append([]msg.Text{e.why}, e.listSteps(e.Repair)...)...)
}

// indented puts all but the first on lines of their own, under the text that follows an event's time.
func indented(lines ...msg.Text) msg.Text { return msg.Join(lines, "\n          ") }

// spell writes the move in coordinates and, where that is something else, as the record does.
func (e *Event) spell() string {
	if move := e.Move.String(); !strings.EqualFold(strings.ReplaceAll(e.Written, "-", ""), move) {
		return move + " " + e.Written
	}
	return e.Move.String()
}

func (e *Event) listSteps(steps []robot.Step) (lines []msg.Text) {
	for _, s := range steps {
		line := msg.Textf("%-8v%v", s.Action, msg.Key(s.Piece.Name()))
		if s.Action != robot.Discard || s.Tray > 0 {
			if s.Tray > 0 {
				line = msg.Textf("%v at place %d of the tray", line, s.Tray)
			} else {
				line = msg.Textf("%v at %v", line, s.Square)
			}
			if e.hasMM {
				line = msg.Textf("%v: %.1f, %.1f mm", line, s.MM.X, s.MM.Y)
			}
			if e.hasArm {
				line = msg.Textf("%v; arm %.5g, %.5g", line, round(s.Arm.X, armDecimals), round(s.Arm.Y, armDecimals))
			}
		}
		lines = append(lines, line)
	}
	return lines
}
