package vision

import (
	"cmp"
	"errors"
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// A Rig is what is known of one set-up of camera, board, pieces and arm.
// [Calibrate] makes it, and [Rig.Save] and [LoadRig] keep it in a file.
// Its methods do not change it, and are safe for concurrent use.
type Rig struct {
	// Board is where the board lay in the photo, and Picture that photo's width and height.
	Board   Board
	Picture image.Point

	Set  *PieceSet // nil if the pieces have not been learned
	Size Size      // zero if unknown
	Arm  Arm       // zero if there is none; it needs a Size

	Intrinsics *grid.Intrinsics // in the photo's pixels; nil leaves them to [grid.GuessIntrinsics]
	Distortion grid.Distortion  // of a lens that bends the board's lines; it needs Intrinsics

	// Residual is how far the crossings of the board's lines were measured from their points in the
	// photo: the root mean square, in millimetres. It is 0 without a Size, or if too few were seen.
	Residual float64

	Tray Tray // it needs a Size
}

// ErrPoorFit reports that a rig's millimetres would be too far off for an arm to grip by.
var ErrPoorFit = msg.New("the fit is too poor for a gripper")

// usualMaxResidual is in cells. The corners, which are extrapolated, miss by up to five times
// the residual, and at 0.15 cells a gripper touches the next piece.
const usualMaxResidual = 0.03

// CalibrateOptions are the options of [Calibrate]. Nil means the defaults.
type CalibrateOptions struct {
	// Board is the board in the photo. By default it is found.
	Board Board
	// Position is what the photo shows. Nil means the start position.
	Position *xiangqi.Position
	// Size gives the rig millimetres. What it leaves 0 is filled in as by [Size.Complete].
	Size Size
	// Touches, three or more, give the rig an arm. They need a Size.
	Touches []Touch
	// Intrinsics are those of the camera. Without them, the focal length of one that looks
	// straight down is fitted to the pieces, which should then stand squarely on their points.
	Intrinsics *grid.Intrinsics
	// Distortion is that of the lens, as OpenCV or [grid.Calibrate] gives it, and needs Intrinsics.
	// Without it, a rig with a Size gets a lens that is fitted to the board's lines, if they are bent.
	Distortion *grid.Distortion
	// MaxResidual is the most that [Rig.Residual] may be. The default is 0.03 of the file pitch.
	MaxResidual float64
	// Tray gives the rig places for captured pieces. It needs a Size.
	Tray Tray
}

// Calibrate makes a rig from a photo of the start position. Its errors are [ErrPoorFit],
// [ErrBadTray], and those of [Locate], [Learn], [FitArm] and [grid.Camera.Validate].
func Calibrate(img image.Image, opts *CalibrateOptions) (*Rig, error) {
	var o CalibrateOptions
	if opts != nil {
		o = *opts
	}
	if o.Position == nil {
		o.Position = new(xiangqi.Start())
	}
	var err error
	if o.Board.IsZero() {
		if o.Board, err = Locate(img, &LocateOptions{Position: o.Position}); err != nil {
			return nil, err
		}
	}
	r := &Rig{Board: o.Board, Picture: img.Bounds().Size(), Tray: o.Tray}
	if o.Intrinsics != nil {
		r.Intrinsics = new(*o.Intrinsics)
	}
	if o.Distortion != nil {
		r.Distortion = *o.Distortion
	}
	if err := checkCamera(r.Intrinsics, r.Distortion); err != nil {
		return nil, err
	}
	if r.Set, err = Learn(o.Board, img, &LearnOptions{Position: o.Position}); err != nil {
		return nil, err
	}
	if !o.Size.IsZero() {
		if err := o.Size.Validate(); err != nil {
			return nil, err
		}
		r.Size = o.Size.Complete(o.Board)
		if err := r.fitCamera(img, &o); err != nil {
			return nil, err
		}
		if limit := cmp.Or(o.MaxResidual, usualMaxResidual*r.Size.File); !(r.Residual <= limit) {
			return nil, msg.Errorf("%w: the board's lines lie %.1f mm from where they should, and %.1f mm is the limit; "+
				"check the pitch, the river and the lens, and that the board lies flat", ErrPoorFit, r.Residual, limit)
		}
	}
	if len(o.Touches) > 0 {
		if r.Arm, err = FitArm(r.Size, o.Touches); err != nil {
			return nil, err
		}
	}
	if err := r.CheckTray(); err != nil {
		return nil, err
	}
	return r, nil
}

// Locate is like the function [Locate], and makes use of the rig. Of several
// boards it takes the one nearest to the rig's. If the board has stayed in its
// place, Red's end is the rig's unless the pieces say otherwise, and the board is
// found even when too much of it is hidden for a search. If the board or the
// camera has moved, it is found afresh; [Rig.Drift] tells.
func (r *Rig) Locate(img image.Image, opts *LocateOptions) (Board, error) {
	var o LocateOptions
	if opts != nil {
		o = *opts
	}
	if o.Corners != nil || r.Board.IsZero() {
		return Locate(img, &o)
	}
	saved := r.boardIn(img.Bounds())
	if o.Near == nil {
		o.Near = new(saved.Pixel(xiangqi.SquareAt(boardCols/2, riverRow)))
	}
	// The search comes first, since the lines alone also fit a board that has slid by a whole cell.
	board, err := Locate(img, &o)
	if errors.Is(err, ErrNoBoard) {
		if match := grid.Refine(img, saved.lattice, &grid.RefineOptions{Debug: o.Debug}); match.Coverage > 0 {
			board, err = Board{match.Lattice}, nil
		}
	}
	if err != nil {
		return Board{}, err
	}
	if saved.lattice.Mirrored() != board.lattice.Mirrored() {
		board = Board{detect.Mirror(board.lattice)}
	}
	drift := r.Drift(board, img.Bounds())
	if drift.Turned && drift.Cells < 1 && r.strays(board, img) >= r.strays(board.HalfTurn(), img) {
		return board.HalfTurn(), nil
	}
	return board, nil
}

// strays counts the pieces that stand where their kind cannot, as many do when the ends are confused.
func (r *Rig) strays(board Board, img image.Image) (n int) {
	reading, _ := Read(board, img, &ReadOptions{Set: r.Set}) // what cannot be read is no evidence
	for _, s := range reading.Pieces {
		if !s.Piece.CanStand(s.Square) {
			n++
		}
	}
	return n
}

// boardIn returns the rig's board in a picture of the given bounds.
func (r *Rig) boardIn(bounds image.Rectangle) Board {
	return Board{r.Board.lattice.MoveImage(r.resizing(bounds))}
}

// A Drift is how a board has moved in the picture since calibration. If it is the
// camera that moved, the rig's arm is still right; if it is the board, it is not.
// The picture cannot tell which.
type Drift struct {
	// Cells is the furthest that a corner has moved, a half turn apart.
	Cells float64
	// Turned says that Red and Black have changed ends.
	Turned bool
}

// Drift compares the rig's board with one that was found in a picture of the given bounds.
// If either is the zero Board, so is the result zero.
func (r *Rig) Drift(board Board, bounds image.Rectangle) Drift {
	if r.Board.IsZero() || board.IsZero() {
		return Drift{}
	}
	saved := r.boardIn(bounds)
	from, to := saved.Corners(), board.Corners()
	var straight, turned float64
	for i, corner := range from {
		straight = max(straight, r2.Norm(r2.Sub(to[i], corner)))
		turned = max(turned, r2.Norm(r2.Sub(to[(i+2)%4], corner)))
	}
	return Drift{Cells: min(straight, turned) / saved.lattice.CellSize(), Turned: turned < straight}
}

// validate reports what would make the rig unfit to use.
func (r *Rig) validate() error {
	switch {
	case r.Board.IsZero():
		return msg.New("it has no board")
	case r.Picture.X <= 0 || r.Picture.Y <= 0:
		return msg.Errorf("its picture measures %d×%d pixels", r.Picture.X, r.Picture.Y)
	case checkCamera(r.Intrinsics, r.Distortion) != nil:
		return checkCamera(r.Intrinsics, r.Distortion)
	case r.Size.IsZero() && r.Arm.IsZero():
		return r.CheckTray()
	case r.Size.IsZero():
		return msg.New("it has an arm but no size")
	}
	m := r.Arm.Matrix
	if area := math.Abs(m[0]*m[4] - m[1]*m[3]); !r.Arm.IsZero() && (area == 0 || math.IsNaN(area) || math.IsInf(area, 0)) {
		return msg.New("its arm's matrix has no inverse")
	}
	return cmp.Or(r.Size.Validate(), r.CheckTray())
}
