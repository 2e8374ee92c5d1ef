package vision

import (
	"image"
	"slices"
	"time"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
)

// A thread is a reference picture and the readings of the game that go with it.
type thread struct {
	reference *shot // owns its picture; nil until the first position has been seen
	lines     beam
}

// An outlook is how the board stood at the last look.
type outlook struct {
	trouble EventKind // EventLost, EventOccluded, EventUnclear or none
	since   time.Duration
	told    EventKind // the trouble last reported
	points  []xiangqi.Square
	reason  string

	covered, near pointSet
	touched       pointSet       // by what may be fingertips
	lacking       xiangqi.Square // where a piece has been missing
	lackingAt     *step          // since this step; nil if none has
}

// look judges a frame, and updates the readings and the outlook.
func (t *Tracker) look(img image.Image, photo bool) {
	t.view.touched = pointSet{}
	if s, followed := t.find(img); s == nil {
		t.setTrouble(EventLost, nil, "no board can be seen")
	} else {
		if t.watch(s); followed {
			t.judge(s, photo)
		} else {
			t.recover(s, nil, photo)
		}
	}
	t.judged, t.judgedAt, t.unjudgedSince = t.latest, t.now, t.now
	t.backlog.clear()
}

// watch aims the glances at the board in a shot of the latest frame.
func (t *Tracker) watch(s *shot) {
	if t.board.IsZero() || s.board.Corners() != t.board.Corners() {
		t.board, t.glancer = s.board, newGlancer(s.board, s.img.Bounds())
		t.glancer.take(&t.latest, s.img)
	}
}

// find returns the board in img, or nil, and whether it was followed there from the reference.
func (t *Tracker) find(img image.Image) (s *shot, followed bool) {
	if t.main.reference != nil {
		if s, err := t.follow(img, &t.latest); err == nil {
			return s, true
		}
	} else if checkPair(t.opts.Board, img, img) == nil {
		return newShot(t.opts.Board, img), false
	}
	var known *xiangqi.Position
	if pos := t.main.lines[0].last.after; pos != (xiangqi.Position{}) {
		known = &pos
	}
	board, err := Locate(img, &LocateOptions{Position: known, Near: t.opts.Near})
	if err != nil {
		return nil, false
	}
	return newShot(board, img), false
}

// follow returns the shot of a frame. Where it shows an arm over a board that is
// otherwise as in the reference, there is no need to seek the board.
func (t *Tracker) follow(img image.Image, g *glance) (*shot, error) {
	reference, changed := t.main.reference, g.changes(&t.accepted)
	if arms := changed.arms(); !arms.empty() && img.Bounds() == reference.img.Bounds() && t.board.Corners() == reference.board.Corners() {
		// A glance misses faint lines, so a board that has shifted can look like an arm along its rim.
		if s := reference.retake(img); alikeBeside(s.compare(reference), arms.grown()) {
			return s, nil
		}
	}
	return reference.follow(img)
}

// alikeBeside reports whether nearly all other points look as they did.
func alikeBeside(c *diff.Comparison, except pointSet) bool {
	alike, all := 0, 0
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if change := changeAt(c, sq); !except[sq] && change.Visible == 1 {
			if all++; change.Likeness > 0.7 {
				alike++
			}
		}
	}
	return 5*alike > 4*all
}

// judge explains a shot by what changed since the reference.
func (t *Tracker) judge(s *shot, photo bool) {
	lenient := t.opts.Casual
	v := t.review(t.compare(t.main.reference, t.main.lines, s, t.present(photo)), s, photo)
	s.findFingers(t.main.reference, &v.still)
	t.view.covered, t.view.near, t.view.touched = v.tariff.covered, v.tariff.near, s.touched
	last := v.lines[0].last
	if v.clear() && !slices.Contains(v.lacking, t.view.lacking) {
		t.view.lackingAt = nil
	}
	switch {
	case !v.clear():
		if v.plausible(lenient) {
			t.main.lines = v.refunded()
		}
		t.setTrouble(EventOccluded, v.tariff.covered.list(), "something covers the board")
	case !v.plausible(lenient):
		t.recover(s, v, photo)
	case t.setUpAfresh(v):
		t.newGame(s, firstStep(xiangqi.Start(), false))
	case len(v.lacking) == 0:
		t.accept(s, t.audit(s, v.lines))
	case t.view.lackingAt != nil && last.depth >= t.view.lackingAt.depth+2:
		t.goOnWithout(s, v)
	default:
		if t.view.lackingAt == nil {
			t.view.lacking, t.view.lackingAt = v.lacking[0], last
		}
		t.main.lines, t.aside = v.refunded(), nil
		t.setTrouble(EventUnclear, v.lacking, "a piece is missing")
	}
}

// setUpAfresh reports whether the pieces came back to the start position all at
// once, which moves and takebacks can happen to explain. Taking back the first
// pair of plies is no new game.
func (t *Tracker) setUpAfresh(v *verdict) bool {
	return len(v.added)+v.undone >= 2 && (v.lines[0].last.depth > 0 || v.undone > 2) &&
		v.lines[0].last.after.Placement() == xiangqi.Start().Placement()
}

// accept takes a shot in which all is explained as the new reference.
func (t *Tracker) accept(s *shot, lines beam) {
	old := t.main.reference
	if old != nil && s.board.Corners() != old.board.Corners() {
		// The small errors of following would add up over a game.
		s = newShot(Board{grid.Refine(s.img, s.board.lattice, nil).Lattice}, s.img)
	}
	t.watch(s)
	t.accepted = t.latest
	t.main, t.aside = thread{t.keep(s), lines.rebased()}, nil
	if old != nil {
		t.backlog.recycle(old.img)
	}
	t.view.lackingAt = nil
	t.setTrouble(0, nil, "")
}

// keep returns s with a picture of its own.
func (t *Tracker) keep(s *shot) *shot {
	kept := *s
	kept.img = t.backlog.copyOf(s.img)
	return &kept
}

func (t *Tracker) setTrouble(kind EventKind, points []xiangqi.Square, reason string) {
	if t.view.trouble != kind {
		t.view.trouble, t.view.since = kind, t.now
	}
	t.view.points, t.view.reason = points, reason
}
