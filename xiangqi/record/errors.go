package record

import (
	"errors"
	"fmt"
)

var (
	// ErrFormat means that the input holds no game in a known format.
	ErrFormat = errors.New("not a game record")
	// ErrCorrupt means that a game's structure is broken, as by a comment that
	// never ends or a file cut short.
	ErrCorrupt = errors.New("damaged record")
	// ErrTooLarge means that the input is past the limit on size or on depth.
	ErrTooLarge = errors.New("record too large")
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

	where string // the move's number and side, for people
}

func (e *Error) Error() string {
	s := fmt.Sprintf("game %d", e.Game)
	if e.Line > 0 {
		s += fmt.Sprintf(", line %d", e.Line)
	}
	if e.where != "" {
		s += ", " + e.where
	}
	if e.Err == nil {
		return s
	}
	return s + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

func corruptf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrCorrupt, fmt.Sprintf(format, args...))
}

const (
	defaultMaxBytes = 256 << 20
	// These two bound the memory for one game. The largest real one that we know,
	// a tree of openings, has 0.5 MiB.
	maxGameBytes = 8 << 20
	maxNodes     = 500_000 // moves and variations
	maxDepth     = 1000
)

var errTooDeep = fmt.Errorf("%w: variations lie deeper than the limit of %d", ErrTooLarge, maxDepth)

var errTooMany = fmt.Errorf("%w: one game has more moves and variations than the limit of %d", ErrTooLarge, maxNodes)

func errTooLong(what string, limit int64) error {
	if limit%(1<<20) == 0 {
		return fmt.Errorf("%w: %s is longer than the limit of %d MiB", ErrTooLarge, what, limit>>20)
	}
	return fmt.Errorf("%w: %s is longer than the limit of %d bytes", ErrTooLarge, what, limit)
}
