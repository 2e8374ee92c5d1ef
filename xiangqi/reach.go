package xiangqi

// This file lists where each piece can go on an empty board.

// A leap is a move of a horse or an elephant, which a piece on via blocks.
type leap struct{ to, via Square }

// A reach holds the geometry of one point.
type reach struct {
	rays    [4][]Square // outwards; the first two run along the file
	horse   []leap
	byHorse []leap // the points from which a horse comes here

	// By side.
	elephant  [2][]leap
	advisor   [2][]Square
	general   [2][]Square
	soldier   [2][]Square
	bySoldier [2][]Square // the points from which a soldier comes here
}

var reaches = func() (all [NumSquares]reach) {
	for from := range Square(NumSquares) {
		r := &all[from]
		for i, d := range [4][2]int{{0, 1}, {0, -1}, {-1, 0}, {1, 0}} {
			for sq := from.offset(d[0], d[1]); sq.valid(); sq = sq.offset(d[0], d[1]) {
				r.rays[i] = append(r.rays[i], sq)
			}
		}
		for to := range Square(NumSquares) {
			m := Move{from, to}
			if files, ranks := m.span(); files > 2 || ranks > 2 {
				continue
			}
			if shapeRule(Red.piece(Horse), m) == 0 {
				r.horse = append(r.horse, leap{to, m.via()})
				all[to].byHorse = append(all[to].byHorse, leap{from, m.via()})
			}
			for s := Red; s <= Black; s++ {
				if shapeRule(s.piece(Elephant), m) == 0 {
					r.elephant[s] = append(r.elephant[s], leap{to, m.via()})
				}
				if shapeRule(s.piece(Advisor), m) == 0 {
					r.advisor[s] = append(r.advisor[s], to)
				}
				if shapeRule(s.piece(General), m) == 0 {
					r.general[s] = append(r.general[s], to)
				}
				if shapeRule(s.piece(Soldier), m) == 0 {
					r.soldier[s] = append(r.soldier[s], to)
					all[to].bySoldier[s] = append(all[to].bySoldier[s], from)
				}
			}
		}
	}
	return all
}()

func (sq Square) offset(files, ranks int) Square {
	return SquareAt(sq.File()+files, sq.Rank()+ranks)
}

// span returns how many files and ranks m crosses.
func (m Move) span() (files, ranks int) {
	files, ranks = m.To.File()-m.From.File(), m.To.Rank()-m.From.Rank()
	return max(files, -files), max(ranks, -ranks)
}

// via returns the leg of a horse's move, or the eye of an elephant's.
func (m Move) via() Square {
	return m.From.offset((m.To.File()-m.From.File())/2, (m.To.Rank()-m.From.Rank())/2)
}

// shapeRule returns the rule that m would break on an empty board, or zero.
func shapeRule(piece Piece, m Move) Rule {
	files, ranks := m.span()
	side := piece.Side()
	switch kind := piece.Kind(); kind {
	case General, Advisor:
		if kind == General && files+ranks != 1 || kind == Advisor && files*ranks != 1 {
			return RuleShape
		}
		if !m.To.inPalace(side) {
			return RulePalace
		}
	case Elephant:
		if files != 2 || ranks != 2 {
			return RuleShape
		}
		if !m.To.inHalf(side) {
			return RuleRiver
		}
	case Horse:
		if files*ranks != 2 {
			return RuleShape
		}
	case Chariot, Cannon:
		if files*ranks != 0 {
			return RuleShape
		}
	case Soldier:
		if files+ranks != 1 {
			return RuleShape
		}
		if m.To.rankFrom(side) < m.From.rankFrom(side) || files == 1 && m.From.inHalf(side) {
			return RuleSoldier
		}
	}
	return 0
}
