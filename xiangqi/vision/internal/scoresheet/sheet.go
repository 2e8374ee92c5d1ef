// Package scoresheet keeps the record of one game while the players move, take back, go over
// the game and tidy up. It knows nothing of pictures.
//
// Nothing that was played is dropped: plies that are stepped back become a variation. One or two
// are a takeback, and what follows is the main line. More are the players going over the game,
// and their tries are variations unless they outgrow it.
package scoresheet

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
)

const (
	// LongestTakeback is the most plies that are stepped back in order to play on: a move and its reply.
	LongestTakeback = 2
	// outgrowBy is the lead, in plies, at which a try has turned out to be the game.
	outgrowBy = 6
)

// An Entry is a step with what the record says of it.
type Entry struct {
	*decode.Step
	Confidence float64
	Comment    string
	Time       time.Duration // when it was first reported
	Rivals     []record.Rival

	resumed *record.Ply // as the earlier record had it
}

// An action is one thing that the players did, with the state in which it left the game.
type action struct {
	entry *Entry        // that was played, or nil if one was stepped back
	pause time.Duration // the longest that the board lay still afterwards
	state
}

type state struct {
	board     *decode.Step // what the board shows
	played    *decode.Step // the end of the game as played
	goingOver bool
}

// A Sheet is one game.
type Sheet struct {
	head  record.Game // without its plies
	start *decode.Step
	log   []action
	// final ends the main line once the game has a result or is closed, and is nil before.
	final *decode.Step
	// decided says that the result is that of the position, and was not given.
	decided bool
}

// New returns the sheet of a game without moves.
func New(start *decode.Step) *Sheet { return &Sheet{start: start} }

// Resume returns a sheet that goes on from the end of g, which it does not modify.
func Resume(g *record.Game) *Sheet {
	s := New(decode.Start(g.Start, false))
	s.head = record.Game{Tags: slices.Clone(g.Tags), Line: record.Line{Comment: g.Comment}, StartDoubt: g.StartDoubt}
	for _, ply := range g.Plies {
		e := Entry{Confidence: 1, resumed: &ply}
		if ply.Setup != nil {
			e.Step = s.Board().SetUp(*ply.Setup, false)
		} else {
			e.Step = s.Board().Play(ply.Move)
		}
		s.Play(e)
	}
	s.SetResult(g.Result)
	return s
}

// Annotate takes over the notes and the result of g if that has the sheet's main line, and reports whether it has.
func (s *Sheet) Annotate(g *record.Game) bool {
	own := s.Record()
	if own.Start.Hash() != g.Start.Hash() || own.Final().Hash() != g.Final().Hash() || len(own.Plies) != len(g.Plies) || !slices.Equal(own.Moves(), g.Moves()) {
		return false
	}
	steps, _ := s.mainLine().Since(s.start)
	for _, a := range s.log {
		if a.entry != nil && a.entry.Depth <= len(steps) && a.entry.Is(steps[a.entry.Depth-1]) {
			a.entry.resumed = &g.Plies[a.entry.Depth-1]
		}
	}
	if s.head.Comment, s.head.StartDoubt = g.Comment, g.StartDoubt; g.Result != s.head.Result {
		s.SetResult(g.Result)
	}
	return true
}

func (s *Sheet) state() state {
	if len(s.log) == 0 {
		return state{board: s.start, played: s.start}
	}
	return s.log[len(s.log)-1].state
}

// Restart gives a blank sheet another start. Its tags and comment stay.
func (s *Sheet) Restart(start *decode.Step) { s.start = start }

// Blank reports whether the game has neither a move nor a result.
func (s *Sheet) Blank() bool { return len(s.log) == 0 && s.final == nil }

// Board returns the step whose position the board shows.
func (s *Sheet) Board() *decode.Step { return s.state().board }

// Played returns the end of the game as it was played, from which the players may have stepped back.
func (s *Sheet) Played() *decode.Step {
	if s.final != nil {
		return s.final
	}
	return s.state().played
}

// InPlay reports whether moves go into the main line: the game has no result, and the players are not going over it.
func (s *Sheet) InPlay() bool { return s.final == nil && !s.state().goingOver }

// mainLine returns the last step of the record's main line.
func (s *Sheet) mainLine() *decode.Step {
	if s.InPlay() {
		return s.Board()
	}
	return s.Played()
}

// Play adds a step that follows [Sheet.Board].
func (s *Sheet) Play(e Entry) {
	if s.decided && e.Prev.Is(s.final) && e.Rule > xiangqi.RuleOutOfTurn {
		s.SetResult(record.Unknown) // the players have overlooked the mate
	}
	next := s.state()
	switch next.board = e.Step; {
	case next.played.Includes(e.Step): // it is played again
	case !next.goingOver, e.Prev.Is(next.played), e.Ply >= next.played.Ply+outgrowBy:
		next.played, next.goingOver = e.Step, false
	}
	s.log = append(s.log, action{entry: &e, state: next})
}

// StepBack notes that the players have taken back the step of [Sheet.Board], which must not be the start.
func (s *Sheet) StepBack() {
	next := s.state()
	next.board = next.board.Prev
	next.goingOver = next.goingOver || next.played.Ply-next.board.Ply > LongestTakeback
	s.log = append(s.log, action{state: next})
}

// Erase removes the step of [Sheet.Board], which must not be the start, as one that was never made.
func (s *Sheet) Erase() { s.truncate(s.lastPlayed(s.Board())) }

// Entry returns the entry of [Sheet.Board], which must not be the start.
func (s *Sheet) Entry() Entry { return *s.log[s.lastPlayed(s.Board())].entry }

// lastPlayed returns the place in the log at which a step was last played, or -1.
func (s *Sheet) lastPlayed(step *decode.Step) int {
	for i, a := range slices.Backward(s.log) {
		if a.entry != nil && a.entry.Is(step) {
			return i
		}
	}
	return -1
}

// truncate forgets all but the first n actions.
func (s *Sheet) truncate(n int) {
	s.log = slices.Delete(s.log, n, len(s.log))
	if s.final == nil || s.final.Depth == 0 || s.lastPlayed(s.final) >= 0 {
		return
	}
	if s.final = s.state().played; s.decided {
		s.SetResult(record.Unknown)
	}
}

// SetResult gives the game its result, which fixes its main line. Unknown opens it again.
func (s *Sheet) SetResult(result record.Result) {
	if s.head.Result, s.decided = result, false; result == record.Unknown {
		s.final = nil
	} else {
		s.final = s.mainLine()
	}
}

// Decide gives the game the result of its position, which goes if the last move is erased.
func (s *Sheet) Decide(winner xiangqi.Side) {
	s.SetResult([...]record.Result{xiangqi.Red: record.RedWins, xiangqi.Black: record.BlackWins}[winner])
	s.decided = true
}

// Close fixes the main line as it was played. Plies that were stepped back and not replaced belong to it.
func (s *Sheet) Close() { s.final = s.Played() }

// Game returns the moves that lead to [Sheet.Board] from the start, or from the last set-up.
func (s *Sheet) Game(casual bool) *xiangqi.Game {
	first := s.Board()
	for first.IsMove() {
		first = first.Prev
	}
	steps, _ := s.Board().Since(first)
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
