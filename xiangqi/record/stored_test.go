package record_test

import (
	"fmt"
	"testing"

	"github.com/crescent/crescent/xiangqi/record"
)

// Users hold files like this one, so it must open whole in every release. Never rewrite it.
func TestVersion1SegmentsOpenAsOneGame(t *testing.T) {
	games, err := record.Load("testdata/v1.pgn", nil)
	if err != nil || len(games) != 1 {
		t.Fatalf("%d games, %v", len(games), err)
	}
	if got := fmt.Sprint(games[0].Moves()); got != "[h2e2 h0g2 h9g7]" {
		t.Errorf("moves %s", got)
	}
}
