package robot_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// rowOf returns a tray of n places, left of a board with a pitch of 40.
func rowOf(n int) vision.Tray {
	places := make([]r3.Vec, n)
	for i := range places {
		places[i] = r3.Vec{X: -60, Y: 40 * float64(i)}
	}
	return vision.NewTray(places...)
}

func ExampleArrange() {
	// Red's left chariot and horse have changed places, a soldier lies in the tray, and a cannon is lost.
	now, _ := xiangqi.ParseFEN("rnbakabnr/9/1c7/p1p1p1p1p/9/9/2P1P1P1P/1C5C1/9/NRBAKABNR w")
	rig := &vision.Rig{Size: vision.Size{File: 40}, Tray: rowOf(8)}
	tray := robot.Tray{2: xiangqi.NewPiece(xiangqi.Red, xiangqi.Soldier)}
	steps, fetch, err := robot.Arrange(rig, now.Placement(), xiangqi.Start().Placement(), &robot.PlanOptions{Tray: tray})
	if err != nil {
		fmt.Println(err)
		return
	}
	for pair := range slices.Chunk(steps, 2) {
		fmt.Println(pair[0].Piece.Name(), pair[0].MM, "to", pair[1].Square)
	}
	fmt.Println(fetch)
	// Output:
	// red horse {0 0} to a1
	// red chariot {40 0} to a0
	// red horse {0 40} to b0
	// red soldier {-60 80} to a3
	// [the black cannon at h7 is missing]
}

// scatter deals a set's pieces to the board, to a tray of so many places and to nowhere.
func scatter(rng *rand.Rand, places int) (board xiangqi.Placement, tray robot.Tray) {
	start := xiangqi.Start().Placement()
	points := rng.Perm(xiangqi.NumSquares)
	if rng.IntN(2) == 0 { // the same points, for long cycles
		points = slices.DeleteFunc(points, func(sq int) bool { return start[sq] == xiangqi.NoPiece })
	}
	for i, piece := range slices.DeleteFunc(slices.Clone(start[:]), func(p xiangqi.Piece) bool { return p == xiangqi.NoPiece }) {
		if rng.IntN(6) > 0 {
			board[points[i]] = piece
		} else if places > 0 {
			tray[rng.IntN(places)] = piece
		}
	}
	return board, tray
}

func TestArrangeReachesAnyPosition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for round := range 500 {
		rig := &vision.Rig{Size: vision.Size{File: 40}, Tray: rowOf(round % 20)}
		board, tray := scatter(rng, rig.Tray.Len())
		target, _ := scatter(rng, 0)
		if round%2 == 0 {
			target = xiangqi.Start().Placement()
		}
		steps, fetch, err := robot.Arrange(rig, board, target, &robot.PlanOptions{Tray: tray})
		if err != nil || len(steps) > 2*(32+16) {
			t.Fatalf("round %d: %d steps, %v", round, len(steps), err)
		}
		at := func(s robot.Step) *xiangqi.Piece {
			if s.Tray > 0 {
				return &tray[s.Tray-1]
			} else if s.Action == robot.Discard {
				return new(xiangqi.Piece)
			}
			return &board[s.Square]
		}
		for pair := range slices.Chunk(steps, 2) {
			from, to := at(pair[0]), at(pair[1])
			if *from != pair[0].Piece || *to != xiangqi.NoPiece {
				t.Fatalf("round %d: %+v picks %v, and puts it on %v", round, pair, *from, *to)
			}
			*from, *to = *to, *from
		}
		for _, f := range fetch {
			if slices.Contains(tray[:], f.Piece) || board[f.Square] != xiangqi.NoPiece {
				t.Fatalf("round %d: a person is sent for nothing: %v", round, f)
			}
			board[f.Square] = f.Piece
		}
		if board != target {
			t.Fatalf("round %d: got %v, want %v", round, board, target)
		}
	}
}

func TestCapturedPieceGoesToTheFirstFreePlace(t *testing.T) {
	rig := &vision.Rig{Size: vision.Size{File: 40}, Tray: rowOf(2)}
	for text, want := range map[string]int{"": 1, "r": 2, ".P": 1, "rP": 0} {
		var tray robot.Tray
		if err := tray.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		steps, err := robot.Plan(rig, xiangqi.Start(), move("h2h9"), &robot.PlanOptions{Tray: tray})
		if again, _ := tray.MarshalText(); err != nil || string(again) != text || steps[1].Tray != want || (steps[1].Arm.X == -60) != (want > 0) {
			t.Errorf("tray %q: %+v, %v", text, steps, err)
		}
	}
}
