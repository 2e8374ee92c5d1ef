// Robot plays Black on a real board: it watches a camera, answers each move
// with an arm, and checks that the arm did as it was told.
//
//	go run ./examples/robot RIG SOURCE
//
// RIG comes from "crescent calibrate". The arm here only prints its steps:
// put a driver behind the Arm interface.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An Arm carries out a step, and returns when it has. After placing a piece it leaves the camera's view.
type Arm interface{ Do(robot.Step) error }

type printingArm struct{}

func (printingArm) Do(s robot.Step) (err error) {
	if s.Action == robot.Discard {
		_, err = fmt.Println("discard", s.Piece.Name())
	} else {
		_, err = fmt.Printf("%v %s at %.1f, %.1f\n", s.Action, s.Piece.Name(), s.Arm.X, s.Arm.Y)
	}
	return err
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: robot RIG SOURCE")
	}
	rig, err := vision.LoadRig(os.Args[1])
	if err == nil {
		err = play(context.Background(), rig, os.Args[2], engine.New(&engine.Options{Level: 3}), printingArm{})
	}
	if err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context, rig *vision.Rig, source string, opponent engine.Engine, arm Arm) error {
	var tracker *vision.Tracker
	var player *robot.Player
	for f, err := range frame.Open(ctx, source, nil) {
		if err != nil {
			return err
		}
		if tracker == nil {
			board, err := rig.Locate(f.Image, nil)
			if err != nil {
				log.Print(err)
				continue
			}
			tracker = vision.NewTracker(&vision.TrackerOptions{Board: board, Set: rig.Set})
			player = robot.NewPlayer(tracker, opponent, &robot.Options{Rig: rig})
		}
		seen := tracker.Feed(f.Image, f.Time)
		told, err := player.Observe(ctx, f.Image, seen)
		if err != nil {
			return err
		}
		for _, e := range seen {
			if e.Reason != "" {
				log.Printf("%v: %s", e.Kind, e.Reason) // an illegal move, a lost board, the game's end
			}
		}
		for _, e := range told {
			log.Println(e.Kind, e.Move, e.Reason)
			if e.Drift.Cells > 0.25 {
				return fmt.Errorf("the board lies %.1f cells from its place: calibrate again", e.Drift.Cells)
			}
			for _, step := range e.Steps {
				if err := arm.Do(step); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
