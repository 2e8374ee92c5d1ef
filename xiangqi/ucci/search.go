package ucci

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// Search implements [engine.Engine].
//
// Engines crash on positions that no game can reach, so for those it returns the
// error of [xiangqi.Position.Validate] and the client stays usable. An illegal
// answer wraps [ErrBadAnswer] and an [*xiangqi.IllegalMoveError].
//
// An engine that gives no move, or a banned one, is asked again without the
// game's history and without its book. If that fails too, the built-in engine
// chooses this one move, and Options.Warn is told.
func (c *Client) Search(ctx context.Context, game *xiangqi.Game, options *engine.SearchOptions) (engine.Result, error) {
	if err := c.usable(); err != nil {
		return engine.Result{}, err
	}
	began, p, o := time.Now(), game.Position(), options.WithDefaults()
	if len(o.Allowed(p)) == 0 {
		return engine.Result{}, engine.ErrNoMove // some engines would never answer
	}
	if err := p.Validate(); err != nil {
		return engine.Result{}, msg.Errorf("engine %s cannot be asked: %w", c.program, err)
	}

	s := &search{Client: c, game: game, options: o, began: began}
	err := s.findWith(ctx, o.NoBook)
	if isRefusal(err) {
		s, err = s.again(ctx, errors.Is(err, errBanned))
	}
	switch {
	case isRefusal(err):
		c.warn(msg.Errorf("engine %s %w, so the built-in engine chose this one", c.program, err))
		return standIn(ctx, game, o, began)
	case err != nil:
		return engine.Result{}, c.fail(err)
	}
	return s.result, nil
}

// The answers after which an engine is still sound.
var (
	errNoMove = msg.New("gave no move")
	errBanned = msg.New("gave a banned move")
)

func isRefusal(err error) bool { return errors.Is(err, errNoMove) || errors.Is(err, errBanned) }

// again repeats the search from the bare position. ElephantEye gives no move in
// a game that it holds to be drawn, and its book ignores banmoves.
func (s *search) again(ctx context.Context, closeBook bool) (*search, error) {
	p := s.game.Position()
	next := &search{Client: s.Client, game: xiangqi.NewGame(xiangqi.NewPosition(p.Placement(), p.Turn()), nil), options: s.options, began: s.began}
	if s.stopped { // it had no time to find a move, and none is left
		ctx, next.options = context.WithoutCancel(ctx), engine.SearchOptions{Depth: 1, Banned: s.options.Banned}
	}
	return next, next.findWith(ctx, closeBook || s.options.NoBook)
}

// findWith is find, with the engine's book closed meanwhile if that is asked for.
func (s *search) findWith(ctx context.Context, closeBook bool) error {
	if !closeBook || s.openBook == "" {
		return s.find(ctx)
	}
	steady := context.WithoutCancel(ctx)
	if _, err := s.sync(steady, s.dialect.setOption(s.openBook, "false")); err != nil {
		return err
	}
	found := s.find(ctx)
	if found != nil && !isRefusal(found) {
		return found
	}
	_, err := s.sync(steady, s.dialect.setOption(s.openBook, "true"))
	return cmp.Or(err, found)
}

// standIn lets the built-in engine search for what is left of the time, and a second at most.
func standIn(ctx context.Context, game *xiangqi.Game, o engine.SearchOptions, began time.Time) (engine.Result, error) {
	limit := time.Second
	if total := timeLimit(o); total > 0 {
		limit = min(limit, max(total-time.Since(began), time.Millisecond))
	}
	o.MoveTime, o.Infinite = limit, false
	result, err := engine.New(nil).Search(ctx, game, &o)
	result.Time = time.Since(began)
	return result, err
}

// A search is one "go" and its answers.
type search struct {
	*Client
	game    *xiangqi.Game
	options engine.SearchOptions
	began   time.Time

	result   engine.Result
	stopped  bool
	pinged   bool // and not yet answered
	pings    int
	thinks   bool // it has reported on its search
	patience *time.Timer
}

