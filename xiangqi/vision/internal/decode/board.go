package decode

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Frame is what one picture adds to those before it. Its points are the camera's, whichever end is Red's.
type Frame struct {
	Time  time.Duration
	Photo bool // it stands alone
	// Sightings are the points that look other than they did. Any other that is in view looks as at its last sighting.
	Sightings []Sighting
	// Hidden are the points that are out of view, and Touched those next to a hand.
	Hidden, Touched points.Set
	// Outside are those of the hidden ones that lie beyond the picture's edge.
	Outside points.Set
	// Busy says that a hand is at work.
	Busy bool
	// Gap says that play may have gone on unseen, and Cut that this may be another board.
	Gap, Cut bool
	// Read says that the whole position was read afresh, and Doubt is the probability that some point of it is wrong.
	Read  bool
	Doubt float64
}

// A Sighting is a new look of one point. It holds until the next, and is scored once however many frames show it.
type Sighting struct {
	Square xiangqi.Square
	Costs  points.Contents
	// Same is the log-odds, by the pixels alone, that the point holds what it did.
	Same float64
	// Rest is how long it has looked so already.
	Rest time.Duration
}

// What a point can charge.
const (
	// limit lets a point outweigh two plies and not three, so that no misjudged point overrules all else.
	limit = 10
	// limitHeld is for a point that has been next to a hand ever since its sighting: the piece may be in the air.
	// It grows by limitGrowth each second that the piece stays.
	limitHeld, limitGrowth = 3, 3
	// A piece that is missing from its point may be in someone's hand. While one is at work that costs
	// less than costLegal, so that no move to a hidden point is preferred.
	costLifted  = 2.5
	costMissing = 7
	// costUnchanged is for changing what stands on a point whose pixels have not changed.
	costUnchanged = 7
	// costUntouched is for a piece that passes through a point, or is replaced by its like, while that is in view and unchanged.
	costUntouched = 5
)

// Patience is how long a piece may be in someone's hand, or fingers on it, before it counts as missing or as put down.
const Patience = 4 * time.Second

// A point is what the frames so far say about one point.
type point struct {
	square xiangqi.Square  // as the camera has it
	costs  points.Contents // of its last sighting
	same   float64
	age    time.Duration // for which that has been in view
	clear  time.Duration // for which it has been in view and untouched, without a break
	paid   float64       // the share of its charge that the hypotheses have paid

	// seenAt is when it was last in view, and formerly when that was before its last sighting.
	seenAt, formerly time.Duration

	sighted, visible bool
	held             bool // touched ever since its sighting
	watched          bool // its sighting came in the course of a video
	afterGap         bool // or after a gap
	fresh            bool // sighted in the latest frame
	undisturbed      bool // in view and unchanged in the latest frame and the one before

	content xiangqi.Piece // the likeliest, as of its last sighting that was not held
	counted bool          // that is the last sighting
	emptied int           // the ply at which that was
}

// A view is the board of the latest frame, with one of its ends taken for Red's.
type view struct {
	charge points.Costs
	points [xiangqi.NumSquares]*point
	hidden points.Set
	stale  points.Set  // sighted after a gap
	kept   *points.Set // a copy of that
}

// keepHidden returns the hidden points as a set that never changes.
func (v *view) keepHidden() *points.Set {
	if v.kept == nil || *v.kept != v.hidden {
		v.kept = new(v.hidden)
	}
	return v.kept
}

// A board holds the sightings.
type board struct {
	points [xiangqi.NumSquares]point
	views  [2]view // as the camera has it, and turned
}

// take applies a frame, which came dt after the one before, and reports whether any point has news.
func (b *board) take(f *Frame, dt time.Duration) (news bool) {
	for sq := range b.points {
		p := &b.points[sq]
		visible := p.sighted && !f.Hidden[sq]
		news = news || visible && !p.visible
		// A piece may have come to a bare point and been lifted again while that was hidden.
		bared := visible && !p.visible && p.costs[xiangqi.NoPiece] == 0 && f.Busy
		if bared {
			p.age, p.paid, p.same, p.watched = 0, 0, 0, true
		}
		p.fresh, p.undisturbed, p.visible = bared, visible && p.visible && !f.Photo && !f.Gap, visible
		if p.clear += dt; !visible || f.Touched[sq] {
			p.clear = 0
		}
		if visible {
			p.age += dt
		}
	}
	for _, s := range f.Sightings {
		p := &b.points[s.Square]
		*p = point{formerly: p.seenAt, costs: s.Costs, same: s.Same, sighted: true, visible: true, fresh: true, afterGap: f.Gap, watched: !f.Photo && !f.Gap && !f.Read, held: f.Touched[s.Square], content: p.content, emptied: p.emptied}
		if p.costs.Normalize(limit); !p.held {
			p.age, p.clear = s.Rest, s.Rest
		}
		news = true
	}
	for sq := range b.points {
		p := &b.points[sq]
		p.square, p.held = xiangqi.Square(sq), p.held && f.Touched[sq] && f.Busy && p.age < Patience
		if p.visible {
			p.seenAt = f.Time
		}
		charge := p.charge(f.Busy)
		news = news || p.visible && charge != b.views[0].charge[sq]
		for turned, at := range [2]int{sq, xiangqi.NumSquares - 1 - sq} {
			v := &b.views[turned]
			v.charge[at], v.points[at], v.hidden[at], v.stale[at] = charge, p, !p.visible, p.afterGap
		}
	}
	return news
}

