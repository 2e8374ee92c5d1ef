package vision

import (
	"slices"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// Amend makes g the record of a game, given by its index in [Tracker.Records], as a person has mended it. Its plies are
// facts from then on. If the current game now ends in another position, the board is taken to show that. It is compared with it
// only where moves were just removed from the end, or the board was not in step with the game.
//
// For the current game it returns the events that lead from the moves reported so far to those of g: the
// withdrawn ones, and then the new ones as committed. It does not modify g.
func (t *Tracker) Amend(game int, g *record.Game) []Event {
	t.init()
	old, next := t.sheets[game], scoresheet.Resume(g)
	was := old.Record()
	sameMoves := next.End().Is(old.End()) && was.Start.Hash() == g.Start.Hash() && was.Final().Hash() == g.Final().Hash()
	if t.sheets[game] = next; sameMoves {
		next.Inherit(old)
	}
	switch {
	case game == t.committed.Game && !sameMoves:
		t.goOnFrom(old, was.Final().Hash() == g.Final().Hash())
		return t.takeEvents()
	case game == t.committed.Game:
		t.keepTries(t.committed.Played)
		t.keepTries(t.committed.Step)
	}
	if len(g.Plies) > 0 || g.StartDoubt != was.StartDoubt {
		t.decoder.Rebase(t.committed, t.committed)
	}
	return nil
}

// keepTries adds to the current sheet the steps by which the players have come from its main line to last.
func (t *Tracker) keepTries(last *decode.Step) {
	tried, _ := last.Since(t.sheet().End())
	for _, step := range tried {
		t.sheet().Add(step)
	}
}

// goOnFrom takes up the current game from its new sheet, whose moves differ from those of the old.
func (t *Tracker) goOnFrom(old *scoresheet.Sheet, sameEnd bool) {
	told, committed, end := t.told, t.committed, t.sheet().End()
	board := end
	if tried, back := committed.Step.Since(old.End()); sameEnd && back <= end.Depth { // the players may be going over the game
		if fork := end.Ancestor(end.Depth - back); fork.Placement() == old.End().Ancestor(old.End().Depth-back).Placement() {
			board = fork
			for _, step := range tried {
				board = board.Redo(step)
			}
		}
	}
	t.keepTries(board)
	t.restAt(board)
	t.tellAmendment(told.Step, committed.Step, board)
	pending := told.Rebased(committed, t.committed)
	if board.After.Hash() != committed.Step.After.Hash() || pending == nil || !t.decoder.Begun() {
		// A board that was in step with the game is taken to show the mended one, or a move would be invented to reconcile them.
		inStep := t.status.trouble.kind == 0 && told.Is(committed) && committed.Step.Is(old.End()) && t.now >= t.compared
		shown := !told.Step.Includes(end) && (inStep || !end.IsMove())
		if t.overrule(t.committed, shown); !shown {
			t.compared = t.now + diff.Patience
		}
		t.tellOutcome()
		return
	}
	t.decoder.Rebase(committed, t.committed)
	moves, _ := pending.Since(t.committed)
	for _, a := range moves {
		t.propose(a)
	}
}

// tellAmendment emits the events that lead from the reported steps, of which some are committed, to others that all are.
func (t *Tracker) tellAmendment(told, committed, last *decode.Step) {
	added, undone := last.Since(told)
	code, why := CodeCorrected, msg.Textf("corrected")
	if len(added) == 0 {
		code, why = CodeUndone, msg.Textf("undone")
	}
	for range undone {
		t.tellWithdrawn(told, committed.Includes(told), code, why)
		told = told.Prev
	}
	if start := last.Ancestor(0); told.Depth == 0 && start.After.Hash() != told.After.Hash() && t.started {
		t.emit(Event{Kind: EventStart, Position: start.After})
	}
	confirmed, _ := told.Since(committed)
	for i, step := range slices.Concat(confirmed, added) {
		if i >= len(confirmed) {
			t.tellStep(step, 1)
		}
		t.tellCommitted(step, 1)
	}
}
