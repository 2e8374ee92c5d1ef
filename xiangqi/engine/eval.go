package engine

import "github.com/crescent/crescent/xiangqi"

const (
	files  = xiangqi.NumFiles
	points = xiangqi.NumSquares
	tempo  = 8 // for having the move
)

// An army is the tally of one side.
type army struct {
	value
	count    [8]int // by kind
	general  int    // its point
	invaders int    // the weight of the attacking pieces beyond the river
}

// invaderWeights say how much a piece adds to an attack, by kind.
var invaderWeights = [8]int{xiangqi.Horse: 2, xiangqi.Chariot: 2, xiangqi.Cannon: 1, xiangqi.Soldier: 1}

// evaluate scores a quiet position for the side to move.
func evaluate(p *xiangqi.Position) int {
	board := p.Placement()
	var armies [2]army
	for sq := range board {
		piece := board[sq]
		if piece == xiangqi.NoPiece {
			continue
		}
		a, kind := &armies[piece.Side()], piece.Kind()
		a.add(placed[piece&15][sq], 1)
		a.count[kind]++
		if (sq >= points/2) == (piece.Side() == xiangqi.Red) {
			a.invaders += invaderWeights[kind]
		}
		switch kind {
		case xiangqi.General:
			a.general = sq
		case xiangqi.Chariot:
			a.add(value{3, 2}, openPoints(&board, sq)-7)
		case xiangqi.Horse:
			a.add(value{-9, -10}, blockedLegs(&board, sq))
		}
	}

	us, them := &armies[p.Turn()], &armies[p.Turn().Other()]
	us.add(exposure(&board, p.Turn(), us, them), -1)
	them.add(exposure(&board, p.Turn().Other(), them, us), -1)
	phase := min(us.force()+them.force(), fullPhase)
	score := ((us.early-them.early)*phase + (us.late-them.late)*(fullPhase-phase)) / fullPhase
	if score > 0 {
		return score*winnable(us, them)/16 + tempo
	}
	return score*winnable(them, us)/16 + tempo
}

func (a *army) force() int {
	return a.count[xiangqi.Horse]*phaseWeights[xiangqi.Horse] +
		a.count[xiangqi.Cannon]*phaseWeights[xiangqi.Cannon] +
		a.count[xiangqi.Chariot]*phaseWeights[xiangqi.Chariot]
}

// openPoints counts the empty points in line with sq.
func openPoints(b *xiangqi.Placement, sq int) (n int) {
	for i := sq + files; i < points && b[i] == xiangqi.NoPiece; i += files {
		n++
	}
	for i := sq - files; i >= 0 && b[i] == xiangqi.NoPiece; i -= files {
		n++
	}
	left := sq - sq%files
	for i := sq + 1; i < left+files && b[i] == xiangqi.NoPiece; i++ {
		n++
	}
	for i := sq - 1; i >= left && b[i] == xiangqi.NoPiece; i-- {
		n++
	}
	return n
}

// blockedLegs counts the neighbours that stand in the way of a horse on sq.
func blockedLegs(b *xiangqi.Placement, sq int) (n int) {
	file := sq % files
	if sq+2*files < points && b[sq+files] != xiangqi.NoPiece {
		n++
	}
	if sq >= 2*files && b[sq-files] != xiangqi.NoPiece {
		n++
	}
	if file+2 < files && b[sq+1] != xiangqi.NoPiece {
		n++
	}
	if file >= 2 && b[sq-1] != xiangqi.NoPiece {
		n++
	}
	return n
}

// exposure is the penalty for the danger to the general of a side.
func exposure(b *xiangqi.Placement, side xiangqi.Side, a, enemy *army) (v value) {
	if a.count[xiangqi.General] == 0 {
		return v
	}
	// Advisors are missed most against chariots and horses, elephants against cannons.
	advisors, elephants := max(2-a.count[xiangqi.Advisor], 0), max(2-a.count[xiangqi.Elephant], 0)
	v.add(value{8, 8}, advisors*(enemy.count[xiangqi.Chariot]+enemy.count[xiangqi.Horse]))
	v.add(value{12, 12}, elephants*enemy.count[xiangqi.Cannon])
	attack := min(enemy.invaders, 8)
	v.add(value{1, 1}, attack*attack*(2+advisors+elephants)/2)

	// A cannon with nothing between it and the general freezes every defender;
	// one with two pieces between pins them both.
	ahead := files
	if side == xiangqi.Black {
		ahead = -files
	}
	cannon := xiangqi.NewPiece(side.Other(), xiangqi.Cannon)
	left := a.general - a.general%files
	for _, line := range [...]struct{ step, low, high, bare, pinning int }{
		{ahead, 0, points, 26, 6},
		{-1, left, left + files, 12, 6},
		{1, left, left + files, 12, 6},
	} {
		between := 0
		for sq := a.general + line.step; sq >= line.low && sq < line.high && between <= 2; sq += line.step {
			switch {
			case b[sq] == xiangqi.NoPiece:
				continue
			case b[sq] == cannon && between == 0 && sq != a.general+line.step:
				v.add(value{line.bare, line.bare / 2}, enemy.force()-1)
			case b[sq] == cannon && between == 2:
				v.add(value{line.pinning, line.pinning / 2}, min(attack, 5))
			}
			between++
		}
	}
	return v
}

// winnable returns the sixteenths of its lead that a side can hope to turn into
// a win. Advisors and elephants hold off a small force, and never give mate.
func winnable(a, enemy *army) int {
	force, soldiers := a.force(), a.count[xiangqi.Soldier]
	guards := enemy.count[xiangqi.Advisor] + enemy.count[xiangqi.Elephant]
	switch {
	case force+soldiers == 0:
		return 0
	case force == 1 && soldiers == 0 && a.count[xiangqi.Cannon] == 1 && a.count[xiangqi.Advisor] == 0:
		return 1 // a cannon with no screen
	case force+soldiers == 1 && guards+enemy.force() >= 2,
		force == 2 && soldiers == 0 && a.count[xiangqi.Chariot] == 1 && guards+2*enemy.force() >= 4:
		return 3
	case soldiers == 0 && force <= 3 && force <= enemy.force()+1 && guards >= 3:
		return 7
	}
	return 16
}