// charge returns what each content of the point costs now. Being hidden is no evidence at all.
func (p *point) charge(busy bool) (c points.Contents) {
	most := float64(limit)
	switch empty := p.costs[xiangqi.NoPiece] == 0; {
	case !p.visible:
		return c
	case empty && (p.held || busy && p.age < Patience):
		most = costLifted
	case empty && p.watched:
		most = min(costLifted+limitGrowth*p.age.Seconds()/2, costMissing)
	case empty:
		most = costMissing
	case p.held:
		most = min(limitHeld+limitGrowth*p.age.Seconds(), costMissing)
	}
	for piece, cost := range &p.costs {
		c[piece] = min(cost, most)
	}
	return c
}

// unknown is what a point held by a hypothesis that claimed no position.
const unknown = xiangqi.Piece(len(points.Contents{}))

// change returns the cost of the point holding now something, where it held was when it was last in view.
func (p *point) change(was, now xiangqi.Piece) float64 {
	switch {
	case !p.visible || p.held || was == unknown || was == now:
		return 0
	case p.fresh && was != xiangqi.NoPiece && now != xiangqi.NoPiece:
		return p.same // which speaks for a capture if it is under 0
	case p.fresh:
		return max(0, p.same)
	}
	// If what it held did not fit the sighting, that this has not changed says little.
	return max(0, costUnchanged-p.costs[was])
}

// due returns the share of its charge that the point adds to each hypothesis for good. A sighting counts in full once it
// has lasted a while longer than hold: until then it may show a move in the making.
func (p *point) due(hold time.Duration, photo bool) float64 {
	const (
		lasting = 1.5 // times hold
		held    = 0.3 // of a sighting that is held
		inHand  = 0.5 // of a piece that is missing for a while only: most moves begin with one
	)
	share := min(1, float64(p.age)/(lasting*float64(hold)))
	if photo {
		share = 1
	}
	switch {
	case !p.visible:
		return 0
	case p.held:
		share *= held
	}
	if p.costs[xiangqi.NoPiece] == 0 && p.age < Patience {
		share *= inHand
	}
	due := max(0, share-p.paid)
	p.paid += due
	return due
}

// likeliest returns the content that costs least.
func (p *point) likeliest() xiangqi.Piece {
	return xiangqi.Piece(slices.Index(p.costs[:], p.costs.Least()))
}

func (b *board) view(turned bool) *view {
	if turned {
		return &b.views[1]
	}
	return &b.views[0]
}

// faults returns the points that plainly contradict a placement: those that only lack their piece, and the others.
func (v *view) faults(placement xiangqi.Placement) (missing, others points.Set) {
	for sq, piece := range placement {
		if p := v.points[sq]; p.visible && !p.held && p.costs[piece] > plainlyWrong {
			missing[sq], others[sq] = p.costs[xiangqi.NoPiece] == 0, p.costs[xiangqi.NoPiece] > 0
		}
	}
	return missing, others
}

// placement returns the likeliest content of each point. That of known is kept unless it costs more than benefit.
func (v *view) placement(known xiangqi.Placement, benefit float64) xiangqi.Placement {
	for sq, p := range v.points {
		if p.sighted && p.costs[known[sq]] > benefit {
			known[sq] = p.likeliest()
		}
	}
	return known
}

// trust takes the sightings in view to show a placement, whatever they seemed to.
func (v *view) trust(placement xiangqi.Placement) {
	for sq, p := range v.points {
		if piece := placement[sq]; p.visible && p.costs[piece] > 0 {
			p.costs = points.Uniform(limit, limit)
			p.costs[piece], p.content = 0, piece
		}
	}
}
