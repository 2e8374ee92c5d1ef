package points

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// Contents holds a cost for each thing that can be on one point, indexed by [xiangqi.Piece].
// Costs are negative log-likelihoods in nats, of which only the differences mean anything.
type Contents [16]float64

// Uniform returns the contents in which an empty point has one cost and every piece another.
func Uniform(empty, piece float64) (c Contents) {
	for i := range c {
		c[i] = piece
	}
	c[xiangqi.NoPiece] = empty
	return c
}

// Least returns the lowest cost.
func (c *Contents) Least() float64 { return slices.Min(c[:]) }

// Normalize makes the lowest cost 0, and none more than limit.
func (c *Contents) Normalize(limit float64) {
	least := c.Least()
	for i := range c {
		c[i] = min(c[i]-least, limit)
	}
}

// Costs holds what one picture charges for each content of each point.
type Costs [xiangqi.NumSquares]Contents

// Total returns the cost of a placement.
func (c *Costs) Total(placement xiangqi.Placement) (sum float64) {
	for sq, piece := range placement {
		sum += c[sq][piece]
	}
	return sum
}

// Change returns what m adds to the cost of pos, at its origin and at its destination.
func (c *Costs) Change(pos xiangqi.Position, m xiangqi.Move) (origin, destination float64) {
	from, to, mover := &c[m.From], &c[m.To], pos.At(m.From)
	return from[xiangqi.NoPiece] - from[mover], to[mover] - to[pos.At(m.To)]
}

// AtLeast returns the points at which a placement costs so much or more.
func (c *Costs) AtLeast(placement xiangqi.Placement, cost float64) Set {
	return Where(func(sq xiangqi.Square) bool { return c[sq][placement[sq]] >= cost })
}
