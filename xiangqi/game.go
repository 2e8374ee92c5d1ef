package xiangqi

import (
	"cmp"
	"slices"
	"strconv"
)

// GameOptions adjust the rules of a [Game]. Nil means the defaults.
type GameOptions struct {
	// Casual lets Play accept a move out of turn, or one that leaves the general
	// in danger. The piece must still move as its kind does.
	Casual bool

	// MoveLimit is how many moves by each side without a capture draw the game.
	// Zero means 60, and a negative number no limit. As in the Asian rules, a
	// side's checks after its tenth do not count, nor do the replies to them.
	MoveLimit int

	// Repetitions is the occurrence of a position at which the repetition is
	// judged. Zero means the third, and a negative number never.
	Repetitions int
}

// A Game is a start position and the moves played from it. Make one with [NewGame].
// The zero Game has an empty board and the default options.
type Game struct {
	options   GameOptions
	positions []Position // the start, then the position after each ply
	plies     []ply
	numbers   [NumSquares]uint8 // the PieceID.Number on each point
}

type ply struct {
	move     Move
	captured PieceID
}

// A PieceID tells a piece from the others of its kind for a whole game.
// The zero PieceID is no piece.
type PieceID struct {
	Piece Piece
	// Number counts like pieces from 1, by their squares in the start position.
	Number uint8
}

// String returns the FEN letter and the number, such as "R2" for the red
// chariot that starts on i0.
func (id PieceID) String() string { return id.Piece.String() + strconv.Itoa(int(id.Number)) }

// NewGame returns a game with no moves yet. Any position will do.
func NewGame(start Position, options *GameOptions) *Game {
	g := &Game{positions: []Position{start}}
	if options != nil {
		g.options = *options
	}
	g.options = g.Options()
	var counts [pieceLimit]uint8
	for sq, piece := range start.board {
		if piece != NoPiece {
			counts[piece]++
			g.numbers[sq] = counts[piece]
		}
	}
	return g
}

// Clone returns a copy that shares nothing with g.
func (g *Game) Clone() *Game {
	c := *g
	c.positions, c.plies = slices.Clone(g.positions), slices.Clone(g.plies)
	return &c
}

// Options returns the game's options, with the defaults filled in.
func (g *Game) Options() GameOptions {
	o := g.options
	o.MoveLimit, o.Repetitions = cmp.Or(o.MoveLimit, 60), cmp.Or(o.Repetitions, 3)
	return o
}

// Len returns the number of plies played.
func (g *Game) Len() int { return len(g.plies) }

// Start returns the position before the first move.
func (g *Game) Start() Position { return g.PositionAt(0) }

// Position returns the position after the last move.
func (g *Game) Position() Position { return g.PositionAt(len(g.plies)) }

// PositionAt returns the position after n plies. It panics unless 0 <= n <= g.Len().
func (g *Game) PositionAt(n int) Position {
	if n == 0 && g.positions == nil {
		return Position{}
	}
	return g.positions[n]
}

// Moves returns a copy of the moves played.
func (g *Game) Moves() []Move {
	moves := make([]Move, len(g.plies))
	for i, p := range g.plies {
		moves[i] = p.move
	}
	return moves
}

// Play adds a move, or returns an [*IllegalMoveError] and changes nothing.
// It does not consult [Game.Outcome], because real games go on past repetitions
// and limits that nobody claims.
func (g *Game) Play(m Move) error {
	p := g.Position()
	if rule := p.broken(m); rule != 0 && (!g.options.Casual || rule < RuleOutOfTurn) {
		return &IllegalMoveError{m, rule}
	}
	g.Force(m)
	return nil
}

// Force adds a move, legal or not, as [Position.Force] makes it. It reports
// false, and changes nothing, if m moves no piece to another point.
func (g *Game) Force(m Move) bool {
	p := g.Position()
	if !p.movesPiece(m) {
		return false
	}
	g.plies = append(g.plies, ply{m, g.IDAt(m.To)})
	g.numbers[m.To], g.numbers[m.From] = g.numbers[m.From], 0
	p.move(m)
	g.positions = append(g.positions, p)
	return true
}

// Undo takes back the last move and returns it. It reports false if there is none.
func (g *Game) Undo() (Move, bool) {
	n := len(g.plies)
	if n == 0 {
		return Move{}, false
	}
	last := g.plies[n-1]
	g.plies, g.positions = g.plies[:n-1], g.positions[:n]
	g.numbers[last.move.From], g.numbers[last.move.To] = g.numbers[last.move.To], last.captured.Number
	return last.move, true
}

// IDAt returns the identity of the piece that is now on sq, or the zero PieceID.
func (g *Game) IDAt(sq Square) PieceID {
	if !sq.valid() || g.positions == nil {
		return PieceID{}
	}
	return PieceID{g.positions[len(g.plies)].board[sq], g.numbers[sq]}
}

// Find returns where a piece now stands. It reports false if it is not on the board.
func (g *Game) Find(id PieceID) (Square, bool) {
	for sq := range Square(NumSquares) {
		if id.Piece != NoPiece && g.IDAt(sq) == id {
			return sq, true
		}
	}
	return 0, false
}

// Captured returns the pieces taken so far, in order.
func (g *Game) Captured() []PieceID {
	var ids []PieceID
	for _, p := range g.plies {
		if p.captured.Piece != NoPiece {
			ids = append(ids, p.captured)
		}
	}
	return ids
}
