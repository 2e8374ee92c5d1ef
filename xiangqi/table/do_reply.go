package table

import (
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/notation"
)

func (t *Table) cancelReply() {
	if p := t.opponent.player; p != nil {
		t.tellPlayer(p.Cancel())
	}
}

func (t *Table) setEngine(side *xiangqi.Side, level int) error {
	o := &t.opponent
	switch {
	case side != nil && t.opts.Engine == nil:
		return refuse(CodeNoEngine, msg.New("this table has no engine"))
	case level != 0 && t.opts.SetLevel == nil:
		return msg.New("this engine's level cannot be changed")
	case level < 0 || level > engine.MaxLevel:
		return msg.Errorf("the level must be from 1 to %d", engine.MaxLevel)
	}
	if t.opts.setLevel(level); side != nil && o.playing && *side != t.opts.Robot.Person {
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
		return refuse(CodeNoEngine, msg.New("no engine is playing"))
	case c.Verb == VerbReply && c.Move == "":
		return usage(c.Verb)
	case t.onScreen():
		return t.checkReply(c)
	case p == nil:
		return errNoGameYet
	case c.Verb == VerbRetry:
		return p.Retry()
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
