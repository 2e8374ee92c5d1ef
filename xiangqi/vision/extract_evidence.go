package vision

import (
	"math"
	"slices"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/naming"
)

// evidence is what a later shot says about each point. Costs are negative
// log-likelihoods in nats, of which only differences at one point mean anything.
type evidence struct {
	cost    [xiangqi.NumSquares][16]float64 // of each content, indexed by Piece; +Inf for what is no piece
	cover   [xiangqi.NumSquares]float64     // of the point being hidden
	covered [xiangqi.NumSquares]bool        // hidden is likelier than any content
	still   [xiangqi.NumSquares]bool        // the point looks exactly as it did, or is out of the picture

	change *diff.Comparison
	// belied are the changed points at which the earlier shot plainly contradicts its placement.
	belied    []xiangqi.Square
	colorless bool // there are pieces on the changed points, and none shows a colour
}

const (
	stillCost  = 20 // of anything having happened at a point that looks the same
	unseenCost = 7  // the same beyond the picture's edge, where no move can be confirmed
)

// weigh compares a later shot with an earlier one whose placement is known.
// Points whose pixels agree are settled at once. At the others it finds the
// pieces, and holds each against those that stood there before: a piece can
// only have come from a point that changed.
func weigh(earlier *shot, placement xiangqi.Placement, later *shot) *evidence {
	ev := &evidence{change: later.compare(earlier)}
	var suspects []xiangqi.Square
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		switch c := ev.at(sq); {
		case c.Visible < 0.35:
			ev.settle(sq, placement[sq], unseenCost)
		case c.Likeness > 0.85 && c.Area < 0.3 && !c.Covered:
			ev.settle(sq, placement[sq], stillCost)
		default:
			suspects = append(suspects, sq)
		}
	}
	if len(suspects) == 0 {
		return ev
	}
	then := earlier.sweep(suspects, placement, nil, nil)
	now := later.sweep(suspects, placement, &ev.still, then)
	var known []*exhibit
	for _, sq := range suspects {
		if placement[sq] != xiangqi.NoPiece {
			known = append(known, newExhibit(earlier, then.faceOr(earlier, sq), placement[sq]))
		}
	}
	ev.colorless = len(known) > 0 && !slices.ContainsFunc(known, func(k *exhibit) bool { return naming.HasColour(k.Description) })
	for _, sq := range suspects {
		if was := then.occupancy(sq); math.Abs(was) > 5 && (was > 0) == (placement[sq] == xiangqi.NoPiece) {
			ev.belied = append(ev.belied, sq)
		}
		var seen *exhibit
		if face := now.faces[sq]; face != nil && face.Score > 0.02 {
			seen = newExhibit(later, *face, xiangqi.NoPiece)
		}
		ev.judge(sq, placement[sq], then, now, seen.oddness(known))
		if seen != nil {
			ev.identify(sq, seen, known)
		}
		ev.covered[sq] = true
		for _, cost := range ev.cost[sq] {
			ev.covered[sq] = ev.covered[sq] && ev.cover[sq]+priorCovered < cost
		}
	}
	return ev
}

func (ev *evidence) at(sq xiangqi.Square) diff.Change { return changeAt(ev.change, sq) }

func changeAt(c *diff.Comparison, sq xiangqi.Square) diff.Change {
	return c.At(sq.File(), boardRows-1-sq.Rank())
}

// fill gives an empty point one cost and every piece another.
func (ev *evidence) fill(sq xiangqi.Square, empty, piece float64) {
	for p := range xiangqi.Piece(len(ev.cost[sq])) {
		ev.cost[sq][p] = math.Inf(1)
	}
	ev.cost[sq][xiangqi.NoPiece] = empty
	for kind := xiangqi.General; kind <= xiangqi.Soldier; kind++ {
		ev.cost[sq][xiangqi.NewPiece(xiangqi.Red, kind)] = piece
		ev.cost[sq][xiangqi.NewPiece(xiangqi.Black, kind)] = piece
	}
}

// settle records that sq still holds what it held.
func (ev *evidence) settle(sq xiangqi.Square, held xiangqi.Piece, otherwise float64) {
	ev.fill(sq, otherwise, otherwise)
	ev.cost[sq][held], ev.cover[sq], ev.still[sq] = 0, otherwise, true
}

// judge weighs whether sq is empty, occupied or hidden. The detector's answer for the
// earlier shot can be checked, and where it was wrong there it is trusted that much less here.
func (ev *evidence) judge(sq xiangqi.Square, held xiangqi.Piece, then, now *sweep, oddness float64) {
	const (
		sure = 2.5 // log-odds that a right answer should reach
		gain = 2   // the detector's odds are those of harder pictures than most
	)
	change := ev.at(sq)
	occupied, was := now.occupancy(sq), then.occupancy(sq)
	if oddness > 0 {
		occupied = min(occupied, 5) - oddness
	}
	if held == xiangqi.NoPiece {
		occupied -= min(max(0, was+sure), 2*sure)
	} else {
		occupied += min(max(0, sure-was), 2*sure)
	}
	occupied = min(max(gain*occupied, -14), 14)
	ev.fill(sq, max(0, occupied), max(0, -occupied))

	// Lines or a character that mostly survive speak for no change, by degrees.
	kept := 12 * max(0, change.Likeness-0.5) / 0.35
	ev.cost[sq][held] -= kept

	hidden := now.hidden[sq] - max(0, then.hidden[sq]+sure)
	if change.Covered {
		hidden += 4
	} else if held == xiangqi.NoPiece && change.Likeness < 0.3 && change.Area > 0.8 {
		hidden += 1.5 // a bare point has lost its lines
	}
	ev.cover[sq] = -min(max(gain*hidden, -14), 14)
}

// identify adds to the costs at sq how well its piece matches each known one.
func (ev *evidence) identify(sq xiangqi.Square, seen *exhibit, known []*exhibit) {
	var odds [len(ev.cost[sq])]float64 // against a piece of any other kind or side
	var compared [len(odds)]bool
	for _, k := range known {
		if o := seen.sameAs(k); !compared[k.piece] || o > odds[k.piece] {
			odds[k.piece], compared[k.piece] = o, true
		}
	}
	for piece := range odds[1:] {
		ev.cost[sq][piece+1] -= odds[piece+1]
	}
}
