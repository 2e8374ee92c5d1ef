package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
)

func mainLines(games []*Game) string {
	var lines []string
	for _, g := range games {
		lines = append(lines, movesOf(g.Line))
	}
	return strings.Join(lines, " | ")
}

func TestPassGivesNoMoveToTheOtherSide(t *testing.T) {
	for _, variation := range []string{
		"1... -- 2. P7+1", "1... --\n2. P7+1", "1...-- {a threat} 2.P7+1", "1... Z0 2. P7+1", "1... 0000 2. P7+1",
		"1... @@@@ $140 2. P7+1", "1... pass 2. P7+1", "1... H2+3 2. -- P7+1",
	} {
		g := mustRead(t, "1. C2.5 H8+7 ("+variation+") 2. H2+3 R9.8 *")[0]
		ply, kept := g.Plies[1], g.Plies[1].Comment
		if len(ply.Variations) > 0 {
			last := ply.Variations[0].Plies[len(ply.Variations[0].Plies)-1]
			kept = last.Move.String() + last.Comment
		}
		if len(g.Plies) != 4 || len(g.Warnings) != 1 || !strings.Contains(kept, "P7+1") || strings.Contains(kept, "g6g5") {
			t.Errorf("%q gives %+v, warnings %v", variation, ply, g.Warnings)
		}
	}
	// Where Red's move would stand, a dash only fills the column.
	if g := mustRead(t, "1. C2.5 H8+7 (1. -- P7+1) *")[0]; g.Warnings != nil || movesOf(g.Plies[1].Variations[0]) != "g6g5" {
		t.Errorf("%+v", g)
	}
	if g := mustRead(t, "1. C2.5 (1. -- P7+1) *")[0]; len(g.Warnings) != 1 || g.Plies[0].Variations != nil {
		t.Errorf("%+v", g)
	}
	if _, errs := readAll("1. C2.5 --\n2. P7+1 *", nil); len(errs) != 1 {
		t.Errorf("a pass in the main line gives %v", errs)
	}
}

func TestFENWithAnEmptyHand(t *testing.T) {
	const board = "3k5/9/9/9/9/9/9/9/4R4/5K3"
	for _, text := range []string{`[FEN "` + board + `[] w - - 4 9"]`, `[FEN "` + board + `[-] w 4 9"]`, board + "[] w - - 4 9"} {
		if g := mustRead(t, text+"\n1. e1e5 *")[0]; g.Start.FEN() != board+" w - - 4 9" || len(g.Plies) != 1 {
			t.Errorf("%s gives %+v", text, g)
		}
	}
	if _, errs := readAll(`[FEN "`+board+`[Pp] w - - 0 1"]`, nil); len(errs) != 1 {
		t.Errorf("pieces in hand give %v", errs)
	}
}

func TestLaterLinesShowThatEachIsAGame(t *testing.T) {
	for text, want := range map[string]string{
		"h2e2 h9g7\ng3g4 c6c5\nb2e2 b9c7 b0c2\n":            "h2e2 h9g7 | g3g4 c6c5 | b2e2 b9c7 b0c2",
		"h2e2 h9g7\ng3g4 c6c5\na3a4 a6a5\n\nh2d2 b9c7 b0c2": "h2e2 h9g7 | g3g4 c6c5 | a3a4 a6a5 | h2d2 b9c7 b0c2",
		"h2e2 h9g7\ng3g4 c6c5\nb0c2 b9c7 h0g2\n":            "h2e2 h9g7 g3g4 c6c5 b0c2 b9c7 h0g2",
		"h2e2 h9g7\nh0g2 i9h9\ni0h0 b9c7 c3c4\n":            "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4",
	} {
		if got := mainLines(mustRead(t, text)); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestJSONAsOtherToolsLeaveIt(t *testing.T) {
	var own bytes.Buffer
	if err := WriteJSON(&own, []*Game{casualGame(), played("h2e2 h9g7", Draw)}, nil); err != nil {
		t.Fatal(err)
	}
	want := mustRead(t, own.String())
	var objects []map[string]any // which are written with their keys sorted
	var sorted, indented string
	for line := range strings.Lines(own.String()) {
		var object map[string]any
		if err := json.Unmarshal([]byte(line), &object); err != nil {
			t.Fatal(err)
		}
		flat, _ := json.Marshal(object)
		deep, _ := json.MarshalIndent(object, "", "")
		objects, sorted, indented = append(objects, object), sorted+string(flat), indented+string(deep)+"\n"
	}
	array, _ := json.MarshalIndent(objects, "", "\t")
	for _, text := range []string{sorted, indented, "\ufeff" + strings.ReplaceAll(indented, "\n", "\r\n"), string(array)} {
		if got := mustRead(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngives %s", text, mainLines(got))
		}
	}
	if games, errs := readAll(own.String()[:90]+"\n"+own.String(), nil); len(games) != 2 || len(errs) != 1 {
		t.Errorf("after a line that is cut off: %d games, %v", len(games), errs)
	}
	if games, errs := readAll(`{"name": "x", "games": [{"final_fen": "x"}]}`, nil); games != nil || !errors.Is(errors.Join(errs...), ErrFormat) {
		t.Errorf("other JSON gives %v, %v", games, errs)
	}
}
