package robot

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// A Fault is one piece that is not where it should be.
type Fault struct {
	Code   Code // CodeMissingPiece, CodeStrayPiece or CodeOffPoint
	Piece  xiangqi.Piece
	Square xiangqi.Square

	// MM and Arm are where the piece stands, or where a missing one belongs, as in a [Step].
	MM, Arm r2.Vec
	// Offset is how many millimetres from the point of Square it stands.
	Offset float64
}

// String describes the fault, as in "the black soldier at a6 is missing".
func (f Fault) String() string { return msg.English(f) }

// Message returns the format and the operands of String, for translation.
func (f Fault) Message() (key string, args []any) {
	switch name := msg.Key(f.Piece.Name()); f.Code {
	case CodeMissingPiece:
		return msg.Textf("the %s at %v is missing", name, f.Square).Message()
	case CodeOffPoint:
		return msg.Textf("the %s stands %.1f mm from %v", name, f.Offset, f.Square).Message()
	default:
		return msg.Textf("the %s at %v does not belong there", name, f.Square).Message()
	}
}

func (f Fault) same(other Fault) bool { return f.Code == other.Code && f.Square == other.Square }

// blame makes the faults, of which there must be one, the event's cause.
func (e *Event) blame(faults []Fault) {
	for _, f := range faults {
		if !slices.Contains(e.Points, f.Square) {
			e.Points = append(e.Points, f.Square)
		}
	}
	e.Faults = faults
	e.explain(faults[0].Code, msg.Join(faults, "; "))
}

func (v *view) fault(code Code, piece xiangqi.Piece, sq xiangqi.Square) Fault {
	f := Fault{Code: code, Piece: piece, Square: sq, MM: v.point(sq)}
	if code != CodeMissingPiece {
		f.MM, _ = v.centre(sq)
		f.Offset, _ = v.offset(sq)
	}
	f.Arm = v.arm(f.MM)
	return f
}

// faults compares the picture with the wanted placement. The picture says which points
// are taken, and by which side. Names come from tracked, the placement by the moves so
// far, wherever that agrees, since a character may be misread.
func (v *view) faults(tracked, wanted xiangqi.Placement) []Fault {
	return v.differences(v.identify(tracked, wanted), wanted)
}

// identify returns the pieces as [view.faults] takes them. A covered point holds what is wanted.
func (v *view) identify(tracked, wanted xiangqi.Placement) xiangqi.Placement {
	pieces := v.pieces
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		switch side := pieces[sq].Side(); {
		case v.empty(sq):
		case !v.holds(sq):
			pieces[sq] = wanted[sq]
		case tracked[sq] != xiangqi.NoPiece && (tracked[sq] == wanted[sq] || tracked[sq].Side() == side):
			pieces[sq] = tracked[sq]
		case wanted[sq] != xiangqi.NoPiece && wanted[sq].Side() == side:
			pieces[sq] = wanted[sq]
		}
	}
	return pieces
}

// name returns the pieces as they are read, for a board that a person may have shuffled.
// Only a doubtful one is taken for the expected piece of its side.
func (v *view) name(expected xiangqi.Placement) xiangqi.Placement {
	pieces := v.pieces
	for _, sq := range v.doubtful {
		if !v.empty(sq) && expected[sq] != xiangqi.NoPiece && (!v.holds(sq) || expected[sq].Side() == pieces[sq].Side()) {
			pieces[sq] = expected[sq]
		}
	}
	return pieces
}

// differences returns the pieces that are stray and missing among these, by the wanted placement.
func (v *view) differences(pieces, wanted xiangqi.Placement) (faults []Fault) {
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if pieces[sq] != wanted[sq] && pieces[sq] != xiangqi.NoPiece {
			faults = append(faults, v.fault(CodeStrayPiece, pieces[sq], sq))
		}
		if pieces[sq] != wanted[sq] && wanted[sq] != xiangqi.NoPiece {
			faults = append(faults, v.fault(CodeMissingPiece, wanted[sq], sq))
		}
	}
	return faults
}
