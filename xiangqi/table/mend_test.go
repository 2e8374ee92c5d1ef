package table_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

// resumed opens a table on a file with the given text.
func resumed(t *testing.T, text string, opts table.Options) (s *studio, path string) {
	t.Helper()
	opts.Output, opts.File.Resume = filepath.Join(t.TempDir(), "games.pgn"), true
	if err := os.WriteFile(opts.Output, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return open(t, newScene(), opts), opts.Output
}

// spell returns the games of a file on one line, without their tags and move numbers.
func spell(t *testing.T, path string) string {
	t.Helper()
	var text strings.Builder
	if err := record.Write(&text, load(t, path), &record.WriteOptions{Notation: notation.ICCS}); err != nil {
		t.Fatal(err)
	}
	var words []string
	for line := range strings.Lines(text.String()) {
		if !strings.HasPrefix(line, "[") {
			words = append(words, strings.Fields(strings.ReplaceAll(line, "(", "( "))...)
		}
	}
	words = slices.DeleteFunc(words, func(w string) bool { return strings.Trim(w, "0123456789.") == "" })
	return strings.NewReplacer("( ", "(", "-", "").Replace(strings.ToLower(strings.Join(words, " ")))
}

func TestAnyGameCanBeMended(t *testing.T) {
	const (
		annotated = "1. h2e2 {c1} h9g7 {[%seen 1 doubt=0.4] c2} 2. h0g2 {c3} (2. b0c2 {v3}) i9h9 $1 {c4} (2... b9c7 {v4}) *"
		two       = "1. h2e2 h9g7 2. h0g2 1-0\n\n1. c3c4 g6g5 *"
	)
	for _, c := range []struct{ text, commands, want string }{
		{annotated, "correct b2d2 1", "b2d2 {c1} h9g7 {[%seen doubt=0.4] c2} h0g2 {c3} (b0c2 {v3}) i9h9! {c4} (b9c7 {v4}) *"},
		{annotated, "confirm 2; undo", "h2e2 {c1} h9g7 {c2} h0g2 {c3} (b0c2 {v3}) (h0g2 i9h9! {c4} (b9c7 {v4})) *"},
		{two, `{"command":"undo","game":1}`, "h2e2 h9g7 10 c3c4 g6g5 *"},
		{two, "game 1 correct b2e2 1", "b2e2 h9g7 h0g2 10 c3c4 g6g5 *"},
		{two, "game 1 replace 1 3 h0g2 h9g7 h2i2", "h0g2 h9g7 h2i2 10 c3c4 g6g5 *"},
		{two, `{"command":"replace","game":1,"ply":2,"count":0,"moves":["a6a5","a3a4"]}`, "h2e2 a6a5 a3a4 h9g7 h0g2 10 c3c4 g6g5 *"},
		{two, "game 1 replace 2 1", "h2e2 (h2e2 h9g7 h0g2) 10 c3c4 g6g5 *"},
		{two, "correct b9c7; revert", "h2e2 h9g7 h0g2 10 c3c4 g6g5 *"},
		{two, "undo; undo; revert; revert; redo", "h2e2 h9g7 h0g2 10 c3c4 *"},
		{two, "delete 1; move a3a4", "c3c4 g6g5 a3a4 *"},
		{two, "delete; revert; move a3a4", "h2e2 h9g7 h0g2 10 c3c4 g6g5 a3a4 *"},
		{two, "tag 2:Red Lin; delete 1; revert 1", "h2e2 h9g7 h0g2 10 c3c4 g6g5 *"},
		{two, "delete 2; revert 2; redo 2", "h2e2 h9g7 h0g2 10"},
		{two, "join 2; revert 2", "h2e2 h9g7 h0g2 10 c3c4 g6g5 *"},
		{"", "tag Red Lin; new; move h2e2", "h2e2 *"},
		{two, "split 2; move a3a4", "h2e2 h9g7 h0g2 10 c3c4 * g6g5 a3a4 *"},
		{two, "split 2; join; move a3a4", "h2e2 h9g7 h0g2 10 c3c4 g6g5 a3a4 *"},
		{two, "new; join; move a3a4", "h2e2 h9g7 h0g2 10 c3c4 g6g5 a3a4 *"},
		{two, "new; result 0-1", "h2e2 h9g7 h0g2 10 c3c4 g6g5 01"},
		{"1. h2e2 h9g7 *\n\n1. h2e2 h9g7 2. h0g2 *", "join", "h2e2 h9g7 h0g2 *"}, // a video that was played twice
		{"1. h2e2 *", "position rnbakab1r/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR w; move h0g2; replace 2 0 h9g7", "h2e2 h9g7 h0g2 *"},
		{"", "position 3k5/9/9/9/9/9/9/9/R8/4K4 w; move a1d1", "a1d1 10"},
		{"", "position 3k5/9/9/9/9/9/9/9/R8/4K4 w; move a1d1; undo", "*"},
	} {
		s, path := resumed(t, c.text, table.Options{})
		s.do(strings.Split(c.commands, "; ")...)
		if got := spell(t, path); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.commands, got, c.want)
		}
	}
}

