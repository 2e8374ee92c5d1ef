package evidence

import (
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// alteredLikeness is the likeness under which a point no longer shows its lines or
// character. Shadows and noise leave more, as a rule, and a hand leaves none.
const alteredLikeness = 0.55

// plainlyClear is the detector's log-odds of a cover under which there is none.
const plainlyClear = -1

// An Occlusion is what covers the board in the later shot.
type Occlusion struct {
	// Hand are the points that a hand, or something as large, is seen to cover.
	Hand points.Set
	// Hidden are those and all others whose evidence cannot be trusted for it. A hand is seldom made out
	// to its fingertips, and may carry a piece, so all the change that joins it counts, and any next to that.
	Hidden points.Set
	// Spots are covered by something too small for a hand, such as a cap or glare.
	Spots points.Set
}

// Hints are what a video says about a hand in one of its frames.
type Hints struct {
	// Recent are the points at which something has moved lately. What reaches in
	// there from beyond the board is a hand; elsewhere it may be a lasting shadow.
	Recent points.Set
	// Arms have the shape of a hand, but moves and shadows can make that too.
	Arms   points.Set
	Moving points.Set
}

// Occlusion tells what covers the board.
func (c *Comparison) Occlusion(h Hints) (o Occlusion) {
	const (
		largestSpot    = 2
		fewestUnderArm = 2 // one may be the shadow of a moved piece
		fewestWiped    = 3 // a screen marks the two ends of a move
	)
	altered := c.Covered.Or(c.intruded).Or(c.Changed.And(points.Where(func(sq xiangqi.Square) bool {
		return changeAt(c.Pixels, sq).Likeness < alteredLikeness
	})))
	wiped := altered.And(points.Where(c.wiped))
	large := altered.InPatchesOf(largestSpot + 1)
	// Fingertips, or a captured piece beside the board, intrude on a point or two. That only delays a move; see Touched.
	// Several moves near the edge intrude too, but leave no point that is wiped or that the detector doubts.
	doubted := wiped.Or(points.Where(func(sq xiangqi.Square) bool { return c.Changed[sq] && c.now.covered[sq] > plainlyClear }))
	o.Hand = h.Moving.And(altered).Or(c.intruded.ConnectedTo(h.Recent).And(large).And(altered.ConnectedTo(doubted)))
	if underArms := h.Arms.ConnectedTo(h.Recent).And(wiped); underArms.Len() >= fewestUnderArm {
		o.Hand = o.Hand.Or(underArms)
	}
	o.Hand = o.Hand.Or(wiped.And(points.Where(c.lostLines)).InPatchesOf(fewestWiped)).Or(c.Covered.And(large))
	o.Hidden = altered.ConnectedTo(o.Hand).Dilated().And(c.Changed)
	o.Spots = c.Covered.Without(o.Hidden)
	return o
}

// wiped reports whether a point that was bare has changed, and shows no piece. If it
// shows little of its lines either, it is under something, whatever the detector says.
func (c *Comparison) wiped(sq xiangqi.Square) bool {
	return c.placement[sq] == xiangqi.NoPiece && !c.uncovering[sq] &&
		c.Costs[sq][xiangqi.NoPiece] == c.Costs[sq].Least() && changeAt(c.Pixels, sq).Area > stillArea
}
