package engine

import (
	"errors"
	"fmt"
	"testing"

	"github.com/crescent/crescent/xiangqi"
)

func testBook(t *testing.T, options *BookOptions) *Book {
	t.Helper()
	book := NewBook(options)
	for moves, result := range map[string]xiangqi.Result{
		"h2e2 h9g7 h0g2":      xiangqi.RedWins,
		"h2e2 h7e7":           xiangqi.BlackWins,
		"b0c2 b9c7 c2b0 c7b9": xiangqi.Draw,
	} {
		if err := book.Add(xiangqi.Start(), parseMoves(t, moves), result); err != nil {
			t.Fatal(err)
		}
	}
	return book
}

func TestBookMoves(t *testing.T) {
	book := testBook(t, &BookOptions{Plies: 2})
	err := book.Add(xiangqi.Start(), parseMoves(t, "a3a4 a4a5"), xiangqi.Draw)
	if !errors.As(err, new(*xiangqi.IllegalMoveError)) {
		t.Errorf("an illegal game: %v", err)
	}
	for moves, want := range map[string]string{
		"":          "[{h2e2 4} {b0c2 2}]",
		"h2e2":      "[{h7e7 3} {h9g7 1}]",
		"b2e2":      "[{b7e7 3} {b9c7 1}]",
		"h2e2 h9g7": "[]",
	} {
		if got := fmt.Sprint(book.Moves(newGame(t, "", moves).Position())); got != want {
			t.Errorf("after %q: %s, want %s", moves, got, want)
		}
	}
}

func TestEngineFollowsBook(t *testing.T) {
	e := New(&Options{Book: testBook(t, nil), Hash: 1})
	counts := map[string]int{}
	for range 600 {
		counts[search(t, e, newGame(t, "", ""), nil).Move.String()]++
	}
	if len(counts) != 2 || counts["h2e2"] < 350 || counts["h2e2"] > 450 {
		t.Errorf("chose %v, want two to one", counts)
	}
	for name, c := range map[string]struct {
		moves   string
		options SearchOptions
	}{
		"out of book": {"a3a4", SearchOptions{Depth: 1}},
		"banned":      {"", SearchOptions{Depth: 1, Banned: parseMoves(t, "h2e2 b0c2")}},
		"analysis":    {"", SearchOptions{Depth: 1, Infinite: true}},
		"repeated":    {"b0c2 b9c7 c2b0 c7b9", SearchOptions{Depth: 1}},
	} {
		if r := search(t, e, newGame(t, "", c.moves), &c.options); r.FromBook {
			t.Errorf("%s: %v came from the book", name, r.Move)
		}
	}
}
