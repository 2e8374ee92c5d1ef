package record

import (
	"fmt"
	"reflect"
	"strings"

	"pgregory.net/rapid"
)

func readAll(text string, opts *ReadOptions) (games []*Game, errs []error) {
	for g, err := range Read(strings.NewReader(text), opts) {
		if err != nil {
			errs = append(errs, err)
		} else {
			games = append(games, g)
		}
	}
	return games, errs
}

func mustRead(t rapid.TB, text string) []*Game {
	t.Helper()
	games, errs := readAll(text, nil)
	if len(errs) > 0 {
		t.Fatalf("%v in\n%.2000s", errs[0], text)
	}
	return games
}

func mustWrite(t rapid.TB, games []*Game, opts *WriteOptions) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, games, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func movesOf(l Line) string { return strings.Trim(fmt.Sprint(l.Moves()), "[]") }

// checkReadsBack writes the games and wants to read the same.
func checkReadsBack(t rapid.TB, games []*Game, opts *WriteOptions) {
	t.Helper()
	text := mustWrite(t, games, opts)
	again := mustRead(t, text)
	if len(again) != len(games) {
		t.Fatalf("%d games read back as %d:\n%.2000s", len(games), len(again), text)
	}
	for i, g := range games {
		want := *g
		if want.Warnings = nil; isUpsideDown(g.Start) {
			want.Warnings = again[i].Warnings
		}
		if !reflect.DeepEqual(again[i], &want) {
			t.Fatalf("game %d reads back otherwise:\n%.2000s\nas\n%.2000s", i+1, mustWrite(t, games[i:i+1], opts), mustWrite(t, again[i:i+1], opts))
		}
	}
}
