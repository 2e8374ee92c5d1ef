package table

import (
	"context"
	"image"
	"slices"

	"github.com/crescent/crescent/xiangqi/vision"
)

// react tells the tracker's events, and then what the engine's player makes of them and of img, which may be nil.
func (t *Table) react(ctx context.Context, img image.Image, seen []vision.Event) error {
	if len(seen) > 0 {
		t.follow(seen)
	}
	t.update(func(s *State) {
		if s.Board = t.tracker.Board(); t.locate == nil && t.tracker.Trouble() == 0 {
			s.Trouble = nil
		}
	})
	return t.observe(ctx, img, seen)
}

// follow keeps up with the tracker's events, saves the record and tells them.
func (t *Table) follow(seen []vision.Event) {
	before := t.State().Game
	t.update(func(s *State) {
		for _, v := range seen {
			t.notes.clock.follow(v)
			t.tally.follow(v)
			t.followMoves(v)
			switch s.Shown = v.Position; v.Kind {
			case vision.EventLost, vision.EventOccluded, vision.EventUnclear:
				s.Trouble = new(t.fromTracker(v))
			case vision.EventStart:
				s.Started, s.Trouble = true, nil
			default:
				s.Trouble = nil
			}
		}
	})
	warnings := t.refresh()
	t.tell(warnings...)
	game := before
	for _, v := range seen {
		if v.Kind == vision.EventStart {
			game = t.State().Game
		}
		e := t.fromTracker(v)
		e.Game = game
		t.tell(e)
	}
}

func (t *Table) followMoves(v vision.Event) {
	from := func(e vision.Event) bool { return e.Ply >= v.Ply }
	switch {
	case v.Kind == vision.EventStart, v.Kind == vision.EventSetUp:
		t.pending, t.plies = nil, v.Ply
	case v.Status == vision.Provisional, v.Kind == vision.EventIllegal:
		t.pending = append(slices.DeleteFunc(t.pending, from), v)
	case v.Status == vision.Committed:
		t.pending, t.plies = slices.DeleteFunc(t.pending, func(e vision.Event) bool { return e.Ply <= v.Ply }), v.Ply
	case v.Status == vision.Revised, v.Kind == vision.EventTakeback && v.Move.From != v.Move.To:
		t.pending, t.plies = slices.DeleteFunc(t.pending, from), min(t.plies, v.Ply-1)
	}
}

// refresh brings the state and the file up to date with the tracker, and returns any warnings about the file.
func (t *Table) refresh() []Event {
	games := t.tracker.Records()
	plies := doubtful(games[len(games)-1])
	t.notes.annotate(games)
	current, number := games[len(games)-1], len(t.notes.earlier)+len(games)
	if reply, ok := t.opponent.pending(current); ok {
		addReply(current, reply)
	}
	if len(games) > 1 && blank(current) {
		games = games[:len(games)-1]
	}
	var warnings []Event
	if t.State().Started || t.edited {
		warnings = t.save(games)
	}
	t.update(func(s *State) {
		s.describe(current, number)
		s.Games, s.games, s.Doubtful = len(games), slices.Concat(t.notes.earlier, games), plies
		s.Output, s.Saved = t.output.path(), t.output.file != nil && t.output.err == nil
		s.Pending, s.Candidates = nil, nil
		for _, v := range t.pending {
			s.Pending = append(s.Pending, v.Move)
		}
		for _, c := range t.tracker.Candidates() {
			if len(c.Moves) > 0 {
				s.Candidates = append(s.Candidates, Candidate{c.Moves[len(c.Moves)-1], round(c.Confidence, 3)})
			}
		}
		t.describeOpponent(s)
	})
	return warnings
}
