package vision

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// A tentative track follows on from a position that no moves led to, in case play goes on
// from it. Until then the game stands, since the disorder may not last.
type tentative struct {
	track
	root    *decode.Step // that has the position
	newGame bool         // root belongs to a game of its own, and is no set-up in the current one
	// placement is root's, with the board's ends as the current game has them.
	placement xiangqi.Placement
}

// setTentative begins a tentative track at the position in a shot, if that can be played from.
func (t *Tracker) setTentative(shot *evidence.Shot, r *wholeReading) {
	if t.tentative != nil {
		t.backlog.Recycle(t.tentative.reference.Image)
		t.tentative = nil
	}
	next := &tentative{newGame: !t.underWay(), placement: r.placement}
	if red := slices.Index(r.placement[:], xiangqi.NewPiece(xiangqi.Red, xiangqi.General)); red >= xiangqi.NumSquares/2 {
		shot, next.newGame = evidence.NewShot(shot.Lattice.HalfTurn(), shot.Image), true // the players have changed ends
		var ok bool
		if r, ok = t.read(shot); !ok {
			return
		}
	}
	last, placement := t.main.beam.Best(), r.placement
	if !next.newGame { // where the reading is in doubt about a kind, the game knows better
		for sq := range r.doubtful.Or(r.outside).Without(r.mismatches(last.Placement())).All() {
			placement[sq] = last.After.At(sq)
		}
	}
	pos, ok := playable(placement)
	switch opening := t.opening(r); {
	case !ok:
		return
	case opening != nil:
		next.root, next.newGame = opening, true
	case next.newGame:
		next.root = decode.Start(pos, true)
	default:
		next.root = last.SetUp(pos, true)
	}
	next.track, t.tentative = track{t.keep(shot), decode.NewBeam(next.root)}, next
}

// opening returns the first plies of a new game, if a reading shows those and little of the old one.
// Players may begin before their hands have left the pieces that they set up.
func (t *Tracker) opening(r *wholeReading) *decode.Step {
	start := decode.Start(xiangqi.Start(), false)
	if r.mismatches(start.Placement()).Len() > pointsOfTwoPlies || r.mismatches(t.reported().Placement()).Len() <= pointsOfTwoPlies {
		return nil
	}
	seen := decode.Observe(r.evidence(start.Placement(), nil), decode.Photo)
	best := decode.Search{}.Extend(decode.NewBeam(start), func(xiangqi.Placement) *decode.Observation { return seen }).Best()
	if steps, _ := best.Since(start); !r.mismatches(best.Placement()).Empty() || slices.ContainsFunc(steps, func(s *decode.Step) bool { return !s.Regular(false) }) {
		return nil
	}
	return best
}

// tentativeIsTidying reports whether the tentative position looks like a stage of tidying up.
func (t *Tracker) tentativeIsTidying() bool {
	return t.reported().Depth > 0 && scoresheet.Tidying(t.reported().Placement(), t.tentative.placement)
}

// followTentative reports whether the latest frame follows from the tentative position. A proper
// move adopts that position; amid tidying up it takes two. A piece in hand leaves it waiting.
func (t *Tracker) followTentative(f frame) bool {
	if t.tentative == nil {
		return false
	}
	f.Changed, f.Moving = points.Set{}, points.Set{} // the thumbnails are not of this reference
	shot := t.follow(&t.tentative.track, f)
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
	d.comparison.MarkTouched()
	t.backlog.Recycle(t.tentative.reference.Image)
	t.tentative.track = track{t.keep(shot), d.beam.Rebased()}
	moves, _ := d.beam.Best().Since(t.tentative.root)
	if proper := len(slices.DeleteFunc(moves, scoresheet.Homeward)); proper > 1 || proper == 1 && !t.tentativeIsTidying() {
		t.adoptTentative()
	}
	return true
}

// adoptTentative goes on from the tentative track, whose reference the board still shows.
func (t *Tracker) adoptTentative() {
	adopted, first := t.tentative, t.main.reference == nil
	if adopted.newGame {
		t.dropTidying(adopted.placement)
		t.openSheet(adopted.root.Ancestor(0))
	}
	t.aim(adopted.reference)
	t.setReference(adopted.reference, adopted.beam)
	t.gate.MarkReference()
	t.backlog.Clear()
	if adopted.newGame || first {
		t.tellStart()
	}
	t.announce(true)
}

// adoptIfLasting adopts a tentative position that has lain still for long, unless that would end a game.
func (t *Tracker) adoptIfLasting() {
	const lasting = 10 * time.Second // longer than a pause in putting fallen pieces back
	if t.tentative != nil && !t.photo && t.gate.StillFor() >= lasting && t.status.trouble == troubleUnexplained &&
		(!t.tentative.newGame || t.sheet.Blank()) && !t.tentativeIsTidying() {
		t.adoptTentative()
	}
}

// settleTentative decides about the tentative position when no more frames are expected.
func (t *Tracker) settleTentative() {
	switch {
	case t.tentative == nil || t.main.reference == nil:
	case t.tentativeIsTidying():
		t.dropTidying(t.tentative.placement)
		t.rewind()
	case !t.tentative.newGame && t.status.trouble == troubleUnexplained:
		t.adoptTentative()
	}
}
