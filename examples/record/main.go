// Record prints the moves of a game as they are played, and at the end its PGN.
//
//	go run ./examples/record game.mp4
//
// The source may be anything that frame.Open takes, such as a folder of photos or
// "camera:0". To keep the record in a file as the game goes, use package table.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: record SOURCE")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := watch(ctx, os.Args[1], os.Stdout)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func watch(ctx context.Context, source string, w io.Writer) error {
	show := func(events []vision.Event) {
		for _, e := range events {
			if e.Status == vision.Committed {
				fmt.Fprintln(w, e.Ply, e.Move)
			} else if e.Kind != vision.EventMove {
				fmt.Fprintln(w, e.Kind, e.Reason)
			}
		}
	}

	tracker := vision.NewTracker(nil)
	for f, err := range frame.Open(ctx, source, nil) {
		switch {
		case errors.Is(err, context.Canceled): // Ctrl-C ends the game
		case err != nil:
			return err
		case f.Still:
			show(tracker.FeedPhoto(f.Image, f.Time))
		default:
			show(tracker.Feed(f.Image, f.Time))
		}
	}
	show(tracker.Flush())
	return record.Write(w, tracker.Records(), nil)
}
