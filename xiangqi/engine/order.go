package engine

import "github.com/crescent/crescent/xiangqi"

// Moves are tried in this order: the best of an earlier search, sound captures,
// killers, and the rest by their history, among them captures that lose material.
const (
	firstRank   = 1 << 30
	captureRank = 1 << 24
	killerRank  = 1 << 20
	historyTop  = 1 << 14
)

// history scores quiet moves, by piece and destination, by how often they have
// refuted the move before. Scores stay within ±historyTop.
type history [16][xiangqi.NumSquares]int32

func (h *history) add(piece xiangqi.Piece, to xiangqi.Square, bonus int) {
	score := &h[piece][to]
	*score += int32(bonus) - *score*int32(abs(bonus))/historyTop
}

func (h *history) fade() {
	for piece := range h {
		for to := range h[piece] {
			h[piece][to] /= 2
		}
	}
}

// rank gives each move of the frame its rank.
func (s *searcher) rank(ply int, first xiangqi.Move) {
	f := &s.frames[ply]
	f.ranks = f.ranks[:0]
	if len(f.moves) == 0 {
		return
	}
	p := s.position(ply)
	board := p.Placement()
	for _, m := range f.moves {
		piece, victim := board[m.From], board[m.To]
		rank := s.history[piece][m.To]
		switch {
		case m == first:
			rank = firstRank
		case victim != xiangqi.NoPiece:
			gain, risk := worth[victim.Kind()], worth[piece.Kind()]
			rank = int32(16*gain - risk/8)
			if risk <= gain+50 || !p.Force(m).Attacks(victim.Side(), m.To) {
				rank += captureRank
			}
		case m == f.killers[0]:
			rank = killerRank + 1
		case m == f.killers[1]:
			rank = killerRank
		}
		f.ranks = append(f.ranks, rank)
	}
}

// pick brings the best of the moves from i on to place i. Most nodes are cut off
// after a move or two, so sorting them all would be wasted.
func (f *frame) pick(i int) (xiangqi.Move, int32) {
	best, top := i, f.ranks[i]
	for j := i + 1; j < len(f.ranks); j++ {
		if f.ranks[j] > top {
			best, top = j, f.ranks[j]
		}
	}
	f.moves[i], f.moves[best] = f.moves[best], f.moves[i]
	f.ranks[i], f.ranks[best] = top, f.ranks[i]
	return f.moves[i], top
}

// reward notes that the move in place i cut the node off, and that the quiet
// moves before it did not.
func (s *searcher) reward(n *node, i int) {
	p, f := s.position(n.ply), &s.frames[n.ply]
	m := f.moves[i]
	if p.At(m.To) != xiangqi.NoPiece {
		return
	}
	if f.killers[0] != m {
		f.killers = [2]xiangqi.Move{m, f.killers[0]}
	}
	bonus := min(24*n.depth*n.depth, historyTop/8)
	s.history.add(p.At(m.From), m.To, bonus)
	for _, tried := range f.moves[:i] {
		if p.At(tried.To) == xiangqi.NoPiece {
			s.history.add(p.At(tried.From), tried.To, -bonus)
		}
	}
}
