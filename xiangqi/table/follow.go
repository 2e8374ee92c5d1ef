package table

import (
	"context"
	"image"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/vision"
)

// react tells the tracker's events, and then what the engine's player makes of them and of img, which may be nil.
func (t *Table) react(ctx context.Context, img image.Image, seen []vision.Event) error {
	if i := slices.IndexFunc(seen, func(v vision.Event) bool { return v.Kind == vision.EventStart }); i >= 0 && img != nil {
		if t.rejoin(seen[i]) {
			seen = nil
			t.refresh()
		}
		t.seen = true
	}
	if len(seen) > 0 {
		t.report(seen)
	}
	t.update(func(s *State) {
		if s.Board = t.tracker.Board(); t.locate == nil && t.tracker.Trouble() == 0 {
			s.Trouble = nil
		}
	})
	return t.observe(ctx, img, seen)
}

// report keeps up with the tracker's events, saves the record and tells them.
func (t *Table) report(seen []vision.Event) {
	before := t.State()
	t.update(func(s *State) {
		for _, v := range seen {
			t.clock.follow(v)
			t.tally.follow(v)
			t.followPending(v)
			switch v.Kind { // Shown changes only with the record, or a reader would find the two at odds
			case vision.EventLost, vision.EventOccluded, vision.EventUnclear:
				s.Trouble = new(t.fromTracker(v))
			case vision.EventStart:
				s.Started, s.Trouble = true, nil
			default:
				s.Trouble = nil
			}
		}
	})
	t.refresh()
	after := t.State()
	game := after
	if slices.ContainsFunc(seen, func(v vision.Event) bool { return v.Kind == vision.EventStart }) {
		game = before
	}
	for _, v := range seen {
		if v.Kind == vision.EventStart {
			game = after
		}
		e := t.fromTracker(v)
		e.Game, e.GameID = game.Game, game.GameID
		t.tell(e)
	}
}

func (t *Table) followPending(v vision.Event) {
	from := func(e vision.Event) bool { return e.Ply >= v.Ply }
	switch {
	case v.Kind == vision.EventStart, v.Kind == vision.EventSetUp:
		t.pending = nil
	case v.Status == vision.Provisional, v.Kind == vision.EventIllegal:
		t.pending = append(slices.DeleteFunc(t.pending, from), v)
	case v.Status == vision.Committed:
		t.pending = slices.DeleteFunc(t.pending, func(e vision.Event) bool { return e.Ply <= v.Ply })
	case v.Status == vision.Revised, v.Kind == vision.EventTakeback && v.Move.From != v.Move.To:
		t.pending = slices.DeleteFunc(t.pending, from)
	}
}

// catchUp takes in what has changed in the archive, and tells any warnings that have waited for a listener.
func (t *Table) catchUp() {
	if !t.greeted {
		t.greeted = true
		t.warnOfEarlierGames()
	} else if t.opts.Archive.Version() == t.contents.Version {
		return
	}
	if seen := t.pull(); len(seen) > 0 {
		t.tracked(seen)
	} else {
		t.refresh()
	}
}

// refresh brings the archive up to date with the tracker, and the state with both. It tells any warnings about the file.
func (t *Table) refresh() {
	failure := t.push()
	t.describe()
	for _, err := range t.output.Warnings() {
		t.warn(CodeSavedElsewhere, msg.Textf("%v", err))
	}
	now := t.State().output
	if failure == nil {
		failure = now.Err
	}
	if failure != nil && !t.unsaved && !t.closed.Load() {
		t.warn(CodeNotSaved, msg.Textf("the record was not saved: %v", failure))
	}
	if now.Rescue != "" && now.Rescue != t.rescue {
		t.warn(CodeSavedElsewhere, msg.Textf("until %s can be saved, the games are kept in %s", now.Path, now.Rescue))
	}
	var faults []string
	for _, err := range t.output.Faults() {
		if faults = append(faults, err.Error()); !slices.Contains(t.faults, err.Error()) {
			t.warn(CodeUnreadable, msg.Textf("a game cannot be read, and stays in the file as it is: %v", err))
		}
	}
	t.unsaved, t.rescue, t.faults = failure != nil, now.Rescue, faults
}

// describe brings the state up to date.
func (t *Table) describe() {
	now, current := t.output.Contents(), t.current()
	t.hadGame = t.hadGame || len(now.IDs) > 0
	game, number := current.stored, slices.Index(now.IDs, current.id)+1
	if number > 0 {
		game = now.Games[number-1]
	} else {
		game, number = t.compose(current, current.tracked), len(now.IDs)+1
	}
	t.update(func(s *State) {
		s.describe(game, number, current.id)
		s.output, s.games, s.Games = now, now.Games, len(now.IDs)-min(t.earlier, len(now.IDs))
		if s.Games == 0 && current.id == "" {
			s.games, s.Games = append(slices.Clip(now.Games), game), 1
		}
		s.Games, s.Output, s.Saved = max(s.Games, 1), now.Path, now.Path != "" && now.Err == nil
		if s.Notation = now.Notation; now.Path == "" && t.opts.File.Notation != nil {
			s.Notation = *t.opts.File.Notation
		}
		s.Pending, s.Candidates, s.Shown = nil, nil, t.tracker.Position()
		for _, v := range t.pending {
			s.Pending, s.Shown = append(s.Pending, v.Move), v.Position
		}
		for _, c := range t.tracker.Candidates() {
			if len(c.Moves) > 0 {
				s.Candidates = append(s.Candidates, Candidate{c.Moves[len(c.Moves)-1], round(c.Confidence, 3)})
			}
		}
		t.describeOpponent(s)
	})
}

func (t *Table) warn(code Code, why msg.Text) { t.tell(t.event(EventWarning, code, why)) }
