package table

import (
	"cmp"
	"image"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A State is how things stand at a table at one moment. It shares its slices and its
// Record with the table: do not change them.
type State struct {
	// Started says that a game has been seen on the board, or begun by a command while no source was running.
	Started bool
	// Game numbers the game in progress among [Table.Games], from 1. Games counts those of this
	// run, a resumed one included, and leaves out a last one that has only been set up.
	Game, Games int
	// GameID is its ID in the archive, or "" as long as there is nothing to keep of it.
	GameID archive.ID

	// Record is the game in progress, with its tags, comments and variations. The fields
	// after it sum up its main line: Position is the one after its Ply moves.
	Record   *record.Game
	Start    xiangqi.Position
	Moves    []xiangqi.Move
	Ply      int
	Position xiangqi.Position
	Result   record.Result
	Doubtful []int // the plies, from 1, that a person should check, and 0 for the start

	// Pending are the moves that have been seen and are not committed: provisional, or illegal.
	Pending []xiangqi.Move
	// Shown is the position on the board. It differs from Position by the Pending
	// moves, and while the players go over the game.
	Shown xiangqi.Position
	// Candidates are the likeliest readings of the last move seen, best first.
	Candidates []Candidate
	// Trouble is the lost, occluded or unclear event that still stands, or nil.
	Trouble *Event

	// Engine is the side that the engine plays, or nil. Reply is the latest event of a
	// reply that has yet to be played, or nil. Faults are those that still stand.
	Engine *xiangqi.Side
	Level  int // as in [Options]
	Reply  *Event
	Faults []robot.Fault

	// Frame, Time, File and Picture are the Index, Time, Name and size of the
	// latest frame, and Board is where the board was last seen, or zero.
	Frame   int
	Time    time.Duration
	File    string
	Picture image.Point
	Board   vision.Board

	// Output is the file of the game in progress, if there is one, and Saved says that it is up to date.
	Output string
	Saved  bool
	// Notation is that of the output and of the events.
	Notation notation.Style

	games  []*record.Game
	output archive.Contents
	board  int
}

// A Candidate is one reading of a move.
type Candidate struct {
	Move       xiangqi.Move `json:"move"`
	Confidence float64      `json:"confidence"`
}

// State returns how things stand. It never waits, not even while the engine thinks.
func (t *Table) State() State { return *t.state.Load() }

// Games returns the games of a resumed file, and then those of this run, less a last one that
// has only been set up. Like [Table.State], it never waits. Do not change the games.
func (t *Table) Games() []*record.Game { return t.State().games }

// IDs returns those of the output's games in the archive, in the order of [Table.Games]. A last
// game that has only been set up has none. Do not change the slice.
func (s State) IDs() []archive.ID { return s.output.IDs }

func (s State) event(kind Kind, code Code) Event {
	return Event{Kind: kind, Code: cmp.Or(code, Code(kind)), Board: s.board, Game: s.Game, GameID: s.GameID, Ply: s.Ply, Frame: s.Frame, Time: s.Time, File: s.File}
}

// update changes the state. The caller holds t.mu.
func (t *Table) update(change func(*State)) {
	s := t.State()
	change(&s)
	t.state.Store(&s)
}

// describe makes g, with the given number and ID, the state's game.
func (s *State) describe(g *record.Game, number int, id archive.ID) {
	s.Game, s.GameID, s.Record, s.Start, s.Moves, s.Position, s.Result = number, id, g, g.Start, g.Moves(), g.Final(), g.Result
	if s.Ply, s.Doubtful = len(s.Moves), g.Doubtful(); len(s.Doubtful) == 0 {
		s.Doubtful = nil
	}
}
