package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

func ExampleBuiltin_Search() {
	position, err := xiangqi.ParseFEN("3a1k3/4arC1n/C8/p3p1P1p/1R7/9/P8/8B/4K4/2BA4c w")
	if err != nil {
		log.Fatal(err)
	}
	game := xiangqi.NewGame(position, nil)
	result, err := engine.New(nil).Search(context.Background(), game, &engine.SearchOptions{Depth: 6})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Move, result.Score)
	// Output: a7a9 mate in 1
}

func ExampleBook() {
	centralCannon, err := xiangqi.ParseMove("h2e2")
	if err != nil {
		log.Fatal(err)
	}
	book := engine.NewBook(nil)
	if err := book.Add(xiangqi.Start(), []xiangqi.Move{centralCannon}, xiangqi.RedWins); err != nil {
		log.Fatal(err)
	}
	opponent := engine.New(&engine.Options{Level: 3, Book: book})
	result, err := opponent.Search(context.Background(), xiangqi.NewGame(xiangqi.Start(), nil), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Move, result.FromBook)
	// Output: h2e2 true
}
