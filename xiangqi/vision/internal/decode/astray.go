package decode

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// What it costs that the pieces are not played with. A hypothesis that is astray claims no position. It pays for each
// point that changes, and a little more for a piece that goes home than a legal move costs.
const (
	// costStop is for leaving off play after a pause, and costStopAtOnce without one: a game's last move is
	// followed by a pause, while someone who tidies goes straight on.
	costStop       = 4
	costStopAtOnce = 7
	pause          = 5 * time.Second

	// costAstray stands for as long as no position is claimed.
	costAstray = 6

	costVacated    = 1.2
	costGoneHome   = 2.5
	costMisplaced  = 6
	costUnfollowed = 3.5 // in place of that after a gap, in which more may have been played than any search finds

	// costIdle is for each second in which nothing changes, from idleFrom to idleUntil.
	costIdle            = 0.6
	idleFrom, idleUntil = 3 * time.Second, 13 * time.Second
)

// What it costs to take up play again, at each kind of position. Those over costAstray need a move, or a rest, to be believed.
const (
	costAsItWas  = 1
	costKnown    = 3 // an earlier position of the game, or the end of an earlier game
	costSetUp    = 6.7
	costOwnStart = 8 // a new game from any but the start position
	// costUnlikely is added for a position that no game reaches, and for one that looks half tidied.
	costUnlikely = 6
	// costAlready is added to a move that was made before the position it follows was seen.
	costAlready = 4.5
	// costLost is for going on without a piece that both players have seen missing. It is under costMissing.
	costLost = 3
)

// chargeAstray lets the best hypotheses go astray, and charges all that are for the changes of the latest frame.
func (d *Decoder) chargeAstray(dt time.Duration) {
	const (
		fewest = 6  // hypotheses that may go astray
		sudden = 12 // points that change at once at a cut
	)
	cost, changes := d.countChanges()
	still := d.frame.Time - d.changedAt
	if idleFrom < still && still <= idleUntil {
		cost += costIdle * dt.Seconds()
	}
	d.moved = d.moved || d.frame.Cut
	d.cut = d.cut || d.frame.Cut || changes > sudden && !d.frame.Photo
	if d.frame.Cut {
		for i := range d.beam {
			d.beam[i].turned = false // the camera's ends are now those that the pieces show
		}
	}
	if changes > 0 {
		d.amended = false
		stop := float64(costStop)
		if still < pause && !d.frame.Photo && !d.frame.Gap {
			stop = costStopAtOnce
		}
		for _, h := range d.beam[:min(len(d.beam), fewest)] {
			if !h.astray {
				h.astray, h.paid = true, h.paid+stop
				d.beam = append(d.beam, h)
			}
		}
		d.changedAt = d.frame.Time
	}
	for i := range d.beam {
		if d.beam[i].astray {
			d.beam[i].paid += cost
		}
	}
}

// countChanges returns how many points have been seen to change their content, and what that costs a hypothesis that is astray.
func (d *Decoder) countChanges() (cost float64, changes int) {
	const changed = 3 // what the old content must cost
	start, misplaced := xiangqi.Start().Placement(), float64(costMisplaced)
	if d.frame.Gap {
		misplaced = costUnfollowed
	}
	for sq := range d.board.points {
		p := &d.board.points[sq]
		if p.counted || !p.visible || p.held {
			continue
		}
		if p.counted = true; p.costs[p.content] < changed {
			continue
		}
		p.content, p.emptied, changes = p.likeliest(), d.Best().Step.Ply, changes+1
		if p.content == xiangqi.NoPiece {
			cost += costVacated
			continue
		}
		cost += min(costGoneHome+min(p.costs[start[sq]], p.costs[start[len(start)-1-sq]]), misplaced)
	}
	return cost, changes
}

