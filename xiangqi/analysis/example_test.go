package analysis_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/analysis"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
)

func ExampleEvaluate() {
	pos, err := xiangqi.ParseFEN("4k4/R8/9/9/9/9/9/9/9/3K3R1 w")
	if err != nil {
		log.Fatal(err)
	}
	v, err := analysis.Evaluate(context.Background(), engine.New(nil), pos, &engine.SearchOptions{Depth: 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Best.Score, v.Expectation(xiangqi.Red))
	// Output: mate in 1 1
}

func ExampleReviewGame() {
	// Black's third move puts a chariot where a cannon takes it.
	for game, err := range record.Read(strings.NewReader("1. h2e2 h9g7 2. h0g2 i9i8 3. i0h0 i8b8"), nil) {
		if err != nil {
			log.Fatal(err)
		}
		review, err := analysis.ReviewGame(context.Background(), engine.New(nil), game, &analysis.ReviewOptions{Search: &engine.SearchOptions{Depth: 4}})
		if err != nil {
			log.Fatal(err)
		}
		worst := review.Mistakes[0]
		fmt.Println("ply", worst.Ply, worst.Move, "blunder:", worst.Blunder)
	}
	// Output: ply 6 i8b8 blunder: true
}
