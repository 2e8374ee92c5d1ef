package table

import (
	"fmt"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

func (t *Table) cancelReply() {
	t.opponent.restored = xiangqi.Move{}
	if p := t.opponent.player; p != nil {
		t.tellPlayer(p.Cancel())
	}
}

func (t *Table) setEngine(side *xiangqi.Side) error {
	o := &t.opponent
	switch {
	case side != nil && t.opts.Engine == nil:
		return refuse(CodeNoEngine, "this table has no engine")
	case side != nil && o.playing && *side != t.opts.Robot.Person:
		return nil
	}
	t.cancelReply()
	if o.playing, o.player = side != nil, nil; o.playing {
		t.opts.Robot.Person = side.Other()
	}
	return nil
}

func (t *Table) setReply(c Command) error {
	p := t.opponent.player
	switch {
	case !t.opponent.playing:
		return refuse(CodeNoEngine, "no engine is playing")
	case p == nil:
		return fmt.Errorf("%w yet", ErrNoGame)
	case c.Verb == VerbRetry:
		return p.Retry()
	case c.Move == "":
		return usage(c.Verb)
	}
	pos := t.tracker.Position()
	m, err := notation.Parse(pos.WithTurn(t.opts.Robot.Person.Other()), c.Move, nil)
	if err != nil {
		return err
	}
	told, err := p.SetReply(m)
	t.tellPlayer(told)
	return err
}
