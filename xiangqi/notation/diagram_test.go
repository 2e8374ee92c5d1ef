package notation_test

import (
	"fmt"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

func TestDiagramInLettersIsThatOfAPosition(t *testing.T) {
	if got, want := notation.Diagram(xiangqi.Start(), nil)+"red to move", xiangqi.Start().String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func ExampleDiagram() {
	pos, _ := xiangqi.ParseFEN("3k5/9/9/9/9/9/9/9/4A4/4K3R w")
	doubtful := []xiangqi.Square{xiangqi.SquareAt(4, 1), xiangqi.SquareAt(0, 7)}
	fmt.Print(notation.Diagram(pos, &notation.DiagramOptions{Bottom: xiangqi.Black, Marked: doubtful}))
	// Output:
	// 0 俥  .  .  . 帅  .  .  .  .
	// 1  .  .  .  . 仕? .  .  .  .
	// 2  .  .  .  .  .  .  .  .  .
	// 3  .  .  .  .  .  .  .  .  .
	// 4  .  .  .  .  .  .  .  .  .
	//    ~~~~~~~~~~~~~~~~~~~~~~~~~
	// 5  .  .  .  .  .  .  .  .  .
	// 6  .  .  .  .  .  .  .  .  .
	// 7  .  .  .  .  .  .  .  .  .?
	// 8  .  .  .  .  .  .  .  .  .
	// 9  .  .  .  .  . 将  .  .  .
	//    i  h  g  f  e  d  c  b  a
}
