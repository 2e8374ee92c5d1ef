package vision

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// differs is the cost from which a reading disagrees with a position about where
// a side's pieces stand, even with the benefit of the doubt.
const differs = 2.5

// read reads the whole position. Points beyond the picture's edge are unknown, but
// do not count as covered.
func (t *Tracker) read(s *shot) (*tariff, bool) {
	reading, err := Read(s.board, s.img, &ReadOptions{Set: t.opts.Set})
	if err != nil {
		return nil, false
	}
	read := readTariff(reading)
	outside, _ := squaresOutside(s.board, s.img)
	for sq := range outside {
		read.covered[sq] = read.covered[sq] && !outside[sq]
	}
	read.near = read.covered.grown()
	return read, true
}

// mismatches lists the points at which a reading rules out pos.
func mismatches(read *tariff, pos xiangqi.Position) []xiangqi.Square {
	held := pos.Placement()
	wrong := read.trusting(&held, nil, nil).wrong(pos, differs)
	return wrong.list()
}

// audit lets a reading of the position weigh in where close lines disagree about
// it. A comparison cannot, once the points in question have stopped changing.
func (t *Tracker) audit(s *shot, lines beam) beam {
	const rival, weight = 4, 0.3
	best := lines[0].last.after.Placement()
	if !slices.ContainsFunc(lines, func(l line) bool { return l.cost < rival && l.last.after.Placement() != best }) {
		return lines
	}
	read, ok := t.read(s)
	if !ok {
		return lines
	}
	for i := range lines {
		lines[i].cost += weight * read.misfit(lines[i].last.after)
	}
	return lines.pruned()
}

// recover explains a shot by reading its position. compared is the comparison
// that failed to explain it, or nil if there was nothing to compare it with.
func (t *Tracker) recover(s *shot, compared *verdict, photo bool) {
	const slack = 1 // points that may be misread
	read, ok := t.read(s)
	if !ok {
		t.setTrouble(EventLost, nil, "the board lies outside the picture")
		return
	}
	t.view.covered, t.view.near = read.covered, read.near
	first, before := t.main.reference == nil, t.main.lines[0].last

	tariffOf := func(l *line) *tariff {
		if compared == nil {
			held := l.last.after.Placement()
			return read.trusting(&held, nil, nil)
		}
		return read.trusting(&l.held, compared.tariff, &compared.still)
	}
	lines := t.main.lines
	if compared != nil {
		lines = compared.from
	}
	lines = t.search(moment{at: t.now, photo: true}).extend(lines, tariffOf)
	v := newVerdict(before, lines, tariffOf(&lines[0]))
	wrong := v.tariff.wrong(lines[0].last.after, differs)
	if compared != nil { // what was misread all along is no news
		for sq := range wrong {
			wrong[sq] = wrong[sq] && !compared.still[sq]
		}
	}
	points := wrong.list()
	explained := len(points) == 0 && v.plausible(t.opts.Casual)
	if len(points) == 1 && len(v.lacking) == 0 && t.aside == nil && !first {
		// One odd point does not outweigh proper moves that account for all the rest.
		explained = len(v.added) > 0 && v.undone == 0 && v.irregular(t.opts.Casual) == 0
	}
	explained = explained && !t.setUpAfresh(v)

	switch start := xiangqi.Start(); {
	case first && t.begin(s, read, v, explained):
	case !first && explained:
		t.accept(s, lines)
	case len(mismatches(read, start)) <= slack && len(mismatches(read, before.after)) > 2*slack+1 && read.covered.empty():
		t.newGame(s, firstStep(start, false))
	case len(mismatches(read.halfTurn(), start)) <= slack && read.covered.empty() && !first:
		t.newGame(newShot(s.board.HalfTurn(), s.img), firstStep(start, false)) // the players have changed colours
	case t.followAside(s, photo):
	default:
		t.setAside(s, v, points)
	}
}

// begin takes the first reference if the shot shows the expected position, or one
// close enough that the reading is the likelier to be wrong.
func (t *Tracker) begin(s *shot, read *tariff, v *verdict, explained bool) bool {
	const slack = 5
	expected := t.main.lines[0].last
	if expected.after == (xiangqi.Position{}) {
		pos, ok := playable(read.cheapest(expected.after))
		if ok = ok && read.covered.empty(); ok {
			if t.opts.Turn != nil {
				pos = pos.WithTurn(*t.opts.Turn)
			}
			t.newGame(s, firstStep(pos, t.opts.Turn == nil))
		}
		return ok
	}
	points := mismatches(read, expected.after)
	lines := t.main.lines
	if explained && v.irregular(t.opts.Casual) == 0 && v.undone == 0 {
		lines, points = v.lines, nil // the first moves were made before the first frame
	}
	if len(points) > slack {
		return false
	}
	t.accept(s, lines)
	t.note(Event{Kind: EventStart})
	if len(points) > 0 {
		t.note(Event{Kind: EventUnclear, Points: points, Reason: "the board seems to differ from the given position, which is trusted"})
	}
	return true
}

