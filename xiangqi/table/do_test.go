package table_test

import (
	"encoding/json"
	"errors"
	"image"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

func TestConfirmCommitsAtOnce(t *testing.T) {
	s := open(t, newScene(), table.Options{Tracker: vision.TrackerOptions{Hold: 1 << 40}})
	s.film(1)
	s.play("h2e2")
	if state := s.table.State(); len(state.Pending) != 1 || state.Ply != 0 || len(state.Candidates) == 0 || state.Candidates[0].Move != state.Pending[0] {
		t.Fatalf("before the command: %+v", state)
	}
	s.do("confirm")
	s.hasMoves("h2e2")
}

func TestCommandsChangeTheSavedMoves(t *testing.T) {
	for commands, want := range map[string]string{
		"undo":                       "h2e2 h9g7",
		"undo; undo; move 马２进３":      "h2e2 b9c7",
		"correct H8+7":               "h2e2 h9g7 b0c2",
		"correct b2e2 1":             "b2e2 h9g7 h0g2",
		"move i9h9; undo; move a9a8": "h2e2 h9g7 h0g2 a9a8",
		`{"command":"correct","move":"b9c7","ply":2}`: "h2e2 b9c7 h0g2",
	} {
		path := filepath.Join(t.TempDir(), "game.pgn")
		s := open(t, newScene(), table.Options{Output: path})
		s.film(1)
		s.do("move h2e2", "move h9g7", "move h0g2")
		s.do(strings.Split(commands, "; ")...)
		if got := moves(load(t, path)[0]); got != want || moves(s.table.State().Record) != want {
			t.Errorf("%s: saved %q, want %q", commands, got, want)
		}
	}
}

func TestPositionAndTurn(t *testing.T) {
	sc := newScene()
	sc.Play("h2e2")
	s := open(t, sc, table.Options{})
	s.do("position "+xiangqi.Start().Force(xiangqi.Move{From: square("h2"), To: square("e2")}).FEN(), "turn red")
	s.film(1)
	s.play("h0g2")
	s.do("turn red")
	s.play("i0h0")
	s.film(2) // the bared corner might be a fingertip, for which the tracker waits 4 s
	s.hasMoves("h0g2 i0h0")
	if illegal := s.take(table.EventIllegal); len(illegal) > 0 {
		t.Errorf("Red had the turn both times: %v", illegal)
	}

	s.Play("a9a7", "a0a2", "i9i7", "b9c7")
	s.do("position " + xiangqi.NewPosition(s.Placement(), xiangqi.Black).FEN())
	s.film(1)
	s.play("h9g7")
	s.hasMoves("h0g2 i0h0 h9g7")
	if got := s.table.State().Position.Placement(); got != s.Placement() {
		t.Errorf("the game stands at %v", got)
	}
}

func TestResultFinishesAndNewBegins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.pgn")
	s := open(t, newScene(), table.Options{Output: path})
	s.film(1)
	s.play("h2e2")
	s.do("result 0-1")
	s.play("h9g7")
	s.do("new game")
	s.film(2)
	s.play("h0g2")
	s.do("result draw", "result 1-0 1")
	games := load(t, path)
	if len(games) != 2 || moves(games[0]) != "h2e2" || games[0].Result != record.RedWins || moves(games[1]) != "h0g2" || games[1].Result != record.Draw {
		t.Errorf("saved %+v", games)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	s := open(t, newScene(), table.Options{})
	refuses := func(line string, code table.Code) {
		t.Helper()
		before := s.table.State()
		s.take()
		e, err := s.table.DoLine(t.Context(), line)
		told := s.take(table.EventDone, table.EventRefused)
		if err == nil || e.Code != code || len(told) != 1 || told[0].Kind != table.EventRefused || !reflect.DeepEqual(before, s.table.State()) {
			t.Errorf("%.60q: %v, code %q, told %v; want %q", line, err, e.Code, told, code)
		}
	}
	refuses("undo", table.CodeNoGame)
	refuses("result 1-0", table.CodeNoGame)
	s.film(1)
	refuses("undo", table.CodeNoMoves)
	refuses("correct h2e2", table.CodeNoMoves)
	s.do("move h2e2", "move h9g7", "move h0g2")
	for code, lines := range map[table.Code][]string{
		table.CodeUnknownCommand: {"juggle", `{"command":"juggle"}`},
		table.CodeIllegalMove:    {"move a9a1", "correct a0a9", "correct h0g2 1"},
		table.CodeNoEngine:       {"retry", "reply h9g7", "engine black"},
		table.CodeNoGame:         {"result 1-0 2"},
		table.CodeBadCommand: {
			"", "{", "{}", `{"command":"undo","plies":2}`, `{"command":"undo"} {"command":"undo"}`, "undo 2", "2: undo",
			"correct", "correct h2e2 0", "correct h2e2 9", "move ???", "turn", "turn green", "position", "position 9/9 w",
			"position 9/9/9/9/9/9/9/9/9/9 w", "result", "result 3-0", "tag", "tag Red", "tag FEN 9", "tag 0:Red Lin", "tag R]ed Lin",
			"tag Red " + strings.Repeat("x", 5000),
		},
	} {
		for _, line := range lines {
			refuses(line, code)
		}
	}
	if err := s.table.Close(); err != nil {
		t.Fatal(err)
	}
	if e, err := s.table.DoLine(t.Context(), "undo"); !errors.Is(err, table.ErrClosed) || e.Code != table.CodeClosed {
		t.Errorf("after Close: %v, %v", e, err)
	}
}

func TestAnswerCarriesTheID(t *testing.T) {
	s := open(t, newScene(), table.Options{})
	for line, want := range map[string]string{
		`{"command":"state","id":12345678901234567890}`: `"command":"state","id":12345678901234567890,`,
		`{"id":"a<b","command":"undo"}`:                 `"code":"no_game","game":1,"command":"undo","id":"a<b",`,
	} {
		e, _ := s.table.DoLine(t.Context(), line)
		if got, err := e.MarshalJSON(); err != nil || !json.Valid(got) || !strings.Contains(string(got), want) {
			t.Errorf("%s: %s, %v", line, got, err)
		}
	}
}

// After a restart the board may have been cleared, or be out of view, and the last game still needs its result.
func TestResumedGameTakesCommandsBeforeItsBoardIsSeen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.pgn")
	first := open(t, newScene(), table.Options{Output: path})
	first.film(1)
	first.do("move h2e2", "move h9g7")
	first.close()

	sc := newScene()
	s := open(t, sc, table.Options{
		Output: path, File: record.FileOptions{Resume: true},
		Locate: func(image.Image) (vision.Board, error) { return vision.NewBoard(sc.Corners()) },
	})
	s.do("undo", "result 1-0")
	if g := load(t, path)[0]; moves(g) != "h2e2" || g.Result != record.RedWins {
		t.Fatalf("saved %+v", g)
	}
	s.do("new")
	s.film(2)
	s.play("b2e2")
	if games := load(t, path); len(games) != 2 || moves(games[0]) != "h2e2" || moves(games[1]) != "b2e2" {
		t.Errorf("saved %+v", games)
	}
}

func FuzzDoLine(f *testing.F) {
	for _, line := range []string{"correct h2e2 1", "tag 2:Red Lin", "result 1-0 1", "position 4k4/9/9/9/9/9/9/9/9/3K5 w", `{"command":"turn","side":"red"}`} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		answers := 0
		tb, err := table.Open(&table.Options{OnEvent: func(e table.Event) {
			if text, err := e.MarshalJSON(); err != nil || !json.Valid(text) {
				t.Errorf("%s, %v", text, err)
			}
			answers++
		}})
		if err != nil {
			t.Fatal(err)
		}
		if e, err := tb.DoLine(t.Context(), line); answers != 1 || (err != nil) != (e.Kind == table.EventRefused) {
			t.Errorf("%d answers, the last %v, %v", answers, e, err)
		}
	})
}
