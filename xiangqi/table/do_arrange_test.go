package table_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

func TestTraySurvivesARestartAndSetsThePiecesUp(t *testing.T) {
	sc := newScene()
	opts := table.Options{Output: filepath.Join(t.TempDir(), "games.pgn"), File: record.FileOptions{Resume: true}}
	mm := sc.Board.Millimetres
	opts.Robot.Rig = &vision.Rig{Size: vision.Size{File: mm, Rank: mm * sc.Board.RankPitch}, Tray: vision.NewTray(r3.Vec{X: -90}, r3.Vec{X: -90, Y: 60})}
	s := against(t, sc, script("i9h9"), opts)
	s.play("h2h9")
	if line, _ := json.Marshal(s.hears("reply i9h9")[0]); !strings.Contains(string(line), `{"action":"discard","piece":"C","tray":1,"mm":[-90,0]}`) {
		t.Errorf("the reply is %s", line)
	}
	s.play("i9h9")
	s.close()

	s = against(t, sc, script(""), opts)
	s.do("arrange")
	s.film(1)
	e := s.take(table.EventArrange)
	if len(e) != 1 || len(e[0].Steps) != 4 || e[0].Steps[2].Tray != 1 || !strings.HasSuffix(e[0].Reason, ": black horse") {
		t.Fatalf("got %v", e)
	}
	s.Play("h9i9")
	s.Put(scene.Point(square("h2")), xiangqi.Start().At(square("h2")))
	s.film(2)
	s.do("retry")
	s.film(1)
	s.Put(scene.Point(square("e4")), xiangqi.Start().At(square("h9")))
	s.film(4)
	if e = s.take(table.EventArrange); len(e) != 2 || e[0].Steps != nil || steps(e[1].Steps) != "pick e4 place h9" {
		t.Fatalf("got %v", e)
	}
	s.play("e4h9")
	if e = s.take(table.EventArranged, table.EventStart); len(e) != 2 {
		t.Fatalf("got %v", e)
	}
	s.play("b2e2")
	s.close()
	if games := load(t, opts.Output); len(games) != 2 || moves(games[0]) != "h2h9 i9h9" || moves(games[1]) != "b2e2" || games[0].Tags.Get("ArmTray") != "" {
		t.Errorf("saved %+v", games)
	}
}

func TestHandHaltsTheReplyAndRetryWaitsForIt(t *testing.T) {
	s := against(t, newScene(), script("h9g7"), table.Options{})
	if e, _ := s.table.DoLine(t.Context(), "resume"); e.Code != table.CodeNotDue {
		t.Errorf("with no halt: %v", e)
	}
	s.play("h2e2")
	s.hears("reply h9g7")
	s.Reach(scene.JointedHand, square("c3"))
	s.film(0.2)
	if e := s.take(table.EventHalt); len(e) != 1 || e[0].Code != "intruder" || len(e[0].Points) == 0 {
		t.Fatalf("got %v", e)
	}
	s.do("retry")
	s.film(6)
	if e := s.take(table.EventClear, table.EventReply); len(e) > 0 {
		t.Fatalf("beside a resting hand: %v", e)
	}
	s.Occluders = nil
	s.film(1)
	if e := s.take(table.EventClear, table.EventReply); len(e) != 2 {
		t.Fatalf("got %v", e)
	}
}