func TestMoveBeforeAChangeOfPositionCanBeCorrected(t *testing.T) {
	s, path := resumed(t, "1. h2e2 h9g7 *", table.Options{})
	s.do("position 3k5/9/9/9/9/9/9/9/R8/4K4 w", "move a1a2", "correct b2e2 1")
	if g := load(t, path)[0]; moves(g) != "b2e2 h9g7 a1a2" || g.Plies[2].Setup == nil {
		t.Errorf("saved %+v", g)
	}
}

func TestResultConfirmsNothing(t *testing.T) {
	s := open(t, newScene(), table.Options{Tracker: vision.TrackerOptions{Hold: time.Hour}})
	s.film(1)
	s.play("h2e2")
	s.do("result 1-0")
	if state := s.table.State(); moves(state.Record) != "h2e2" || !slices.Equal(state.Doubtful, []int{1}) {
		t.Errorf("a guess: moves %v, doubtful %v", state.Moves, state.Doubtful)
	}

	s = open(t, newScene(), table.Options{})
	s.film(1)
	s.play("h2e2", "e9e5") // the loser moves the general away
	s.film(3)
	s.do("result 1-0")
	s.close()
	s.hasMoves("h2e2")
}

func TestEditWhileThePlayersGoOverTheGameKeepsItsEnding(t *testing.T) {
	s := open(t, newScene(), table.Options{})
	s.film(1)
	s.play("a3a4", "h9g7", "h0g2", "i9h9", "c3c4", "g6g5")
	s.play("g5g6", "c4c3", "h9i9", "c6c5")
	s.do("correct i3i4 1")
	s.hasMoves("i3i4 h9g7 h0g2 i9h9 c3c4 g6g5")
}

func TestCorrectionThatTheBoardContradictsInventsNoMove(t *testing.T) {
	s := open(t, newScene(), table.Options{})
	s.film(1)
	s.play("h2e2", "h9g7")
	s.do("correct h2f2 1")
	s.film(12)
	s.hasMoves("h2f2 h9g7")
	s.play("h0g2", "i9h9")
	s.film(6)
	s.hasMoves("h2f2 h9g7 h0g2 i9h9")
	s.do("revert")
	s.film(6)
	s.hasMoves("h2e2 h9g7 h0g2 i9h9")
}

func TestUndoneMoveThatStaysOnTheBoardIsSeenAgain(t *testing.T) {
	s := open(t, newScene(), table.Options{})
	s.film(1)
	s.play("h2e2", "h9g7")
	s.do("undo")
	s.film(3)
	s.play("h0g2")
	if s.hasMoves("h2e2 h9g7 h0g2"); len(s.table.State().Record.Plies) != 3 {
		t.Errorf("the record is %+v", s.table.State().Record)
	}
}

func TestFinishedGameStaysWhenItsPiecesOutlastARestart(t *testing.T) {
	opts := table.Options{Output: filepath.Join(t.TempDir(), "games.pgn"), File: record.FileOptions{Resume: true}}
	first := open(t, newScene(), opts)
	first.film(1)
	first.play("h2e2", "h9g7", "h0g2")
	first.do("result 1-0")
	first.close()
	s := open(t, first.Scene, opts)
	s.film(3)
	s.play("i9h9")
	s.close()
	if games := load(t, opts.Output); len(games) != 1 || moves(games[0]) != "h2e2 h9g7 h0g2" || games[0].Result != record.RedWins {
		t.Errorf("saved %s", spell(t, opts.Output))
	}
}

