package vision_test

import (
	"fmt"
	"log"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// The same two photos, judged three ways.
func ExampleExtract() {
	before, err := frame.Load("../../testdata/before.jpg")
	if err != nil {
		log.Fatal(err)
	}
	after, err := frame.Load("../../testdata/after.jpg")
	if err != nil {
		log.Fatal(err)
	}
	board, err := vision.Locate(before, nil)
	if err != nil {
		log.Fatal(err)
	}
	show := func(r vision.Result, err error) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v %v %q\n", r.Outcome, r.Moves, r.Reason)
	}

	start := xiangqi.Start()
	show(vision.Extract(board, start, before, after, nil))
	show(vision.Extract(board, start.WithTurn(xiangqi.Black), before, after, nil))
	show(vision.Extract(board, start, before, before, nil))
	// Output:
	// moved [h2e2] ""
	// illegal [h2e2] "red cannon h2e2: it is the other side's turn"
	// unchanged [] ""
}
