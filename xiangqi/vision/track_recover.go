package vision

import (
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// recover explains the shot of the latest frame by reading its position. compared is the
// decoding that failed to explain it, or nil if there was nothing to compare it with.
func (t *Tracker) recover(shot *evidence.Shot, f frame, compared *decoding) {
	r, ok := t.read(shot)
	if !ok {
		t.setTrouble(troubleOutside, points.Set{})
		return
	}
	d, wrong := t.decodeReading(r, compared)
	explained := wrong.Empty() && d.plausible()
	if wrong.Len() == 1 && d.missing.Empty() && t.tentative == nil {
		// One odd point does not outweigh proper moves that account for all the rest.
		explained = len(d.added) > 0 && d.undone == 0 && d.irregular == 0
	}
	best := d.beam.Best()
	if explained && d.witnessed() && r.covered.Without(shot.Covered).Empty() && !t.tidying(best) && !t.backAtStart(best) {
		t.accept(shot, d.beam)
		return
	}
	t.recoverFrom(shot, f, r, wrong)
}

// recoverFrom handles a position that no moves lead to; wrong are the points that they leave unexplained.
func (t *Tracker) recoverFrom(shot *evidence.Shot, f frame, r *wholeReading, wrong points.Set) {
	known := t.knownPosition(r)
	switch covered := r.covered.Without(shot.Covered); {
	case !covered.Empty():
		t.setTrouble(troubleCovered, covered)
	case known != nil && t.main.reference != nil && !t.backAtStart(known):
		t.accept(shot, decode.NewBeam(known))
	case t.restart(shot, r):
	case t.followTentative(f):
	default:
		t.setTentative(shot, r)
		if t.main.reference == nil {
			t.setTrouble(troubleUnexpected, points.Set{})
		} else {
			t.setTrouble(troubleUnexplained, wrong)
		}
	}
}

// knownPosition returns the latest step of the game whose position a reading
// shows, or nil. Players who go over a game set such positions up at once.
func (t *Tracker) knownPosition(r *wholeReading) *decode.Step {
	for _, last := range []*decode.Step{t.reported(), t.sheet.Played()} {
		for step := last; step != nil; step = step.Prev {
			if r.mismatches(step.Placement()).Empty() && r.costs.Total(step.Placement()) < 2*costWrongKind {
				return step
			}
		}
	}
	return nil
}

// underWay reports whether the game has begun, and is neither over nor being gone over.
func (t *Tracker) underWay() bool { return t.reported().Depth > 0 && t.sheet.InPlay() }
