package vision

import (
	"errors"
	"fmt"
	"math"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

// ErrNoMoves reports that a tracker has no move to correct or undo.
var ErrNoMoves = errors.New("no move has been seen")

// Confirm commits every move reported so far, provisional or illegal, as certain.
func (t *Tracker) Confirm() []Event {
	l := &t.ledger
	if t.main.lines[0].last.includes(l.last()) {
		t.main.lines = t.main.lines.favouring(l.last(), math.Inf(1))
		t.commit(len(l.entries))
		return t.takeEvents(nil)
	}
	return t.overrule()
}

// Correct replaces the last move reported with m, which the board is taken to show.
// The move need not be legal, but must take a piece to another point.
func (t *Tracker) Correct(m xiangqi.Move) ([]Event, error) {
	last := t.ledger.last()
	if !last.isMove() {
		return nil, ErrNoMoves
	}
	if last.before().Force(m) == last.before() {
		return nil, fmt.Errorf("cannot correct %v: %w", last.move, last.before().Check(m))
	}
	t.retract("corrected")
	t.report(entry{step: last.prev.play(m, longAgo), confidence: 1})
	return t.overrule(), nil
}

// Undo withdraws the last move or set-up reported, as one that was never made. A
// move that the players take back on the board needs no call.
func (t *Tracker) Undo() ([]Event, error) {
	if len(t.ledger.entries) == 0 {
		return nil, ErrNoMoves
	}
	t.retract("undone")
	return t.overrule(), nil
}

// SetPosition says what stands on the board now, and who is to move. The game goes
// on from there, or starts there if it has no moves yet.
func (t *Tracker) SetPosition(pos xiangqi.Position) []Event {
	if len(t.ledger.entries) > 0 {
		t.report(entry{step: t.ledger.last().setUp(pos, false), confidence: 1})
	} else if t.ledger.start = firstStep(pos, false); t.main.reference != nil {
		t.note(Event{Kind: EventStart})
	}
	if t.aside != nil && t.main.reference != nil {
		t.main.reference = t.aside.reference // the picture that the caller has explained
	}
	if t.main.reference == nil {
		t.glancer = nil // so that the next frame is looked at
	}
	return t.overrule()
}

// Play adds a move that the board is taken to show, such as one that the camera missed.
// The move need not be legal, but must take a piece to another point.
func (t *Tracker) Play(m xiangqi.Move) ([]Event, error) {
	last := t.ledger.last()
	if last.after.Force(m) == last.after {
		return nil, fmt.Errorf("cannot play %v: %w", m, last.after.Check(m))
	}
	t.report(entry{step: last.play(m, longAgo), confidence: 1})
	return t.overrule(), nil
}

// SetTurn says who is to move.
func (t *Tracker) SetTurn(side xiangqi.Side) []Event {
	return t.SetPosition(t.ledger.last().after.WithTurn(side))
}

// SetResult gives the current game its result, which finishes it: later moves
// cannot change its main line. The zero Result opens it again.
func (t *Tracker) SetResult(result record.Result) []Event {
	t.ledger.head.Result = result
	return t.Confirm()
}

// NewGame closes the current game. The next starts from what the board shows.
func (t *Tracker) NewGame() []Event {
	t.commit(len(t.ledger.entries))
	t.ledger.open(firstStep(xiangqi.Position{}, true))
	t.main, t.aside, t.glancer = thread{lines: newBeam(t.ledger.last())}, nil, nil
	return t.takeEvents(nil)
}

// Candidates returns the likeliest readings of the last move reported, best first.
func (t *Tracker) Candidates() []Candidate {
	if last := t.ledger.last(); last.isMove() {
		return []Candidate{{Moved, []xiangqi.Move{last.move}, t.ledger.entries[len(t.ledger.entries)-1].confidence}}
	}
	return nil
}

// overrule makes the reported steps the only reading, and commits them.
func (t *Tracker) overrule() []Event {
	held := t.main.lines[0].held
	t.main.lines = newBeam(t.ledger.last())
	if t.view.trouble != 0 && t.aside == nil && t.main.reference != nil {
		t.main.lines[0].held = held // the reference is older than what was overruled
	}
	if t.aside != nil {
		t.aside = nil
		t.setTrouble(0, nil, "")
	}
	t.commit(len(t.ledger.entries))
	return t.takeEvents(nil)
}
