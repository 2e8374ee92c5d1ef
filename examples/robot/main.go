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
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/table"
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
	var steps []robot.Step
	t, err := table.Open(&table.Options{Rig: rig, Engine: opponent, Play: true, OnEvent: func(e table.Event) {
		if text := e.String(); text != "" {
			log.Print(text)
		}
		if e.Kind == table.EventReply && e.Drift.Cells <= robot.MaxMiss { // beyond that the table has warned
			steps = e.Steps
		}
	}})
	if err != nil {
		return err
	}
	for f, err := range frame.Open(ctx, source, nil) {
		if err == nil {
			err = t.Feed(ctx, f)
		}
		for ; err == nil && len(steps) > 0; steps = steps[1:] {
			err = arm.Do(steps[0])
		}
		if err != nil {
			return errors.Join(err, t.Close())
		}
	}
	return t.Close()
}
