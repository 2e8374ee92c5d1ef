package table

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An edit is one call that changes a tracker's game.
type edit func(*vision.Tracker) ([]vision.Event, error)

// infallible makes an edit of a call that cannot fail.
func infallible(call func(*vision.Tracker) []vision.Event) edit {
	return func(tracker *vision.Tracker) ([]vision.Event, error) { return call(tracker), nil }
}

// apply makes edits, up to the first that fails.
func (t *Table) apply(edits ...edit) (seen []vision.Event, err error) {
	for _, e := range edits {
		events, err := e(t.tracker)
		if err != nil {
			return seen, err
		}
		if seen = append(seen, events...); t.locate != nil {
			t.early = append(t.early, e)
		}
	}
	return seen, nil
}

// hasGame reports whether there is a game to change: one that has been seen, or one that was resumed.
func (t *Table) hasGame() bool { return t.State().Started || t.notes.resumed != nil }

func play(m xiangqi.Move) edit {
	return func(tracker *vision.Tracker) ([]vision.Event, error) { return tracker.Play(m) }
}

// editMoves changes the moves of the game in progress.
func (t *Table) editMoves(c Command) ([]vision.Event, error) {
	if !t.hasGame() {
		return nil, fmt.Errorf("%w yet", ErrNoGame)
	}
	switch c.Verb {
	case VerbConfirm:
		return t.apply(infallible((*vision.Tracker).Confirm))
	case VerbUndo:
		return t.apply((*vision.Tracker).Undo)
	case VerbCorrect:
		return t.correct(c)
	case VerbMove:
		m, err := t.parseMove(c, t.State().Shown, t.plies+len(t.pending) == 0)
		if err != nil {
			return nil, err
		}
		return t.apply(play(m))
	}
	t.cancelReply()
	t.pending, t.plies = nil, 0
	return t.apply(infallible((*vision.Tracker).NewGame))
}

// parseMove reads the command's move, which has to be one that the table's rules allow in pos.
func (t *Table) parseMove(c Command, pos xiangqi.Position, eitherSide bool) (xiangqi.Move, error) {
	if c.Move == "" {
		return xiangqi.Move{}, usage(c.Verb)
	}
	casual := t.opts.Tracker.Casual
	m, err := notation.Parse(pos, c.Move, nil)
	if err == nil {
		return m, nil
	}
	if other, otherErr := notation.Parse(pos.WithTurn(pos.Turn().Other()), c.Move, nil); otherErr == nil && (casual || eitherSide && t.opts.Tracker.Start == nil) {
		return other, nil
	}
	if m, parseErr := xiangqi.ParseMove(c.Move); parseErr == nil && casual {
		return m, xiangqi.NewGame(pos, &xiangqi.GameOptions{Casual: true}).Play(m)
	}
	return m, err
}

// correct replaces one move, and plays those after it again.
func (t *Table) correct(c Command) ([]vision.Event, error) {
	game := t.tracker.Game()
	for _, v := range t.pending {
		game.Force(v.Move)
	}
	last := t.plies + len(t.pending)
	first := last - game.Len() + 1 // the game begins at its last set-up
	ply := cmp.Or(c.Ply, last)
	if game.Len() == 0 {
		return nil, vision.ErrNoMoves
	} else if ply < first || ply > last {
		return nil, fmt.Errorf("the ply must be from %d to %d", first, last)
	}
	pos := game.PositionAt(ply - first)
	m, err := t.parseMove(c, pos, ply == 1)
	if err != nil {
		return nil, err
	}
	later := game.Moves()[ply-first+1:]
	pos = pos.Force(m)
	for i, next := range later {
		if err := pos.Check(next); err != nil && (game.PositionAt(ply-first+1+i).IsLegal(next) || pos.Force(next) == pos) {
			return nil, fmt.Errorf("ply %d could not follow %v: %w; undo back to it first", ply+1+i, m, err)
		}
		pos = pos.Force(next)
	}

	t.notes.clock.keep = true
	defer func() { t.notes.clock.keep = false }()
	edits := slices.Repeat([]edit{(*vision.Tracker).Undo}, len(later))
	edits = append(edits, func(tracker *vision.Tracker) ([]vision.Event, error) { return tracker.Correct(m) })
	for _, next := range later {
		edits = append(edits, play(next))
	}
	return t.apply(edits...)
}

func (t *Table) setPosition(c Command) ([]vision.Event, error) {
	o := &t.opts.Tracker
	switch {
	case c.Verb == VerbTurn && c.Side == nil, c.Verb == VerbPosition && c.Position == (xiangqi.Position{}):
		return nil, usage(c.Verb)
	case c.Verb == VerbPosition && !o.Casual && c.Position.Validate() != nil:
		return nil, c.Position.Validate()
	case o.Resume == nil && (t.heart.frames.Load() == 0 || t.locate != nil):
		// The tracker has seen nothing, so it can start over.
		if c.Verb == VerbPosition {
			o.Start, o.ReadStart, o.Turn = &c.Position, false, nil
		} else if o.Turn = new(*c.Side); o.Start != nil {
			o.Start = new(o.Start.WithTurn(*c.Side))
		}
		t.tracker = vision.NewTracker(o)
		return nil, nil
	case c.Verb == VerbTurn:
		side := *c.Side
		return t.apply(infallible(func(tracker *vision.Tracker) []vision.Event { return tracker.SetTurn(side) }))
	}
	return t.apply(infallible(func(tracker *vision.Tracker) []vision.Event { return tracker.SetPosition(c.Position) }))
}
