package table_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/table"
)

// photos returns the frames of a folder that holds a photo before and one after a move.
func photos() (frames []frame.Frame) {
	for i, name := range []string{"../../testdata/before.jpg", "../../testdata/after.jpg"} {
		img, err := frame.Load(name)
		if err != nil {
			log.Fatal(err)
		}
		frames = append(frames, frame.Frame{Image: img, Index: i, Name: name, Still: true})
	}
	return frames
}

func Example() {
	ctx := context.Background()
	t, err := table.Open(&table.Options{OnEvent: func(e table.Event) {
		if text := e.String(); text != "" {
			fmt.Println(text)
		}
	}})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range photos() {
		if err := t.Feed(ctx, f); err != nil {
			log.Fatal(err)
		}
	}
	_, _ = t.DoLine(ctx, "tag Red Lin") // the answer is an event too
	_, _ = t.Do(ctx, table.Command{Verb: table.VerbRetry})
	if err := t.Close(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Games()[0].Tags.Get("Red"), "played", t.State().Moves)
	// Output:
	// new game from rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1
	// 1. red   h2e2 炮二平五
	// done: tag
	// refused: no engine is playing
	// end at ply 1: rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b - - 1 1
	// Lin played [h2e2]
}

func ExampleParseTag() {
	game, tag, err := table.ParseTag("2:Red=Lin")
	fmt.Println(game, tag.Name, tag.Value, err)
	// Output: 2 Red Lin <nil>
}

func ExampleOpenRoom() {
	room, err := table.OpenRoom(&table.Options{OnEvent: func(e table.Event) {
		if e.Kind == table.EventEnd {
			fmt.Println("board", e.Board, e.State.Moves)
		}
	}})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range photos() {
		if err := room.Feed(context.Background(), f); err != nil {
			log.Fatal(err)
		}
	}
	if err := room.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: board 1 [h2e2]
}
