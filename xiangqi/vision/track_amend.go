package vision

import (
	"slices"

	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// Current returns the index in [Tracker.Records] of the game on the board.
func (t *Tracker) Current() int { return len(t.finished) }

// Amend makes g the record of a game, given by its index in [Tracker.Records], as a person has mended it.
// Its plies are facts from then on. For the current game it returns the events that lead from the moves
// reported so far to those of g: the withdrawn ones, and then the new ones as committed. It does not modify g.
func (t *Tracker) Amend(game int, g *record.Game) []Event {
	t.init()
	if game != t.Current() {
		t.finished[game] = scoresheet.Resume(g)
		t.finished[game].Close()
		return nil
	}
	if t.sheet.Annotate(g) {
		return nil
	}
	old, next := t.sheet.Record(), scoresheet.Resume(g)
	tried, steppedBack := t.sheet.Board().Since(t.sheet.Played())
	inPlay, pending := t.sheet.InPlay(), t.pending
	reported := *old
	if reported.Plies = slices.Clone(old.Plies); inPlay {
		for _, e := range pending {
			reported.Add(e.Move, "")
		}
	}
	agreed := t.tellAmendment(&reported, len(old.Plies), g)
	t.sheet, t.pending, t.expectsStart, t.status.seen = next, nil, true, nil
	if !inPlay && steppedBack <= len(g.Plies) { // the players are going over the game
		for range steppedBack {
			next.StepBack()
		}
		for _, step := range tried {
			if board := next.Board(); board.After.Force(step.Move) != board.After {
				next.Play(scoresheet.Entry{Step: board.Play(step.Move), Confidence: 1})
			}
		}
	}
	n := len(g.Plies)
	t.decoded = decode.NewBeam(next.Board())
	events := slices.Concat(t.takeEvents(nil), t.overrule(n > 0 && g.Plies[n-1].Setup != nil))
	if agreed == n && n < len(reported.Plies) && t.main.reference != nil { // the board may still show what was undone
		t.main.reference, t.tentative, t.retry, t.opts.Board, t.rereading = nil, nil, retry{}, t.board, true
		t.backlog.Clear()
		t.gate.Invalidate()
	}
	if inPlay && agreed < n {
		t.tellOutcome()
	}
	return append(events, t.takeEvents(nil)...)
}

// tellAmendment emits the events that lead from one game, of whose plies so many are committed, to another.
// It returns how many plies the two have in common.
func (t *Tracker) tellAmendment(old *record.Game, committed int, g *record.Game) (agreed int) {
	before, after := stepEvents(old), stepEvents(g)
	for agreed < min(len(before), len(after)) && before[agreed].Position.Hash() == after[agreed].Position.Hash() && before[agreed].Move == after[agreed].Move {
		agreed++
	}
	code, reason := CodeCorrected, "corrected"
	if agreed == len(after) {
		code, reason = CodeUndone, "undone"
	}
	for i, e := range slices.Backward(before[agreed:]) {
		if e.Position, e.Code, e.Reason = old.Before(agreed+i), code, reason; agreed+i >= committed && e.Before.IsLegal(e.Move) {
			e.Status = Revised
		} else {
			e.Kind = EventTakeback
		}
		t.emit(e)
	}
	if old.Start.Placement() != g.Start.Placement() {
		t.emit(Event{Kind: EventStart, Position: g.Start})
	}
	for i, e := range after {
		if e.Kind == EventMove && i >= agreed {
			e.Status = Provisional
			t.emit(e)
		}
		if e.Kind == EventMove {
			e.Status = Committed
		}
		if i >= min(agreed, committed) {
			t.emit(e)
		}
	}
	return agreed
}

// stepEvents returns an event, without a status, for each step of a game's main line.
func stepEvents(g *record.Game) (events []Event) {
	ply := 0
	for step := range g.Replay() {
		e := Event{Kind: EventSetUp, Position: step.After, Confidence: 1 - step.Doubt}
		if step.Setup == nil {
			e.Kind, e.Move, e.Before = EventMove, step.Move, step.Before
			ply++
		}
		e.Ply = ply
		events = append(events, e)
	}
	return events
}

// rivals returns the other readings of a step that is being committed.
func (t *Tracker) rivals(step *decode.Step) (rivals []record.Rival) {
	for _, h := range t.decoded {
		others, _ := h.Last.Since(step.Prev)
		if len(rivals) == mostCandidates || len(others) == 0 || !others[0].IsMove() || !others[0].Prev.Is(step.Prev) || others[0].Is(step) ||
			slices.ContainsFunc(rivals, func(r record.Rival) bool { return r.Moves[0] == others[0].Move }) {
			continue
		}
		r := record.Rival{Confidence: t.decoded.Confidence(others[0])}
		for _, other := range others {
			if other.IsMove() {
				r.Moves = append(r.Moves, other.Move)
			}
		}
		rivals = append(rivals, r)
	}
	return rivals
}
