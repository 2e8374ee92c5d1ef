package vision

import (
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/motion"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// mostCovered is how many points a reference picture may have covered: a hand's worth.
const mostCovered = 12

// dueAgain reports whether a board deserves a look before the gate says so: what was taken for a hand
// has moved and come to rest, or has stayed still too long for a hand, or a search was put off.
func (t *Tracker) dueAgain() bool {
	return t.status.trouble == troubleCovered && !t.gate.Unexamined.Empty() && t.gate.StillFor() >= motion.Rest ||
		t.status.recheck > 0 && t.gate.StillFor() >= t.status.recheck ||
		t.status.trouble.kind != 0 && t.retry.skipped && t.now >= t.retry.next
}

// examine decodes the latest frame, and updates the hypotheses and the status.
func (t *Tracker) examine(f frame) {
	t.status.seen, t.status.touched, t.retry.skipped = nil, points.Set{}, false
	switch {
	case t.main.reference == nil:
		t.begin(f)
	case f.onlyHand():
		t.setTrouble(troubleCovered, f.hints().Arms)
	default:
		if shot := t.follow(&t.main, f); shot != nil {
			t.classify(shot, f, t.decode(shot, f))
		} else if board, found := t.search(f.Image); found {
			shot := evidence.NewShot(board, f.Image)
			t.aim(shot)
			t.recover(shot, f, nil)
		} else {
			t.setTrouble(troubleLost, points.Set{})
		}
	}
	switch {
	case f.recent.Empty() || t.status.trouble.kind == 0:
		t.status.recheck = 0
	case t.gate.StillFor() < motion.Rest:
		t.status.recheck = motion.Rest
	default:
		t.status.recheck = handPatience
	}
	t.gate.MarkExamined()
}

// classify acts on the decoding of the latest frame.
func (t *Tracker) classify(shot *evidence.Shot, f frame, d *decoding) {
	d.comparison.MarkTouched()
	shot.Covered = t.main.reference.Covered.And(d.seen.Still).Or(d.occlusion.Spots)
	trusted := d.plausible() && !t.tidying(d.beam.Best())
	if d.seen.Hidden.Empty() { // under a hand, the board may have been followed amiss
		t.aim(shot)
	}
	switch {
	case trusted && t.coveredForGood(f, d):
		shot.Covered = shot.Covered.Or(d.seen.Hidden)
		t.accept(shot, d.beam)
		t.setTrouble(troubleCovered, d.occlusion.Hand)
	case !d.seen.Hidden.Empty():
		// The hypotheses may be reported, but the next frame is decoded from the reference again.
		if trusted && t.tentative == nil {
			t.decoded, t.status.seen, t.status.touched = d.beam, d.seen, shot.Touched
		}
		t.setTrouble(troubleCovered, d.occlusion.Hand)
	case !trusted:
		t.recover(shot, f, d)
	case t.backAtStart(d.beam.Best()):
		t.newGame(shot, decode.Start(xiangqi.Start(), false), xiangqi.Start().Placement())
	case !d.missing.Empty() || !d.witnessed():
		t.awaitMissing(shot, d)
	case d.beam.Best().Is(t.main.beam.Best()) && t.status.trouble.kind == 0 && !shot.Touched.Without(t.main.reference.Touched).And(f.recent).Empty():
		t.status.seen, t.status.touched = d.seen, shot.Touched // a move is about to begin, and the reference is the cleaner picture
	default:
		t.accept(shot, t.audit(shot, d.beam))
	}
}

// tidying reports whether several steps that have not been reported as proper moves have
// the net effect of pieces being put back. Legal moves can happen to explain that.
func (t *Tracker) tidying(last *decode.Step) bool {
	from := t.sheet.Board()
	if len(t.pending) == 1 && t.pending[0].Regular(false) && t.main.beam.Best().Is(t.reported()) {
		from = t.reported() // it only waits for fingers to go
	}
	added, undone := last.Since(from)
	return len(added) > 0 && len(added)+undone > 1 && scoresheet.Tidying(from.Placement(), last.Placement())
}

// backAtStart reports whether the pieces have come back to where they start a
// game by anything but proper play, or a takeback of the first plies.
func (t *Tracker) backAtStart(last *decode.Step) bool {
	if last.Placement() != xiangqi.Start().Placement() {
		return false
	}
	if last.Depth == 0 {
		return t.sheet.Played().Ply > scoresheet.LongestTakeback
	}
	return !t.sheet.InPlay() || last.Rule != 0 || last.After.Turn() != xiangqi.Red
}

// accept takes the shot of the latest frame, in which all is explained, as the reference.
func (t *Tracker) accept(shot *evidence.Shot, beam decode.Beam) {
	old := t.main.reference
	if old != nil && shot.Lattice.Corners() != old.Lattice.Corners() {
		// The small errors of following would add up over a game.
		shot = shot.Refit(grid.Refine(shot.Image, shot.Lattice, nil).Lattice)
	}
	t.aim(shot)
	t.gate.MarkReference()
	t.backlog.Clear()
	t.setReference(t.keep(shot), beam.Rebased())
}

// setReference goes on from a picture that the tracker owns, and which the hypotheses explain.
func (t *Tracker) setReference(reference *evidence.Shot, beam decode.Beam) {
	if old := t.main.reference; old != nil {
		t.backlog.Recycle(old.Image)
	}
	t.main.reference, t.tentative, t.retry = reference, nil, retry{}
	t.setBeam(beam)
	t.status.seen, t.status.touched, t.status.missingSince = new(decode.Observation), reference.Touched, nil
	t.setTrouble(trouble{}, points.Set{})
}

// keep returns a shot with a picture of its own.
func (t *Tracker) keep(shot *evidence.Shot) *evidence.Shot {
	kept := *shot
	kept.Image = t.backlog.Copy(shot.Image)
	return &kept
}

// coveredForGood reports whether something has come to stay on a part of the board, and
// all that can be seen around it fits the best hypothesis. Play can then go on beside it.
func (t *Tracker) coveredForGood(f frame, d *decoding) bool {
	hidden := d.seen.Hidden
	if hidden.Empty() || f.source == decode.Photo || !hidden.And(f.recent).Empty() || d.occlusion.Hand.Len() > mostCovered || !d.witnessed() {
		return false
	}
	e := d.seen.Evidence
	e.Hidden, e.Unseen = points.Set{}, e.Unseen.Or(d.occlusion.Hand)
	missing, others := decode.Observe(e, decode.AtRest).Faults(d.beam.Best().Placement())
	return missing.Or(others).Empty()
}

// awaitMissing handles a frame in which a piece has left its point and is not seen elsewhere. It
// may be in someone's hand, so the reference stays. Once play has gone on without it, it is given up.
func (t *Tracker) awaitMissing(shot *evidence.Shot, d *decoding) {
	const patience = 2 // plies: both players have seen it gone
	s, best := &t.status, d.beam.Best()
	missing := d.missing
	if !d.witnessed() {
		missing[best.Move.From] = true
	}
	if s.missingSince == nil || s.missing.And(missing).Empty() {
		s.missing, s.missingSince = missing, best
	}
	if best.Depth < s.missingSince.Depth+patience || !d.witnessed() {
		t.decoded, t.tentative, s.seen, s.touched = d.beam, nil, d.seen, shot.Touched
		t.setTrouble(troubleMissing, missing)
		return
	}
	placement, beam := best.Placement(), d.beam
	if read, ok := t.read(shot); ok {
		for sq := range missing.Without(points.Occupied(read.placement)).All() {
			placement[sq] = xiangqi.NoPiece
		}
	}
	if pos, ok := playable(placement); ok && placement != best.Placement() {
		beam = decode.NewBeam(best.SetUp(pos.WithTurn(best.After.Turn()), false))
	}
	t.accept(shot, beam)
}
