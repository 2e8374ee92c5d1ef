package record_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
)

func ExampleRead() {
	file := strings.NewReader(`[Red "Ann"]
1. 炮二平五 马８进７ 1-0
[Red "Bo"]
1. P7+1 R1+5 *
[Red "Cy"]
1. Hg2 g5 1/2-1/2`)
	for game, err := range record.Read(file, nil) {
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(game.Tags.Get("Red"), game.Moves(), game.Result)
	}
	// Output:
	// Ann [h2e2 h9g7] 1-0
	// game 2, line 4, black's move 1: illegal move "R1+5": another piece is in the way
	// Cy [h0g2 g6g5] 1/2-1/2
}

func ExampleWrite() {
	game := record.NewGame(xiangqi.Start())
	game.Tags.Set("Red", "Ann")
	move, _ := xiangqi.ParseMove("h2e2")
	game.Add(move, "the central cannon")
	if err := record.Write(os.Stdout, []*record.Game{game}, &record.WriteOptions{Notation: notation.WXF}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [Game "Chinese Chess"]
	// [Red "Ann"]
	// [Result "*"]
	// [Format "WXF"]
	//
	// 1. C2.5 {the central cannon}
	// *
}

// Red moves twice in a row. The file holds two segments, and reads as one game.
func ExampleSave() {
	dir, err := os.MkdirTemp("", "games")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "casual.pgn")

	game := record.NewGame(xiangqi.Start())
	for _, text := range []string{"h2e2", "h0g2", "h9g7"} {
		move, _ := xiangqi.ParseMove(text)
		game.Add(move, "")
	}
	if err := record.Save(path, []*record.Game{game}, nil); err != nil {
		log.Fatal(err)
	}
	games, err := record.Load(path, nil)
	fmt.Println(len(games), games[0].Moves(), err)
	// Output: 1 [h2e2 h0g2 h9g7] <nil>
}
