package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/table"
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
	return "\n" + notation.Diagram(t.record.Final(), &notation.DiagramOptions{Style: t.style, Bottom: t.opponent.person, Wide: true})
}

// tell prints text, or with --json the event as record would.
func (t *terminalGame) tell(e table.Event, text string) {
	if e.Position = t.record.Final(); e.Ply == 0 {
		e.Ply = len(t.record.Moves())
	}
	if t.say(text); t.out.asJSON {
		t.emit(e)
	}
}

func (t *terminalGame) emit(e table.Event) {
	if e.Move != (xiangqi.Move{}) {
		e.Written = notation.Format(e.Before, e.Move, t.style)
	}
	t.check(printJSON(t.out.stdout, e))
}

// spellMove writes a move in coordinates and, where that is something else, in the given style.
func spellMove(pos xiangqi.Position, m xiangqi.Move, style notation.Style) string {
	if style == notation.ICCS {
		return m.String()
	}
	return m.String() + " " + notation.Format(pos, m, style)
}

// suggest prints text, or with --json an event that holds the engine's move.
func (t *terminalGame) suggest(kind table.Kind, pos xiangqi.Position, m xiangqi.Move, text string) {
	if t.say(text); !t.out.asJSON {
		return
	}
	steps, err := robot.Plan(nil, pos, m, nil)
	t.check(err)
	t.emit(table.Event{Kind: kind, Move: m, Before: pos, Ply: len(t.record.Moves()) + 1, Steps: steps})
}

// say prints text for people, and nothing with --json.
func (t *terminalGame) say(text string) {
	if text != "" && !t.out.asJSON {
		_, err := fmt.Fprintln(t.out.stdout, t.out.translate(text))
		t.check(err)
	}
}

// answer prints text that was asked for; with --json it goes to standard error.
func (t *terminalGame) answer(text string) {
	if t.say(text); t.out.asJSON {
		fmt.Fprintln(t.out.stderr, text)
	}
}

// complain reports a line that could not be obeyed. A program that waits for an answer gets an event.
func (t *terminalGame) complain(err error) {
	fmt.Fprintln(t.out.stderr, "crescent:", printable(t.out.translate(err.Error())))
	if t.out.asJSON {
		t.emit(table.Event{Kind: table.EventRefused, Code: table.CodeBadCommand, Ply: len(t.record.Moves()), Reason: err.Error()})
	}
}

func (t *terminalGame) check(err error) {
	if t.err == nil {
		t.err = err
	}
}
