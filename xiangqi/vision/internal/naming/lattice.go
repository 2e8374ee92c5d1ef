package naming

import (
	"math"

	"github.com/crescent/crescent/xiangqi"
)

// A slip is a way in which the lattice may lie wrongly: the pieces truly stand so many files
// further right, and on each half of the board so many ranks further up.
type slip struct{ files, redRanks, blackRanks int }

// slips are the rivals that the finder weighs against a lattice: its lines fit nearly as well a line
// further on, and one half does so by itself if the river takes up the difference.
var slips = [...]slip{{1, 0, 0}, {-1, 0, 0}, {0, 1, 1}, {0, -1, -1}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}

// slipOdds are those of each slip. About one in 300 of the lattices found in real photos has any.
const slipOdds = 1.0 / 300 / float64(len(slips))

// missedBeyond is the least share of pieces beside the board that give no face. It is a guess: the scan ends
// there, and a wrong lattice distorts them.
const missedBeyond = 0.05

// apply returns the point that is truly where sq seems to be, if there is one.
func (s slip) apply(sq xiangqi.Square) (xiangqi.Square, bool) {
	const river = xiangqi.NumRanks / 2
	file, rank := sq.File()+s.files, sq.Rank()+s.redRanks
	if sq.Rank() >= river {
		rank = sq.Rank() + s.blackRanks
	}
	inRiver := s.redRanks != s.blackRanks && (rank >= river) != (sq.Rank() >= river)
	if file < 0 || file >= xiangqi.NumFiles || rank < 0 || rank >= xiangqi.NumRanks || inRiver {
		return 0, false
	}
	return xiangqi.SquareAt(file, rank), true
}

// slipped returns the problem as it truly is after a slip.
func (p *problem) slipped(s slip) *problem {
	q := new(problem)
	axis := 0
	if s.files == 0 {
		axis = 1
	}
	for sq := range q.missed {
		q.missed[sq] = max(missedBeyond, p.beyond[sq][axis]) // stays only on the line that comes in
	}
	for sq, missed := range p.missed {
		if to, ok := s.apply(xiangqi.Square(sq)); ok {
			q.missed[to] = missed
		}
	}
	for _, e := range p.evidence {
		var moved evidence
		for _, o := range e {
			if to, ok := s.apply(o.square); ok {
				moved = append(moved, option{to, o.nats})
			}
		}
		if moved != nil {
			q.evidence = append(q.evidence, moved)
		}
	}
	return q
}

// rivals returns the hypotheses on slipped lattices. Only a source that tells the points apart can prefer one.
func (p *problem) rivals() (all []*hypothesis) {
	for _, s := range slips {
		q := p.slipped(s)
		for _, source := range sources() {
			if source.lawful {
				all = append(all, q.suppose(source, math.Log(slipOdds)))
			}
		}
	}
	return all
}
