package robot

import (
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An Action is what an arm does in one step.
type Action uint8

// The actions.
const (
	Pick    Action = iota + 1 // take hold of the piece and lift it
	Place                     // put the piece down
	Discard                   // put the captured piece off the board, wherever the arm keeps them
)

// String returns the action's name in lower case.
func (a Action) String() string {
	if a < Pick || a > Discard {
		return fmt.Sprintf("Action(%d)", uint8(a))
	}
	return [...]string{"pick", "place", "discard"}[a-Pick]
}

// MarshalText returns the action's name.
func (a Action) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// A Step is one action with one piece. A Discard has only Action, Piece and Height.
type Step struct {
	Action Action
	Piece  xiangqi.Piece
	Square xiangqi.Square

	// MM is the place in the board coordinates of [vision.Size]. It is zero if the rig has no size.
	MM r2.Vec
	// Arm is the place in the arm's coordinates. It equals MM if the rig has no arm.
	Arm r2.Vec
	// Height is that of the piece in millimetres, or 0 if the rig does not give it.
	Height float64
	// Measured says that the place is the piece's centre as the camera sees it, and not the point.
	Measured bool
}

// PlanOptions are the options of [Plan]. Nil means the defaults.
type PlanOptions struct {
	// Picture shows the position, so that each piece is picked at its centre. A piece
	// that it does not show, and any piece without it, is picked at its point.
	Picture image.Image
	// Board is where the board lies in the Picture. By default [vision.Rig.Locate] finds it.
	Board vision.Board
}

// Plan returns the steps that make a move: a captured piece is picked and
// discarded, and then the mover is picked and placed on its new point. A move
// that is not legal in pos gives an [*xiangqi.IllegalMoveError].
//
// With a nil rig the steps name only pieces and squares. If the picture shows that
// Red and Black have changed ends since calibration, the arm's coordinates allow for it.
func Plan(rig *vision.Rig, pos xiangqi.Position, m xiangqi.Move, opts *PlanOptions) ([]Step, error) {
	if err := pos.Check(m); err != nil {
		return nil, err
	}
	if rig == nil {
		rig = new(vision.Rig)
	}
	v := &view{rig: rig, board: rig.Board}
	if opts != nil && opts.Picture != nil {
		var err error
		board := opts.Board
		if board.IsZero() {
			if board, err = rig.Locate(opts.Picture, &vision.LocateOptions{Position: &pos}); err != nil {
				return nil, err
			}
		}
		if v, err = look(rig, board, opts.Picture); err != nil {
			return nil, err
		}
	}
	return v.steps(pos, m)
}

// A view is a rig, and what one picture adds to it.
type view struct {
	rig     *vision.Rig
	board   vision.Board
	picture image.Image
	reading vision.Reading
	drift   vision.Drift
}

func look(rig *vision.Rig, board vision.Board, picture image.Image) (*view, error) {
	reading, err := vision.Read(board, picture, &vision.ReadOptions{Set: rig.Set})
	return &view{rig, board, picture, reading, rig.Drift(board, picture.Bounds())}, err
}

func (v *view) size() vision.Size { return v.rig.Size.Complete(v.board) }

func (v *view) steps(pos xiangqi.Position, m xiangqi.Move) ([]Step, error) {
	var steps []Step
	for _, sq := range []xiangqi.Square{m.To, m.From} {
		piece := pos.At(sq)
		if piece == xiangqi.NoPiece {
			continue
		}
		centre, measured, err := v.centre(sq)
		if err != nil {
			return nil, err
		}
		pick := v.step(Pick, piece, sq, centre)
		pick.Measured = measured
		release := Step{Action: Discard, Piece: piece, Height: pick.Height}
		if sq == m.From {
			release = v.step(Place, piece, m.To, v.size().Point(m.To))
		}
		steps = append(steps, pick, release)
	}
	return steps, nil
}

func (v *view) step(action Action, piece xiangqi.Piece, sq xiangqi.Square, mm r2.Vec) Step {
	s := Step{Action: action, Piece: piece, Square: sq, MM: mm, Arm: mm, Height: v.rig.Size.PieceHeight}
	if !v.rig.Arm.IsZero() {
		if v.drift.Turned {
			mm = r2.Sub(v.size().Point(xiangqi.NumSquares-1), mm)
		}
		s.Arm = v.rig.Arm.Apply(mm)
	}
	return s
}

// centre returns where the piece on sq stands, or else the point.
func (v *view) centre(sq xiangqi.Square) (mm r2.Vec, measured bool, err error) {
	i := slices.IndexFunc(v.reading.Pieces, func(s vision.Seen) bool { return s.Square == sq })
	if i < 0 || v.rig.Size.IsZero() {
		return v.size().Point(sq), false, nil
	}
	pieces, err := v.rig.Measure(v.board, v.picture, v.reading, nil)
	if err != nil {
		return r2.Vec{}, false, err
	}
	return pieces[i].Center, true, nil
}

// inTheWay returns the points within the picture that something covers, unless
// that is a single point which the move does not need, as a reflection may be.
func (v *view) inTheWay(m xiangqi.Move) []xiangqi.Square {
	var covered []xiangqi.Square
	margin := int(v.board.Lattice().CellSize() / 2)
	for _, sq := range v.reading.Covered {
		if p := v.board.Pixel(sq); image.Pt(int(p.X), int(p.Y)).In(v.picture.Bounds().Inset(margin)) {
			covered = append(covered, sq)
		}
	}
	if len(covered) == 1 && covered[0] != m.From && covered[0] != m.To {
		return nil
	}
	return covered
}
