package table_test

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

// against opens a table at which an engine plays Black, and films the board as it stands.
func against(t *testing.T, sc *scene.Scene, e engine.Engine, opts table.Options) *studio {
	t.Helper()
	mm := sc.Board.Millimetres
	opts.Rig = &vision.Rig{Size: vision.Size{File: mm, Rank: mm * sc.Board.RankPitch, River: mm * sc.Board.River, PieceHeight: mm * sc.Set.Height}}
	opts.Engine, opts.Play = e, true
	s := open(t, sc, opts)
	s.film(4)
	return s
}

func steps(list []robot.Step) string {
	var words []string
	for _, s := range list {
		if words = append(words, s.Action.String()); s.Action != robot.Discard {
			words = append(words, s.Square.String())
		}
	}
	return strings.Join(words, " ")
}

func TestRetryAndReply(t *testing.T) {
	s := against(t, newScene(), script("h9g7"), table.Options{})
	if e, _ := s.table.DoLine(t.Context(), "retry"); e.Code != table.CodeNotDue {
		t.Errorf("on the person's turn: %v", e)
	}
	s.play("h2e2")
	s.hears("reply h9g7")
	s.do("retry")
	s.film(0.2)
	s.hears("reply h9g7")
	if e, _ := s.table.DoLine(t.Context(), "reply a9a1"); e.Code != table.CodeIllegalMove {
		t.Errorf("an illegal reply: %v", e)
	}
	s.do("reply 炮８平５")
	s.film(0.2)
	s.hears("cancelled withdrawn h9g7, reply h7e7")
	s.play("h7e7")
	s.hears("verified h7e7")
}

func TestCommandsCancelTheReply(t *testing.T) {
	for command, code := range map[string]string{
		"undo": "taken_back", "correct b2e2": "taken_back", "result 0-1": "withdrawn", "new": "withdrawn", "engine off": "withdrawn", "turn red": "rearranged",
	} {
		s := against(t, newScene(), script("h9g7"), table.Options{})
		s.play("h2e2")
		s.do(command)
		s.hears("reply h9g7, cancelled " + code + " h9g7")
		if state := s.table.State(); state.Reply != nil {
			t.Errorf("%s: the reply is still %v", command, state.Reply)
		}
	}
}

func TestPendingReplySurvivesARestart(t *testing.T) {
	for _, c := range []struct{ gone, hears, steps string }{
		{"", "reply b7b0", "pick b0 discard pick b7 place b0"},
		{"b0", "reply b7b0", "pick b7 place b0"},    // the arm had discarded the captured piece
		{"b0 b7", "waiting missing_piece b7b0", ""}, // and held its own
	} {
		t.Run(c.gone, func(t *testing.T) {
			opts := table.Options{Output: filepath.Join(t.TempDir(), "game.pgn"), File: record.FileOptions{Resume: true}}
			first := against(t, newScene(), script("b7b0"), opts)
			first.play("h2e2")
			first.hears("reply b7b0")
			first.close()
			for name := range strings.FieldsSeq(c.gone) {
				first.Take(square(name))
			}

			s := against(t, first.Scene, script("h9g7"), opts)
			if got := steps(s.hears(c.hears)[0].Steps); got != c.steps {
				t.Fatalf("the steps are %q, want %q", got, c.steps)
			}
			if s.At(square("b7")) == nil {
				s.Put(scene.Point(square("b7")), xiangqi.Start().At(square("b7")))
				s.film(3)
				s.hears("reply b7b0")
			}
			s.play("b7b0")
			s.hears("verified b7b0")
			if g := load(t, opts.Output)[0]; moves(g) != "h2e2 b7b0" || strings.Contains(fmt.Sprint(g.Plies), "reply") {
				t.Errorf("saved %+v", g)
			}
		})
	}
}

func TestToleranceDecidesVerified(t *testing.T) {
	const off = 0.3 // cells: 12 mm at a pitch of 40
	place := func(tolerance float64) *studio {
		sc := newScene()
		s := against(t, sc, script("h9g7"), table.Options{Robot: robot.Options{Tolerance: tolerance * sc.Board.Millimetres}})
		s.play("h2e2")
		s.hears("reply h9g7")
		s.Play("h9g7")
		s.At(square("g7")).Offset = r2.Vec{X: -off}
		s.film(3)
		return s
	}
	place(off + 0.1).hears("verified h9g7")

	s := place(0)
	e, piece := s.hears("misplaced off_point h9g7")[0], s.At(square("g7"))
	stands, belongs := s.Millimetres(s.Label(piece).Centre), s.Millimetres(s.Board.At(scene.Point(square("g7"))))
	if steps(e.Repair) != "pick g7 place g7" || r2.Norm(r2.Sub(e.Repair[0].MM, stands)) > 2 || r2.Norm(r2.Sub(e.Repair[1].MM, belongs)) > 1 ||
		math.Abs(e.Faults[0].Offset-off*s.Board.Millimetres) > 2 {
		t.Errorf("the piece stands at %.1f and belongs at %.1f; got %+v, %+v", stands, belongs, e.Faults, e.Repair)
	}
	piece.Offset = r2.Vec{}
	s.film(3)
	s.hears("verified h9g7")
}

func TestStrayPieceComesWithItsRepair(t *testing.T) {
	s := against(t, newScene(), script("h9g7"), table.Options{})
	s.play("h2e2")
	s.hears("reply h9g7")
	s.Play("h9g7", "a6b5") // the arm drags a soldier along
	s.film(8)
	told := s.take(table.EventMisplaced, table.EventVerified)
	if len(told) == 0 || told[len(told)-1].Kind != table.EventMisplaced || steps(told[len(told)-1].Repair) != "pick b5 place a6" {
		t.Fatalf("told %v", told)
	}
	s.play("b5a6")
	s.hears("verified h9g7")
	s.hasMoves("h2e2 h9g7")
}

func TestKnockedOffPieceStaysReportedAndPlayGoesOn(t *testing.T) {
	s := against(t, newScene(), script("h9g7 b9c7"), table.Options{Heartbeat: 5 * time.Second})
	s.play("h2e2")
	s.hears("reply h9g7")
	s.Play("h9g7")
	s.Take(square("a6"))
	s.film(6)
	s.hears("misplaced missing_piece h9g7")
	s.play("h0g2")
	if e := s.hears("reply b9c7")[0]; fmt.Sprint(e.Faults) != "[the black soldier at a6 is missing]" {
		t.Errorf("the faults are %v", e.Faults)
	}
	s.film(6)
	if beats := s.take(table.EventHeartbeat); len(beats) == 0 || fmt.Sprintf("%v", beats[0].Points) != "[a6]" {
		t.Errorf("the heartbeats are %+v", beats)
	}
	s.Put(scene.Point(square("a6")), xiangqi.Start().At(square("a6")))
	s.play("b9c7")
	s.hears("verified b9c7")
}

// An engineFunc is an engine that calls a function before it plays h9g7.
type engineFunc func()

func (f engineFunc) Search(ctx context.Context, g *xiangqi.Game, opts *engine.SearchOptions) (engine.Result, error) {
	f()
	return script("h9g7").Search(ctx, g, opts)
}

func TestStateAndQuitDoNotWaitForTheEngine(t *testing.T) {
	var s *studio
	s = against(t, newScene(), engineFunc(func() { s.do("state", "quit") }), table.Options{})
	s.play("h2e2")
	if done := s.take(table.EventDone); len(done) != 2 || done[0].State.Ply != 1 {
		t.Errorf("got %v", done)
	}
}
