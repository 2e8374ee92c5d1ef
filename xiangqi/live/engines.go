package live

import (
	"cmp"
	"context"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/table"
)

// firstLevel is the built-in opponent's until a person chooses another: a beginner can win against it.
const firstLevel = 3

// engines are the tables' opponents and the page's analyst.
type engines struct {
	outside engine.Engine // plays and analyses, if it is not nil
	builtin engine.Options
}

func newEngines(outside engine.Engine, builtin engine.Options) engines {
	if outside != nil {
		outside = &sharedEngine{outside, newSlot()}
	}
	return engines{outside, builtin}
}

// seat gives a table its opponent.
func (e engines) seat(o *table.Options) {
	if o.Engine, o.Level, o.SetLevel = e.outside, 0, nil; e.outside == nil {
		p := &opponent{opts: e.builtin}
		p.setLevel(cmp.Or(e.builtin.Level, firstLevel))
		o.Engine, o.Level, o.SetLevel = p, p.opts.Level, p.setLevel
	}
}

// analyst returns an engine for one analysis.
func (e engines) analyst() engine.Engine {
	if e.outside != nil {
		return e.outside
	}
	return engine.New(nil)
}

// An opponent is the built-in engine of one table, which makes one call at a time. It takes no memory until it plays.
type opponent struct {
	opts   engine.Options
	player engine.Engine
}

func (p *opponent) setLevel(level int) { p.opts.Level, p.player = level, nil }

func (p *opponent) Search(ctx context.Context, g *xiangqi.Game, opts *engine.SearchOptions) (engine.Result, error) {
	if p.player == nil {
		p.player = engine.New(&p.opts)
	}
	return p.player.Search(ctx, g, opts)
}

// A sharedEngine lets searches take turns, so that a reply waits for one position of a review and not for all.
type sharedEngine struct {
	engine engine.Engine
	turn   slot
}

func (e *sharedEngine) Search(ctx context.Context, g *xiangqi.Game, opts *engine.SearchOptions) (engine.Result, error) {
	select {
	case e.turn <- struct{}{}:
		defer e.turn.release()
		return e.engine.Search(ctx, g, opts)
	case <-ctx.Done():
		return engine.Result{}, ctx.Err()
	}
}
