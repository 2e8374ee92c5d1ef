package vision_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func ExampleNewBoard() {
	a0, i0, i9, a9 := r2.Vec{X: 100, Y: 500}, r2.Vec{X: 500, Y: 500}, r2.Vec{X: 500, Y: 50}, r2.Vec{X: 100, Y: 50}
	board, err := vision.NewBoard([4]r2.Vec{a0, i0, i9, a9})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.0f\n", board.Pixel(xiangqi.SquareAt(4, 0)))
	fmt.Println(board.Nearest(r2.Vec{X: 445, Y: 410}))

	_, err = vision.NewBoard([4]r2.Vec{a0, i0, a9, i9})
	fmt.Println(err)
	// Output:
	// {300 500}
	// h2 true
	// degenerate points: the corners cross; give them in order round the board
}

func TestBoard(t *testing.T) {
	board, err := vision.NewBoard([4]r2.Vec{{X: 90, Y: 480}, {X: 530, Y: 510}, {X: 470, Y: 60}, {X: 140, Y: 40}})
	if err != nil {
		t.Fatal(err)
	}
	var read vision.Board
	if data, err := json.Marshal(board.HalfTurn()); err != nil {
		t.Fatal(err)
	} else if err := json.Unmarshal(data, &read); err != nil {
		t.Fatal(err)
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if got, ok := read.Nearest(board.Pixel(sq)); !ok || got != xiangqi.NumSquares-1-sq {
			t.Errorf("after a half turn, %v is %v", sq, got)
		}
	}
	if _, err := vision.NewBoard([4]r2.Vec{}); !errors.Is(err, grid.ErrDegenerate) {
		t.Errorf("no corners: got %v", err)
	}
	for _, layout := range []grid.Layout{{Cols: 10, Rows: 9}, {Cols: 9, Rows: 10, Cells: true}, {Cols: 9, Rows: 10, Gaps: []grid.Gap{{After: 2, Height: 1}}}} {
		l, err := grid.NewLattice(layout, board.Corners(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := vision.BoardFromLattice(l); err == nil {
			t.Errorf("%v passes for a xiangqi board", layout)
		}
	}
}
