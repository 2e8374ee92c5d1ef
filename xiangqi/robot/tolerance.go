package robot

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/vision"
)

// MaxMiss is how far an arm can afford to miss, in cells. Pieces are about 0.85 of a cell
// wide, so one that is further off its point touches its neighbour. It is the default of
// [Options.Tolerance], and the [vision.Drift] beyond which a rig should be calibrated again.
const MaxMiss = 0.15

const (
	// maxResidual is how far touches may disagree, in cells: a third of what the arm may miss in all.
	maxResidual = MaxMiss / 3
	// maxDistortion is the stretch that moves the ends of the board, five cells from its middle, by MaxMiss.
	maxDistortion = MaxMiss / 5
)

// ErrTouches reports that the touches of a rig's arm cannot all be right.
var ErrTouches = msg.New("the touches")

// CheckArm returns an error that wraps [ErrTouches] if the touches that the rig's arm was
// fitted to disagree with each other or with the board's size. A rig without an arm passes.
func CheckArm(rig *vision.Rig) error {
	arm := rig.Arm
	if arm.IsZero() {
		return nil
	}
	cell := r2.Norm(r2.Sub(arm.Apply(r2.Vec{X: rig.Size.File}), arm.Apply(r2.Vec{})))
	switch {
	case arm.Residual > maxResidual*cell:
		return msg.Errorf("%w disagree by %.2f cells: touch the points again", ErrTouches, arm.Residual/cell)
	case arm.Distortion() > maxDistortion:
		return msg.Errorf("%w stretch the board by %.0f%%: check them and the pitch", ErrTouches, 100*arm.Distortion())
	}
	return nil
}
