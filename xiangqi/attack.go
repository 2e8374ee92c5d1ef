package xiangqi

// A danger is what threatens a general.
type danger uint8

const (
	safe   danger = iota
	facing        // only the other general, along the file
	attacked
)

// InCheck reports whether the general of s is attacked or faces the other one.
// A side without a general is never in check.
func (p Position) InCheck(s Side) bool { return p.danger(s&1) != safe }

// Attacks reports whether a piece of s could capture an enemy that stood on sq,
// by its movement alone: whose turn it is and what the capture would expose do
// not count.
func (p Position) Attacks(s Side, sq Square) bool {
	return sq.valid() && p.board.dangerAt(sq, s&1) == attacked
}

func (p *Position) danger(s Side) (worst danger) {
	for generals := p.generalsOf(s); !generals.empty(); {
		worst = max(worst, p.board.dangerAt(generals.pop(), s.Other()))
	}
	return worst
}

// dangerAfter returns the danger to the mover's general once m is made.
// It changes the board and puts it back.
func (p *Position) dangerAfter(m Move) (worst danger) {
	piece, target := p.board[m.From], p.board[m.To]
	p.board[m.From], p.board[m.To] = NoPiece, piece
	for generals := p.generalsOf(piece.Side()); !generals.empty(); {
		sq := generals.pop()
		if sq == m.From {
			sq = m.To
		}
		worst = max(worst, p.board.dangerAt(sq, piece.Side().Other()))
	}
	p.board[m.From], p.board[m.To] = piece, target
	return worst
}

// dangerAt returns the danger that a general on sq would be in from the enemy.
func (b *Placement) dangerAt(sq Square, enemy Side) danger {
	r, result := &reaches[sq], safe
	for i := range r.rays {
		first, rest := b.next(r.rays[i])
		if first == enemy.piece(Chariot) {
			return attacked
		}
		if first == enemy.piece(General) && i < 2 {
			result = facing
		}
		if second, _ := b.next(rest); second == enemy.piece(Cannon) {
			return attacked
		}
	}
	if b.anyLeaps(r.byHorse, enemy.piece(Horse)) || b.anyHolds(r.bySoldier[enemy], enemy.piece(Soldier)) {
		return attacked
	}
	if sq.inHalf(enemy) && b.guards(sq, enemy) {
		return attacked
	}
	return result
}

// guards reports whether a general, advisor or elephant of s attacks sq, which
// is on its own half. They may have been set down anywhere, even outside the
// region that they can move into.
func (b *Placement) guards(sq Square, s Side) bool {
	inPalace := sq.inPalace(s)
	for _, d := range [4][2]int{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		near := sq.offset(d[0], d[1])
		if !near.valid() {
			continue
		}
		if inPalace && b[near] == s.piece(Advisor) {
			return true
		}
		if far := near.offset(d[0], d[1]); far.valid() && b[far] == s.piece(Elephant) && b[near] == NoPiece {
			return true
		}
	}
	if inPalace {
		for _, ray := range &reaches[sq].rays {
			if len(ray) > 0 && b[ray[0]] == s.piece(General) {
				return true
			}
		}
	}
	return false
}

// next returns the first piece on a ray, or NoPiece, and the part beyond it.
func (b *Placement) next(ray []Square) (Piece, []Square) {
	for i, sq := range ray {
		if b[sq] != NoPiece {
			return b[sq], ray[i+1:]
		}
	}
	return NoPiece, nil
}

func (b *Placement) anyHolds(points []Square, piece Piece) bool {
	for _, sq := range points {
		if b[sq] == piece {
			return true
		}
	}
	return false
}

func (b *Placement) anyLeaps(leaps []leap, piece Piece) bool {
	for _, l := range leaps {
		if b[l.to] == piece && b[l.via] == NoPiece {
			return true
		}
	}
	return false
}
