package crescent_test

import (
	"fmt"
	"log"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/vision"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Read the first move of a game from two photos.
func Example() {
	before, err := frame.Load("testdata/before.jpg")
	check(err)
	after, err := frame.Load("testdata/after.jpg")
	check(err)
	board, err := vision.Locate(before, nil)
	check(err)
	result, err := vision.Extract(board, xiangqi.Start(), before, after, nil)
	check(err)
	fmt.Println(result.Outcome, result.Moves)
	fmt.Println(notation.Format(xiangqi.Start(), result.Moves[0], notation.Chinese))
	// Output:
	// moved [h2e2]
	// 炮二平五
}
