package naming

import (
	"cmp"
	"math"
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/hungarian"
)

// An evidence is the points that one detection may stand on. No two detections share a point.
type evidence []option

// An option has the log-odds that a detection is each piece on a point, rather than no piece.
type option struct {
	square xiangqi.Square
	nats   [NumNames]float64
}

// A problem is all that is known of one picture.
type problem struct {
	evidence []evidence
	obscured *[xiangqi.NumSquares]float64 // the probability that a piece on each point gave no detection
	// generalUnseen is that probability for each side's general, wherever it stands.
	generalUnseen [2]float64
}

func newProblem(detections int, obscured *[xiangqi.NumSquares]float64) *problem {
	p := &problem{evidence: make([]evidence, detections), obscured: obscured}
	for side := range p.generalUnseen {
		for sq, chance := range whereabouts(NameOf(xiangqi.NewPiece(xiangqi.Side(side), xiangqi.General)), new(xiangqi.Placement)) {
			p.generalUnseen[side] += chance * obscured[sq]
		}
	}
	return p
}

// A solution is a piece, or none, and a point for each detection.
type solution struct {
	pieces  []xiangqi.Piece
	squares []xiangqi.Square
	rules   rulebook
	nats    float64 // its log-probability, but for a constant
}

func (s solution) placement() (placement xiangqi.Placement) {
	for i, piece := range s.pieces {
		placement[s.squares[i]] = piece
	}
	return placement
}

// rank returns the best solution under each rulebook, the likeliest first.
func (p *problem) rank() []solution {
	ranked := make([]solution, len(rulebooks))
	for i, rules := range rulebooks {
		ranked[i] = p.solve(rules)
	}
	slices.SortStableFunc(ranked, func(a, b solution) int { return cmp.Compare(b.nats, a.nats) })
	return ranked
}

// solve returns the best solution under some rules. It is an assignment problem: each detection takes
// one of the 32 pieces of a set, or else breaks the rules or is dropped, whichever costs less.
func (p *problem) solve(rules rulebook) solution {
	count := len(p.evidence)
	s := solution{make([]xiangqi.Piece, count), make([]xiangqi.Square, count), rules, -rules.rarity}
	var bonus [NumNames]float64
	for side, unseen := range p.generalUnseen {
		// A general that may be hidden is hardly missed, so no other piece is made into one.
		missing := -math.Log(unseen + (1-unseen)*math.Exp(-rules.general))
		bonus[NameOf(xiangqi.NewPiece(xiangqi.Side(side), xiangqi.General))] = missing
		s.nats -= missing
	}

	costs := hungarian.New(count, len(fullSet()))
	for i, e := range p.evidence {
		otherwise := 0.0
		s.squares[i] = e[0].square
		for j := range e {
			for name, nats := range e[j].nats {
				if nats-rules.breach > otherwise {
					s.pieces[i], s.squares[i], otherwise = PieceNamed(name), e[j].square, nats-rules.breach
				}
			}
		}
		s.nats += otherwise
		for slot, name := range fullSet() {
			_, nats := e.lawful(name, rules)
			costs.Set(i, slot, otherwise-nats-bonus[name])
		}
	}
	slots, cost := costs.Solve()
	s.nats -= cost
	for i, slot := range slots {
		if slot != hungarian.Unmatched {
			s.pieces[i] = PieceNamed(fullSet()[slot])
			s.squares[i], _ = p.evidence[i].lawful(fullSet()[slot], rules)
		}
	}
	return s
}

// lawful returns the best of the points on which the detection can stand under a name, and its log-odds there.
func (e evidence) lawful(name int, rules rulebook) (best xiangqi.Square, most float64) {
	most = math.Inf(-1)
	for i := range e {
		sq := e[i].square
		if nats := e[i].nats[name] + rules.prior*Prior()[name][sq]; nats > most && PieceNamed(name).CanStand(sq) {
			best, most = sq, nats
		}
	}
	return best, most
}
