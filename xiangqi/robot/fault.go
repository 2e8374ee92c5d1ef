package robot

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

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
func (f Fault) String() string {
	switch f.Code {
	case CodeMissingPiece:
		return fmt.Sprintf("the %s at %v is missing", f.Piece.Name(), f.Square)
	case CodeOffPoint:
		return fmt.Sprintf("the %s stands %.1f mm from %v", f.Piece.Name(), f.Offset, f.Square)
	}
	return fmt.Sprintf("the %s at %v does not belong there", f.Piece.Name(), f.Square)
}

func (f Fault) same(other Fault) bool { return f.Code == other.Code && f.Square == other.Square }

// blame makes the faults, of which there must be one, the event's cause.
func (e *Event) blame(v *view, faults []Fault) {
	var reasons []string
	for _, f := range faults {
		reasons = append(reasons, f.String())
		if !slices.Contains(e.Points, f.Square) {
			e.Points = append(e.Points, f.Square)
		}
	}
	e.Code, e.Reason = faults[0].Code, strings.Join(reasons, "; ")
	e.Faults, e.Repair = faults, v.repair(faults)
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
	var faults []Fault
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		piece := v.pieces[sq]
		switch {
		case !v.holds(sq):
			if !v.empty(sq) {
				continue
			}
		case tracked[sq] != xiangqi.NoPiece && (tracked[sq] == wanted[sq] || tracked[sq].Side() == piece.Side()):
			piece = tracked[sq]
		case wanted[sq] != xiangqi.NoPiece && wanted[sq].Side() == piece.Side():
			piece = wanted[sq]
		}
		if piece != wanted[sq] && piece != xiangqi.NoPiece {
			faults = append(faults, v.fault(CodeStrayPiece, piece, sq))
		}
		if piece != wanted[sq] && wanted[sq] != xiangqi.NoPiece {
			faults = append(faults, v.fault(CodeMissingPiece, wanted[sq], sq))
		}
	}
	return faults
}

// repair returns the steps that put faults right. A stray piece goes to the nearest point
// that lacks one like it, or else off the board. A piece that has left the board needs a person.
func (v *view) repair(faults []Fault) []Step {
	var steps []Step
	var carries []xiangqi.Move
	var pieces, lacking xiangqi.Placement
	for _, f := range faults {
		if f.Code == CodeMissingPiece {
			lacking[f.Square] = f.Piece
		}
	}
	for _, f := range faults {
		switch f.Code {
		case CodeOffPoint:
			steps = append(steps, v.carry(f.Piece, f.Square, f.Square)...)
		case CodeStrayPiece:
			if to, ok := nearest(&lacking, f.Piece, f.Square); ok {
				lacking[to], pieces[f.Square] = xiangqi.NoPiece, f.Piece
				carries = append(carries, xiangqi.Move{From: f.Square, To: to})
			} else {
				steps = append(steps, v.discard(f.Piece, f.Square)...)
			}
		}
	}
	// A point has to be left before it is filled. Pieces that have changed places are left to a person.
	for {
		i := slices.IndexFunc(carries, func(m xiangqi.Move) bool { return pieces[m.To] == xiangqi.NoPiece })
		if i < 0 {
			return steps
		}
		m := carries[i]
		steps = append(steps, v.carry(pieces[m.From], m.From, m.To)...)
		pieces[m.From], carries = xiangqi.NoPiece, slices.Delete(carries, i, i+1)
	}
}

// nearest returns the point with the given piece that is closest to from.
func nearest(p *xiangqi.Placement, piece xiangqi.Piece, from xiangqi.Square) (best xiangqi.Square, found bool) {
	distance := func(sq xiangqi.Square) int {
		dx, dy := sq.File()-from.File(), sq.Rank()-from.Rank()
		return dx*dx + dy*dy
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if p[sq] == piece && (!found || distance(sq) < distance(best)) {
			best, found = sq, true
		}
	}
	return best, found
}
