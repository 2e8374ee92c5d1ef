// Robot plays Black on a real board: it watches a camera, answers each move
// with an arm, and checks that the arm did as it was told.
//
//	go run ./examples/robot RIG SOURCE
//
// RIG comes from "crescent calibrate". The arm here only prints its steps:
// put a driver behind the Arm interface. Halting is no safety device.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"sync"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An Arm carries out steps.
type Arm interface {
	// Do returns when the step is done. After placing a piece the arm leaves the camera's view.
	Do(robot.Step) error
	// Hold stops the arm at once, or lets it go on. It is called while Do runs, too.
	Hold(on bool)
}

type printingArm struct{}

func (printingArm) Hold(on bool) { fmt.Println("hold:", on) }

func (printingArm) Do(s robot.Step) (err error) {
	if s.Action == robot.Discard && s.Tray == 0 {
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

// A brake holds an arm while the table says halt, or gets no frames.
type brake struct {
	arm             Arm
	halted, stalled bool
	gate            sync.RWMutex // locked while the arm is held
}

func (b *brake) hear(e table.Event) {
	held := b.halted || b.stalled
	switch e.Kind {
	case table.EventHalt, table.EventClear:
		b.halted = e.Kind == table.EventHalt
	case table.EventHeartbeat:
		b.stalled = e.Code == table.CodeStalled
	default:
	}
	if now := b.halted || b.stalled; now && !held {
		b.arm.Hold(true)
		b.gate.Lock()
	} else if held && !now {
		b.arm.Hold(false)
		b.gate.Unlock()
	}
}

// work carries out replies beside the camera's loop, which goes on watching.
func (b *brake) work(replies <-chan []robot.Step) error {
	for steps := range replies {
		for _, s := range steps {
			b.gate.RLock()
			b.gate.RUnlock() //nolint:staticcheck // only waits
			if err := b.arm.Do(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func play(ctx context.Context, rig *vision.Rig, source string, opponent engine.Engine, arm Arm) error {
	b, replies := &brake{arm: arm}, make(chan []robot.Step, 1)
	t, err := table.Open(&table.Options{Rig: rig, Engine: opponent, Play: true, Heartbeat: time.Second, OnEvent: func(e table.Event) {
		if b.hear(e); e.Kind == table.EventReply && len(replies) == 0 {
			replies <- e.Steps
		}
		if text := e.String(); text != "" {
			log.Print(text)
		}
	}})
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	go func() { stop(b.work(replies)) }()
	photos := false
	for f, err := range frame.Open(ctx, source, nil) {
		if photos = f.Still; err == nil {
			err = t.Feed(ctx, f)
		}
		if err != nil {
			arm.Hold(true)
			return errors.Join(cmp.Or(context.Cause(ctx), err), t.Close())
		}
	}
	err = t.Close()
	if close(replies); photos && !b.halted && !b.stalled {
		<-ctx.Done() // photos never watched the arm, so it may finish
	} else {
		arm.Hold(true)
	}
	return err
}
