package vision

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

// A verdict is what a frame makes of a thread's lines.
type verdict struct {
	from   beam // the lines before the frame
	lines  beam
	tariff *tariff // of the best line
	still  pointSet

	added           []*step // to the best line
	undone          int
	lacking, others []xiangqi.Square // the points that contradict it
}

func newVerdict(before *step, lines beam, t *tariff) *verdict {
	v := &verdict{lines: lines, tariff: t}
	v.added, v.undone = lines[0].last.since(before)
	v.lacking, v.others = t.faults(lines[0].last.after)
	return v
}

func (v *verdict) clear() bool { return v.tariff.near.empty() }

func (v *verdict) irregular(lenient bool) (n int) {
	for _, s := range v.added {
		if !s.regular(lenient) {
			n++
		}
	}
	return n
}

// plausible reports whether the best line tells what happened, but for a piece or
// two in hand. Enough illegal moves would explain anything.
func (v *verdict) plausible(lenient bool) bool {
	irregular := v.irregular(lenient)
	return len(v.others) == 0 && len(v.lacking) <= 2 && (irregular == 0 || irregular == 1 && len(v.added) <= 2)
}

// refunded returns the lines less most of what they paid at the points that even the
// best cannot explain. The next frame will charge for those again, and would in the
// end make any story cheaper than a piece in hand or one misjudged point.
func (v *verdict) refunded() beam {
	lines := slices.Clone(v.lines)
	for i := range lines {
		for _, sq := range slices.Concat(v.lacking, v.others) {
			lines[i].cost -= 0.75 * v.tariff.cost[sq][lines[i].last.after.At(sq)]
		}
	}
	return lines.pruned()
}

// A moment is when, and in what circumstances, a frame was taken.
type moment struct {
	at                time.Duration
	photo, handLikely bool
}

// armPatience is how long a patch of change is taken for an arm by its shape alone.
// One that stays still for longer may be a shadow. It is also the least hold of a
// piece that fingers seem to touch.
const armPatience = 4 * time.Second

func (t *Tracker) present(photo bool) moment {
	changed := t.latest.changes(&t.accepted)
	arms := changed.arms()
	return moment{t.now, photo, !photo && !arms.empty() && t.now-t.stillSince < armPatience}
}

func (t *Tracker) search(m moment) search {
	s := search{lenient: t.opts.Casual, now: m.at, fresh: m.at - 2*t.opts.Hold, committed: t.ledger.stepAt(t.ledger.committed)}
	if m.photo {
		s.fresh, s.committed = m.at+1, nil
	}
	return s
}

// compare extends lines by what changed between the reference and a shot.
func (t *Tracker) compare(reference *shot, lines beam, s *shot, m moment) *verdict {
	const mostWeighings = 3
	type weighing struct {
		held   xiangqi.Placement
		still  pointSet
		tariff *tariff
	}
	var done []weighing
	// Lines that agree on what stood at the changed points share one weighing.
	tariffOf := func(l *line) *tariff {
		i := slices.IndexFunc(done, func(w weighing) bool {
			for sq, piece := range l.held {
				if piece != w.held[sq] && !w.still[sq] {
					return false
				}
			}
			return true
		})
		if i < 0 && len(done) < mostWeighings {
			ev := weigh(reference, l.held, s)
			i, done = len(done), append(done, weighing{l.held, ev.still, newTariff(ev, m.photo, m.handLikely)})
		}
		w := &done[max(i, 0)]
		if w.held == l.held {
			return w.tariff
		}
		return w.tariff.holding(&w.held, &l.held)
	}
	next := t.search(m).extend(lines, tariffOf)
	v := newVerdict(lines[0].last, next, tariffOf(&next[0]))
	v.still = done[0].still
	v.from = lines
	return v
}

// review holds v against the frames that were passed over, if it has something odd
// or several plies. Even two may be three, if a chariot moved before the reply and
// again after it, but glances can rule that out. The rest need a replay.
func (t *Tracker) review(v *verdict, s *shot, photo bool) *verdict {
	const (
		borneOut  = 4 // nats against other ways to the same position
		longSpell = 5 // frames in motion: enough for a whole ply and the start of another
	)
	lenient := t.opts.Casual
	long := len(t.backlog.frames) >= longSpell
	odd := !v.plausible(lenient) || v.irregular(lenient) > 0 || v.undone > 1 || len(v.added) > 2 ||
		!v.clear() && (long || len(v.added) > 1) || len(v.lacking) > 0 && (long || len(v.added) > 0)
	if len(t.backlog.frames) == 0 || !odd && len(v.added) < 2 {
		return v
	}
	if !odd && t.backlog.inOrder(v.added[0].move, v.added[1].move, &t.latest) {
		for i, l := range v.lines[1:] {
			if l.last.after.Placement() == v.lines[0].last.after.Placement() {
				v.lines[1+i].cost += borneOut
			}
		}
		v.lines = v.lines.pruned()
		return v
	}
	if closer := t.replay(s, photo); closer.plausible(lenient) || !v.plausible(lenient) {
		return closer
	}
	return v
}

// replay comes to a shot by way of the frames that were passed over.
func (t *Tracker) replay(s *shot, photo bool) *verdict {
	reference, lines := t.main.reference, t.main.lines
	for _, f := range t.backlog.frames {
		if changed := f.glance.changes(&t.latest); changed.empty() {
			continue // it is the shot itself
		}
		if between, err := t.follow(f.img, &f.glance); err == nil {
			if v := t.compare(reference, lines, between, moment{at: f.at, handLikely: true}); len(v.others) <= 1 && v.irregular(t.opts.Casual) == 0 {
				lines = v.refunded()
			}
		}
	}
	v := t.compare(reference, lines, s, t.present(photo))
	v.added, v.undone = v.lines[0].last.since(t.main.lines[0].last)
	return v
}
