package archive_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "club")
	check(err)
	defer func() { _ = os.RemoveAll(dir) }()
	check(os.WriteFile(filepath.Join(dir, "friday.pgn"), []byte("1. h2e2 h9g7 {Solid.} 1-0"), 0o666))

	a, err := archive.Open(dir, nil)
	check(err)
	entries, _ := a.List()
	id := entries[0].ID
	show := func() {
		g, err := a.Game(id)
		check(err)
		fmt.Println(g.Moves(), g.Plies[1].Comment, g.Result)
	}
	check(a.Update(id, func(g *record.Game) (*record.Game, error) {
		m, err := xiangqi.ParseMove("b2e2")
		return g.Replace(0, 1, record.Ply{Move: m}), err
	}))
	show()
	check(a.Revert(id))
	show()
	check(a.Close())
	// Output:
	// [b2e2 h9g7] Solid. 1-0
	// [h2e2 h9g7] Solid. 1-0
}
