package decode

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// An Opening says how the position in the first frame is to be found. By default it is the
// start position if the board shows that, and otherwise read as it stands.
type Opening struct {
	// Given says that it is the known one, or follows from that by a few plies.
	Given bool
	// Read says that it is to be read, whatever it is.
	Read bool
	// Turn is the side to move in a position that is read, or nil if the first move is to tell.
	Turn *xiangqi.Side
}

// A reading is the evidence from which a game's start was taken, so that later evidence can be weighed against it.
type reading struct {
	costs points.Costs
	doubt float64
}

const (
	// A position of its own costs more than the start position: costOwnPosition, and costOwnPoint for each point at which
	// the two differ. That is more than a doubtful point charges, so that only a sure reading overrules the start position.
	costOwnPosition = 2
	costOwnPoint    = 4
	// mostCovered is how many points may be covered when a game is first seen: a hand's worth.
	mostCovered = 12
	// mostUnderGlare is how many covered points are too few for a hand, so that there is no waiting for it to go.
	mostUnderGlare = 2
	// mostMisread is at how many points a given position is trusted against the picture.
	mostMisread = 5
)

// Restart forgets all accounts, and waits for a first position again.
func (d *Decoder) Restart(first *Action, start Opening) {
	d.beam, d.start, d.begun, d.pinned = []hypothesis{{last: first, shown: first.Step.Placement()}}, start, false, first.Depth
}

// Opening returns how the first position is to be found.
func (d *Decoder) Opening() Opening { return d.start }

// begin takes the first position from the latest frame, if that shows enough.
func (d *Decoder) begin() {
	v, h := d.board.view(false), &d.beam[0]
	covered := v.hidden.Without(d.frame.Outside).Len()
	if covered > mostCovered || v.hidden == points.Board {
		return
	}
	d.countChanges()
	d.changedAt = d.frame.Time
	if d.start.Given {
		d.beginAsGiven()
		return
	}
	start, read := xiangqi.Start(), d.readGame(h.last, v, d.start.Turn)
	own := float64(costOwnPosition)
	for sq, piece := range v.placement(start.Placement(), 0) {
		if piece != start.At(xiangqi.Square(sq)) {
			own += costOwnPoint
		}
	}
	switch {
	case covered > 0 && d.frame.Busy:
		return
	case !d.start.Read && v.charge.Total(start.Placement()) < own:
		h.last = d.newGame(h.last, Start(start, false))
	case read != nil && (covered <= mostUnderGlare || d.longestSeen() >= Patience):
		h.last = read
	default:
		return
	}
	d.begun, h.shown = true, h.last.Step.Placement()
	v.trust(h.shown)
}

// longestSeen returns for how long some point has been in view unchanged.
func (d *Decoder) longestSeen() (age time.Duration) {
	for i := range d.board.points {
		age = max(age, d.board.points[i].age)
	}
	return age
}

// beginAsGiven goes on from the given position, by any plies that were missed. If the board nearly shows
// the result, that is trusted. Otherwise the pieces are astray until they show some position to play from.
func (d *Decoder) beginAsGiven() {
	first := d.beam[0]
	d.begun, d.frame.Gap, d.frame.Photo = true, true, false
	for _, p := range d.board.views[0].points {
		p.same, p.afterGap = 0, true
	}
	d.board.views[0].stale = points.Board
	d.score()
	d.search()
	d.beam = slices.DeleteFunc(d.beam, func(h hypothesis) bool {
		added, _ := h.last.Since(first.last)
		missing, others := d.board.views[0].faults(h.last.Step.Placement())
		// Plies that leave points unexplained are no better than a misreading.
		return len(added) > 0 && (!missing.Or(others).Empty() || slices.ContainsFunc(added, func(a *Action) bool { return !a.IsMove() }))
	})
	d.beam = append(d.beam, first)
	d.score()
	d.prune()
	missing, others := d.Faults(d.Best())
	if d.Differing = missing.Or(others); d.Differing.Len() <= mostMisread {
		if d.Best().Is(first.last) {
			d.board.views[0].trust(first.shown)
		}
		return
	}
	first.astray, first.open = true, costAstray
	d.beam, d.Differing, d.cut = []hypothesis{first}, points.Set{}, true
	d.search()
}

