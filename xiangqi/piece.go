package xiangqi

import (
	"strings"

	"github.com/crescent/crescent/internal/msg"
)

// A Side is one of the two players.
type Side uint8

// The sides. Red moves first.
const (
	Red Side = iota
	Black
)

// Other returns the opponent of s.
func (s Side) Other() Side { return s ^ 1 }

// String returns "red" or "black".
func (s Side) String() string {
	if s == Red {
		return "red"
	}
	return "black"
}

// MarshalText implements [encoding.TextMarshaler].
func (s Side) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText accepts "red" and "black" in either case.
func (s *Side) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "red":
		*s = Red
	case "black":
		*s = Black
	default:
		return msg.Errorf("side %.20q is neither red nor black", text)
	}
	return nil
}

// A Kind is a piece without its side. The zero Kind is that of [NoPiece].
type Kind uint8

// The kinds of piece.
const (
	General Kind = iota + 1
	Advisor
	Elephant
	Horse
	Chariot
	Cannon
	Soldier
)

// String returns the English name, such as "chariot".
func (k Kind) String() string {
	if k > Soldier {
		k = 0
	}
	return [...]string{"none", "general", "advisor", "elephant", "horse", "chariot", "cannon", "soldier"}[k]
}

// Count returns how many pieces of the kind a side starts with.
func (k Kind) Count() int {
	switch k {
	case General:
		return 1
	case Advisor, Elephant, Horse, Chariot, Cannon:
		return 2
	case Soldier:
		return 5
	}
	return 0
}

// A Piece is a kind and a side, or [NoPiece]. Every piece is less than 16.
type Piece uint8

// NoPiece is what an empty point holds.
const NoPiece Piece = 0

const (
	pieceLetters = ".KABNRCP.kabnrcp" // indexed by Piece
	pieceLimit   = len(pieceLetters)
)

// NewPiece returns the piece of a side and a kind, or NoPiece if k is not a kind.
func NewPiece(s Side, k Kind) Piece {
	if k < General || k > Soldier {
		return NoPiece
	}
	return s.piece(k)
}

func (s Side) piece(k Kind) Piece { return Piece(s&1)<<3 | Piece(k) }

// pieceOfLetter returns the piece that a FEN letter stands for, or NoPiece.
func pieceOfLetter(c byte) Piece {
	if i := strings.IndexByte(pieceLetters, c); i > 0 {
		return Piece(i)
	}
	if i := strings.IndexByte("EHeh", c); i >= 0 {
		return Side(i / 2).piece(Elephant + Kind(i%2))
	}
	return NoPiece
}

// Side returns the piece's owner. It has no meaning for NoPiece.
func (p Piece) Side() Side { return Side(p >> 3 & 1) }

// Kind returns the piece's kind, which is zero for NoPiece.
func (p Piece) Kind() Kind { return Kind(p & 7) }

// String returns the FEN letter, upper case for Red, or "." for NoPiece.
func (p Piece) String() string {
	i := int(p) % pieceLimit
	return pieceLetters[i : i+1]
}

// Name returns the side and the kind in English, such as "red horse".
func (p Piece) Name() string {
	if p.Kind() == 0 {
		return "nothing"
	}
	return p.Side().String() + " " + p.Kind().String()
}

// MarshalText implements [encoding.TextMarshaler].
func (p Piece) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText accepts a FEN letter, or "." for NoPiece.
func (p *Piece) UnmarshalText(text []byte) error {
	if len(text) != 1 || text[0] != '.' && pieceOfLetter(text[0]) == NoPiece {
		return msg.Errorf("%.20q is not the letter of a piece", text)
	}
	*p = pieceOfLetter(text[0])
	return nil
}

// CanStand reports whether legal moves can bring the piece to sq.
// NoPiece can stand on every point.
func (p Piece) CanStand(sq Square) bool {
	if !sq.valid() {
		return false
	}
	file, rank := sq.File(), sq.rankFrom(p.Side())
	switch p.Kind() {
	case General:
		return sq.inPalace(p.Side())
	case Advisor:
		return sq.inPalace(p.Side()) && (file+rank)%2 == 1
	case Elephant:
		return rank <= 4 && rank%2 == 0 && (file+rank)%4 == 2
	case Soldier:
		return rank >= 5 || rank >= 3 && file%2 == 0
	}
	return true
}
