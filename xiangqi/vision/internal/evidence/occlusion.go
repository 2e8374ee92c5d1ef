package evidence

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// alteredLikeness is the likeness under which a point no longer shows its lines or
// character. Shadows and noise leave more, as a rule, and a hand leaves none.
const alteredLikeness = 0.55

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
	// HandLikely says that whatever reaches in from beyond the board is a hand, and no lasting shadow.
	HandLikely bool
	// Arms have the shape of one, but moves and shadows can make that too.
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
	altered := c.Covered.Or(c.Changed.And(points.Where(func(sq xiangqi.Square) bool {
		change := changeAt(c.Pixels, sq)
		return change.Likeness < alteredLikeness || change.Covered
	})))
	// A bare point that shows neither its lines nor a piece is under something, whatever the detector says.
	wiped := altered.Without(points.Occupied(c.placement)).Without(c.earlier.Covered).And(points.Where(func(sq xiangqi.Square) bool {
		return c.Costs[sq][xiangqi.NoPiece] == c.Costs[sq].Least() && changeAt(c.Pixels, sq).Area > stillArea
	}))
	if o.Hand = h.Moving.And(altered); h.Arms.And(wiped).Len() >= fewestUnderArm {
		o.Hand = o.Hand.Or(h.Arms.And(wiped))
	}
	if h.HandLikely {
		o.Hand = o.Hand.Or(c.intruded())
	}
	lost := wiped.And(points.Where(c.lostLines))
	for sq := range c.Covered.Or(lost).Without(o.Hand).All() {
		switch seed := points.Of(sq); {
		case !c.Covered[sq]:
			o.Hand[sq] = lost.ConnectedTo(seed).Len() >= fewestWiped
		case altered.ConnectedTo(seed).Len() > largestSpot || changeAt(c.Pixels, sq).Covered:
			o.Hand[sq] = true
		default:
			o.Spots[sq] = true
		}
	}
	o.Hidden = altered.ConnectedTo(o.Hand).Dilated().And(c.Changed)
	o.Spots = o.Spots.Without(o.Hidden)
	return o
}

// intruded returns the points under something that reaches in from beyond the board, by its shape alone.
func (c *Comparison) intruded() points.Set {
	return points.Where(func(sq xiangqi.Square) bool { return changeAt(c.Pixels, sq).Covered })
}

// Touched returns the points that fingertips may touch. On the board's edge a hand can hold a piece and hide no point.
func (c *Comparison) Touched() points.Set {
	intruded := c.intruded().Without(c.earlier.Touched) // fingers that leave look like those that come
	return points.Where(func(sq xiangqi.Square) bool {
		if !c.Changed[sq] {
			return c.earlier.Touched[sq]
		}
		return intruded[sq] || c.later.foreignBeside(sq)
	})
}

// foreignBeside reports whether the detector suspects something other than board and pieces next to a scanned point.
func (s *Shot) foreignBeside(sq xiangqi.Square) bool {
	const (
		reach      = 0.75 // cells: just beyond a piece's rim
		suspicion  = 0.1  // low, since it only costs a wait
		directions = 16
	)
	for i := range directions {
		beside := r2.Rotate(r2.Vec{X: reach}, 2*math.Pi*float64(i)/directions, r2.Vec{})
		if s.scans[sq].Covered(r2.Add(s.plane(sq), beside)) > suspicion {
			return true
		}
	}
	return false
}
