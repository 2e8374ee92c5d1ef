package naming

import (
	"cmp"
	"math"
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// An evidence is the points that one detection may stand on. No two detections share a point.
type evidence []option

// An option has the log-likelihood of each piece on a point, beside that of no piece.
type option struct {
	square xiangqi.Square
	nats   [NumNames]float64
}

// A problem is all that is known of one picture, on one lattice.
type problem struct {
	evidence []evidence
	missed   [xiangqi.NumSquares]float64    // the probability that a piece on each point gave no detection
	beyond   [xiangqi.NumSquares][2]float64 // as in [detect.Result]
}

// A hypothesis is the likeliest reading of a problem if its pieces come from one source.
type hypothesis struct {
	*problem
	*source
	assignment
	nats float64 // its log-probability, but for a constant

	// unseen are the weights of each number of pieces of a name that gave no detection.
	unseen [NumNames][mostOfAName + 1]float64
}

// suppose returns the hypothesis of a source, on a lattice that has the given log-odds.
func (p *problem) suppose(s *source, lattice float64) *hypothesis {
	h := &hypothesis{problem: p, source: s, nats: lattice + math.Log(s.share)}
	for name := range NumNames {
		missed := h.missedOf(name)
		h.unseen[name] = symmetricSums(&missed, PieceNamed(name).Kind().Count())
		last := h.weightOfSeen(name, 0)
		h.nats += math.Log(last)
		for k, most := 0, math.MaxFloat64; k < mostOfAName; k++ {
			next := h.weightOfSeen(name, k+1)
			most = min(most, next/last)
			h.gains[name][k], last = math.Log(most), next
		}
	}
	h.worths = make([]byName, len(p.evidence))
	for i, e := range p.evidence {
		for name := range NumNames {
			_, h.worths[i][name] = h.place(e, name)
		}
	}
	h.nats += h.solve()
	return h
}

// missedOf returns the weight of a piece that stands on each point and gave no detection.
func (h *hypothesis) missedOf(name int) (weights [xiangqi.NumSquares]float64) {
	for sq := range weights {
		weights[sq] = h.where[name][sq] * h.missed[sq]
	}
	return weights
}

// weightOfSeen returns the prior's factor for seeing so many pieces of a name, however many more there are.
func (h *hypothesis) weightOfSeen(name, seen int) (weight float64) {
	for more, byCount := range h.byCount[name][seen:] {
		weight += byCount * h.unseen[name][more]
	}
	return weight
}

// place returns the best point for a detection under a name, and its worth there.
func (h *hypothesis) place(e evidence, name int) (best xiangqi.Square, worth float64) {
	worth = math.Inf(-1)
	for i := range e {
		if nats := e[i].nats[name] + h.logWhere[name][e[i].square]; nats > worth {
			best, worth = e[i].square, nats
		}
	}
	return best, worth
}

// beliefs are the probabilities of each name, and of none, on each point.
type beliefs [xiangqi.NumSquares]byName

// A posterior sums up the readings of some hypotheses.
type posterior struct {
	seen   beliefs                     // of the detections
	unseen [xiangqi.NumSquares]float64 // of a piece that gave none
	nats   float64                     // the logarithm of their total weight
}

// careless is the probability that a piece between two points says nothing of which is the usual one for it.
// So the prior may choose the point, but a close call is still for a person to check.
const careless = 0.3

// posterior sums up the readings of h. Each other name or point for one detection is weighed by the
// best whole reading that has it (a max-marginal), in which others may have to give way.
func (h *hypothesis) posterior() *posterior {
	p, prices := &posterior{nats: h.nats}, h.prices()
	for i, e := range h.evidence {
		own := h.names[i]
		weight := func(name int, worth float64) float64 { return math.Exp(worth - h.worths[i][own] - prices[own][name]) }
		total := weight(none, 0)
		for j := range e {
			for name := range NumNames {
				w := weight(name, e[j].nats[name]+h.logWhere[name][e[j].square])
				p.seen[e[j].square][name], total = w, total+w
			}
		}
		for name := range NumNames {
			var named, likelihood float64
			for j := range e {
				named, likelihood = named+p.seen[e[j].square][name], likelihood+math.Exp(e[j].nats[name])
			}
			for j := range e {
				chance := &p.seen[e[j].square][name]
				*chance = ((1-careless)**chance + careless*named*math.Exp(e[j].nats[name])/likelihood) / total
			}
		}
		p.nats += math.Log(total)
	}
	for name := range NumNames {
		seen := min(h.counts[name], mostOfAName)
		total := h.weightOfSeen(name, seen)
		for sq, w := range h.missedOf(name) {
			others := 1.0 // the weight of so many more, on the other points
			for more := 1; more <= min(PieceNamed(name).Kind().Count(), mostOfAName-seen); more++ {
				p.unseen[sq] += h.byCount[name][seen+more] * w * others / total
				others = max(0, h.unseen[name][more]-w*others)
			}
		}
	}
	for sq := range p.seen {
		p.seen[sq][none], p.unseen[sq] = 1, min(p.unseen[sq], 1)
		for _, chance := range p.seen[sq][:NumNames] {
			p.seen[sq][none] -= chance
		}
	}
	return p
}

// outOfReach is how far behind the best, in nats, a hypothesis no longer counts.
const outOfReach = 20

// contenders returns the hypotheses that count, the likeliest first.
func contenders(all []*hypothesis) []*hypothesis {
	slices.SortStableFunc(all, func(a, b *hypothesis) int { return cmp.Compare(b.nats, a.nats) })
	best := all[0].nats
	return slices.DeleteFunc(all, func(h *hypothesis) bool { return h.nats < best-outOfReach })
}

// hypotheses returns those that count on the given lattice.
func (p *problem) hypotheses() (all []*hypothesis) {
	for _, s := range sources() {
		all = append(all, p.suppose(s, 0))
	}
	return contenders(all)
}

// pieces returns what each detection is, and where.
func (h *hypothesis) pieces() ([]xiangqi.Piece, []xiangqi.Square) {
	pieces, squares := make([]xiangqi.Piece, len(h.names)), make([]xiangqi.Square, len(h.names))
	for i, name := range h.names {
		if squares[i] = h.evidence[i][0].square; name != none {
			pieces[i] = PieceNamed(name)
			squares[i], _ = h.place(h.evidence[i], name)
		}
	}
	return pieces, squares
}

func (h *hypothesis) placement() (placement xiangqi.Placement) {
	pieces, squares := h.pieces()
	for i, piece := range pieces {
		placement[squares[i]] = piece
	}
	return placement
}

// weigh returns the probability of each name on each point over all the hypotheses.
// A piece that gave no detection takes from none, and adds to no name.
func weigh(all []*hypothesis) *beliefs {
	b, total := new(beliefs), 0.0
	for _, h := range all {
		p := h.posterior()
		weight := math.Exp(p.nats - all[0].nats)
		total += weight
		for sq := range b {
			p.seen[sq][none] *= 1 - p.unseen[sq]
			for name, chance := range &p.seen[sq] {
				b[sq][name] += weight * chance
			}
		}
	}
	for sq := range b {
		for name := range b[sq] {
			b[sq][name] = max(0, min(1, b[sq][name]/total))
		}
	}
	return b
}
