package vision

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// A tariff is what one frame charges for each content of each point, in nats over
// the content that fits best. No point costs much, so that no one misjudged point
// can overrule the rest of the game.
type tariff struct {
	cost    [xiangqi.NumSquares][16]float64
	covered pointSet
	near    pointSet // to a hand, or under it
}

const (
	mostPerPoint = 10
	// plainlyWrong is the cost at which a point contradicts a position.
	plainlyWrong = 4

	// A piece that is missing may only be in someone's hand. That is likely while a
	// hand is in view, less so between a video's moves, and rare in a photo.
	costLiftedByHand  = 2.5
	costLiftedInVideo = 5
	costLiftedInPhoto = 8
)

// newTariff charges by what changed since the reference picture. With handLikely,
// whatever has the shape of an arm is taken for one.
func newTariff(ev *evidence, photo, handLikely bool) *tariff {
	const outOfSight = 2 // of a piece coming or going beyond the picture's edge
	t := &tariff{cost: ev.cost, covered: ev.covered}
	var changed pointSet
	hand := t.covered
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		changed[sq] = !ev.still[sq]
		hand[sq] = hand[sq] || ev.at(sq).Covered && handLikely
	}
	if arms := changed.arms(); handLikely {
		hand = hand.or(&arms)
	}
	// A hand is seldom made out to its fingertips, so all the change that joins it is in doubt.
	hand = changed.joined(&hand)
	t.near = hand.grown()

	lifted := float64(costLiftedInVideo)
	if !hand.empty() {
		lifted = costLiftedByHand
	} else if photo {
		lifted = costLiftedInPhoto
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		costs := &t.cost[sq]
		least, most := slices.Min(costs[:]), float64(mostPerPoint)
		switch {
		case t.covered[sq]:
			most = 0
		case t.near[sq] && changed[sq]: // fingers, their shadow, or the piece that they carry
			most = plainlyWrong - 1
		case !changed[sq] && ev.at(sq).Visible < 0.35:
			most = outOfSight
		}
		if costs[xiangqi.NoPiece] == least && changed[sq] {
			most = min(most, lifted)
		}
		for piece := range costs {
			costs[piece] = min(costs[piece]-least, most)
		}
	}
	return t
}

// holding returns t for a line that had other pieces on points that have not changed.
func (t *tariff) holding(was, held *xiangqi.Placement) *tariff {
	other := *t
	for sq := range other.cost {
		costs := &other.cost[sq]
		costs[was[sq]], costs[held[sq]] = costs[held[sq]], costs[was[sq]]
	}
	return &other
}

// readTariff charges by a reading of the whole position, which owes nothing to
// earlier frames. It is surer of where pieces stand than of what they are.
func readTariff(r Reading) *tariff {
	const wrongPoint, wrongSide, wrongKind = 7, 6.5, 3
	t := new(tariff)
	for _, sq := range r.Covered {
		t.covered[sq] = true
	}
	var sure [xiangqi.NumSquares]float64
	for _, p := range r.Pieces {
		sure[p.Square] = 2*p.Confidence - 1
	}
	for sq, seen := range r.Position.Placement() {
		for piece := range xiangqi.Piece(len(t.cost[sq])) {
			switch cost := &t.cost[sq][piece]; {
			case piece == seen, t.covered[sq]:
			case piece == xiangqi.NoPiece, seen == xiangqi.NoPiece:
				*cost = wrongPoint
			case piece.Side() != seen.Side():
				*cost = wrongSide
			default:
				*cost = wrongKind * (0.2 + 0.8*sure[sq])
			}
		}
	}
	return t
}

// trusting returns t with the benefit of the doubt for what is known: the pieces
// in held where nothing has changed, and elsewhere the comparison, if there is one.
func (t *tariff) trusting(held *xiangqi.Placement, compared *tariff, still *pointSet) *tariff {
	const benefit = 3.5
	sum := *t
	for sq := range sum.cost {
		costs := &sum.cost[sq]
		if compared == nil || still[sq] {
			costs[held[sq]] -= benefit
		} else {
			for piece := range costs {
				costs[piece] += compared.cost[sq][piece] / 2
			}
		}
		least := slices.Min(costs[:])
		for piece := range costs {
			costs[piece] = min(costs[piece]-least, mostPerPoint)
		}
	}
	return &sum
}

func (t *tariff) misfit(pos xiangqi.Position) (sum float64) {
	for sq, piece := range pos.Placement() {
		sum += t.cost[sq][piece]
	}
	return sum
}

// change is what m adds to the misfit of pos.
func (t *tariff) change(pos xiangqi.Position, m xiangqi.Move) float64 {
	from, to, mover := &t.cost[m.From], &t.cost[m.To], pos.At(m.From)
	return from[xiangqi.NoPiece] - from[mover] + to[mover] - to[pos.At(m.To)]
}

// wrong returns the points where pos costs at least so much.
func (t *tariff) wrong(pos xiangqi.Position, least float64) (points pointSet) {
	for sq, piece := range pos.Placement() {
		points[sq] = t.cost[sq][piece] >= least
	}
	return points
}

// faults sorts the points that contradict pos into those that only lack their piece, and the others.
func (t *tariff) faults(pos xiangqi.Position) (lacking, others []xiangqi.Square) {
	wrong := t.wrong(pos, plainlyWrong)
	for _, sq := range wrong.list() {
		if t.cost[sq][xiangqi.NoPiece] == 0 {
			lacking = append(lacking, sq)
		} else {
			others = append(others, sq)
		}
	}
	return lacking, others
}

// cheapest returns the placement that fits best, and keeps that of pos where it is as good.
func (t *tariff) cheapest(pos xiangqi.Position) xiangqi.Placement {
	placement := pos.Placement()
	for sq, costs := range t.cost {
		for piece := range xiangqi.Piece(len(costs)) {
			if costs[piece] < costs[placement[sq]] {
				placement[sq] = piece
			}
		}
	}
	return placement
}
