package ucci_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/ucci"
)

func ExampleStart() {
	// Any engine will do, such as "fairy-stockfish". Here the test program plays one.
	path, args := os.Args[0], []string{"mock", "crescent"}
	position, err := xiangqi.ParseFEN("3a1k3/4arC1n/C8/p3p1P1p/1R7/9/P8/8B/4K4/2BA4c w")
	if err != nil {
		log.Fatal(err)
	}
	ctx, game := context.Background(), xiangqi.NewGame(position, nil)

	client, err := ucci.Start(ctx, path, &ucci.Options{Args: args})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = client.Close() }()
	result, err := client.Search(ctx, game, &engine.SearchOptions{MoveTime: time.Second})
	fmt.Println(result.Move, result.Score, err)
	// Output: a7a9 mate in 1 <nil>
}

func ExampleServe() {
	commands := "position fen 3k5/9/9/9/9/9/9/9/9/4K4 w\ngo perft 4\n"
	if err := ucci.Serve(context.Background(), strings.NewReader(commands), os.Stdout, nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// e0f0: 7
	// e0e1: 7
	//
	// Nodes searched: 14
}
