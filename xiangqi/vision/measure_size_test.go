package vision_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func ExampleFitArm() {
	size := vision.Size{File: 30, Rank: 32, River: 36}
	arm, err := vision.FitArm(size, []vision.Touch{
		{Square: xiangqi.SquareAt(0, 0), At: r2.Vec{X: 100, Y: 120}},
		{Square: xiangqi.SquareAt(8, 0), At: r2.Vec{X: 100, Y: -120}},
		{Square: xiangqi.SquareAt(0, 9), At: r2.Vec{X: 392, Y: 120}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("b5 is at %.1f\n", arm.Apply(size.Point(xiangqi.SquareAt(1, 5))))
	// Output: b5 is at {264.0 90.0}
}

func TestFitArm(t *testing.T) {
	size := vision.Size{File: 40}
	// The arm works in metres, with its axes exchanged.
	touch := func(file, rank int) vision.Touch {
		return vision.Touch{Square: xiangqi.SquareAt(file, rank), At: r2.Vec{X: 0.2 + 0.04*float64(rank), Y: 0.04 * float64(file)}}
	}
	touches := []vision.Touch{touch(0, 0), touch(8, 0), touch(8, 9), touch(0, 9)}
	if arm, err := vision.FitArm(size, touches); err != nil || arm.Residual > 1e-12 || arm.Distortion() > 1e-9 {
		t.Errorf("exact touches: %+v, %v", arm, err)
	}
	if arm, _ := vision.FitArm(vision.Size{File: 40, Rank: 44}, touches); math.Abs(arm.Distortion()-0.1) > 1e-9 {
		t.Errorf("a pitch that is 10%% off distorts by %g", arm.Distortion())
	}
	touches[2].At.X += 0.008
	if arm, _ := vision.FitArm(size, touches); math.Abs(arm.Residual-0.002) > 1e-9 {
		t.Errorf("a slip of 8 mm, shared by four corners, leaves %g m", arm.Residual)
	}

	flat, lost := touch(4, 9), touch(4, 9)
	flat.At.X, lost.At.X = 0.2, math.NaN()
	for i, bad := range [][]vision.Touch{
		nil, touches[:2], {touch(0, 0), touch(1, 1), touch(3, 3)}, {touch(0, 0), touch(0, 0), touch(5, 2)},
		{touch(0, 0), touch(8, 0), flat}, {touch(0, 0), touch(8, 0), lost},
	} {
		if _, err := vision.FitArm(size, bad); !errors.Is(err, grid.ErrDegenerate) {
			t.Errorf("case %d: %v", i, err)
		}
	}
	for _, bad := range []vision.Size{{}, {File: -1}, {File: 1, Rank: math.NaN()}, {File: 1, River: math.Inf(1)}, {File: 1, PieceHeight: -2}} {
		if _, err := vision.FitArm(bad, touches); !errors.Is(err, vision.ErrBadSize) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}
