package vision

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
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

// setTentative keeps a position that nothing explains, in case play goes on from it: as a set-up in a game
// under way, and otherwise as a new game. Until then the game stands, since the disorder may not last.
func (t *Tracker) setTentative(shot *evidence.Shot, r *wholeReading) {
	if t.tentative != nil {
		t.backlog.Recycle(t.tentative.reference.Image)
		t.tentative = nil
	}
	last, placement := t.main.beam.Best(), r.placement
	if t.underWay() { // where the reading is in doubt about a kind, the game knows better
		for sq := range r.doubtful.Or(r.outside).Without(r.mismatches(last.Placement())).All() {
			placement[sq] = last.After.At(sq)
		}
	}
	pos, ok := playable(placement)
	if !ok {
		return
	}
	root := decode.Start(pos, true)
	if t.underWay() {
		root = last.SetUp(pos, true)
	}
	t.tentative = &track{t.keep(shot), decode.NewBeam(root)}
}

// tentativeRoot returns the step at which the tentative track began, and the moves since.
func (t *Tracker) tentativeRoot() (root *decode.Step, moves []*decode.Step) {
	for root = t.tentative.beam.Best(); root.IsMove(); root = root.Prev {
		moves = append(moves, root)
	}
	return root, moves
}

// tentativeIsTidying reports whether the tentative position looks like a stage of tidying up.
func (t *Tracker) tentativeIsTidying() bool {
	root, _ := t.tentativeRoot()
	return t.reported().Depth > 0 && scoresheet.Tidying(t.reported().Placement(), root.Placement())
}

// followTentative reports whether the latest frame follows from the tentative position. A proper
// move adopts that position; amid tidying up it takes two. A piece in hand leaves it waiting.
func (t *Tracker) followTentative(f frame) bool {
	if t.tentative == nil {
		return false
	}
	f.Changed, f.Moving = points.Set{}, points.Set{} // the thumbnails are not of this reference
	shot := t.follow(t.tentative, f)
	if shot == nil {
		return false
	}
	d := t.compare(t.tentative.reference, t.tentative.beam, shot, f)
	switch {
	case !d.plausible() || d.undone > 0 || d.irregular > 0:
		return false
	case !d.seen.Hidden.Or(d.missing).Empty() || !d.witnessed():
		return f.source != decode.Photo
	case len(d.added) == 0:
		return false
	}
	shot.Touched = d.comparison.Touched()
	t.backlog.Recycle(t.tentative.reference.Image)
	t.tentative = &track{t.keep(shot), d.beam.Rebased()}
	_, moves := t.tentativeRoot()
	if proper := len(slices.DeleteFunc(moves, scoresheet.Homeward)); proper > 1 || proper == 1 && !t.tentativeIsTidying() {
		t.adoptTentative()
	}
	return true
}

// adoptTentative goes on from the tentative track, whose reference the board still shows.
func (t *Tracker) adoptTentative() {
	adopted, first := t.tentative, t.main.reference == nil
	root, _ := t.tentativeRoot()
	if root.Depth == 0 {
		t.dropTidying(root.Placement())
		t.openSheet(root)
	}
	t.setReference(adopted.reference, adopted.beam)
	t.gate.MarkReference()
	t.backlog.Clear()
	if root.Depth == 0 || first {
		t.tellStart()
	}
	t.announce(true)
}

// adoptIfLasting adopts a tentative position that has lain still for long, unless that would end a game.
func (t *Tracker) adoptIfLasting() {
	const lasting = 10 * time.Second // longer than a pause in putting fallen pieces back
	if t.tentative != nil && !t.photo && t.gate.StillFor() >= lasting && t.status.trouble == troubleUnexplained &&
		(t.underWay() || t.sheet.Blank()) && !t.tentativeIsTidying() {
		t.adoptTentative()
	}
}

// settleTentative decides about the tentative position when no more frames are expected.
func (t *Tracker) settleTentative() {
	switch {
	case t.tentative == nil || t.main.reference == nil:
	case t.tentativeIsTidying():
		t.dropTidying(t.tentative.beam.Best().Placement())
		t.anchor()
	case t.underWay() && t.status.trouble == troubleUnexplained:
		t.adoptTentative()
	}
}
