package table_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

var setUp = "position " + xiangqi.Start().FEN()

func resume(t *testing.T, path string, opts table.Options) *studio {
	t.Helper()
	opts.Output, opts.File.Resume = path, true
	return open(t, newScene(), opts)
}

// byHand replaces text in a file.
func byHand(t *testing.T, path, old, text string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err = errors.Join(err, os.WriteFile(path, []byte(strings.Replace(string(content), old, text, 1)), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestTagOfALaterGameOutlastsARestart(t *testing.T) {
	s, path := resumed(t, "1. h2e2 *", table.Options{})
	s.do("tag 2:Red Lin")
	s.close()
	s = resume(t, path, table.Options{Tags: record.Tags{{Name: "Red", Value: "anyone"}}})
	s.do("move h9g7", "result 1-0", setUp, "move c3c4")
	plans, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.plan"))
	if games := load(t, path); len(games) != 2 || games[1].Tags.Get("Red") != "Lin" || plans != nil {
		t.Errorf("saved %v, beside %v", games, plans)
	}
}

func TestOptionsNameAResumedGameButUndoNoEdit(t *testing.T) {
	opts := table.Options{Tags: record.Tags{{Name: "Black", Value: "Chen"}}, GameTags: map[int]record.Tags{1: {{Name: "Red", Value: "Lin"}}}}
	s, path := resumed(t, "1. h2e2 *", opts)
	if tags := load(t, path)[0].Tags; tags.Get("Red") != "Lin" || tags.Get("Black") != "" {
		t.Errorf("before a move: %v", tags)
	}
	s.do("move h9g7", "tag Red Wu", "tag Black Li")
	s.close()
	resume(t, path, opts).do("move h0g2")
	if tags := load(t, path)[0].Tags; tags.Get("Red") != "Wu" || tags.Get("Black") != "Li" {
		t.Errorf("after a restart: %v", tags)
	}
}

func TestSplitInASeriesKeepsTheOrder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.xqf")
	s := resume(t, path, table.Options{})
	s.do(setUp, "replace 1 0 h2e2 h9g7 h0g2", "new", setUp, "move c3c4", "split 3 1", "split 2 1")
	s.close()
	s = resume(t, path, table.Options{})
	s.do("move g6g5")
	var got []string
	for _, g := range s.table.Games() {
		got = append(got, moves(g))
	}
	if !slices.Equal(got, []string{"h2e2", "h9g7", "h0g2", "c3c4 g6g5"}) {
		t.Errorf("the games are %q", got)
	}
}

func TestDeletedGameComesBackBeforeLaterOnes(t *testing.T) {
	s, path := resumed(t, "1. h2e2 1-0\n\n1. c3c4 *", table.Options{})
	id := s.table.State().GameID
	s.do("delete", setUp, "move g3g4", `{"command":"revert","game_id":"`+string(id)+`"}`, "move a6a5")
	if got := spell(t, path); got != "h2e2 10 c3c4 * g3g4 a6a5 *" {
		t.Error(got)
	}
}

func TestDeletingTheOnlyGameLeavesNoOther(t *testing.T) {
	s, path := resumed(t, "1. h2e2 *", table.Options{})
	s.do("move h9g7", "delete")
	s.close()
	resume(t, path, table.Options{}).do("revert")
	if got := spell(t, path); got != "h2e2 h9g7 *" {
		t.Error(got)
	}
}

func TestResultDoesNotLandOnAGameThatIsOnlyNamed(t *testing.T) {
	s, _ := resumed(t, "", table.Options{})
	s.do("tag Red Lin")
	if _, err := s.table.DoLine(t.Context(), "result 1-0"); err == nil {
		t.Error("the result was taken")
	}
}

func TestTypingErrorIsToldAndLeavesNoCopyOnceMended(t *testing.T) {
	s, path := resumed(t, "1. h2e2 *", table.Options{})
	s.do("move h9g7")
	byHand(t, path, "H9-G7", "H9-G6 {note}")
	s.do("move h0g2")
	if warnings := s.take(table.EventWarning); len(warnings) != 1 || warnings[0].Code != table.CodeUnreadable {
		t.Errorf("the warnings are %v", warnings)
	}
	byHand(t, path, "H9-G6", "H9-G7")
	s.do("move i9h9")
	if got := spell(t, path); got != "h2e2 h9g7 {note} h0g2 i9h9 *" {
		t.Error(got)
	}
}

func TestEditorThatMissedEditsUndoesNone(t *testing.T) {
	s, path := resumed(t, "[Red \"Lni\"]\n1. h2e2 *", table.Options{})
	s.do("move h9g7")
	stale, err := os.ReadFile(path)
	s.do("tag Red Lin", "correct b2e2 1", "move h0g2")
	if err = errors.Join(err, os.WriteFile(path, append([]byte("[Site \"Club\"]\n"), stale...), 0o666)); err != nil {
		t.Fatal(err)
	}
	s.do("move i9h9")
	if got, tags := spell(t, path), load(t, path)[0].Tags; got != "b2e2 h9g7 h0g2 i9h9 *" || tags.Get("Red") != "Lin" || tags.Get("Site") != "Club" {
		t.Error(got, tags)
	}
	byHand(t, path, "Lin", "Lni") // which is meant, since the editor has the latest moves
	if s.do("move i0h0"); load(t, path)[0].Tags.Get("Red") != "Lni" {
		t.Error("the change by hand is gone")
	}
}

func TestMoveThatIsPendingOutlastsEdits(t *testing.T) {
	for commands, want := range map[string]string{
		"tag Red Lin": "h2e2 h9g7 h0g2", "replace 1 2 h2f2 h9g7; revert": "h2e2 h9g7 h0g2", "replace 1 1 h2e2": "h2e2 h9g7 h0g2",
		"delete 1": "h2e2 h9g7 h0g2", "split 2": "h9g7 h0g2", "split 2; join": "h2e2 h9g7 h0g2", "delete; revert": "h2e2 h9g7 h0g2",
		"result 1-0; revert": "h2e2 h9g7 h0g2", "move i9h9; undo": "h2e2 h9g7 h0g2", "game 1 undo": "h2e2 h9g7 h0g2",
	} {
		s, path := resumed(t, "1. c3c4 1-0\n\n1. h2e2 h9g7 *", table.Options{Tracker: vision.TrackerOptions{Hold: time.Hour}})
		s.Play("h2e2")
		s.play("h9g7", "h0g2")
		if pending := s.table.State().Pending; len(pending) != 1 {
			t.Fatalf("pending are %v", pending)
		}
		s.do(strings.Split(commands, "; ")...)
		s.film(3)
		s.close()
		if games := load(t, path); moves(games[len(games)-1]) != want {
			t.Errorf("%s: %s after\n%v", commands, spell(t, path), s.events)
		}
	}
}

func TestCommandsAndEditsAtOnceLoseNothing(t *testing.T) {
	s, path := resumed(t, "1. h2e2 *", table.Options{})
	const each = 20
	id, a := s.table.State().GameID, s.table.Archive()
	var wg sync.WaitGroup
	repeat := func(do func(n int) error) {
		wg.Go(func() {
			for n := range each {
				if err := do(n); err != nil {
					t.Error(err)
				}
			}
		})
	}
	line := func(text string) error { _, err := s.table.DoLine(t.Context(), text); return err }
	repeat(func(n int) error { return line("move " + []string{"a9a8", "a0a1", "a8a9", "a1a0"}[n%4]) })
	repeat(func(n int) error { return line(fmt.Sprintf("tag A%d x", n)) })
	repeat(func(int) error { _, faults := a.List(); return errors.Join(append(faults, line("state"))...) })
	repeat(func(n int) error {
		return a.Update(id, func(g *record.Game) (*record.Game, error) { return g.WithTag(fmt.Sprint("B", n), "x"), nil })
	})
	wg.Wait()
	s.close()
	const stamped = 2 // Date and Round
	if g := load(t, path)[0]; len(g.Plies) != 1+each || len(g.Tags) != 2*each+stamped {
		t.Errorf("saved %s with %v", moves(g), g.Tags)
	}
}

func TestTurnHoldsOnAScreen(t *testing.T) {
	for _, commands := range []string{"turn black", "tag Red Lin; turn black", "move h2e2; new; turn black"} {
		s, _ := resumed(t, "", table.Options{Screen: true})
		s.do(append(strings.Split(commands, "; "), "move a6a5")...)
		s.hasMoves("a6a5")
	}
}