// find makes the engine's move the result.
func (s *search) find(ctx context.Context) error {
	answer, err := s.run(ctx)
	if err != nil {
		return err
	}
	return s.accept(answer)
}

// run returns the engine's move as it wrote it, or "" if it had none.
func (s *search) run(ctx context.Context) (string, error) {
	if _, err := s.sync(context.WithoutCancel(ctx), s.dialect.position(s.game)); err != nil {
		return "", err
	}
	if err := s.process.send(s.dialect.search(s.game.Position(), s.options)...); err != nil {
		return "", err
	}
	if limit := timeLimit(s.options); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, s.began.Add(limit))
		defer cancel()
	}
	s.patience = time.NewTimer(s.process.timeout)
	defer s.patience.Stop()

	for done := ctx.Done(); ; {
		var err error
		select {
		case line, ok := <-s.process.output.lines:
			if err := s.process.received(line, ok); err != nil {
				return "", err
			}
			verb, args := split(line)
			if answer, over := bestMove(verb, args); over {
				return answer, nil
			}
			err = s.hear(verb, args)
		case <-done:
			done, err = nil, s.stop()
		case <-s.patience.C:
			err = s.ping()
		}
		if err != nil {
			return "", err
		}
	}
}

// timeLimit is when the engine is told to stop, whatever it made of the limits.
func timeLimit(o engine.SearchOptions) time.Duration {
	limit := o.Clock.Remaining - o.Clock.Remaining/8
	if limit <= 0 || o.MoveTime > 0 && o.MoveTime < limit {
		return o.MoveTime
	}
	return limit
}

// hear takes in a line that does not end the search.
func (s *search) hear(verb string, args []string) error {
	searching := verb == "info" && len(args) > 0 && args[0] != "string" && args[0] != "message"
	if searching {
		s.thinks = true
		fresh := s.dialect.readInfo(&s.result, s.game.Position(), args)
		if fresh && s.options.Progress != nil {
			r := s.result
			r.Line, r.Time = slices.Clone(r.Line), time.Since(s.began)
			s.options.Progress(r)
		}
	}
	// Other lines are no sign of life, or an engine could chatter for ever.
	if !s.stopped && (searching || verb == "readyok") {
		s.pinged = false
		s.patience.Reset(s.process.timeout)
	}
	o, r := s.options, s.result
	if o.Nodes > 0 && r.Nodes >= o.Nodes || o.Depth > 0 && r.Depth > o.Depth {
		return s.stop()
	}
	return nil
}

func (s *search) stop() error {
	if s.stopped {
		return nil
	}
	s.stopped = true
	s.patience.Reset(s.process.timeout)
	return s.process.send("stop")
}

// ping tells a long thought from a hang: a thinking engine still answers isready.
func (s *search) ping() error {
	switch {
	case s.stopped:
		return s.process.silence("stop")
	case s.pinged:
		return s.process.silence("isready")
	case s.pings >= 2 && !s.thinks && !s.options.Infinite && timeLimit(s.options) <= 0:
		// Nothing else would end the wait for an engine that has dropped the command.
		return msg.Errorf("%w: no sign of a search in %v", ErrTimeout, 3*s.process.timeout)
	}
	s.pinged = true
	s.pings++
	s.patience.Reset(s.process.timeout)
	return s.process.send("isready")
}

// accept checks the engine's answer and makes it the result.
func (s *search) accept(answer string) error {
	if answer == "" {
		return errNoMove
	}
	m, err := s.dialect.ranks.parse(answer)
	if err == nil {
		err = s.game.Position().Check(m)
	}
	if err != nil {
		return msg.Errorf("%w: %w", ErrBadAnswer, err)
	}
	if slices.Contains(s.options.Banned, m) {
		return errBanned
	}
	if m != s.result.Move {
		s.result.Move, s.result.Line = m, []xiangqi.Move{m}
	}
	s.result.Time = time.Since(s.began)
	return nil
}
