package xiangqi_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/crescent/crescent/xiangqi"
)

func ExamplePosition_Play() {
	move, err := xiangqi.ParseMove("h2e2")
	if err != nil {
		log.Fatal(err)
	}
	position, err := xiangqi.Start().Play(move)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(position)
	// Output:
	// 9  r n b a k a b n r
	// 8  . . . . . . . . .
	// 7  . c . . . . . c .
	// 6  p . p . p . p . p
	// 5  . . . . . . . . .
	//    ~~~~~~~~~~~~~~~~~
	// 4  . . . . . . . . .
	// 3  P . P . P . P . P
	// 2  . C . . C . . . .
	// 1  . . . . . . . . .
	// 0  R N B A K A B N R
	//    a b c d e f g h i
	// black to move
}

func ExamplePosition_Check() {
	move := xiangqi.Move{From: xiangqi.SquareAt(1, 0), To: xiangqi.SquareAt(3, 1)}
	fmt.Println(xiangqi.Start().Check(move))
	// Output: illegal move b0d1: the horse's leg is blocked
}

func ExamplePosition_LegalMoves() {
	// The horse is all that stands between the generals.
	position, err := xiangqi.ParseFEN("4k4/9/9/9/9/4N4/9/9/9/4K4 w")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(position.LegalMoves())
	// Output: [e0d0 e0f0 e0e1]
}

func ExampleParseFEN() {
	position, err := xiangqi.ParseFEN("3k5/9/9/9/9/9/9/9/9/E3K2H1 r")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(position.FEN())
	fmt.Println(position.Validate())
	// Output:
	// 3k5/9/9/9/9/9/9/9/9/B3K2N1 w - - 0 1
	// no game reaches this position: a red elephant cannot stand on a0
}

func ExampleGame() {
	game := xiangqi.NewGame(xiangqi.Start(), nil)
	for text := range strings.FieldsSeq("b2e2 h7e7 e2e6 e7e3 h2h4 a6a5 h4e4") {
		move, err := xiangqi.ParseMove(text)
		if err != nil {
			log.Fatal(err)
		}
		if err := game.Play(move); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(game.Outcome())
	fmt.Println("captured:", game.Captured())
	fmt.Println("on e6:", game.IDAt(xiangqi.SquareAt(4, 6)))
	game.Undo()
	fmt.Println(game.Outcome())
	// Output:
	// red wins by checkmate
	// captured: [p3 P3]
	// on e6: C1
	// in progress
}
