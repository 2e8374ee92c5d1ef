package vision

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// ErrNoMoves reports that a tracker has no move to correct or undo.
var ErrNoMoves = errors.New("no move has been seen")

// Confirm commits every move reported so far, provisional or illegal, as certain.
func (t *Tracker) Confirm() []Event {
	t.init()
	if t.tentative == nil && t.decoded.Best().Includes(t.reported()) {
		t.chargeBeams(func(b decode.Beam) decode.Beam { return b.Only(t.reported()) })
		t.commit(len(t.pending))
		return t.takeEvents(nil)
	}
	return t.overrule(false)
}

// Correct replaces the last move reported with m, which the board is taken to show.
// The move need not be legal, but must take a piece to another point.
func (t *Tracker) Correct(m xiangqi.Move) ([]Event, error) {
	t.init()
	last := t.reported()
	if !last.IsMove() {
		return nil, ErrNoMoves
	}
	if before := last.Before(); before.Force(m) == before {
		return nil, fmt.Errorf("cannot correct %v: %w", last.Move, before.Check(m))
	}
	t.withdraw(CodeCorrected, "corrected")
	t.propose(scoresheet.Entry{Step: last.Prev.Play(m), Confidence: 1})
	return t.overrule(false), nil
}

// Undo withdraws the last move or set-up reported, as one that was never made. A
// move that the players take back on the board needs no call.
func (t *Tracker) Undo() ([]Event, error) {
	if t.init(); t.reported().Depth == 0 {
		return nil, ErrNoMoves
	}
	t.withdraw(CodeUndone, "undone")
	return t.overrule(false), nil
}

// Play adds a move that the board is taken to show, such as one that the camera missed.
// The move need not be legal, but must take a piece to another point.
func (t *Tracker) Play(m xiangqi.Move) ([]Event, error) {
	t.init()
	last := t.reported()
	if last.After.Force(m) == last.After {
		return nil, fmt.Errorf("cannot play %v: %w", m, last.After.Check(m))
	}
	t.propose(scoresheet.Entry{Step: last.Play(m), Confidence: 1})
	return t.overrule(false), nil
}

// SetPosition says what stands on the board now, and who is to move. The game goes on from
// there, or starts there if it has no moves yet. After a game's end it starts the next.
func (t *Tracker) SetPosition(pos xiangqi.Position) []Event {
	t.init()
	t.setUp(pos)
	return t.overrule(true)
}

// SetTurn says who is to move.
func (t *Tracker) SetTurn(side xiangqi.Side) []Event {
	t.init()
	switch last := t.reported(); {
	case t.main.reference == nil && !t.expectsStart:
		t.opts.Turn = &side // the position is yet to be read
	case last.AnyTurn || last.After.Turn() != side:
		t.setUp(last.After.WithTurn(side))
	}
	return t.overrule(false)
}

func (t *Tracker) setUp(pos xiangqi.Position) {
	if t.expectsStart = true; t.underWay() {
		t.propose(scoresheet.Entry{Step: t.reported().SetUp(pos, false), Confidence: 1})
		return
	}
	t.commit(len(t.pending))
	if t.openSheet(decode.Start(pos, false)); t.main.reference != nil {
		t.tellStart()
	}
}

// SetResult gives the current game its result, which finishes it: later moves
// cannot change its main line. The zero Result opens it again.
func (t *Tracker) SetResult(result record.Result) []Event {
	t.init()
	t.sheet.SetResult(result)
	return nil
}

// NewGame closes the current game. The next starts from what the board shows.
func (t *Tracker) NewGame() []Event {
	t.init()
	t.commit(len(t.pending))
	events := t.takeEvents(nil)
	t.openSheet(decode.Start(xiangqi.Start(), false))
	t.main.reference, t.tentative, t.expectsStart, t.retry = nil, nil, false, retry{}
	t.opts.Board, t.opts.Turn, t.opts.ReadStart = Board{}, nil, false // they were for the first game
	t.status = status{told: t.status.told}
	t.setBeam(decode.NewBeam(t.sheet.Board()))
	t.backlog.Clear()
	t.gate.Invalidate()
	return events
}

// Candidates returns the likeliest readings of the last move reported, best first.
func (t *Tracker) Candidates() (candidates []Candidate) {
	t.init()
	last := t.reported()
	if !last.IsMove() {
		return nil
	}
	beam := t.decoded
	if !beam.Best().Includes(last) {
		beam = decode.NewBeam(last)
	}
	for _, h := range beam {
		step := h.Last.Ancestor(last.Depth)
		if step.IsMove() && step.Prev.Is(last.Prev) && !slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Moves[0] == step.Move }) {
			candidates = append(candidates, candidate(decode.Explanation{Steps: []*decode.Step{step}, Chance: beam.Confidence(step)}, t.opts.Casual))
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return candidates[:min(len(candidates), mostCandidates)]
}

// overrule makes the reported steps the only hypothesis, and commits them. With explained, the
// caller has said what the board shows; otherwise a board in trouble is examined again.
func (t *Tracker) overrule(explained bool) []Event {
	beam := decode.NewBeam(t.reported())
	switch {
	case t.main.reference == nil:
		t.tentative = nil
		t.gate.Invalidate()
	case t.tentative != nil && explained:
		t.setReference(t.tentative.reference, beam)
		t.gate.MarkReference()
	case t.status.trouble.kind != 0:
		beam[0].Reference = t.main.beam[0].Reference // which is older than what was overruled
		t.tentative = nil
		t.gate.Invalidate()
	}
	t.setBeam(beam)
	t.commit(len(t.pending))
	return t.takeEvents(nil)
}
