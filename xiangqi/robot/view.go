package robot

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A view is a rig, and what one picture adds to it.
type view struct {
	rig      *vision.Rig
	board    vision.Board
	bounds   image.Rectangle // empty without a picture
	picture  image.Image     // valid only while its frame is
	pieces   xiangqi.Placement
	doubtful []xiangqi.Square
	covered  []xiangqi.Square
	centres  map[xiangqi.Square]r2.Vec // in millimetres, if the rig has a size
	drift    vision.Drift
}

func look(rig *vision.Rig, board vision.Board, picture image.Image) (*view, error) {
	reading, err := vision.Read(board, picture, &vision.ReadOptions{Set: rig.Set})
	if err != nil {
		return nil, err
	}
	v := &view{
		rig: rig, board: board, bounds: picture.Bounds(), drift: rig.Drift(board, picture.Bounds()),
		pieces: reading.Position.Placement(), covered: reading.Covered, doubtful: reading.Doubtful, picture: picture, centres: map[xiangqi.Square]r2.Vec{},
	}
	if rig.Size.IsZero() {
		return v, nil
	}
	measured, err := rig.Measure(board, picture, reading, nil)
	for _, m := range measured {
		v.centres[m.Square] = m.Center
	}
	return v, err
}

// relocate returns where a board now lies in img, with the same ends, or else the board as it was.
func relocate(rig *vision.Rig, was vision.Board, img image.Image) vision.Board {
	board, err := rig.Locate(img, nil)
	switch {
	case err != nil:
		return was
	case (&vision.Rig{Board: was}).Drift(board, img.Bounds()).Turned:
		return board.HalfTurn()
	}
	return board
}

// holds reports whether the picture shows a piece on sq, and empty whether it shows the bare point.
func (v *view) holds(sq xiangqi.Square) bool { return v.pieces[sq] != xiangqi.NoPiece }
func (v *view) empty(sq xiangqi.Square) bool {
	return !v.bounds.Empty() && !v.holds(sq) && !slices.Contains(v.covered, sq)
}

func (v *view) point(sq xiangqi.Square) r2.Vec { return v.rig.Size.Complete(v.board).Point(sq) }

// centre returns where the piece on sq stands, or else the point.
func (v *view) centre(sq xiangqi.Square) (mm r2.Vec, measured bool) {
	if mm, measured = v.centres[sq]; !measured {
		mm = v.point(sq)
	}
	return mm, measured
}

// offset returns how many millimetres from its point the piece on sq stands.
func (v *view) offset(sq xiangqi.Square) (mm float64, measured bool) {
	centre, measured := v.centre(sq)
	return r2.Norm(r2.Sub(centre, v.point(sq))), measured
}

// arm returns a place on the board in the arm's coordinates.
func (v *view) arm(mm r2.Vec) r2.Vec {
	if v.rig.Arm.IsZero() {
		return mm
	}
	return v.rig.Arm.Apply(v.turned(mm))
}

// turned converts, either way, between the board's coordinates now and at calibration.
func (v *view) turned(mm r2.Vec) r2.Vec {
	if v.drift.Turned && !v.rig.Arm.IsZero() {
		return r2.Sub(v.point(xiangqi.NumSquares-1), mm)
	}
	return mm
}

// steps makes a move. A captured piece that has left the board already is not fetched.
func (v *view) steps(pos xiangqi.Position, m xiangqi.Move) []Step {
	var steps []Step
	if captured := pos.At(m.To); captured != xiangqi.NoPiece && !v.empty(m.To) {
		steps = v.discard(captured, m.To)
	}
	return append(steps, v.carry(pos.At(m.From), m.From, m.To)...)
}

func (v *view) discard(piece xiangqi.Piece, from xiangqi.Square) []Step {
	return []Step{v.pick(piece, from), {Action: Discard, Piece: piece, Height: v.rig.Size.PieceHeight}}
}

func (v *view) carry(piece xiangqi.Piece, from, to xiangqi.Square) []Step {
	return []Step{v.pick(piece, from), v.step(Place, piece, to, v.point(to))}
}

func (v *view) pick(piece xiangqi.Piece, sq xiangqi.Square) Step {
	centre, measured := v.centre(sq)
	s := v.step(Pick, piece, sq, centre)
	s.Measured = measured
	return s
}

func (v *view) step(action Action, piece xiangqi.Piece, sq xiangqi.Square, mm r2.Vec) Step {
	return Step{Action: action, Piece: piece, Square: sq, MM: mm, Arm: v.arm(mm), Z: v.rig.Arm.Surface.At(v.arm(mm)), Height: v.rig.Size.PieceHeight}
}

// hidden returns the points within the picture that something covers.
func (v *view) hidden() (covered []xiangqi.Square) {
	margin := int(v.board.Lattice().CellSize() / 2)
	for _, sq := range v.covered {
		if p := v.board.Pixel(sq); image.Pt(int(p.X), int(p.Y)).In(v.bounds.Inset(margin)) {
			covered = append(covered, sq)
		}
	}
	return covered
}

// inTheWay is like hidden, but lets pass a single point that the move does not need, as a reflection may be.
func (v *view) inTheWay(m xiangqi.Move) []xiangqi.Square {
	covered := v.hidden()
	if len(covered) == 1 && covered[0] != m.From && covered[0] != m.To {
		return nil
	}
	return covered
}
