package xiangqi

// usualMoves is room for the moves of any position that a game can reach.
const usualMoves = 128

// LegalMoves returns the moves of the side to move, ordered by origin.
// With none, that side has lost.
func (p Position) LegalMoves() []Move {
	return p.appendLegal(make([]Move, 0, usualMoves/2), true)
}

// AppendLegalMoves appends [Position.LegalMoves] to dst.
// It allocates nothing if dst has room.
func (p Position) AppendLegalMoves(dst []Move) []Move { return p.appendLegal(dst, true) }

// AppendCaptures appends only the legal moves that capture.
func (p Position) AppendCaptures(dst []Move) []Move { return p.appendLegal(dst, false) }

// Perft counts the sequences of depth legal moves, the usual test of a move
// generator. Repetition and the limit without a capture play no part.
func (p Position) Perft(depth int) uint64 {
	if depth <= 0 {
		return 1
	}
	var room [usualMoves]Move
	moves := p.appendLegal(room[:0], true)
	if depth == 1 {
		return uint64(len(moves))
	}
	var n uint64
	for _, m := range moves {
		next := p
		next.move(m)
		n += next.Perft(depth - 1)
	}
	return n
}

// appendLegal generates by movement, then tries out those few moves that could
// expose the general.
func (p *Position) appendLegal(dst []Move, quiet bool) []Move {
	start := len(dst)
	for own := p.pieces[p.turn]; !own.empty(); {
		dst = p.board.appendMoves(dst, own.pop(), quiet)
	}
	if len(dst) == start {
		return dst
	}
	critical := p.critical()
	legal := dst[:start]
	for _, m := range dst[start:] {
		if !critical[m.From] && !critical[m.To] || p.dangerAfter(m) == safe {
			legal = append(legal, m)
		}
	}
	return legal
}

// critical marks the points that a move must leave or enter if the mover's
// general is to be in danger after it.
func (p *Position) critical() (marks [NumSquares]bool) {
	b, enemy := &p.board, p.turn.Other()
	for generals := p.generalsOf(p.turn); !generals.empty(); {
		general := generals.pop()
		if b.dangerAt(general, enemy) != safe {
			for sq := range marks {
				marks[sq] = true
			}
			return marks
		}
		marks[general] = true
		r := &reaches[general]
		for _, ray := range &r.rays {
			// One move adds or removes one piece, so only a cannon that is first or
			// third on the ray, or a chariot or general that is second, can come to bear.
			seen := 0
			for i := 0; i < len(ray) && seen < 3; i++ {
				piece := b[ray[i]]
				if piece == NoPiece {
					continue
				}
				seen++
				if seen != 2 && piece == enemy.piece(Cannon) ||
					seen == 2 && (piece == enemy.piece(Chariot) || piece == enemy.piece(General)) {
					for _, sq := range ray[:i] {
						marks[sq] = true
					}
				}
			}
		}
		for _, l := range r.byHorse {
			if b[l.to] == enemy.piece(Horse) {
				marks[l.via] = true
			}
		}
		if general.inHalf(enemy) {
			for _, l := range r.elephant[enemy] {
				marks[l.via] = true
			}
			for _, l := range r.elephant[p.turn] {
				marks[l.via] = true
			}
		}
	}
	return marks
}

// appendMoves appends the captures of the piece on from, by its movement alone,
// and if quiet is set its other moves.
func (b *Placement) appendMoves(dst []Move, from Square, quiet bool) []Move {
	piece, r := b[from], &reaches[from]
	side := piece.Side()
	// Bit n is set if the piece may land on a point that holds Piece(n).
	allowed := uint32(0xFE) << side.Other().piece(0)
	if quiet {
		allowed |= 1 << NoPiece
	}
	var steps []Square
	var leaps []leap
	switch piece.Kind() {
	case General:
		steps = r.general[side]
	case Advisor:
		steps = r.advisor[side]
	case Soldier:
		steps = r.soldier[side]
	case Elephant:
		leaps = r.elephant[side]
	case Horse:
		leaps = r.horse
	case Chariot, Cannon:
		return b.appendSlides(dst, from, quiet)
	}
	for _, to := range steps {
		if allowed>>(b[to]&15)&1 != 0 {
			dst = append(dst, Move{from, to})
		}
	}
	for _, l := range leaps {
		if allowed>>(b[l.to]&15)&1 != 0 && b[l.via] == NoPiece {
			dst = append(dst, Move{from, l.to})
		}
	}
	return dst
}

func (b *Placement) appendSlides(dst []Move, from Square, quiet bool) []Move {
	piece := b[from]
	for _, ray := range &reaches[from].rays {
		i := 0
		for ; i < len(ray) && b[ray[i]] == NoPiece; i++ {
			if quiet {
				dst = append(dst, Move{from, ray[i]})
			}
		}
		if piece.Kind() == Cannon {
			for i++; i < len(ray) && b[ray[i]] == NoPiece; {
				i++
			}
		}
		if i < len(ray) && b[ray[i]].Side() != piece.Side() {
			dst = append(dst, Move{from, ray[i]})
		}
	}
	return dst
}
