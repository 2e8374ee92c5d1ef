package vision

import (
	"image"
	"time"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/motion"
)

// A retry spaces the searches for the board in a video, by exponential back-off.
type retry struct {
	wait, next time.Duration
	skipped    bool // a frame that was due a search has not had one

	frame int   // the count of frames at the last search
	found Board // by it
}

// A search costs as much as a second of following a board, and a move takes a few.
const shortestRetry, longestRetry = 500 * time.Millisecond, 4 * time.Second

// search finds the board afresh in the latest frame, unless the last search was too recent.
func (t *Tracker) search(img image.Image) (grid.Lattice, bool) {
	r := &t.retry
	if r.frame != t.frames {
		if r.skipped = !t.photo && t.now < r.next; r.skipped {
			return grid.Lattice{}, false
		}
		r.wait = min(max(2*r.wait, shortestRetry), longestRetry)
		r.next, r.frame, r.found = t.now+r.wait, t.frames, t.locate(img)
	}
	return r.found.lattice, !r.found.IsZero()
}

// locate returns the board in img, or the zero Board.
func (t *Tracker) locate(img image.Image) Board {
	opts := LocateOptions{Near: t.opts.Near}
	if pos := t.decoded.Best().After; pos != (xiangqi.Position{}) && (t.expectsStart || t.main.reference != nil) {
		opts.Position = &pos
	}
	board, err := Locate(img, &opts)
	if err != nil {
		return Board{}
	}
	if t.opts.Near != nil && !t.board.IsZero() {
		if _, overlaps := board.Nearest(t.board.middle()); !overlaps {
			return Board{} // it is the next table's
		}
	}
	return board
}

// follow returns the shot of a frame with the board where it has gone since a track's
// reference, or nil. Under a hand, a board that is otherwise in place is not sought.
func (t *Tracker) follow(tr *track, f frame) *evidence.Shot {
	shot := tr.reference.Retake(f.Image)
	sameSize := f.Image.Bounds() == tr.reference.Image.Bounds()
	if sameSize && !motion.Arms(f.Changed).And(f.recent).Or(f.Moving).Empty() && shot.PartlyAligned(tr.reference, tr.beam[0].Reference) {
		return shot
	}
	locate := t.search
	if f.past || !motion.Local(f.Moving).Empty() { // it is a hand that spoils the match
		locate = func(image.Image) (grid.Lattice, bool) { return grid.Lattice{}, false }
	}
	shot, err := tr.reference.Realign(shot, locate)
	if err != nil {
		return nil
	}
	return shot
}

// aim points the gate at the board in a shot of the latest frame.
func (t *Tracker) aim(shot *evidence.Shot) {
	if t.main.reference == nil || shot.Lattice.Corners() != t.board.lattice.Corners() {
		t.board = Board{shot.Lattice}
		t.gate.Aim(shot.Lattice, shot.Image)
	}
}
