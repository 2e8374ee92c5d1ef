package table_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

// playTwoGames plays two plies, sets the pieces up again, and plays one.
func (s *studio) playTwoGames() {
	s.film(2)
	s.play("h2e2", "h9g7")
	s.do("result 1-0")
	s.SetUp(xiangqi.Start().Placement())
	s.do("new")
	s.film(4)
	s.play("b2e2")
}

func TestGamesGetDateRoundNamesAndTimes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.pgn")
	s := open(t, newScene(), table.Options{
		Output: path, Tags: record.Tags{{Name: "Site", Value: "Club"}}, GameTags: map[int]record.Tags{1: {{Name: "Red", Value: "Lin"}}},
	})
	s.do("tag 2:Red 陈 伟")
	s.playTwoGames()
	s.do(`tag Black "Wu" {x}`)
	var got []string
	for _, g := range load(t, path) {
		date, err := time.ParseInLocation("2006.01.02", g.Tags.Get("Date"), time.Local)
		if err != nil || time.Since(date).Abs() > 48*time.Hour {
			t.Errorf("the date is %v, %v", date, err)
		}
		got = append(got, g.Tags.Get("Round"), g.Tags.Get("Site"), g.Tags.Get("Red"), g.Tags.Get("Black"))
		for _, ply := range g.Plies {
			got = append(got, ply.Comment)
		}
	}
	want := `1|Club|Lin||[%egt 0:00:02]|[%egt 0:00:05]|2|Club|陈 伟|"Wu" {x}|[%egt 0:00:04]`
	if strings.Join(got, "|") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "|"), want)
	}
}

func TestResumeGoesOnWithRoundsAndTimes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.pgn")
	first := open(t, newScene(), table.Options{Output: path, Tags: record.Tags{{Name: "Red", Value: "Lin"}}})
	first.playTwoGames()
	first.close()

	chen := record.Tags{{Name: "Red", Value: "Chen"}}
	s := open(t, first.Scene, table.Options{Output: path, File: record.FileOptions{Resume: true}, Tags: chen, GameTags: map[int]record.Tags{1: chen}})
	s.film(2)
	if warnings := s.take(table.EventWarning); len(warnings) != 1 || warnings[0].Code != table.CodeFinished {
		t.Errorf("the warnings are %v", warnings)
	}
	s.play("b9c7")
	games := load(t, path)
	if len(games) != 2 || games[0].Tags.Get("Red") != "Lin" || games[1].Tags.Get("Round") != "2" || moves(games[1]) != "b2e2 b9c7" ||
		games[1].Plies[1].Comment != "[%egt 0:00:06]" {
		t.Errorf("saved %+v", games)
	}
}

