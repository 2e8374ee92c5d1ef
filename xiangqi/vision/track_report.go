package vision

import (
	"math"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

const (
	// sureToCommit is the confidence under which a move waits for later frames,
	// and is marked as doubtful if they do not help.
	sureToCommit = 0.9
	// longAgo is the time of moves that no frame showed.
	longAgo = time.Duration(math.MinInt64 / 2)
)

// settle reports what has become ripe for it. changed marks the points that no
// longer look as they did at the last look.
func (t *Tracker) settle(changed *pointSet, photo bool) {
	const (
		tellAfter  = 2 * time.Second // a hand at work is no news
		adoptAfter = 10 * time.Second
	)
	v := &t.view
	if v.trouble == 0 && (v.told == EventLost || v.told == EventOccluded) {
		t.note(Event{Kind: EventFound})
	}
	if v.trouble == 0 {
		v.told = 0
	}
	if t.aside != nil && !photo && t.now-t.stillSince >= adoptAfter && t.underWay() {
		t.adoptAside()
	}

	rested := photo || t.now-t.stillSince >= t.opts.Hold
	t.announce(rested && v.trouble == 0)
	t.commit(t.ripe(changed, photo))

	if v.trouble != v.told && (photo || t.now-v.since >= tellAfter) {
		v.told = v.trouble
		t.note(Event{Kind: v.trouble, Points: v.points, Reason: v.reason})
	}
}

// announce brings the reported steps into line with the best reading. Until the
// board has rested, it keeps back what may be a move in the making: an illegal
// move, or the withdrawal of a committed one.
func (t *Tracker) announce(rested bool) {
	l, lines := &t.ledger, t.main.lines
	best := lines[0].last
	if best.key == l.last().key {
		return
	}
	for best.prev != nil && !l.last().includes(best) {
		hidden := best.isMove() && (t.view.covered[best.move.From] || t.view.covered[best.move.To])
		if !hidden && (rested || best.regular(t.opts.Casual)) {
			break
		}
		best = best.prev
	}
	added, undone := best.since(l.last())
	if len(l.entries)-undone < l.committed && !rested && (len(added) == 0 || t.view.trouble != 0) {
		return
	}
	reason := "taken back"
	if len(added) > 0 {
		reason = "later frames show otherwise"
	}
	for range undone {
		t.retract(reason)
	}
	for _, s := range added {
		t.report(entry{step: s, confidence: lines.confidence(s)})
	}
	if len(added) > 0 {
		const tieBreak = 0.1 // so that equal readings do not take turns
		t.main.lines = lines.favouring(best, tieBreak)
	}
}

// eventAt describes the last of the first n entries.
func (t *Tracker) eventAt(n int, kind EventKind, status MoveStatus) Event {
	e := t.ledger.entries[n-1]
	event := Event{
		Kind: kind, Status: status, Ply: t.ledger.plies(n),
		Move: e.move, Before: e.before(), Position: e.after, Confidence: e.confidence,
	}
	if e.rule != 0 {
		event.Reason = e.rule.String()
	}
	return event
}

func (t *Tracker) report(e entry) {
	t.ledger.entries = append(t.ledger.entries, e)
	switch n := len(t.ledger.entries); {
	case !e.isMove():
		t.emit(t.eventAt(n, EventSetUp, 0))
	case e.regular(t.opts.Casual):
		t.emit(t.eventAt(n, EventMove, Provisional))
	default:
		t.emit(t.eventAt(n, EventIllegal, 0))
	}
}

// retract withdraws the last entry.
func (t *Tracker) retract(reason string) {
	l := &t.ledger
	n := len(l.entries)
	event := t.eventAt(n, EventTakeback, 0)
	if n > l.committed && l.last().regular(t.opts.Casual) {
		event.Kind, event.Status = EventMove, Revised
	}
	l.entries = l.entries[:n-1]
	if n <= l.committed {
		l.committed, l.outcome, l.advised = n-1, xiangqi.Outcome{}, xiangqi.Outcome{}
	}
	event.Position, event.Reason = l.last().after, reason
	t.emit(event)
}

// ripe returns how many entries can be committed. A move is ripe when it has rested
// in plain view or been answered, and no other reading comes close. Doubt holds it
// up only for so long.
func (t *Tracker) ripe(changed *pointSet, photo bool) int {
	const (
		doubtPlies = 3
		doubtTime  = 5 * time.Second
	)
	l := &t.ledger
	for n := len(l.entries); n > l.committed; n-- {
		e, later := &l.entries[n-1], len(l.entries)-n
		if !e.regular(t.opts.Casual) || !t.main.lines[0].last.includes(e.step) {
			continue
		}
		from, to := e.move.From, e.move.To
		inView := !t.view.near[from] && !t.view.near[to] && !changed[from] && !changed[to] &&
			(t.view.trouble == 0 || t.view.trouble == EventOccluded)
		if inView != e.inView {
			e.inView, e.since = inView, t.stillSince
		}
		hold := t.opts.Hold
		if t.view.touched[to] {
			hold = max(hold, armPatience)
		}
		rested := inView && (photo || t.now-e.since >= hold)
		if t.main.lines.confidence(e.step) >= sureToCommit && (rested || later > 0) ||
			later >= doubtPlies || rested && !photo && t.now-e.since >= doubtTime {
			return n
		}
	}
	return l.committed
}

// commit commits the first n entries.
func (t *Tracker) commit(n int) {
	// Rivals this far behind the record's end could only be followed by taking it all back.
	const settledPlies = 4
	l := &t.ledger
	if n <= l.committed {
		return
	}
	for ; l.committed < n; l.committed++ {
		e := &l.entries[l.committed]
		if t.main.lines[0].last.includes(e.step) {
			e.confidence = t.main.lines.confidence(e.step)
		}
		if e.isMove() {
			t.emit(t.eventAt(l.committed+1, EventMove, Committed))
			if t.opts.Comment != nil {
				e.comment = t.opts.Comment(t.events[len(t.events)-1])
			}
		}
	}
	// From now on a rival needs as much evidence as a takeback would.
	if lines := t.main.lines; lines[0].last.includes(l.stepAt(n)) {
		t.main.lines = lines.favouring(l.stepAt(n), costTakeback).favouring(l.stepAt(max(0, n-settledPlies)), math.Inf(1))
	}

	outcome := t.Game().Outcome()
	switch outcome.Reason {
	case xiangqi.Checkmate, xiangqi.Stalemate, xiangqi.GeneralCaptured:
		l.outcome = outcome
		t.note(Event{Kind: EventGameOver, Outcome: outcome, Reason: outcome.String()})
	default:
		if outcome.Over() && outcome != l.advised {
			t.note(Event{Kind: EventAdvice, Outcome: outcome, Reason: outcome.String()})
		}
		l.outcome, l.advised = xiangqi.Outcome{}, outcome
	}
}
