// Package scoresheet keeps the record of one game while the players move, take back and go over it.
// It knows nothing of pictures. Nothing that was played is dropped: plies that are stepped back become a variation.
package scoresheet

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
)

// An Entry is a step with what the record says of it.
type Entry struct {
	*decode.Step
	Ply record.Ply
	// By is the action that first played it, or nil if a record or a person gave it.
	By *decode.Action
	// LeastDoubt stays whatever later frames show.
	LeastDoubt float64
}

// A Sheet is one game.
type Sheet struct {
	head    record.Game // without its plies
	start   *decode.Step
	entries []*Entry // in the order of their first playing

	// end is the last step of the main line. It stays once the game has a result.
	end *decode.Step
	// decided says that the result is that of the position, and was not given.
	decided bool
}

// New returns the sheet of a game without moves.
func New(start *decode.Step) *Sheet { return &Sheet{start: start, end: start} }

// Resume returns a sheet that goes on from the end of g, which it does not modify.
func Resume(g *record.Game) *Sheet {
	s := New(decode.Start(g.Start, false))
	s.head = *g
	s.head.Tags, s.head.Plies = slices.Clone(g.Tags), nil
	for _, ply := range g.Plies {
		if ply.Setup != nil {
			s.end = s.end.SetUp(*ply.Setup, false)
		} else {
			s.end = s.end.Play(ply.Move)
		}
		s.entries = append(s.entries, &Entry{Step: s.end, Ply: ply})
	}
	return s
}

// Inherit takes from the sheet of the same moves what no record tells: that either
// side may move first, and that the result is that of the position.
func (s *Sheet) Inherit(old *Sheet) {
	s.start, s.end, s.decided = old.start, old.end, old.decided && old.head.Result == s.head.Result
}

// Restart gives a sheet without moves another start. Its tags and comment stay.
func (s *Sheet) Restart(start *decode.Step) {
	s.start, s.end, s.entries, s.head.StartDoubt = start, start, nil, 0
}

// DoubtStart sets the probability that the start was misread.
func (s *Sheet) DoubtStart(doubt float64) { s.head.StartDoubt = doubt }

// End returns the last step of the main line.
func (s *Sheet) End() *decode.Step { return s.end }

// Over reports whether the game has a result.
func (s *Sheet) Over() bool { return s.head.Result != record.Unknown }

// SetEnd ends the main line with as much of a step's past as the sheet has, unless the game has a result.
func (s *Sheet) SetEnd(step *decode.Step) {
	for step.Prev != nil && s.Entry(step) == nil {
		step = step.Prev
	}
	if !s.Over() {
		s.end = step
	}
}

// Entry returns the entry of a step, or nil.
func (s *Sheet) Entry(step *decode.Step) *Entry {
	for _, e := range slices.Backward(s.entries) {
		if e.Is(step) {
			return e
		}
	}
	return nil
}

// Add notes a step that follows one of the sheet's, and returns its entry. It returns nil if the step has been played before.
func (s *Sheet) Add(step *decode.Step) *Entry {
	if s.decided && step.Prev.Is(s.end) && step.Rule > xiangqi.RuleOutOfTurn {
		s.SetResult(record.Unknown) // the players have overlooked the mate
	}
	if s.Entry(step) != nil {
		return nil
	}
	e := &Entry{Step: step, Ply: record.Ply{Move: step.Move}}
	if !step.IsMove() {
		e.Ply = record.Ply{Setup: &step.After, Comment: "Play went on from a position that no moves explain."}
	}
	s.entries = append(s.entries, e)
	return e
}

// Remove forgets a step, which must not be the start, and all that follow it, as never made.
func (s *Sheet) Remove(step *decode.Step) {
	s.entries = slices.DeleteFunc(s.entries, func(e *Entry) bool { return e.Includes(step) })
	if s.end.Includes(step) {
		if s.end = step.Prev; s.decided {
			s.SetResult(record.Unknown)
		}
	}
}

// SetResult gives the game its result, which fixes its main line. Unknown opens it again.
func (s *Sheet) SetResult(result record.Result) { s.head.Result, s.decided = result, false }

// Decide gives the game the result of its position, which goes if the last move is removed.
func (s *Sheet) Decide(winner xiangqi.Side) {
	s.head.Result, s.decided = [...]record.Result{xiangqi.Red: record.RedWins, xiangqi.Black: record.BlackWins}[winner], true
}

// Game returns the moves that lead to a step from the start, or from the last set-up.
func Game(last *decode.Step, casual bool) *xiangqi.Game {
	first := last
	for first.IsMove() {
		first = first.Prev
	}
	steps, _ := last.Since(first)
	g := xiangqi.NewGame(positionAfter(first, steps), &xiangqi.GameOptions{Casual: casual})
	for _, step := range steps {
		g.Force(step.Move)
	}
	return g
}

// positionAfter returns the position after a step, given those that follow it.
// Where either side might have moved, the one that did has the turn.
func positionAfter(step *decode.Step, next []*decode.Step) xiangqi.Position {
	if len(next) > 0 && next[0].IsMove() {
		return next[0].Before()
	}
	return step.After
}
