package evidence

import (
	"math"
	"slices"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/naming"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Comparison is what a later shot says about each point.
type Comparison struct {
	decode.Evidence

	// Changed are the points that are neither still nor unseen.
	Changed points.Set
	// Cover is the cost of each point being hidden.
	Cover [xiangqi.NumSquares]float64
	// Faint are the pieces of which a blur leaves so little that they may have gone unnoticed.
	Faint points.Set
	// Colourless says that there are pieces on the changed points, and none shows a colour.
	Colourless bool
	Pixels     *diff.Comparison

	earlier, later *Shot
	placement      xiangqi.Placement
	then, now      *detections
	// intruded are the points under something that reaches in from beyond the board, by its shape alone.
	intruded points.Set
}

const (
	// A point is still if its lines or character correlate so well with what they were, and no more
	// of it has changed. A piece that comes or goes fails both by far; one that is nudged fails one.
	stillLikeness = 0.85
	stillArea     = 0.3
	// leastVisible is the share of a point that both pictures must show: a sliver of a piece tells nothing.
	leastVisible = 0.35
	// stillCost is the cost of anything having happened at a still point: as much as the decoder takes.
	stillCost = 20
)

// How the detector's log-odds become costs. These were chosen by trial, on the labelled pairs.
const (
	// expected is what a right answer reaches. Where the detector fell short of it in the
	// earlier shot, which can be checked, it is trusted that much less in the later.
	expected = 2.5
	// gain makes up for its being trained on harder pictures than most.
	gain     = 2
	mostCost = 14
	// faintestFace is the score under which a face is not worth reading.
	faintestFace = 0.02
	// oddCeiling bounds the log-odds of an odd face, so that it cannot make up for that by being very round.
	oddCeiling = 5
)

// Compare weighs a later shot against an earlier one whose placement is known.
func Compare(earlier *Shot, placement xiangqi.Placement, later *Shot) *Comparison {
	c := &Comparison{Pixels: later.since(earlier), earlier: earlier, later: later, placement: placement, Faint: later.faint}
	// A piece that the edge cuts in one picture alone looks changed, whatever happened.
	cutOnce := earlier.cut().Xor(later.cut())
	for sq, held := range placement {
		change := changeAt(c.Pixels, xiangqi.Square(sq))
		still := change.Likeness > stillLikeness && change.Area < stillArea && !change.Covered
		if later.residual != nil {
			still = later.residual[sq] < 1
		}
		c.Unseen[sq] = change.Visible < leastVisible || !still && cutOnce[sq]
		c.Still[sq], c.Changed[sq] = still && !c.Unseen[sq], !still && !c.Unseen[sq]
		c.Costs[sq], c.Cover[sq] = points.Uniform(stillCost, stillCost), stillCost
		c.Costs[sq][held], c.intruded[sq] = 0, change.Covered && c.Changed[sq]
	}
	if c.Changed.Empty() {
		return c
	}
	c.then = earlier.detect(c.Changed, placement, points.Board, nil)
	c.now = later.detect(c.Changed, placement, points.Board.Without(c.Changed), c.then)
	var known []*Descriptor
	for sq := range c.Changed.And(points.Occupied(placement)).All() {
		known = append(known, earlier.descriptorAt(sq, c.then, placement[sq]))
	}
	c.Colourless = len(known) > 0 && !slices.ContainsFunc(known, func(k *Descriptor) bool { return naming.HasColour(k.Description) })
	for sq := range c.Changed.All() {
		c.weigh(sq, known)
	}
	return c
}

// weigh sets the costs of a changed point.
func (c *Comparison) weigh(sq xiangqi.Square, known []*Descriptor) {
	const survivalWorth = 12 // of a point that looks as a still one does
	held, occupied := c.placement[sq], c.now.occupied[sq]
	var seen *Descriptor
	if face := c.now.faces[sq]; face != nil && face.Score > faintestFace {
		seen = c.later.descriptorAt(sq, c.now, xiangqi.NoPiece)
		if c.later.blurred && !seen.plainlyOneOf(known) {
			seen, occupied = nil, -mostCost
		} else if oddness := seen.oddness(known); oddness > 0 {
			occupied = min(occupied, oddCeiling) - oddness
		}
	}
	if was := c.then.occupied[sq]; held == xiangqi.NoPiece {
		occupied -= min(max(0, expected+was), 2*expected)
	} else {
		occupied += min(max(0, expected-was), 2*expected)
	}
	occupied = clamp(gain*occupied, mostCost)
	costs := &c.Costs[sq]
	*costs = points.Uniform(max(0, occupied), max(0, -occupied))
	costs[held] -= survivalWorth * c.survival(sq)
	if seen != nil {
		identify(costs, seen, known)
	}
	c.Cover[sq] = c.coverCost(sq)
}

// survival returns how much the pixels of a changed point speak for no change, where 1 is as much as a still point's.
func (c *Comparison) survival(sq xiangqi.Square) float64 {
	// These say nothing either way. On real pairs they lie between what light or parallax leaves and what a move does.
	const evenLikeness, evenResidual = 0.5, 1.5
	if c.later.residual != nil {
		return clamp((evenResidual-c.later.residual[sq])/(evenResidual-1), 1)
	}
	return max(0, changeAt(c.Pixels, sq).Likeness-evenLikeness) / (stillLikeness - evenLikeness)
}

// identify takes from the cost of each known piece how well the seen one matches it.
func identify(costs *points.Contents, seen *Descriptor, known []*Descriptor) {
	best := make(map[xiangqi.Piece]float64)
	for _, k := range known {
		odds := seen.sameAs(k)
		if other, ok := best[k.piece]; !ok || odds > other {
			best[k.piece] = odds
		}
	}
	for piece, odds := range best {
		costs[piece] -= odds
	}
}

// coverCost returns the cost of a changed point being hidden.
func (c *Comparison) coverCost(sq xiangqi.Square) float64 {
	// Log-odds that the pixels add to the detector's.
	const (
		forIntruder  = 4
		forLostLines = 1.5 // a hard shadow's edge can do the same
	)
	hidden := c.now.covered[sq] - max(0, expected+c.then.covered[sq])
	if c.intruded[sq] {
		hidden += forIntruder
	} else if c.lostLines(sq) {
		hidden += forLostLines
	}
	return -clamp(gain*hidden, mostCost)
}

// lostLines reports whether a point that was bare has changed all over, and shows nothing of its lines.
func (c *Comparison) lostLines(sq xiangqi.Square) bool {
	const likeness, area = 0.3, 0.8
	change := changeAt(c.Pixels, sq)
	return c.placement[sq] == xiangqi.NoPiece && change.Likeness < likeness && change.Area > area
}

// DistrustPlacement charges for "no change" wherever a piece has come or gone,
// although the placement says that the point was already as it is now. It returns those points.
func (c *Comparison) DistrustPlacement() (belied points.Set) {
	for sq := range c.Changed.All() {
		was, is, held := c.then.occupied[sq], c.now.occupied[sq], c.placement[sq]
		if was*is < 0 && (is > 0) == (held != xiangqi.NoPiece) && c.then.covered[sq] < 0 {
			c.Costs[sq][held] = c.Costs[sq].Least() + gain*(expected+min(math.Abs(was), math.Abs(is)))
			belied[sq] = true
		}
	}
	return belied
}