// readGame returns the action that begins a game after last from the position in a view, or nil if that cannot be played from.
func (d *Decoder) readGame(last *Action, v *view, turn *xiangqi.Side) *Action {
	pos, ok := playable(v.placement(xiangqi.Placement{}, 0))
	if !ok {
		return nil
	}
	if turn != nil {
		pos = pos.WithTurn(*turn)
	}
	r := &reading{costs: v.charge, doubt: d.doubt}
	if !v.hidden.Empty() || pos.Validate() != nil {
		r.doubt = max(r.doubt, 0.5)
	}
	a := d.newGame(last, Start(pos, turn == nil))
	a.reading = r
	return a
}

// readStart returns the action that began a's game, if that was read from a picture and is recent enough to be changed.
func (d *Decoder) readStart(a *Action) *Action {
	for first := a; a.reading != nil && !d.Pinned(first) && a.Depth-first.Depth < lag; first = first.Prev {
		if first.Verb == Begin {
			return first
		}
	}
	return nil
}

// from returns a's game, which began with first, as it would have gone from another placement, or nil if it cannot have.
func (a *Action) from(first *Action, start xiangqi.Placement, r *reading) *Action {
	pos, ok := playable(start)
	if !ok || start == first.Step.Placement() {
		return nil
	}
	if !first.Step.AnyTurn {
		pos = pos.WithTurn(first.Step.After.Turn())
	}
	other := first.Prev.Open(Begin, first.Game, Start(pos, first.Step.AnyTurn), first.Time)
	other.reading = r
	return a.Rebased(first, other)
}

// reread returns h's game as it would have gone from another start, and the cost of that start. It
// changes the pieces that a fresh reading contradicts more surely than the first reading showed them.
func (d *Decoder) reread(h *hypothesis) (last *Action, cost float64) {
	first := d.readStart(h.last)
	if first == nil || !d.frame.Read {
		return nil, 0
	}
	v, start, origin := d.board.view(h.turned), first.Step.Placement(), h.last.Step.origins()
	r := &reading{costs: first.reading.costs, doubt: d.doubt}
	for sq, piece := range h.last.Step.Placement() {
		if from, seen := origin[sq], v.points[sq].likeliest(); from < xiangqi.NumSquares {
			if price := r.costs[from][seen]; price+misfit < v.charge[sq][piece] {
				start[from], cost = seen, cost+price
			}
			r.costs[from] = v.charge[sq]
		}
	}
	return h.last.from(first, start, r), cost
}

// rename takes an illegal move that has come to rest for a sign that its piece was misread at the start, if that is
// likelier. A set has only so many of each kind, so another piece may have to give up that name.
func (d *Decoder) rename() {
	last := d.Best()
	first := d.readStart(last)
	if first == nil || first.reading.doubt == 0 || !last.IsMove() || last.Step.Rule == 0 || Waivable(last.Step.Rule) || d.Astray() || d.Support(last) != Rested {
		return
	}
	at, costs := last.Step.origins()[last.Step.Move.To], &first.reading.costs
	if at == xiangqi.NumSquares {
		return
	}
	var best *Action
	least, was := costIllegal-costLegal, first.Step.After.At(at)
	try := func(start xiangqi.Placement) {
		cost := costs.Total(start) - costs.Total(first.Step.Placement())
		if cost >= least {
			return
		}
		if other := last.from(first, start, first.reading); other != nil && other.Step.Rule == 0 &&
			other.Prev.lawfulAs(last.Prev, first.Depth) && other.Step.After.Validate() == nil {
			best, least = other, cost
		}
	}
	for kind := xiangqi.General; kind <= xiangqi.Soldier; kind++ {
		start := first.Step.Placement()
		start[at] = xiangqi.NewPiece(was.Side(), kind)
		try(start)
		for sq, piece := range first.Step.Placement() {
			for other, instead := start, xiangqi.General; piece == start[at] && piece != was && instead <= xiangqi.Soldier; instead++ {
				other[sq] = xiangqi.NewPiece(was.Side(), instead)
				try(other)
			}
		}
	}
	if best != nil {
		d.replace(best, true)
	}
}

// origins returns for each point where its content stood at the start, or NumSquares if a move or a set-up has left it empty.
func (s *Step) origins() (origin [xiangqi.NumSquares]xiangqi.Square) {
	if s.Prev == nil {
		for sq := range origin {
			origin[sq] = xiangqi.Square(sq)
		}
		return origin
	}
	if origin = s.Prev.origins(); s.IsMove() {
		origin[s.Move.To], origin[s.Move.From] = origin[s.Move.From], xiangqi.NumSquares
		return origin
	}
	for sq := range origin {
		origin[sq] = xiangqi.NumSquares
	}
	return origin
}
