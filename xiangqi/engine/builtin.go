package engine

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

// MaxLevel is the built-in engine's full strength.
const MaxLevel = 10

// The size of the transposition table, in MiB.
const (
	DefaultHash = 16
	MaxHash     = 1024
)

// Options set up the built-in engine. Nil means the defaults.
type Options struct {
	// Level runs from 1, which overlooks simple threats, to MaxLevel. The lower
	// levels look less far ahead and misjudge positions at random. Any other
	// value, such as zero, means MaxLevel.
	Level int

	// Book, if not nil, gives the move wherever it knows one, except in analysis.
	Book *Book

	// Hash is the size of the transposition table in MiB, at most MaxHash.
	// Zero means DefaultHash.
	Hash int

	// Seed decides the choice among book moves and the errors of the lower levels.
	Seed uint64
}

// A level is a cap on depth, and the largest error added to an evaluation.
type level struct{ depth, noise int }

var levels = [MaxLevel]level{
	{1, 400}, {1, 200}, {2, 150}, {3, 110}, {4, 80}, {5, 55}, {6, 35}, {8, 20}, {10, 10}, {maxDepth, 0},
}

// Builtin is an alpha-beta searcher on one goroutine. Make one with [New].
//
// It keeps what it learns from one search to the next. Engines with the same
// options, given the same searches limited by depth or nodes, play the same moves.
type Builtin struct {
	book   *Book
	random *rand.Rand
	search searcher
}

// New returns a built-in engine.
func New(options *Options) *Builtin {
	var o Options
	if options != nil {
		o = *options
	}
	if o.Level < 1 || o.Level > MaxLevel {
		o.Level = MaxLevel
	}
	if o.Hash <= 0 {
		o.Hash = DefaultHash
	}
	e := &Builtin{book: o.Book, random: rand.New(rand.NewPCG(o.Seed, 0))}
	e.search.level = levels[o.Level-1]
	e.search.salt = e.random.Uint64()
	e.search.table = newTable(min(o.Hash, MaxHash))
	return e
}

// Search implements [Engine]. Its only error is [ErrNoMove].
func (e *Builtin) Search(ctx context.Context, game *xiangqi.Game, options *SearchOptions) (Result, error) {
	began, o := time.Now(), options.WithDefaults()
	moves := o.Allowed(game.Position())
	if len(moves) == 0 {
		return Result{}, ErrNoMove
	}
	// A book knows nothing of repetition, so it must not lead round in a circle.
	if e.book != nil && !o.Infinite && !o.NoBook && !hasRepeated(game) {
		if m, ok := e.book.choose(game.Position(), moves, e.random); ok {
			return Result{Move: m, Line: []xiangqi.Move{m}, FromBook: true}, nil
		}
	}
	e.search.limits = newLimits(ctx, began, o)
	e.search.prepare(game)
	return e.search.deepen(moves, o.Progress), nil
}

func hasRepeated(game *xiangqi.Game) bool {
	now := game.Position().Hash()
	for i := range game.Len() {
		if game.PositionAt(i).Hash() == now {
			return true
		}
	}
	return false
}
