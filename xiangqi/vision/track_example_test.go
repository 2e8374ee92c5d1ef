package vision_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/vision"
)

func ExampleTracker() {
	before, err := frame.Load("../../testdata/before.jpg")
	if err != nil {
		log.Fatal(err)
	}
	after, err := frame.Load("../../testdata/after.jpg")
	if err != nil {
		log.Fatal(err)
	}

	// Two seconds of video, in which the move shows from frame 3 on.
	tracker := vision.NewTracker(nil)
	for i := range 10 {
		img := before
		if i >= 3 {
			img = after
		}
		for _, e := range tracker.Feed(img, time.Duration(i)*200*time.Millisecond) {
			if e.Kind == vision.EventMove {
				fmt.Println(e.Time, e.Move, e.Status)
			}
		}
	}
	tracker.Flush()
	fmt.Println(tracker.Position().FEN())
	// Output:
	// 800ms h2e2 provisional
	// 1.2s h2e2 committed
	// rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b - - 1 1
}

func ExampleTracker_Trouble() {
	tracker := vision.NewTracker(nil)
	tracker.FeedPhoto(image.NewGray(image.Rect(0, 0, 64, 48)), 0)
	fmt.Println(tracker.Trouble())
	// Output: lost
}
