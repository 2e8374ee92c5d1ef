package vision

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// Doubt holds a move up only for so long: later plies seldom help after three, and a
// player who waits for a robot wonders after five seconds.
const (
	doubtPlies = 3
	doubtTime  = 5 * time.Second
)

// report tells what has become ripe for it by the latest frame.
func (t *Tracker) report() {
	t.adoptIfLasting()
	t.tellFound()
	still, kind := t.gate.StillFor(), t.status.trouble.kind
	t.announce(kind == 0 && (t.photo || still >= t.opts.Hold) || still >= handPatience)
	t.commit(t.ripe())
	t.tellTrouble()
	if kind == 0 && len(t.pending) == 0 && t.gate.Unexamined.Empty() {
		t.sheet.Pause(t.now - t.lastChange)
	}
}

// reported returns the last step that has been reported and not withdrawn.
func (t *Tracker) reported() *decode.Step {
	if n := len(t.pending); n > 0 {
		return t.pending[n-1].Step
	}
	return t.sheet.Board()
}

func ends(step *decode.Step) points.Set { return points.Of(step.Move.From, step.Move.To) }

// witnessed reports whether a move has been seen uncovered, now or when it was first played.
func (t *Tracker) witnessed(step *decode.Step) bool {
	return step.Witnessed || t.sheet.Played().Includes(step)
}

// reportable returns as much of the best hypothesis as there is evidence for. It ends in a move that was
// seen. Those before may be inferred, once their points are uncovered or play has long gone on. Until
// the board has settled, a move against the rules may be a legal one in the making.
func (t *Tracker) reportable(settled bool) *decode.Step {
	best := t.decoded.Best()
	added, _ := best.Since(t.reported())
	last := best.Ancestor(best.Depth - len(added))
	for _, step := range added {
		switch {
		case step.IsMove() && !step.Regular(t.opts.Casual) && !settled:
			return last
		case !step.IsMove() || t.witnessed(step):
			last = step
		case !ends(step).And(t.status.seen.Hidden).Empty() && best.Depth-step.Depth < doubtPlies:
			return last
		}
	}
	return last
}

// announce brings the reported steps into line with the best hypothesis.
func (t *Tracker) announce(settled bool) {
	if t.status.seen == nil || t.decoded.Best().Is(t.reported()) {
		return
	}
	last := t.reportable(settled)
	added, undone := last.Since(t.reported())
	if undone > 0 && !t.mayWithdraw(undone, settled) {
		return
	}
	code, reason := CodeTakenBack, "taken back"
	if t.decoded[0].Dissents || undone <= len(t.pending) && len(added) > 0 {
		code, reason = CodeMisread, "later frames show otherwise"
	}
	committed, steppedBack := t.sheet.Board(), undone > len(t.pending)
	for range undone {
		t.withdraw(code, reason)
	}
	for _, step := range added {
		t.propose(scoresheet.Entry{Step: step, Confidence: t.decoded.Confidence(step)})
	}
	if steppedBack {
		t.rewind()
		t.chargeBeams(func(b decode.Beam) decode.Beam { return b.Withdraw(committed) })
	}
	if len(added) > 0 {
		const tieBreak = 0.1 // nats, so that equal hypotheses do not take turns
		t.chargeBeams(func(b decode.Beam) decode.Beam {
			return b.Charge(func(other *decode.Step) float64 {
				if other.Includes(last) {
					return 0
				}
				return tieBreak
			})
		})
	}
}

// mayWithdraw reports whether there is evidence enough to withdraw the last n reported steps. Being
// hidden is none, and a committed move stays until the board has settled, since its piece may come back.
func (t *Tracker) mayWithdraw(n int, settled bool) bool {
	if n > len(t.pending) && !settled {
		return false
	}
	seen := t.status.seen
	if seen.Hidden.Empty() {
		return true
	}
	_, contradicted := seen.Faults(t.reported().Placement())
	return !contradicted.And(points.Differing(t.reported().Placement(), t.reported().Ancestor(t.reported().Depth-n).Placement())).Empty()
}

// chargeBeams changes the latest beam, and the reference's if that explains as much.
func (t *Tracker) chargeBeams(change func(decode.Beam) decode.Beam) {
	if t.main.beam.Best().Includes(t.reported()) {
		t.main.beam = change(t.main.beam)
	}
	t.decoded = change(t.decoded)
}

// anchor makes the next frame be decoded from the last committed step, if that came from a
// frame which has not become the reference. What the backlog has shown of later moves stays.
func (t *Tracker) anchor() {
	committed := t.sheet.Board()
	if t.main.beam.Best().Includes(committed) && t.decoded.Best().Includes(t.main.beam.Best()) {
		return
	}
	t.main.beam = decode.Beam{{Last: committed, Reference: t.decoded[0].Reference}}
	if t.replayed != nil && t.replayed.Best().Includes(committed) {
		t.replayed = t.replayed.Only(committed)
	} else {
		t.replayed = nil
	}
}

// rewind is anchor for when committed steps have been withdrawn, which the backlog still shows.
func (t *Tracker) rewind() {
	t.backlog.Clear()
	t.replayed = nil
	t.anchor()
}

