package record

import (
	"github.com/crescent/crescent/internal/msg"
)

var (
	// ErrFormat means that the input holds no game in a known format.
	ErrFormat = msg.New("not a game record")
	// ErrCorrupt means that a game's structure is broken, as by a comment that
	// never ends or a file cut short.
	ErrCorrupt = msg.New("damaged record")
	// ErrTooLarge means that the input is past the limit on size or on depth.
	ErrTooLarge = msg.New("record too large")
)

// An Error is a fault in one game. The games after it can still be read.
//
// The cause of a fault in a move is a *notation.Error.
type Error struct {
	Game int    // counts the games of the file from 1
	Line int    // counts from 1; 0 in a binary file
	Ply  int    // counts from 1 at the game's start; 0 if no move is at fault
	Move string // as written
	Err  error
	// Partial is the game up to the fault. It is nil in a warning, and if not
	// even the start is known.
	Partial *Game

	where msg.Message // the move's number and side, for people
}

func (e *Error) Error() string { return msg.English(e) }

// Message returns the format and the operands of the error's text, so that it can be translated.
func (e *Error) Message() (key string, args []any) {
	text := msg.Textf("game %d", e.Game)
	if e.Line > 0 {
		text = msg.Textf("%v, line %d", text, e.Line)
	}
	if e.where != nil {
		text = msg.Textf("%v, %v", text, e.where)
	}
	if e.Err != nil {
		text = msg.Textf("%v: %v", text, e.Err)
	}
	return text.Message()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

func corruptf(format string, args ...any) error {
	return msg.Errorf("%w: %s", ErrCorrupt, msg.Textf(format, args...))
}

const (
	defaultMaxBytes = 256 << 20
	// These two bound the memory for one game. The largest real one that we know,
	// a tree of openings, has 0.5 MiB.
	maxGameBytes = 8 << 20
	maxNodes     = 500_000 // moves and variations
	maxDepth     = 1000
)

var errTooDeep = msg.Errorf("%w: variations lie deeper than the limit of %d", ErrTooLarge, maxDepth)

var errTooMany = msg.Errorf("%w: one game has more moves and variations than the limit of %d", ErrTooLarge, maxNodes)

func errTooLong(what string, limit int64) error {
	if limit%(1<<20) == 0 {
		return msg.Errorf("%w: %s is longer than the limit of %d MiB", ErrTooLarge, msg.Key(what), limit>>20)
	}
	return msg.Errorf("%w: %s is longer than the limit of %d bytes", ErrTooLarge, msg.Key(what), limit)
}
