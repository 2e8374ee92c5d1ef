package vision

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

// A ledger holds what a tracker has reported.
type ledger struct {
	finished []*record.Game

	head      record.Game // the current game without its plies
	start     *step
	entries   []entry
	committed int             // how many of the entries
	outcome   xiangqi.Outcome // if the committed moves end the game
	advised   xiangqi.Outcome // the last that could be claimed
}

// An entry is a reported step.
type entry struct {
	*step
	confidence float64
	comment    string
	resumed    *record.Ply // as the earlier record had it

	inView bool // at rest, with no hand near
	since  time.Duration
}

// open begins a game. One without a move leaves no record.
func (l *ledger) open(start *step) {
	finished := l.finished
	if l.committed > 0 {
		finished = append(finished, l.record())
	}
	*l = ledger{finished: finished, start: start}
}

func (l *ledger) resume(g *record.Game) {
	l.open(firstStep(g.Start, false))
	l.head = record.Game{Tags: slices.Clone(g.Tags), Line: record.Line{Comment: g.Comment}, Result: g.Result}
	for _, ply := range g.Plies {
		var next *step
		if ply.Setup != nil {
			next = l.last().setUp(*ply.Setup, false)
		} else {
			next = l.last().play(ply.Move, longAgo)
		}
		l.entries = append(l.entries, entry{step: next, confidence: 1, resumed: &ply})
	}
	l.committed = len(l.entries)
}

// stepAt returns the step that ends the first n entries.
func (l *ledger) stepAt(n int) *step {
	if n == 0 {
		return l.start
	}
	return l.entries[n-1].step
}

func (l *ledger) last() *step { return l.stepAt(len(l.entries)) }

// positionAt returns the position after n entries. Where either side might have
// moved, the one that did has the turn.
func (l *ledger) positionAt(n int) xiangqi.Position {
	if n < l.committed && l.entries[n].isMove() {
		return l.entries[n].before()
	}
	return l.stepAt(n).after
}

// plies counts the moves among the first n entries.
func (l *ledger) plies(n int) (moves int) {
	for _, e := range l.entries[:n] {
		if e.isMove() {
			moves++
		}
	}
	return moves
}

func (l *ledger) game(lenient bool) *xiangqi.Game {
	from := l.committed
	for from > 0 && l.entries[from-1].isMove() {
		from--
	}
	g := xiangqi.NewGame(l.positionAt(from), &xiangqi.GameOptions{Casual: lenient})
	for _, e := range l.entries[from:l.committed] {
		g.Force(e.move)
	}
	return g
}

func (l *ledger) records() []*record.Game {
	var games []*record.Game
	for _, g := range l.finished {
		clone := *g
		clone.Tags, clone.Plies = slices.Clone(g.Tags), slices.Clone(g.Plies)
		games = append(games, &clone)
	}
	return append(games, l.record())
}

func (l *ledger) record() *record.Game {
	g := l.head
	g.Tags, g.Start = slices.Clone(g.Tags), l.positionAt(0)
	for i, e := range l.entries[:l.committed] {
		switch {
		case e.resumed != nil:
			g.Plies = append(g.Plies, *e.resumed)
		case !e.isMove():
			g.SetUp(l.positionAt(i+1), "Play went on from a position that no moves explain.")
		case e.confidence < sureToCommit:
			g.Add(e.move, strings.TrimSpace(fmt.Sprintf("Doubtful: seen with %.0f%% confidence. %s", 100*e.confidence, e.comment)))
		default:
			g.Add(e.move, e.comment)
		}
	}
	if winner, ok := l.outcome.Result.Winner(); ok {
		g.Result = [...]record.Result{xiangqi.Red: record.RedWins, xiangqi.Black: record.BlackWins}[winner]
	}
	return &g
}
