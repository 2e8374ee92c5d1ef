package robot

import (
	"cmp"
	"fmt"
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// ErrNoPiece reports that the camera sees no piece where one is to be picked.
var ErrNoPiece = msg.New("no piece is seen")

// An Action is what an arm does in one step.
type Action uint8

// The actions.
const (
	Pick    Action = iota + 1 // take hold of the piece and lift it
	Place                     // put the piece down
	Discard                   // put the captured piece in the tray, or else wherever the arm keeps them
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

// A Step is one action with one piece. Without a free place in a tray, a Discard has only Action, Piece and Height.
type Step struct {
	Action Action
	Piece  xiangqi.Piece
	Square xiangqi.Square
	// Tray, if it is not 0, is the place in the rig's tray, counted from 1. Square then means nothing.
	Tray int

	// MM is the place in the board coordinates of [vision.Size]. It is zero if the rig has no size.
	MM r2.Vec
	// Arm is the place in the arm's coordinates. It equals MM if the rig has no arm.
	Arm r2.Vec
	// Z is the arm's height of what the piece stands on there, if its [vision.Surface] is known.
	Z float64
	// Height is that of the piece in millimetres, or 0 if the rig does not give it.
	Height float64
	// Measured says that the place is the piece's centre as the camera sees it, and not the point.
	Measured bool
}

// PlanOptions are the options of [Plan]. Nil means the defaults.
type PlanOptions struct {
	// Picture shows the position, so that each piece is picked at its centre. A piece
	// that is hidden in it, and any piece without it, is picked at its point.
	Picture image.Image
	// Board is where the board lies in the Picture. By default [vision.Rig.Locate] finds it.
	Board vision.Board
	// Tray is what lies in the rig's tray.
	Tray Tray
}

// Plan returns the steps that make a move: a captured piece is picked and
// discarded, and then the mover is picked and placed on its new point. A move
// that is not legal in pos gives an [*xiangqi.IllegalMoveError], and a picture in
// which a point to pick from is empty gives [ErrNoPiece].
//
// With a nil rig the steps name only pieces and squares. If the picture shows that
// Red and Black have changed ends since calibration, the arm's coordinates allow for it.
func Plan(rig *vision.Rig, pos xiangqi.Position, m xiangqi.Move, opts *PlanOptions) ([]Step, error) {
	if err := pos.Check(m); err != nil {
		return nil, err
	}
	v, tray, err := planView(rig, &pos, opts)
	if err != nil {
		return nil, err
	}
	for _, sq := range []xiangqi.Square{m.From, m.To} {
		if pos.At(sq) != xiangqi.NoPiece && v.empty(sq) {
			return nil, msg.Errorf("%w at %v", ErrNoPiece, sq)
		}
	}
	steps := v.steps(pos, m)
	v.stow(&tray, steps)
	return steps, nil
}

// planView returns what a rig and the options tell. Each of its arguments may be nil.
func planView(rig *vision.Rig, pos *xiangqi.Position, opts *PlanOptions) (v *view, tray Tray, err error) {
	rig, o := cmp.Or(rig, new(vision.Rig)), *cmp.Or(opts, new(PlanOptions))
	if o.Picture == nil {
		return &view{rig: rig, board: rig.Board}, o.Tray, nil
	}
	if o.Board.IsZero() {
		if o.Board, err = rig.Locate(o.Picture, &vision.LocateOptions{Position: pos}); err != nil {
			return nil, Tray{}, err
		}
	}
	v, err = look(rig, o.Board, o.Picture)
	return v, o.Tray, err
}
