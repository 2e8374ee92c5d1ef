package record_test

import (
	"bytes"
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

// Red moves twice in a row, and later the board is set up afresh.
func ExampleGame_Replay() {
	game := record.NewGame(xiangqi.Start())
	for _, text := range []string{"h2e2", "h0g2"} {
		move, _ := xiangqi.ParseMove(text)
		game.Add(move, "")
	}
	game.SetUp(xiangqi.Start(), "")
	for step := range game.Replay() {
		if step.Setup != nil {
			fmt.Println("set up:", step.After.FEN())
		} else {
			fmt.Println(notation.Format(step.Before, step.Move, notation.WXF), step.Before.IsLegal(step.Move))
		}
	}
	// Output:
	// C2.5 true
	// H2+3 false
	// set up: rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1
}

func ExampleWriteJSON() {
	start, _ := xiangqi.ParseFEN("3k5/9/9/9/9/9/9/9/R8/4K4 w")
	game := record.NewGame(start)
	move, _ := xiangqi.ParseMove("a1d1")
	game.Add(move, "mate")
	if err := record.WriteJSON(os.Stdout, []*record.Game{game}, nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"start_fen":"3k5/9/9/9/9/9/9/9/R8/4K4 w - - 0 1","moves":["a1d1"],"notes":[{"after":1,"comment":"mate"}],"final_fen":"3k5/9/9/9/9/9/9/9/3R5/4K4 b - - 1 1","tags":{"Result":"*"},"doubtful":[]}
}

func ExampleWriteXQF() {
	game := record.NewGame(xiangqi.Start())
	move, _ := xiangqi.ParseMove("h2e2")
	game.Add(move, "中炮")
	var file bytes.Buffer
	if err := record.WriteXQF(&file, game, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", file.Bytes()[:3])
	for again, err := range record.Read(&file, nil) {
		fmt.Println(again.Moves(), again.Plies[0].Comment, err)
	}
	// Output:
	// "XQ\n"
	// [h2e2] 中炮 <nil>
}

// The finished game keeps its bytes, and the next goes on in its notation.
func ExampleOpenFile() {
	dir, err := os.MkdirTemp("", "games")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "club.pgn")
	if err := os.WriteFile(path, []byte("1. p7+1 p7+1 1-0\n1. C2.5 *\n"), 0o600); err != nil {
		log.Fatal(err)
	}

	file, err := record.OpenFile(path, &record.FileOptions{Resume: true})
	if err != nil {
		log.Fatal(err)
	}
	game := file.Unfinished()
	move, _ := xiangqi.ParseMove("h9g7")
	game.Add(move, "")
	if err := file.Save([]*record.Game{game}); err != nil {
		log.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	fmt.Printf("%s", text)
	// Output:
	// 1. p7+1 p7+1 1-0
	// [Game "Chinese Chess"]
	// [Result "*"]
	// [Format "WXF"]
	//
	// 1. C2.5 H8+7
	// *
}

func ExampleIsFolder() {
	fmt.Println(record.IsFolder("."), record.IsFolder("new/"), record.IsFolder("new.pgn"))
	// Output: true true false
}
