// Package engine chooses moves. It defines [Engine], which outside programs
// satisfy through the ucci package, and holds [Builtin], a compact opponent that
// needs nothing installed.
//
// An engine runs one search at a time. A [Book] may be shared by any number of
// engines once its games have been added.
package engine

import (
	"context"
	"slices"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// An Engine chooses a move for the side whose turn it is.
type Engine interface {
	// Search returns a legal move in the game's current position, or an error.
	// It reads the history for repetitions and does not change the game.
	// The end of ctx is one more limit, not an error: the search stops and
	// returns the best move so far.
	Search(ctx context.Context, game *xiangqi.Game, options *SearchOptions) (Result, error)
}

// ErrNoMove means that there is no legal move, or that every one is banned.
var ErrNoMove = msg.New("no move to play")

// SearchOptions limit a search. The first limit to be reached ends it. With nil,
// or with no limit set and Infinite false, it takes a second at most.
type SearchOptions struct {
	Depth    int           // in plies
	Nodes    int64         // positions visited
	MoveTime time.Duration // for this move
	Clock    Clock         // the mover's, of which the engine spends a share

	// Infinite lifts the default limit, for analysis: the search goes on until
	// its context ends or it has nothing more to find.
	Infinite bool

	// NoBook asks for a search, and so for a score, where an opening book has a move.
	NoBook bool

	// Banned moves are not played.
	Banned []xiangqi.Move

	// Progress, if not nil, receives each new best line on the goroutine that
	// called Search. It may keep what it gets.
	Progress func(Result)
}

// WithDefaults returns a copy of o, which may be nil, with the default limit
// filled in. It is for implementations of [Engine].
func (o *SearchOptions) WithDefaults() SearchOptions {
	var c SearchOptions
	if o != nil {
		c = *o
	}
	if !c.Infinite && c.Depth <= 0 && c.Nodes <= 0 && c.MoveTime <= 0 && c.Clock.Remaining <= 0 {
		c.MoveTime = time.Second
	}
	return c
}

// Allowed returns the legal moves of p that are not banned.
func (o *SearchOptions) Allowed(p xiangqi.Position) []xiangqi.Move {
	return slices.DeleteFunc(p.LegalMoves(), func(m xiangqi.Move) bool {
		return o != nil && slices.Contains(o.Banned, m)
	})
}

// A Clock is a player's time. It counts only if Remaining is positive.
type Clock struct {
	Remaining time.Duration
	Increment time.Duration // added after each move
	MovesToGo int           // until more time is given; zero means never
}

// A Result is a move and what the engine knows of it.
type Result struct {
	Move     xiangqi.Move
	Line     []xiangqi.Move // the legal play that it expects, starting with Move
	Score    Score
	Depth    int
	Nodes    int64
	Time     time.Duration
	FromBook bool // there was no search, and so there is no score
}

// A Score is the worth of a position to the side to move.
type Score struct {
	// Points is the advantage. A soldier that has crossed the river is worth about
	// 100, a horse 400 and a chariot 900; an outside engine only comes near that.
	Points int

	// Mate, if not zero, replaces Points: the side to move wins in so many of its
	// own moves or, if negative, loses in so many of the opponent's.
	Mate int
}

// String returns "+35", "mate in 2" or "mated in 2".
func (s Score) String() string { return msg.English(s) }

// Message returns the format and the operands of the string, so that it can be translated.
func (s Score) Message() (key string, args []any) {
	switch {
	case s.Mate > 0:
		return msg.Textf("mate in %d", s.Mate).Message()
	case s.Mate < 0:
		return msg.Textf("mated in %d", -s.Mate).Message()
	}
	return msg.Textf("%+d", s.Points).Message()
}
