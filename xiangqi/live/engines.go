package live

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// engines are the table's opponent, whose Search they have, and the page's analyst.
type engines struct {
	outside engine.Engine // plays and analyses, if it is not nil

	builtin engine.Options
	chosen  atomic.Int32 // the level that the next reply is played at
	player  engine.Engine
}

func newEngines(outside engine.Engine, builtin engine.Options) *engines {
	e := &engines{builtin: builtin}
	if outside != nil {
		e.outside = &sharedEngine{outside, newSlot()}
	} else {
		e.chosen.Store(int32(cmp.Or(builtin.Level, engine.MaxLevel)))
	}
	return e
}

// level returns that of the built-in opponent, or 0 if another engine plays.
func (e *engines) level() int { return int(e.chosen.Load()) }

// Search finds the opponent's reply. The table makes one call at a time.
func (e *engines) Search(ctx context.Context, g *xiangqi.Game, opts *engine.SearchOptions) (engine.Result, error) {
	if e.outside != nil {
		return e.outside.Search(ctx, g, opts)
	}
	if level := e.level(); e.player == nil || level != e.builtin.Level {
		e.builtin.Level = level
		e.player = engine.New(&e.builtin)
	}
	return e.player.Search(ctx, g, opts)
}

// analyst returns an engine for one analysis.
func (e *engines) analyst() engine.Engine {
	if e.outside != nil {
		return e.outside
	}
	return engine.New(nil)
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

func (s *Server) serveLevel(w http.ResponseWriter, r *http.Request) error {
	request, err := decodeJSON[struct{ Level int }](w, r)
	switch {
	case err != nil:
		return err
	case s.engines.outside != nil:
		return refuse(http.StatusConflict, "no_levels", "only the built-in engine has levels")
	case request.Level < 1 || request.Level > engine.MaxLevel:
		return refuse(http.StatusBadRequest, "bad_request", "the level must be from 1 to %d", engine.MaxLevel)
	}
	s.engines.chosen.Store(int32(request.Level))
	s.hub.touch()
	w.WriteHeader(http.StatusNoContent)
	return nil
}