// playable returns a position with the placement if that has both generals.
func playable(placement xiangqi.Placement) (xiangqi.Position, bool) {
	pos := xiangqi.NewPosition(placement, xiangqi.Red)
	if pos.InCheck(xiangqi.Black) {
		pos = pos.WithTurn(xiangqi.Black)
	}
	has := func(side xiangqi.Side) bool {
		return slices.Contains(placement[:], xiangqi.NewPiece(side, xiangqi.General))
	}
	return pos, has(xiangqi.Red) && has(xiangqi.Black)
}

// setAside keeps a position that nothing explains, in case play goes on from it.
// Until then the game stands, since the pieces may only be in disorder for a while.
func (t *Tracker) setAside(s *shot, v *verdict, points []xiangqi.Square) {
	last := t.main.lines[0].last
	if t.aside != nil {
		t.backlog.recycle(t.aside.reference.img)
		t.aside = nil
	}
	if !v.clear() {
		t.setTrouble(EventOccluded, v.tariff.covered.list(), "something covers the board")
		return
	}
	if pos, ok := playable(v.tariff.cheapest(last.after)); ok {
		t.aside = &thread{t.keep(s), newBeam(last.setUp(pos, true))}
	}
	if t.main.reference == nil {
		t.setTrouble(EventUnclear, nil, "the board does not show the expected position")
	} else {
		t.setTrouble(EventUnclear, points, "no moves explain the change")
	}
}

// followAside reports whether a shot follows from the position that was set aside.
// A proper move adopts that position, and a piece in hand leaves it waiting.
func (t *Tracker) followAside(s *shot, photo bool) bool {
	if t.aside == nil {
		return false
	}
	next, err := t.aside.reference.follow(s.img)
	if err != nil {
		return false
	}
	v := t.compare(t.aside.reference, t.aside.lines, next, moment{at: t.now, photo: photo})
	if !v.plausible(t.opts.Casual) || v.undone > 0 || v.irregular(t.opts.Casual) > 0 {
		return false
	}
	if len(v.added) == 0 {
		return !photo && len(v.lacking) > 0
	}
	t.adoptAside()
	if next, err = t.main.reference.follow(s.img); err == nil {
		t.watch(next)
		t.judge(next, photo)
	}
	return true
}

// underWay reports whether the game has begun and is not over.
func (t *Tracker) underWay() bool { return t.main.lines[0].last.depth > 0 && !t.ledger.outcome.Over() }

// goOnWithout gives up the pieces that have been missing for some plies, unless a
// reading finds them in their places after all.
func (t *Tracker) goOnWithout(s *shot, v *verdict) {
	last := v.lines[0].last
	placement := last.after.Placement()
	if read, ok := t.read(s); ok {
		for _, sq := range v.lacking {
			if read.cost[sq][xiangqi.NoPiece] == 0 {
				placement[sq] = xiangqi.NoPiece
			}
		}
	}
	if pos, ok := playable(placement); ok && placement != last.after.Placement() {
		v.lines = newBeam(last.setUp(pos.WithTurn(last.after.Turn()), false))
	}
	t.accept(s, v.lines)
}

// adoptAside goes on from the position that was set aside: as a new game if the old
// one is over or has not begun.
func (t *Tracker) adoptAside() {
	aside := t.aside
	if !t.underWay() {
		t.newGame(aside.reference, firstStep(aside.lines[0].last.after, true))
		return
	}
	if t.main.reference == nil {
		t.note(Event{Kind: EventStart})
	}
	t.accept(aside.reference, aside.lines)
	t.announce(true)
}

// newGame closes the record, and opens another whose start is seen in s.
func (t *Tracker) newGame(s *shot, start *step) {
	// What was odd at the end of the old game was its pieces being put back.
	for n := len(t.ledger.entries); n > t.ledger.committed && !t.ledger.last().regular(t.opts.Casual); n-- {
		t.retract("the board was set up afresh")
	}
	t.commit(len(t.ledger.entries))
	t.ledger.open(start)
	t.accept(s, newBeam(start))
	t.note(Event{Kind: EventStart})
}

// halfTurn returns the tariff for the board with Red's and Black's ends exchanged.
func (t *tariff) halfTurn() *tariff {
	turned := *t
	slices.Reverse(turned.cost[:])
	slices.Reverse(turned.covered[:])
	slices.Reverse(turned.near[:])
	return &turned
}
