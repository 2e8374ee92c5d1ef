package main

import (
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

func (t *terminalGame) listMoves(pos xiangqi.Position) string {
	var lines []string
	for moves := range slices.Chunk(pos.LegalMoves(), 8) {
		var texts []string
		for _, m := range moves {
			texts = append(texts, notation.Format(pos, m, t.style))
		}
		lines = append(lines, strings.Join(texts, "  "))
	}
	return strings.Join(lines, "\n")
}

// diagram draws the board from the person's side, in characters to suit the notation.
func (t *terminalGame) diagram() string {
	return "\n" + notation.Diagram(t.table.State().Position, &notation.DiagramOptions{Style: t.style, Bottom: t.opponent.person, Wide: true})
}

// hear prints those of the table's events that matter without a camera.
func (t *terminalGame) hear(e table.Event) {
	switch {
	case e.Status == vision.Committed:
		t.tell(e, msg.Textf("%v", e))
	case e.Kind == table.EventTakeback:
		e.Code, e.Reason = table.Code(e.Kind), "" // a typed undo is this game's only takeback
		t.tell(e, msg.Textf("Taken back: %s", spellMove(e.Before, e.Move, t.style)))
	case e.Kind == table.EventReply, e.Kind == table.EventEnd:
		t.tell(e, msg.Text{})
	case e.Code == table.CodeNoReply:
		t.err = msg.Errorf("%v", e.Why())
	case e.Kind == table.EventWarning:
		t.out.warn(msg.Errorf("%v", e.Why()))
	}
}

// tell prints text, or with --json the event as record would.
func (t *terminalGame) tell(e table.Event, text msg.Text) {
	if t.say(text); t.out.asJSON {
		t.out.print(e)
	}
}

// spellMove writes a move in coordinates and, where that is something else, in the given style.
func spellMove(pos xiangqi.Position, m xiangqi.Move, style notation.Style) string {
	if style == notation.ICCS {
		return m.String()
	}
	return m.String() + " " + notation.Format(pos, m, style)
}

func (t *terminalGame) hint(s table.State, m xiangqi.Move) {
	steps, _ := robot.Plan(nil, s.Position, m, nil) // which has none for a move against the rules
	t.tell(table.Event{Kind: "hint", Move: m, Written: notation.Format(s.Position, m, t.style), Before: s.Position, Ply: s.Ply + 1, Steps: steps},
		msg.Textf("Try %s", spellMove(s.Position, m, t.style)))
}

// say prints text for people, and nothing with --json.
func (t *terminalGame) say(text msg.Text) {
	if text.String() != "" && !t.out.asJSON {
		t.out.line(t.out.stdout, t.out.language.Sprint(text))
	}
}

// answer prints text that was asked for; with --json it goes to standard error.
func (t *terminalGame) answer(text msg.Text) {
	if t.say(text); t.out.asJSON {
		t.out.line(t.out.stderr, t.out.language.Sprint(text))
	}
}

// complain reports a line that could not be obeyed. A program that waits for an answer gets an event.
func (t *terminalGame) complain(err error) {
	t.out.line(t.out.stderr, "crescent: "+t.out.language.Sprint(err))
	t.tell(table.Event{Kind: table.EventRefused, Code: table.CodeBadCommand, Ply: t.table.State().Ply, Reason: err.Error()}, msg.Text{})
}
