package xiangqi

import (
	"math/bits"

	"github.com/crescent/crescent/internal/msg"
)

// The size of the board.
const (
	NumFiles   = 9
	NumRanks   = 10
	NumSquares = NumFiles * NumRanks
)

// ErrSyntax is wrapped by every error for text that is not a point, a move or a FEN.
var ErrSyntax = msg.New("malformed")

// A Square is a point of the board: rank*9 + file, from 0 (a0) to 89 (i9).
type Square uint8

// SquareAt returns the point on a file (0 to 8) and a rank (0 to 9).
// Off the board it returns NumSquares, where no piece ever stands.
func SquareAt(file, rank int) Square {
	if file < 0 || file >= NumFiles || rank < 0 || rank >= NumRanks {
		return NumSquares
	}
	return Square(rank*NumFiles + file)
}

// ParseSquare reads a point such as "e0", in either case.
func ParseSquare(s string) (Square, error) {
	if sq := squareOfName(s); sq.valid() {
		return sq, nil
	}
	return 0, msg.Errorf("%w point %.20q: want a0 to i9", ErrSyntax, s)
}

func squareOfName(s string) Square {
	if len(s) != 2 {
		return NumSquares
	}
	return SquareAt(int(s[0]|('a'-'A'))-'a', int(s[1])-'0')
}

// File returns 0 to 8, counted from Red's left.
func (sq Square) File() int { return int(sq % NumFiles) }

// Rank returns 0 to 9, counted from Red's back rank.
func (sq Square) Rank() int { return int(sq / NumFiles) }

// String returns the name of the point, such as "e0", or "??" off the board.
func (sq Square) String() string {
	if !sq.valid() {
		return "??"
	}
	return string([]byte{'a' + byte(sq.File()), '0' + byte(sq.Rank())})
}

// MarshalText implements [encoding.TextMarshaler].
func (sq Square) MarshalText() ([]byte, error) { return []byte(sq.String()), nil }

// UnmarshalText accepts what [ParseSquare] does.
func (sq *Square) UnmarshalText(text []byte) (err error) {
	*sq, err = ParseSquare(string(text))
	return err
}

func (sq Square) valid() bool { return sq < NumSquares }

// rankFrom counts from the back rank of s.
func (sq Square) rankFrom(s Side) int {
	if s == Red {
		return sq.Rank()
	}
	return NumRanks - 1 - sq.Rank()
}

func (sq Square) inHalf(s Side) bool { return (sq < NumSquares/2) == (s == Red) }

func (sq Square) inPalace(s Side) bool {
	return sq.rankFrom(s) <= 2 && sq.File() >= 3 && sq.File() <= 5
}

// A Move takes the piece on one point to another. The zero Move is never legal.
type Move struct{ From, To Square }

// ParseMove reads a move in ICCS: "h2e2" or "H2-E2".
func ParseMove(s string) (Move, error) {
	if len(s) == 4 || len(s) == 5 && s[2] == '-' {
		if m := (Move{squareOfName(s[:2]), squareOfName(s[len(s)-2:])}); m.onBoard() {
			return m, nil
		}
	}
	return Move{}, msg.Errorf("%w move %.20q: want two points, such as h2e2", ErrSyntax, s)
}

// String returns the move in lower-case ICCS, such as "h2e2".
func (m Move) String() string { return m.From.String() + m.To.String() }

// MarshalText implements [encoding.TextMarshaler].
func (m Move) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText accepts what [ParseMove] does.
func (m *Move) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMove(string(text))
	return err
}

func (m Move) onBoard() bool { return m.From.valid() && m.To.valid() }

// A squareSet holds one bit for each point.
type squareSet struct{ low, high uint64 }

// only returns the set of one point. A shift by 64 or more gives zero.
func only(sq Square) squareSet { return squareSet{1 << sq, 1 << (sq - 64)} }

func (s squareSet) and(t squareSet) squareSet { return squareSet{s.low & t.low, s.high & t.high} }
func (s squareSet) empty() bool               { return s.low|s.high == 0 }
func (s squareSet) has(sq Square) bool        { return !s.and(only(sq)).empty() }

func (s *squareSet) add(sq Square)    { t := only(sq); s.low |= t.low; s.high |= t.high }
func (s *squareSet) remove(sq Square) { t := only(sq); s.low &^= t.low; s.high &^= t.high }

// pop removes and returns the lowest point of a set that is not empty.
func (s *squareSet) pop() Square {
	if s.low != 0 {
		sq := bits.TrailingZeros64(s.low)
		s.low &= s.low - 1
		return Square(sq)
	}
	sq := 64 + bits.TrailingZeros64(s.high)
	s.high &= s.high - 1
	return Square(sq)
}