func TestNameOfAGameWithoutMovesIsSaved(t *testing.T) {
	s, path := resumed(t, "1. h2e2 *", table.Options{})
	s.do("new", "tag Red Lin")
	if games := load(t, path); len(games) != 2 || games[1].Tags.Get("Red") != "Lin" {
		t.Errorf("saved %+v", games)
	}
}

func TestNewGameFromTheStartBeginsAtMoveOne(t *testing.T) {
	s, _ := resumed(t, "1. h2e2 h9g7 *", table.Options{})
	s.do("new", "position rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 2 2")
	if state := s.table.State(); state.Game != 2 || state.Start != xiangqi.Start() || state.Shown != xiangqi.Start() {
		t.Errorf("game %d starts from %s", state.Game, state.Start.FEN())
	}
}

func TestChangeByHandIsMergedThoughTheEditorMissedMoves(t *testing.T) {
	s, path := resumed(t, "", table.Options{Screen: true})
	s.do("move h2e2")
	opened, err := os.ReadFile(path)
	s.do("move h9g7")
	if err == nil {
		err = os.WriteFile(path, []byte(strings.Replace(string(opened), "[Result", "[Site \"Club\"]\n[Result", 1)), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	s.do("move h0g2")
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.pgn"))
	if games := load(t, path); len(files) != 1 || len(games) != 1 || moves(games[0]) != "h2e2 h9g7 h0g2" || games[0].Tags.Get("Site") != "Club" {
		t.Errorf("saved %+v in %v", games, files)
	}
}

func TestSecondTableOnAFileIsToldAndTakesItsOwn(t *testing.T) {
	first, path := resumed(t, "1. h2e2 *", table.Options{})
	opts := table.Options{Output: path, File: record.FileOptions{Resume: true}, Screen: true}
	second := open(t, newScene(), opts)
	second.do("move c3c4")
	if told := second.take(table.EventWarning); len(told) != 1 || !strings.Contains(told[0].Reason, "games_2.pgn") {
		t.Errorf("told %v", told)
	}
	first.close()
	open(t, newScene(), opts).hasMoves("h2e2")
	second.close()
	open(t, newScene(), opts).hasMoves("c3c4")
}

func TestUnreadableEarlierGameIsTold(t *testing.T) {
	s, _ := resumed(t, "1. a0a9 1-0\n\n1. h2e2 *", table.Options{})
	s.do("tag Red Lin")
	if told := s.take(table.EventWarning); len(told) != 1 || told[0].Code != table.CodeUnreadable || !strings.Contains(told[0].Reason, "a0a9") {
		t.Errorf("told %v", told)
	}
}

func TestPliesKnowTheirPlaceInTheVideoAcrossARestart(t *testing.T) {
	opts := table.Options{Output: filepath.Join(t.TempDir(), "games.pgn"), File: record.FileOptions{Resume: true}, Source: "club.mp4"}
	first := open(t, newScene(), opts)
	first.film(2)
	first.play("h2e2")
	first.close()
	s := open(t, first.Scene, opts)
	s.frames = 150 // the video goes on at 0:30
	s.film(2)
	s.play("h9g7")
	for i, want := range []struct {
		second  time.Duration
		comment string
	}{{2, "[%egt 0:00:02]"}, {32, "[%egt 0:00:32]"}} {
		if ply := load(t, opts.Output)[0].Plies[i]; ply.Source != "club.mp4" || ply.Time == nil || *ply.Time/time.Second != want.second || ply.Comment != want.comment {
			t.Errorf("ply %d is %+v", i+1, ply)
		}
	}
}

func TestEnginePlaysWithoutACameraAndGoesOnAfterARestart(t *testing.T) {
	level := 0
	opts := table.Options{Screen: true, Engine: script("h9g7 b9c7"), SetLevel: func(n int) { level = n }}
	s, path := resumed(t, "", opts)
	s.do("engine black 3", "move h2e2", "move h0g2")
	s.hasMoves("h2e2 h9g7 h0g2 b9c7")
	s.do("undo")
	s.hasMoves("h2e2 h9g7")
	s.close()

	opts.Output, opts.File.Resume, level = path, true, 0
	s = open(t, newScene(), opts)
	s.do("move a3a4")
	if s.hasMoves("h2e2 h9g7 a3a4 b9c7"); level != 3 || load(t, path)[0].Tags.Get("Black") != "crescent" {
		t.Errorf("level %d, tags %v", level, load(t, path)[0].Tags)
	}
}
