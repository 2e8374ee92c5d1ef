package vision

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// begin examines a frame before there is any reference.
func (t *Tracker) begin(f frame) {
	shot := t.firstShot(f)
	if shot == nil {
		t.setTrouble(troubleSearching, points.Set{})
		return
	}
	t.aim(shot)
	r, ok := t.read(shot)
	switch {
	case !ok:
		t.setTrouble(troubleOutside, points.Set{})
	case t.expectsStart && t.beginAsGiven(shot, r):
	case t.expectsStart:
		t.recoverFrom(shot, f, r, points.Set{})
	default:
		t.beginAsRead(shot, r)
	}
}

// firstShot returns the shot of a frame with the board where it was given or is found, or nil.
func (t *Tracker) firstShot(f frame) *evidence.Shot {
	if given := t.opts.Board; checkPair(given, f.Image, f.Image) == nil {
		pos := xiangqi.Start()
		if t.expectsStart {
			pos = t.sheet.Board().After
		}
		shot, _ := verify(given, f.Image, pos, t.search)
		return shot
	}
	if board, found := t.search(f.Image); found {
		return evidence.NewShot(board, f.Image)
	}
	return nil
}

// beginAsGiven takes the first reference if it shows the given position, one that a few
// moves lead to, or one so close that the reading is the likelier to be wrong.
func (t *Tracker) beginAsGiven(shot *evidence.Shot, r *wholeReading) bool {
	const mostMisread = 5 // points; a set that the model reads worse than this needs Learn
	beam, wrong := t.main.beam, r.mismatches(t.main.beam.Best().Placement())
	if d, rest := t.decodeReading(r, nil); rest.Empty() && d.irregular == 0 && d.undone == 0 && d.witnessed() {
		beam, wrong = d.beam, rest
	}
	if wrong.Len() > mostMisread || r.covered.Len() > mostCovered {
		return false
	}
	shot.Covered = r.covered.Or(wrong)
	t.accept(shot, beam)
	if !t.rereading {
		t.tellStart()
	}
	if t.rereading = false; !wrong.Empty() {
		t.note(Event{Kind: EventUnclear, Code: CodeDiffers, Points: wrong.List(), Reason: "the board seems to differ from the given position, which is trusted"})
	}
	return true
}

// beginAsRead takes the first reference with the position that it shows.
func (t *Tracker) beginAsRead(shot *evidence.Shot, r *wholeReading) {
	// The start position is so much likelier than any other that only a sure reading overrules it.
	wrong := r.mismatches(xiangqi.Start().Placement())
	pos, ok := playable(r.placement)
	switch {
	case !t.opts.ReadStart && wrong.Without(r.doubtful).Empty() && r.covered.Empty():
		shot.Covered = wrong
		t.newGame(shot, decode.Start(xiangqi.Start(), false), r.placement)
	case !r.covered.Empty() && (!ok || t.photo || t.gate.StillFor() < handPatience || r.covered.Len() > mostCovered):
		t.setTrouble(troubleCovered, r.covered)
	case !ok:
		t.setTrouble(troubleUnexpected, points.Set{})
	default:
		if t.opts.Turn != nil {
			pos = pos.WithTurn(*t.opts.Turn)
		}
		if shot.Covered = r.covered; !t.opts.ReadStart && wrong.Empty() {
			pos = xiangqi.Start()
		}
		t.newGame(shot, decode.Start(pos, t.opts.Turn == nil), r.placement)
	}
}

func (t *Tracker) tellStart() {
	e := Event{Kind: EventStart}
	if t.board.lattice.Mirrored() {
		e.Code, e.Reason = CodeMirrored, "the picture is mirrored, which is corrected for"
	}
	t.note(e)
}

// restart begins a new game if the pieces stand where they start one, with either colour at either end.
func (t *Tracker) restart(shot *evidence.Shot, r *wholeReading) bool {
	const mostWrong = 1 // the last piece may be on its way
	start, now := xiangqi.Start().Placement(), xiangqi.Start().Placement()
	occupied := points.Occupied(r.placement)
	if occupied.Xor(points.Occupied(start)).Without(r.outside).Len() > mostWrong {
		return false
	}
	current := t.sheet.Board().Placement()
	switch wrong := r.mismatches(start); {
	case wrong.Len() > mostWrong:
		shot = evidence.NewShot(shot.Lattice.HalfTurn(), shot.Image)
		var ok bool
		if r, ok = t.read(shot); !ok || r.mismatches(start).Len() > mostWrong {
			return false
		}
		slices.Reverse(now[:])
	case t.sheet.Blank() && wrong.Empty() && current != start:
	case r.mismatches(current).Len() <= mostWrong+pointsOfTwoPlies/2:
		return false // the game has hardly left it, so this is some other disorder
	}
	shot.Covered = r.mismatches(start)
	t.newGame(shot, decode.Start(xiangqi.Start(), false), now)
	return true
}

// newGame ends the game, and starts another whose start is seen in a shot of the
// latest frame. now is what stands on the board, with its ends as they were.
func (t *Tracker) newGame(shot *evidence.Shot, start *decode.Step, now xiangqi.Placement) {
	t.dropTidying(now)
	t.openSheet(start)
	t.accept(shot, decode.NewBeam(start))
	t.tellStart()
}

// dropTidying withdraws the last steps of a game that has ended, if they were its pieces being put back.
func (t *Tracker) dropTidying(now xiangqi.Placement) {
	const reason = "the board was set up afresh"
	// From one photo to the next, nothing was seen of it.
	unseen := t.photo && t.tentative == nil && len(t.pending) == 0
	first := slices.IndexFunc(t.pending, func(e scoresheet.Entry) bool { return !e.Regular(t.opts.Casual) || scoresheet.Homeward(e.Step) })
	for first >= 0 && len(t.pending) > first {
		t.withdraw(CodeTidied, reason)
	}
	if t.commit(len(t.pending)); unseen {
		return
	}
	for _, e := range t.sheet.DropTidying(now) {
		t.emit(withdrawal(e, CodeTidied, reason))
	}
	t.decide(t.Game().Outcome()) // in a casual game, tidying up may have passed for overlooking a mate
}

// openSheet files the current game, unless it is blank, and opens the next.
func (t *Tracker) openSheet(start *decode.Step) {
	if t.advised = (xiangqi.Outcome{}); t.sheet.Blank() {
		t.sheet.Restart(start)
		return
	}
	t.sheet.Close()
	t.finished, t.sheet = append(t.finished, t.sheet), scoresheet.New(start)
}
