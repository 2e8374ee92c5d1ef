package decode

import (
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// Evidence is what one picture says about each point.
type Evidence struct {
	Costs points.Costs
	// Still are the points that look just as they do in the reference picture.
	Still points.Set
	// Unseen are those beyond the edge of either picture, or under something small.
	Unseen points.Set
	// Hidden are those that a hand covers or may touch. Their costs are ignored.
	Hidden points.Set
}

// A Source is the kind of picture that evidence comes from.
type Source uint8

// The sources differ in how likely a piece is to be in someone's hand.
const (
	AtRest   Source = iota // a frame of a video in which little moves
	InMotion               // a frame of a move in the making
	Photo                  // one of a series of photos
	pair                   // the second of only two
)

const (
	// positive is the least gain at an end of a move that counts as having seen it: odds of 3 to 1.
	positive = 1.1
	// plainlyWrong is the cost at which a point contradicts a position: odds of 55 to 1.
	plainlyWrong = 4
)

// An Observation is evidence that is ready for a search.
type Observation struct {
	Evidence
	charge points.Costs // over the content that fits best, within the limits
	limit  float64
}

// Observe sets the limits on what evidence can charge. Being hidden is no evidence at all.
func Observe(e Evidence, source Source) *Observation {
	o := &Observation{Evidence: e, charge: e.Costs, limit: limitInGame}
	var lifted float64
	switch {
	case source == pair:
		o.limit, lifted = limitInPair, limitInPair
	case source == InMotion:
		lifted = costLiftedInMotion
	case !e.Hidden.Empty():
		lifted = costLiftedByHand
	case source == Photo:
		lifted = costLiftedInPhoto
	default:
		lifted = costLiftedInVideo
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		switch c := &o.charge[sq]; {
		case e.Hidden[sq]:
			c.Normalize(0)
		case e.Unseen[sq]:
			c.Normalize(limitOutside)
		case (!e.Still[sq] || source == InMotion) && c[xiangqi.NoPiece] == c.Least():
			c.Normalize(lifted)
		default:
			c.Normalize(o.limit)
		}
	}
	return o
}

// Cost returns what the observation charges for a placement.
func (o *Observation) Cost(placement xiangqi.Placement) float64 { return o.charge.Total(placement) }

// Faults returns the points that plainly contradict a placement: those
// that only lack their piece, and the others.
func (o *Observation) Faults(placement xiangqi.Placement) (missing, others points.Set) {
	wrong := o.charge.AtLeast(placement, plainlyWrong)
	missing = points.Where(func(sq xiangqi.Square) bool { return wrong[sq] && o.charge[sq][xiangqi.NoPiece] == 0 })
	return missing, wrong.Without(missing)
}

// witnesses reports whether the picture shows m done. The piece must be seen to have
// arrived; its origin must be seen vacated, unless no picture can show that point.
func (o *Observation) witnesses(pos xiangqi.Position, m xiangqi.Move) bool {
	origin, destination := o.Costs.Change(pos, m)
	least := positive
	if !o.Hidden.Empty() {
		least = plainlyWrong // a hand brings shadows, and changes the exposure
	}
	return !o.Hidden[m.From] && !o.Hidden[m.To] && !o.Unseen[m.To] &&
		destination <= -least && (origin <= -least || o.Unseen[m.From])
}
