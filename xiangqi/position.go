package xiangqi

import (
	"math/rand/v2"
	"strings"
)

// A Placement says what stands on each point. It is indexed by [Square].
type Placement [NumSquares]Piece

// A Position is a placement, the side to move and the two counters of a FEN.
// The zero Position is an empty board with Red to move.
//
// Two positions are == when their FENs are equal. To leave the counters out,
// compare their [Position.Hash] or [Position.Placement].
type Position struct {
	// The sets and the hash follow from the board and the turn.
	pieces   [2]squareSet // by side
	generals squareSet
	hash     uint64

	board  Placement
	turn   Side
	clock  uint16 // plies since the last capture
	rounds uint32 // the move number less one
}

const (
	maxClock      = 1<<16 - 1
	maxMoveNumber = 1<<31 - 1
)

// Start returns the position in which a game begins.
func Start() Position {
	var b Placement
	for file, k := range [...]Kind{Chariot, Horse, Elephant, Advisor, General, Advisor, Elephant, Horse, Chariot} {
		pair := func(rank int, k Kind) {
			b[SquareAt(file, rank)] = Red.piece(k)
			b[SquareAt(file, NumRanks-1-rank)] = Black.piece(k)
		}
		pair(0, k)
		if k == Horse {
			pair(2, Cannon)
		}
		if file%2 == 0 {
			pair(3, Soldier)
		}
	}
	return NewPosition(b, Red)
}

// NewPosition returns the position at move 1 with the given placement and side
// to move. A value that is not a piece leaves its point empty.
func NewPosition(b Placement, turn Side) Position {
	var p Position
	for sq, piece := range b {
		if piece.Kind() != 0 && int(piece) < pieceLimit {
			p.put(Square(sq), piece)
		}
	}
	p.setTurn(turn)
	return p
}

// At returns the piece on sq, or NoPiece.
func (p Position) At(sq Square) Piece {
	if !sq.valid() {
		return NoPiece
	}
	return p.board[sq]
}

// Placement returns what stands on each point.
func (p Position) Placement() Placement { return p.board }

// Turn returns the side to move.
func (p Position) Turn() Side { return p.turn }

// WithTurn returns the same position with s to move.
func (p Position) WithTurn(s Side) Position {
	p.setTurn(s)
	return p
}

// PliesSinceCapture counts the moves of both sides since the last capture.
func (p Position) PliesSinceCapture() int { return int(p.clock) }

// MoveNumber starts at 1 and grows after each move of Black.
func (p Position) MoveNumber() int { return int(p.rounds) + 1 }

// Hash returns a Zobrist key of the placement and the side to move.
// It may change between releases, so do not store it.
func (p Position) Hash() uint64 { return p.hash }

// Play returns the position after m. If m is illegal it returns p and an
// [*IllegalMoveError].
func (p Position) Play(m Move) (Position, error) {
	if rule := p.broken(m); rule != 0 {
		return p, &IllegalMoveError{m, rule}
	}
	p.move(m)
	return p, nil
}

// Force returns the position after m, legal or not: the piece replaces whatever
// is on m.To, and its opponent is to move. If m moves no piece to another point,
// Force returns p.
func (p Position) Force(m Move) Position {
	if p.movesPiece(m) {
		p.move(m)
	}
	return p
}

func (p *Position) movesPiece(m Move) bool {
	return m.onBoard() && m.From != m.To && p.board[m.From] != NoPiece
}

func (p *Position) move(m Move) {
	piece := p.board[m.From]
	if p.board[m.To] != NoPiece {
		p.lift(m.To)
		p.clock = 0
	} else if p.clock < maxClock {
		p.clock++
	}
	p.lift(m.From)
	p.put(m.To, piece)
	if piece.Side() == Black && p.rounds < maxMoveNumber-1 {
		p.rounds++
	}
	p.setTurn(piece.Side().Other())
}

func (p *Position) put(sq Square, piece Piece) {
	p.board[sq] = piece
	p.pieces[piece.Side()].add(sq)
	if piece.Kind() == General {
		p.generals.add(sq)
	}
	p.hash ^= pieceKeys[piece][sq]
}

func (p *Position) lift(sq Square) {
	piece := p.board[sq]
	p.board[sq] = NoPiece
	p.pieces[piece.Side()].remove(sq)
	if piece.Kind() == General {
		p.generals.remove(sq)
	}
	p.hash ^= pieceKeys[piece][sq]
}

func (p *Position) setTurn(s Side) {
	if s&1 != p.turn {
		p.turn = s & 1
		p.hash ^= turnKey
	}
}

func (p *Position) generalsOf(s Side) squareSet { return p.generals.and(p.pieces[s&1]) }

var pieceKeys, turnKey = func() (keys [pieceLimit][NumSquares]uint64, turn uint64) {
	random := rand.NewPCG(NumFiles, NumRanks)
	for piece := range keys {
		for sq := range keys[piece] {
			keys[piece][sq] = random.Uint64()
		}
	}
	return keys, random.Uint64()
}()

// String draws the position in FEN letters, with Red at the bottom and the side
// to move on the last line.
func (p Position) String() string {
	var b strings.Builder
	for rank := NumRanks - 1; rank >= 0; rank-- {
		b.WriteByte('0' + byte(rank))
		b.WriteByte(' ')
		for file := range NumFiles {
			b.WriteByte(' ')
			b.WriteString(p.board[SquareAt(file, rank)].String())
		}
		b.WriteByte('\n')
		if rank == NumRanks/2 {
			b.WriteString("   ~~~~~~~~~~~~~~~~~\n")
		}
	}
	b.WriteString("   a b c d e f g h i\n")
	b.WriteString(p.turn.String() + " to move")
	return b.String()
}
