package table

import (
	"context"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
)

// watching reports whether a source is running.
func (t *Table) watching() bool { return t.heart.frames.Load() > 0 && !t.flushed }

// onScreen reports whether the game is played without a board, so that the table makes the engine's moves itself.
func (t *Table) onScreen() bool { return t.opts.Screen && !t.watching() }

// replyDue returns why the engine has no move to make on the screen, or nil.
func (t *Table) replyDue() error {
	switch s := t.State(); {
	case s.Result != record.Unknown:
		return msg.Errorf("%w: the game is over", robot.ErrNotDue)
	case s.Position.Turn() == t.opts.Robot.Person:
		return msg.Errorf("%w: it is the turn of %v", robot.ErrNotDue, s.Position.Turn())
	}
	return nil
}

// checkReply returns why the command retry or reply cannot be carried out on the screen, or nil.
func (t *Table) checkReply(c Command) error {
	err := t.replyDue()
	if err == nil && c.Verb == VerbReply {
		_, err = notation.Parse(t.State().Position, c.Move, nil)
	}
	return err
}

// replyOnScreen makes the engine's move if it is due after a command. Where a result could be claimed, it waits for a retry.
func (t *Table) replyOnScreen(ctx context.Context, c Command) {
	if !t.onScreen() || !t.opponent.playing || t.replyDue() != nil {
		return
	}
	game := t.State().Record.Played()
	if game.Outcome().Over() && c.Verb != VerbRetry && c.Verb != VerbReply {
		return
	}
	t.opponent.player = nil
	t.begin()
	g := t.State().Record
	m, err := t.chooseReply(ctx, c, g, game)
	to := &target{link: t.current()}
	if err == nil {
		err = t.keep(to)
	}
	if err == nil {
		t.tellReply(g, m)
		g = to.link.stored
		_, err = t.output.Follow(to.id, g, decided(g.Replace(len(g.Plies), len(g.Plies), record.Ply{Move: m})))
	}
	if err != nil && ctx.Err() == nil {
		t.warn(CodeNoReply, msg.Textf("engine: %v", err))
	}
	t.catchUp()
}

func (t *Table) chooseReply(ctx context.Context, c Command, g *record.Game, game *xiangqi.Game) (xiangqi.Move, error) {
	switch pos := g.Final(); {
	case c.Verb == VerbReply:
		return notation.Parse(pos, c.Move, nil)
	case pos.IsLegal(g.Reply):
		return g.Reply, nil
	}
	result, err := watchedEngine{t.opts.Engine, &t.heart.thinking}.Search(ctx, game, t.opts.Robot.Search)
	if ctx.Err() != nil {
		return xiangqi.Move{}, ctx.Err()
	} else if err != nil {
		return xiangqi.Move{}, err
	}
	return result.Move, g.Final().Check(result.Move)
}

func (t *Table) tellReply(g *record.Game, m xiangqi.Move) {
	e := t.event(EventReply, "", msg.Text{})
	e.Ply, e.Move, e.Before, e.Written = len(g.Moves())+1, m, g.Final(), t.written(g.Final(), m)
	e.Steps, _ = robot.Plan(nil, e.Before, m, nil) // the move is legal, and nothing is measured
	t.tell(e)
}
