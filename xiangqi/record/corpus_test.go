package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// corpus holds measuring data, which is kept beside the repository.
const corpus = "../../../shared/rules/"

func corpusFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile(corpus + name)
	if err != nil {
		t.Skipf("no measuring data: %v", err)
	}
	return data
}

func treeSize(l Line) int {
	n := len(l.Plies)
	for _, p := range l.Plies {
		for _, v := range p.Variations {
			n += treeSize(v)
		}
	}
	return n
}

func TestCorpusRecords(t *testing.T) {
	for line := range bytes.Lines(corpusFile(t, "records/expected.jsonl")) {
		var file struct {
			File  string
			Games []struct {
				Start    xiangqi.Position `json:"start_fen"`
				Moves    string
				Tags     map[string]string
				Tree     int                      `json:"tree_moves"`
				Readings []struct{ Moves string } `json:"complete_readings"`
			}
		}
		if err := json.Unmarshal(line, &file); err != nil {
			t.Fatal(err)
		}
		games, err := Load(corpus+"records/"+file.File, nil)
		if err != nil || len(games) != len(file.Games) {
			t.Errorf("%s: %d games, want %d: %v", file.File, len(games), len(file.Games), err)
			continue
		}
		for i, want := range file.Games {
			g, name := games[i], fmt.Sprintf("%s, game %d", file.File, i+1)
			if len(want.Readings) > 0 {
				want.Moves = want.Readings[0].Moves
			}
			if g.Start != want.Start || movesOf(g.Line) != want.Moves {
				t.Errorf("%s: %s %s\nwant %s %s", name, g.Start.FEN(), movesOf(g.Line), want.Start.FEN(), want.Moves)
			}
			for tag, value := range want.Tags {
				if got := g.Tags.Get(strings.Replace(tag, "White", "Red", 1)); got != value && !isReserved(tag) {
					t.Errorf("%s: %s is %q, want %q", name, tag, got, value)
				}
			}
			// The expected size includes variations that break the rules, which are cut.
			if n := treeSize(g.Line); want.Tree > 0 && (n > want.Tree || n < want.Tree*99/100 || (n < want.Tree) != (len(g.Warnings) > 0)) {
				t.Errorf("%s: %d moves in the tree, want %d; warnings: %v", name, n, want.Tree, g.Warnings)
			}
			if want.Tree == 0 && len(g.Warnings) > 0 {
				t.Errorf("%s: %v", name, g.Warnings)
			}
		}
		checkReadsBack(t, games, nil)
	}
}

func TestCorpusGamesReadBack(t *testing.T) {
	data := corpusFile(t, "games.txt")
	games := mustRead(t, string(data))
	lines := slices.Collect(strings.Lines(string(data)))
	if len(games) != len(lines) {
		t.Fatalf("%d games on %d lines", len(games), len(lines))
	}
	for i, g := range games {
		if movesOf(g.Line) != strings.TrimSpace(lines[i]) {
			t.Errorf("game %d: %s", i+1, movesOf(g.Line))
		}
	}
	for _, o := range []WriteOptions{{}, {Encoding: GBK}, {Encoding: Big5}, {Notation: notation.WXF}, {Notation: notation.ICCS}} {
		checkReadsBack(t, games, &o)
	}
}

func BenchmarkReadMasterGames(b *testing.B) {
	games := mustRead(b, string(corpusFile(b, "games.txt")))
	benchmarkRead(b, []byte(mustWrite(b, games, nil)), len(games))
}