func TestRecordIsSavedBeforeItsEventIsTold(t *testing.T) {
	path, sc := filepath.Join(t.TempDir(), "game.pgn"), newScene()
	var saved []string
	tb, err := table.Open(&table.Options{Output: path, OnEvent: func(e table.Event) {
		if e.Status == vision.Committed {
			saved = append(saved, moves(load(t, path)[0]))
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	s := &studio{Scene: sc, table: tb, t: t}
	defer s.close()
	s.film(1)
	s.play("h2e2", "h9g7")
	if !slices.Equal(saved, []string{"h2e2", "h2e2 h9g7"}) {
		t.Errorf("saved %q", saved)
	}
}

func TestLongSourceWithoutAMoveSaysWhatWasSeen(t *testing.T) {
	for want, film := range map[string]func(*studio){
		`no move was seen in 75 frames \(15s\): the board was in plain view.*RNBAKABNR`: func(s *studio) { s.film(15) },
		`covered in \d+.* pixels`: func(s *studio) {
			s.film(1)
			s.Reach(scene.Hand, square("e4"))
			s.film(11)
		},
		`^$`: func(s *studio) {
			s.film(12)
			s.play("h2e2")
		},
	} {
		s := open(t, newScene(), table.Options{})
		film(s)
		if err := s.table.Close(); err != nil {
			t.Fatal(err)
		}
		if got := strings.Trim(fmt.Sprint(s.take(table.EventWarning)), "[]"); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("the warning is %q, want %q", got, want)
		}
	}
}

func TestSourceWithoutABoardIsAnError(t *testing.T) {
	tb, err := table.Open(nil)
	if err == nil {
		err = tb.Feed(t.Context(), frame.Frame{Image: image.NewGray(image.Rect(0, 0, 64, 48)), Still: true})
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := tb.Close(); !errors.Is(err, table.ErrNoGame) || !strings.Contains(err.Error(), "no board") {
		t.Errorf("got %v", err)
	}
}

func TestPictureIsACopyOfTheLastFrame(t *testing.T) {
	s := open(t, newScene(), table.Options{KeepPicture: true})
	img := s.Render()
	want := img.At(40, 40)
	if err := s.table.Feed(t.Context(), frame.Frame{Image: img}); err != nil {
		t.Fatal(err)
	}
	clear(img.Pix) // as a source does that reuses its pixels
	if got, board := s.table.Picture(); got.At(40, 40) != want || board.IsZero() {
		t.Errorf("pixel %v, want %v; board %v", got.At(40, 40), want, board)
	}
}

func TestHeartbeatGoesOnWithoutFrames(t *testing.T) {
	beats := make(chan table.Code, 1)
	tb, err := table.Open(&table.Options{Heartbeat: time.Millisecond, OnEvent: func(e table.Event) {
		select {
		case beats <- e.Code:
		default:
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	if first, second := <-beats, <-beats; first != table.CodeStalled || second != table.CodeStalled {
		t.Errorf("got %v and %v", first, second)
	}
	if err := tb.Close(); err != nil {
		t.Error(err)
	}
}

func TestFramesCommandsAndReadersMayComeAtOnce(t *testing.T) {
	s := open(t, newScene(), table.Options{Heartbeat: time.Millisecond, KeepPicture: true, Engine: script("h9g7"), Play: true})
	const rounds = 20
	var others sync.WaitGroup
	for _, line := range []string{"tag Red Lin", "state", "engine black"} {
		others.Go(func() {
			for range rounds {
				e, _ := s.table.DoLine(t.Context(), line)
				s.table.Picture()
				if _, err := json.Marshal(s.table.State()); err != nil || e.Kind != table.EventDone {
					t.Errorf("%s: %v, %v", line, e, err)
				}
			}
		})
	}
	s.film(1)
	s.play("h2e2")
	others.Wait()
	if done := s.take(table.EventDone); len(done) != 3*rounds {
		t.Errorf("%d answers", len(done))
	}
	s.hasMoves("h2e2")
}

func TestTroubleEndsWhenAPieceIsPutBack(t *testing.T) {
	s := open(t, newScene(), table.Options{})
	s.film(1)
	s.Take(square("a6"))
	s.film(5)
	if e := s.table.State().Trouble; e == nil || e.Code != table.Code(vision.CodeMissing) {
		t.Fatalf("without the piece: %v", e)
	}
	s.Put(scene.Point(square("a6")), xiangqi.Start().At(square("a6")))
	s.film(3)
	if e := s.table.State().Trouble; e != nil {
		t.Errorf("with the piece back: %v", e)
	}
}

func TestResultGoesToTheLastGamePlayedThoughTheNextIsSetUp(t *testing.T) {
	dir := t.TempDir()
	s := open(t, newScene(), table.Options{Output: dir})
	s.film(1)
	s.play("h2e2", "h9g7", "h0g2", "i9h9", "i0h0", "b9c7", "c3c4", "g6g5")
	s.SetUp(xiangqi.Start().Placement())
	s.film(6)
	s.do("result 0-1", "tag Red Lin")
	s.play("b2e2")
	first, second := load(t, filepath.Join(dir, "game-001.pgn"))[0], load(t, filepath.Join(dir, "game-002.pgn"))[0]
	if len(first.Plies) != 8 || first.Result != record.BlackWins || first.Tags.Get("Red") != "" ||
		moves(second) != "b2e2" || second.Result != record.Unknown || second.Tags.Get("Red") != "Lin" {
		t.Errorf("saved %+v and %+v", first, second)
	}
}

func TestStateListsTheDoubtfulPliesOfAResumedGameInEitherLanguage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.pgn")
	pgn := "1. h2e2 {Doubtful: seen with 70% confidence.} h9g7 {A comment.} 2. h0g2 {存疑：识别置信度 70%。} *\n"
	if err := os.WriteFile(path, []byte(pgn), 0o666); err != nil {
		t.Fatal(err)
	}
	s := open(t, newScene(), table.Options{Output: path, File: record.FileOptions{Resume: true}})
	if got := s.table.State().Doubtful; !slices.Equal(got, []int{1, 3}) {
		t.Errorf("doubtful %v", got)
	}
}

func TestStateListsTheDoubtfulPlies(t *testing.T) {
	s := open(t, newScene(), table.Options{})
	s.film(1)
	s.play("h2e2")
	s.Play("h9g7", "h0g2", "b9c7", "b0c2") // in an order that nobody saw
	s.film(6)
	if err := s.table.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	if state := s.table.State(); state.Ply != 5 || len(state.Doubtful) == 0 || state.Doubtful[0] != 2 {
		t.Errorf("%d plies, doubtful %v", state.Ply, state.Doubtful)
	}
}
