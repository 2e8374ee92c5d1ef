package robot_test

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

func ExamplePlan() {
	rig := &vision.Rig{Size: vision.Size{File: 40, River: 50}}
	move, _ := xiangqi.ParseMove("h2h9")
	steps, err := robot.Plan(rig, xiangqi.Start(), move, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, s := range steps {
		if s.Action == robot.Discard {
			fmt.Println(s.Action, s.Piece.Name())
		} else {
			fmt.Println(s.Action, s.Piece.Name(), "at", s.MM)
		}
	}
	// Output:
	// pick black horse at {280 370}
	// discard black horse
	// pick red cannon at {280 80}
	// place red cannon at {280 370}
}

func ExamplePlayer() {
	// The engine has Red, and a book with one move.
	opening, _ := xiangqi.ParseMove("h2e2")
	book := engine.NewBook(nil)
	if err := book.Add(xiangqi.Start(), []xiangqi.Move{opening}, xiangqi.RedWins); err != nil {
		fmt.Println(err)
		return
	}
	tracker := vision.NewTracker(nil)
	player := robot.NewPlayer(tracker, engine.New(&engine.Options{Book: book}), &robot.Options{Person: xiangqi.Black})

	for _, name := range []string{"before.jpg", "after.jpg"} {
		photo, _ := frame.Load("../../testdata/" + name)
		told, err := player.Observe(context.Background(), photo, tracker.FeedPhoto(photo, 0))
		if err != nil {
			fmt.Println(err)
		}
		for _, e := range told {
			fmt.Println(name, e.Kind, e.Move)
		}
	}
	// Output:
	// before.jpg reply h2e2
	// after.jpg verified h2e2
}

func ExampleCheckArm() {
	rig := &vision.Rig{Size: vision.Size{File: 40, Rank: 40, River: 40}}
	rig.Arm, _ = vision.FitArm(rig.Size, []vision.Touch{
		{Square: xiangqi.SquareAt(0, 0), At: r2.Vec{X: 0, Y: 0}},
		{Square: xiangqi.SquareAt(8, 0), At: r2.Vec{X: 320, Y: 0}},
		{Square: xiangqi.SquareAt(0, 9), At: r2.Vec{X: 0, Y: 360}},
		{Square: xiangqi.SquareAt(8, 9), At: r2.Vec{X: 280, Y: 360}}, // a file short
	})
	fmt.Println(robot.CheckArm(rig))
	// Output: the touches disagree by 0.27 cells: touch the points again
}

func ExamplePlayer_SetReply() {
	tracker := vision.NewTracker(nil)
	player := robot.NewPlayer(tracker, engine.New(nil), &robot.Options{Person: xiangqi.Black})
	saved, _ := xiangqi.ParseMove("b2e2") // what Pending gave before a restart
	if _, err := player.SetReply(saved); err != nil {
		fmt.Println(err)
	}
	photo, _ := frame.Load("../../testdata/before.jpg")
	told, _ := player.Observe(context.Background(), photo, tracker.FeedPhoto(photo, 0))
	for _, e := range append(told, player.Cancel()...) {
		fmt.Println(e.Kind, e.Move)
	}
	// Output:
	// reply b2e2
	// cancelled b2e2
}
