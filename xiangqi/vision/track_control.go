package vision

import (
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// ErrNoMoves reports that a tracker has no move to correct or undo.
var ErrNoMoves = msg.New("no move has been seen")

// Confirm commits every move reported so far, provisional or illegal, as certain. Later frames
// change none of the game so far, and plies that were committed in doubt keep their marks.
func (t *Tracker) Confirm() []Event {
	t.init()
	t.decoder.Rebase(t.told, t.told)
	t.commit(t.told)
	return t.takeEvents()
}

// Correct replaces the last move reported with m, which the board is taken to show.
// The move need not be legal, but must take a piece to another point.
func (t *Tracker) Correct(m xiangqi.Move) ([]Event, error) {
	t.init()
	last := t.told.Step
	if !last.IsMove() {
		return nil, ErrNoMoves
	}
	if before := last.Before(); before.Force(m) == before {
		return nil, msg.Errorf("cannot correct %v: %w", last.Move, before.Check(m))
	}
	t.erase(CodeCorrected, msg.Textf("corrected"))
	return t.dictate(last.Prev.Play(m)), nil
}

// Undo withdraws the last move or set-up reported, as one that was never made. A
// move that the players take back on the board needs no call.
func (t *Tracker) Undo() ([]Event, error) {
	if t.init(); t.told.Step.Depth == 0 {
		return nil, ErrNoMoves
	}
	t.erase(CodeUndone, msg.Textf("undone"))
	t.decoder.Reset(t.told, t.status.trouble.kind == 0)
	t.commit(t.told)
	return t.takeEvents(), nil
}

// Play adds a move that the board is taken to show, such as one that the camera missed.
// The move need not be legal, but must take a piece to another point.
func (t *Tracker) Play(m xiangqi.Move) ([]Event, error) {
	t.init()
	last := t.told.Step
	if last.After.Force(m) == last.After {
		return nil, msg.Errorf("cannot play %v: %w", m, last.After.Check(m))
	}
	return t.dictate(last.Play(m)), nil
}

// erase withdraws the last step reported, which must not be the start, and takes it out of the record.
func (t *Tracker) erase(code EventCode, why msg.Text) {
	if !t.told.Is(t.committed) {
		t.withdraw(code, why)
		return
	}
	step := t.told.Step
	t.tellWithdrawn(step, true, code, why)
	t.sheet().Remove(step)
	t.restAt(step.Prev)
}

// restAt forgets how the current game came to a step of its sheet, which is off the main line if the players are going over it.
func (t *Tracker) restAt(step *decode.Step) {
	t.told = decode.Resume(t.committed.Game, len(t.sheets), t.sheet().End()).GoTo(step, t.now)
	t.committed = t.told
}

// dictate commits a step that follows those reported, as a fact that the board shows.
func (t *Tracker) dictate(step *decode.Step) []Event {
	a := t.told.Play(step, t.now)
	t.overrule(a, !step.IsMove() || t.status.trouble.kind == 0)
	t.propose(a)
	t.commit(a)
	t.sheet().Entry(step).By = nil
	return t.takeEvents()
}

// overrule makes an action the only account. With shown, the board is taken to show its position.
func (t *Tracker) overrule(a *decode.Action, shown bool) {
	if t.decoder.Begun() {
		t.decoder.Reset(a, shown)
	} else {
		t.decoder.Restart(a, decode.Opening{Given: true})
	}
}

// SetPosition says what stands on the board now, and who is to move. The game goes on from
// there, or starts there if it has no moves yet. After a game's end it starts the next.
func (t *Tracker) SetPosition(pos xiangqi.Position) []Event {
	if t.init(); t.told.Step.Depth > 0 && !t.told.GoingOver && !t.sheet().Over() {
		return t.dictate(t.told.Step.SetUp(pos, false))
	}
	t.open(decode.Start(pos, false))
	if t.overrule(t.told, true); t.decoder.Begun() {
		t.tellStart("")
	}
	return t.takeEvents()
}

// SetTurn says who is to move.
func (t *Tracker) SetTurn(side xiangqi.Side) []Event {
	t.init()
	switch last, opening := t.told.Step, t.decoder.Opening(); {
	case !t.decoder.Begun() && !opening.Given:
		opening.Turn = &side // the position is yet to be read
		t.decoder.Restart(t.told, opening)
	case last.AnyTurn || last.After.Turn() != side:
		return t.SetPosition(last.After.WithTurn(side))
	}
	return t.Confirm()
}

// SetResult gives the current game its result, which finishes it: later moves cannot change
// its main line, and nor can one that is still provisional. The zero Result opens it again.
func (t *Tracker) SetResult(result record.Result) []Event {
	t.init()
	t.sheet().SetResult(result)
	t.settleAt(t.committed)
	return nil
}

// NewGame closes the current game. The next starts from what the board shows.
func (t *Tracker) NewGame() []Event {
	t.init()
	t.open(decode.Start(xiangqi.Start(), false))
	t.decoder.Restart(t.told, decode.Opening{})
	t.observer, t.finder, t.started, t.opts.Board = nil, finder{near: t.opts.Near}, false, t.Board()
	t.entry.Busy = false
	return t.takeEvents()
}

// open closes the current game, unless it is blank, and opens the next.
func (t *Tracker) open(start *decode.Step) {
	t.commit(t.told)
	game := t.committed.Game
	if t.sheet().SetEnd(t.committed.Played); t.sheet().End().Depth > 0 || t.sheet().Over() {
		game, t.sheets = len(t.sheets), append(t.sheets, scoresheet.New(start))
	}
	t.sheets[game].Restart(start)
	t.told = decode.Resume(game, len(t.sheets), start)
	t.committed = t.told
}

// Candidates returns the likeliest readings of the last move reported, best first.
func (t *Tracker) Candidates() (candidates []Candidate) {
	t.init()
	last := t.told.Step
	if !last.IsMove() {
		return nil
	}
	var v decode.Verdict
	if t.told.IsMove() {
		v = t.decoder.Judge(t.told, false)
	}
	for _, r := range append([]decode.Rival{{Moves: []xiangqi.Move{last.Move}, Chance: 1 - v.Doubt}}, v.Rivals...) {
		if !slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Moves[0] == r.Moves[0] }) {
			candidates = append(candidates, candidate(decode.Explanation{Steps: []*decode.Step{last.Prev.Play(r.Moves[0])}, Chance: r.Chance}, t.opts.Casual))
		}
	}
	return candidates[:min(len(candidates), mostCandidates)]
}