func moveEvent(e scoresheet.Entry, kind EventKind, status MoveStatus) Event {
	event := Event{Kind: kind, Status: status, Ply: e.Ply, Move: e.Move, Before: e.Before(), Position: e.After, Confidence: e.Confidence}
	if e.Rule != 0 {
		event.Reason = e.Rule.String()
	}
	return event
}

func withdrawal(e scoresheet.Entry, code EventCode, reason string) Event {
	event := moveEvent(e, EventTakeback, 0)
	event.Position, event.Code, event.Reason = e.Prev.After, code, reason
	return event
}

// propose reports a step that follows those reported.
func (t *Tracker) propose(e scoresheet.Entry) {
	e.Time = t.now
	switch t.pending = append(t.pending, e); {
	case !e.IsMove():
		t.emit(moveEvent(e, EventSetUp, 0))
	case e.Regular(t.opts.Casual):
		t.emit(moveEvent(e, EventMove, Provisional))
	default:
		t.emit(moveEvent(e, EventIllegal, 0))
	}
}

// withdraw removes the last reported step. Only one that the players took back stays in the record.
func (t *Tracker) withdraw(code EventCode, reason string) {
	if n := len(t.pending); n > 0 {
		event := withdrawal(t.pending[n-1], code, reason)
		if t.pending[n-1].Regular(t.opts.Casual) {
			event.Kind, event.Status = EventMove, Revised
		}
		t.pending = t.pending[:n-1]
		t.emit(event)
		return
	}
	t.emit(withdrawal(t.sheet.Entry(), code, reason))
	if t.lastChange, t.advised = t.now, (xiangqi.Outcome{}); code == CodeTakenBack {
		t.sheet.StepBack()
	} else {
		t.sheet.Erase()
	}
}

// ripe returns how many pending steps can be committed: all up to the last regular move that has been
// seen, and has rested in plain view or been answered, while no other hypothesis comes close.
func (t *Tracker) ripe() int {
	seen := t.status.seen
	if seen == nil {
		return 0
	}
	irregular := slices.IndexFunc(t.pending, func(e scoresheet.Entry) bool { return !e.Regular(t.opts.Casual) })
	for i, e := range slices.Backward(t.pending) {
		later := len(t.pending) - 1 - i
		if !e.Regular(t.opts.Casual) || !t.witnessed(e.Step) || !t.decoded.Best().Includes(e.Step) ||
			0 <= irregular && irregular < i && scoresheet.Homeward(e.Step) && later == 0 { // that is not play going on
			continue
		}
		hold, rest := t.opts.Hold, t.gate.RestedFor(ends(e.Step).Dilated())
		// A hand may hold the piece yet, or hide moves that came before this one.
		besideHand := !seen.Hidden.Empty() && !t.main.beam.Best().Includes(e.Step)
		if t.status.touched[e.Move.To] || besideHand {
			hold = max(hold, handPatience)
		}
		inView := ends(e.Step).And(seen.Hidden.Or(t.gate.Unexamined)).Empty() && (!besideHand || t.gate.Unexamined.Empty())
		rested, answered := inView && (t.photo || rest >= hold), later > 0 && seen.Hidden.Empty()
		if t.decoded.Confidence(e.Step) >= scoresheet.Sure && (rested || answered) ||
			answered && later >= doubtPlies || rested && !t.photo && seen.Hidden.Empty() && rest >= doubtTime {
			return i + 1
		}
	}
	return 0
}

// commit moves the first n pending steps into the record.
func (t *Tracker) commit(n int) {
	if n == 0 {
		return
	}
	for _, e := range t.pending[:n] {
		if t.decoded.Best().Includes(e.Step) {
			e.Confidence = t.decoded.Confidence(e.Step)
		}
		if e.IsMove() {
			e.Rivals = t.rivals(e.Step)
			t.emit(moveEvent(e, EventMove, Committed))
			if t.opts.Comment != nil {
				e.Comment = t.opts.Comment(t.events[len(t.events)-1])
			}
		}
		t.sheet.Play(e)
	}
	t.pending, t.lastChange = slices.Delete(t.pending, 0, n), t.now
	if t.status.trouble == troubleMissing {
		t.status.told = 0 // so that it is not forgotten behind the move
	}
	committed := t.sheet.Board()
	if t.anchor(); t.decoded.Best().Includes(committed) {
		t.main.beam, t.decoded = t.main.beam.Commit(committed), t.decoded.Commit(committed)
	}
	t.tellOutcome()
}

// tellOutcome reports a committed position that ends the game, or in which a player could claim a result.
func (t *Tracker) tellOutcome() {
	outcome := t.Game().Outcome()
	if t.decide(outcome) {
		t.note(Event{Kind: EventGameOver, Outcome: outcome, Reason: outcome.String()})
	} else if outcome.Over() && outcome != t.advised {
		t.note(Event{Kind: EventAdvice, Outcome: outcome, Reason: outcome.String()})
	}
	t.advised = outcome
}

// decide reports whether an outcome needs no claim, and if so makes it the result of a game in play.
func (t *Tracker) decide(outcome xiangqi.Outcome) bool {
	if !slices.Contains([]xiangqi.Reason{xiangqi.Checkmate, xiangqi.Stalemate, xiangqi.GeneralCaptured}, outcome.Reason) {
		return false
	}
	if winner, ok := outcome.Result.Winner(); ok && t.sheet.InPlay() {
		t.sheet.Decide(winner)
	}
	return true
}