// departures returns the branches that begin with something other than a move.
func (d *Decoder) departures() (branches []branch) {
	const fewest = 4 // hypotheses from which play is taken up again
	var astray []hypothesis
	for _, h := range d.beam {
		if h.astray {
			astray = append(astray, h)
		}
	}
	slices.SortStableFunc(astray, func(a, b hypothesis) int { return int(1000 * (a.paid - b.paid)) })
	offer := func(h hypothesis, last *Action, turned bool, cost, toll float64) {
		h.last, h.turned, h.astray, h.paid = last, turned, false, h.paid+cost
		for sq := range h.shown {
			h.shown[sq] = unknown
		}
		if h.open = d.open(&h); h.open <= 2*maxDepth*limit {
			branches = append(branches, branch{hypothesis: h, toll: toll})
		}
	}
	for _, h := range astray[:min(len(astray), fewest)] {
		for _, turned := range []bool{h.turned, !h.turned} {
			d.resumptions(h, turned, offer)
		}
	}
	if h, before := d.beam[0], d.beforeCut; d.frame.Cut {
		// What was shown since the last cut may have been another table, on which the same opening was played.
		if before != nil && before.Game == h.last.Game && before.Depth >= max(d.pinned, h.last.Depth-lag+maxDepth) && h.last.Includes(before) {
			offer(h, before, false, costKnown, 0)
		}
		d.beforeCut = h.last
	}
	if h := d.beam[0]; !h.astray && !d.amended {
		if last := d.withoutLost(&h); last != nil {
			offer(h, last, h.turned, costLost, 0)
		}
		if last, cost := d.reread(&h); last != nil {
			offer(h, last, h.turned, cost, 0)
		}
	}
	return branches
}

// resumptions offers the ways in which play may be taken up again after h.
func (d *Decoder) resumptions(h hypothesis, turned bool, offer func(h hypothesis, last *Action, turned bool, cost, toll float64)) {
	const (
		benefit       = 2 // of the doubt, for what the game has on a point
		openingPoints = 6 // that three plies change
	)
	v, last, now := d.board.view(turned), h.last, d.frame.Time
	if !d.frame.Busy || d.frame.Gap { // a hand may hide just what has changed, and plies that change it back would then go unseen
		offer(h, last, turned, costAsItWas, 0)
	}
	if start := xiangqi.Start(); last.Played.Depth > 0 || last.Step.Placement() != start.Placement() || d.over(last) {
		offer(h, d.newGame(last, Start(start, false)), turned, 0, costAlready)
	}
	for game, g := range d.Games {
		if d.cut && game != last.Game && !g.Over && g.End.Depth > 0 {
			offer(h, last.Open(Return, game, g.End, now), turned, costKnown, 0)
		}
	}
	if d.frame.Busy || h.cost() > d.beam[0].cost()+costAstray {
		return // the rest need a clear view, and are not worth their time while the game explains it
	}
	if step := v.earlier(last); step != nil {
		offer(h, d.afresh(last.GoTo(step, now)), turned, costKnown, costAlready)
	}
	pos, ok := playable(v.placement(last.Step.Placement(), benefit))
	if changed := points.Differing(pos.Placement(), last.Step.Placement()); !ok || changed.Len() <= 2 && changed.And(points.Occupied(pos.Placement())).Empty() {
		return // a piece or two are only missing
	}
	odd := 0.0
	if pos.Validate() != nil {
		odd += costUnlikely
	}
	if last.Step.Depth > 0 && Tidying(last.Step.Placement(), pos.Placement()) {
		odd += costUnlikely
	}
	if points.Differing(pos.Placement(), xiangqi.Start().Placement()).Len() <= openingPoints {
		odd += 2 * costUnlikely // it is an opening, or the pieces are not all set up yet
	}
	underWay := last.Step.Depth > 0 && !last.GoingOver && !d.over(last) && turned == h.turned
	if !underWay || d.moved || d.cut && !mayLeadTo(last.Step.Placement(), pos.Placement()) {
		if begun := d.readGame(last, v, nil); begun != nil {
			offer(h, begun, turned, costOwnStart+odd, costAlready)
		}
		odd += costUnlikely / 2
	}
	if underWay {
		offer(h, last.Play(last.Step.SetUp(pos, true), now), turned, costSetUp+odd, costAlready)
	}
}

