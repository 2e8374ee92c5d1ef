package vision

import (
	"slices"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
)

// The probabilities at which an action is reported, committed and withdrawn. The gaps keep the events from wavering.
const (
	likely   = 0.5
	sure     = 0.9
	unlikely = 0.1
)

// Doubt holds a move up only for so long: later plies seldom help after three, and a
// player who waits for a robot wonders after five seconds.
const (
	doubtPlies = 3
	doubtTime  = 5 * time.Second
	// guessPlies is how long a move out of view waits for its points to be seen. The decoder revises it for longer than that.
	guessPlies = 10
)

// report brings the events and the records into line with the decoder. With final, it waits for no more frames.
func (t *Tracker) report(final bool) {
	before := len(t.events)
	if d := t.decoder; d.Begun() && (final || !d.Astray()) {
		added, undone := d.Best().Since(t.told)
		n := t.reportable(added, final)
		if !t.started && !d.Astray() && !slices.ContainsFunc(added, func(a *decode.Action) bool { return a.Verb == decode.Begin }) {
			t.tellStart("")
		}
		t.updateStatus()
		if len(undone) == 0 || final || t.mayWithdraw(added[:n], undone) {
			code, why := CodeMisread, msg.Textf("later frames show otherwise")
			if len(undone) > 0 && (d.Astray() || n > 0 && added[0].Verb == decode.Begin && added[0].Game != undone[0].Game) {
				code, why = CodeTidied, msg.Textf("the board was set up afresh")
			}
			for range undone {
				t.withdraw(code, why)
			}
			if len(undone) > 0 && undone[0].Verb == decode.Begin && undone[0].Game == t.told.Game && (n == 0 || added[0].Verb != decode.Begin) {
				t.tellStart("") // from the position that the withdrawn one had replaced
			}
			for _, a := range added[:n] {
				t.propose(a)
			}
		}
		t.commit(t.ripe(final))
	}
	t.updateStatus()
	t.tellTrouble()
	if final || len(t.events) > before {
		t.judge(final)
	}
}

func (t *Tracker) regular(a *decode.Action) bool {
	return a.Verb == decode.Play && a.Step.Regular(t.opts.Casual)
}

// reportable returns how many of the best account's new actions there is evidence for. They end in one that is seen, and those
// before it may be inferred. Anything but a regular move must have come to rest, since it may be such a move in the making.
func (t *Tracker) reportable(added []*decode.Action, final bool) (n int) {
	for i, a := range added {
		support, chance := t.decoder.Support(a), t.decoder.Chance(a)
		switch regular, calm := t.regular(a), !t.entry.Busy; {
		case !t.started && a.Verb == decode.Begin && chance >= sure:
			n = i + 1
		case a.WasRead() && t.told.Played.Depth > 0 && chance >= likely: // it takes a move to end a game for this one
		case final && (support >= decode.Seen || calm && chance >= likely),
			regular && support >= decode.Seen && (calm || chance >= likely),
			support == decode.Rested && calm && chance >= sure:
			n = i + 1
		case len(added)-i <= guessPlies && !final && (support == decode.Hidden && chance < sure || !regular && chance < likely):
			return n
		}
	}
	return n
}

// mayWithdraw reports whether there is evidence enough to withdraw some reported actions in favour of others. Being
// hidden is none, and a committed move stays while a hand is at work, since its piece may come back.
func (t *Tracker) mayWithdraw(added, undone []*decode.Action) bool {
	committed := t.committed.Includes(undone[0])
	refuted := slices.ContainsFunc(undone, func(a *decode.Action) bool { return t.decoder.Chance(a) < unlikely })
	if len(added) > 0 {
		return !committed || refuted && !t.entry.Busy || len(added) > len(undone)+1
	}
	missing, others := t.decoder.Faults(t.told)
	return refuted && !missing.Or(others).Empty() && (!committed || !t.entry.Busy)
}

// pending returns the moves that have been reported and not committed.
func (t *Tracker) pending() []*decode.Action {
	pending, _ := t.told.Since(t.committed)
	return pending
}

// ripe returns the last action that can be committed: a regular move that has rested or been answered, while no other account comes close.
func (t *Tracker) ripe(final bool) *decode.Action {
	if final {
		return t.told
	}
	pending := t.pending()
	for i, a := range slices.Backward(pending) {
		later, calm := len(pending)-1-i, !t.entry.Busy
		// A piece that goes home after an illegal move is no sign that play goes on.
		tidying := later == 0 && i > 0 && !t.regular(pending[i-1]) && decode.Tidying(a.Prev.Step.Placement(), a.Step.Placement())
		if !t.regular(a) || tidying || !t.decoder.Best().Includes(a) {
			continue
		}
		// An arm replies to a committed move, and is not to meet the hand that made it.
		rested := t.decoder.Support(a) == decode.Rested && (calm || t.entry.Photo || t.now-t.toldAt >= decode.Patience)
		if t.decoder.Chance(a) >= sure*t.decoder.Chance(t.committed) && (rested || later > 1 || later == 1 && calm) ||
			later >= doubtPlies || rested && calm && !t.entry.Photo && t.now-t.toldAt >= doubtTime {
			return a
		}
	}
	return t.committed
}