func (d *Decoder) over(a *Action) bool { return a.Game < len(d.Games) && d.Games[a.Game].Over }

// newGame returns the action that begins a game after last. One without a move or a result gives up its place.
func (d *Decoder) newGame(last *Action, start *Step) *Action {
	game := last.Game
	if last.Played.Depth > 0 || d.over(last) {
		game = last.games
	}
	return last.Open(Begin, game, start, d.frame.Time)
}

// afresh begins a new game if the players have gone all the way back to the start position.
func (d *Decoder) afresh(last *Action) *Action {
	if (last.GoingOver || d.over(last)) && last.Step.Placement() == xiangqi.Start().Placement() {
		for (last.Verb == Back || last.Verb == Play) && last.Time == d.frame.Time && last.Prev.Verb != Begin { // nobody saw those steps
			last = last.Prev
		}
		return d.newGame(last, Start(xiangqi.Start(), false))
	}
	return last
}

// earlier returns the step of a game, other than the last, that fits the view best, if any nearly does.
// Players who go over a game set such positions up at once.
func (v *view) earlier(last *Action) (found *Step) {
	least := float64(costMissing + costKnown)
	for _, end := range []*Step{last.Step, last.Played} {
		for step := end; step != nil; step = step.Prev {
			if cost := v.charge.Total(step.Placement()); cost < least && step.Placement() != last.Step.Placement() {
				found, least = step, cost
			}
		}
	}
	return found
}

// withoutLost returns the set-up that gives up the pieces which have been missing through a move and its reply, or nil.
func (d *Decoder) withoutLost(h *hypothesis) *Action {
	const patience = 3 // plies: it may have gone with the first
	v, step := d.board.view(h.turned), h.last.Step
	placement := step.Placement()
	missing, _ := v.faults(placement)
	for sq := range missing.All() {
		if p := v.points[sq]; step.Ply >= p.emptied+patience && step.Ancestor(step.Depth-patience).After.At(sq) == placement[sq] && (d.frame.Photo || p.age > Patience) {
			placement[sq] = xiangqi.NoPiece
		}
	}
	if pos, ok := playable(placement); ok && placement != step.Placement() {
		return h.last.Play(step.SetUp(pos.WithTurn(step.After.Turn()), false), d.frame.Time)
	}
	return nil
}

// playable returns a position with the placement if that has each general on his own half of the board.
func playable(placement xiangqi.Placement) (xiangqi.Position, bool) {
	pos := xiangqi.NewPosition(placement, xiangqi.Red)
	if pos.InCheck(xiangqi.Black) {
		pos = pos.WithTurn(xiangqi.Black)
	}
	const half = xiangqi.NumSquares / 2
	return pos, slices.Contains(placement[:half], xiangqi.NewPiece(xiangqi.Red, xiangqi.General)) &&
		slices.Contains(placement[half:], xiangqi.NewPiece(xiangqi.Black, xiangqi.General))
}

// mayLeadTo reports whether some more plies may lead from one placement to another: no piece is added, and few differ.
func mayLeadTo(from, to xiangqi.Placement) bool {
	const mostChanged = 2 * maxDepth
	var gained [len(points.Contents{})]int
	for sq := range from {
		gained[to[sq]]++
		gained[from[sq]]--
	}
	return slices.Max(gained[1:]) <= 0 && points.Differing(from, to).Len() <= mostChanged
}

// Tidying reports whether a change of placement looks like the pieces being put back or put away:
// most of those that arrived stand where they start a game, with either colour at either end, or
// several left and none arrived.
func Tidying(from, to xiangqi.Placement) bool {
	const several = 3 // more than two hands hold
	changed := points.Differing(from, to)
	arrived := changed.And(points.Occupied(to))
	if arrived.Empty() {
		return changed.Len() >= several
	}
	setUp := xiangqi.Start().Placement()
	home := arrived.Without(points.Differing(to, setUp)).Len()
	slices.Reverse(setUp[:])
	home = max(home, arrived.Without(points.Differing(to, setUp)).Len())
	return 2*home > arrived.Len()
}
