package robot_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

func move(text string) xiangqi.Move {
	m, err := xiangqi.ParseMove(text)
	if err != nil {
		panic(err)
	}
	return m
}

func sizeOf(s *scene.Scene) vision.Size {
	mm := s.Board.Millimetres
	return vision.Size{File: mm, Rank: mm * s.Board.RankPitch, River: mm * s.Board.River, PieceHeight: mm * s.Set.Height}
}

func TestPlanPicksAtTheCentre(t *testing.T) {
	for seed := range uint64(4) {
		s := scene.Random(seed, nil)
		if seed >= 2 { // a long lens from straight above, whose focal length only the pieces give away
			s.Camera.Tilt, s.Camera.Distance = 0, 32
			s.Camera.Fit(s.Board.Box(1))
		}
		rig, err := vision.Calibrate(s.Render(), &vision.CalibrateOptions{Size: sizeOf(s)})
		if err != nil {
			t.Fatal(err)
		}
		rig.Arm = vision.Arm{Matrix: [6]float64{0, 1, 100, 1, 0, -50}}
		turned := seed%2 == 1
		if turned {
			s.Camera.Roll, s.Camera.Target = s.Camera.Roll+math.Pi, r2.Sub(r2.Scale(2, s.Board.Middle()), s.Camera.Target)
		}
		m := move("h2h9")
		s.At(m.From).Offset, s.At(m.To).Offset = r2.Vec{X: 0.2, Y: -0.15}, r2.Vec{Y: 0.2}
		steps, err := robot.Plan(rig, xiangqi.Start(), m, &robot.PlanOptions{Picture: s.Render()})
		if err != nil || len(steps) != 4 {
			t.Fatalf("seed %d: %v, %v", seed, steps, err)
		}
		for i, plane := range map[int]r2.Vec{0: s.Label(s.At(m.To)).Centre, 2: s.Label(s.At(m.From)).Centre, 3: s.Board.At(scene.Point(m.To))} {
			mm := s.Millimetres(plane)
			if turned { // the arm stayed where it was
				plane = r2.Sub(r2.Scale(2, s.Board.Middle()), plane)
			}
			arm := rig.Arm.Apply(s.Millimetres(plane))
			if got := steps[i]; r2.Norm(r2.Sub(got.MM, mm)) > 1.5 || r2.Norm(r2.Sub(got.Arm, arm)) > 1.5 || got.Measured != (i < 3) {
				t.Errorf("seed %d: step %+v, want %.1f mm and arm %.1f", seed, got, mm, arm)
			}
		}
	}
}

func TestPlanRefusesIllegalMove(t *testing.T) {
	if _, err := robot.Plan(nil, xiangqi.Start(), move("a0a5"), nil); !errors.As(err, new(*xiangqi.IllegalMoveError)) {
		t.Errorf("got %v", err)
	}
}

func TestPlanRefusesToPickFromAnEmptyPoint(t *testing.T) {
	s := scene.Random(2, &scene.Options{Cell: 28})
	s.Take(move("h2e2").From)
	if steps, err := robot.Plan(nil, xiangqi.Start(), move("h2e2"), &robot.PlanOptions{Picture: s.Render()}); !errors.Is(err, robot.ErrNoPiece) {
		t.Errorf("got %v, %v", steps, err)
	}
}

// A scripted engine plays the first of its moves that is legal, after failing so many times.
type scripted struct {
	moves    string
	failures int
}

var errEngine = errors.New("out of order")

func (s *scripted) Search(_ context.Context, game *xiangqi.Game, _ *engine.SearchOptions) (engine.Result, error) {
	if s.failures--; s.failures >= 0 {
		return engine.Result{}, errEngine
	}
	for text := range strings.FieldsSeq(s.moves) {
		if game.Position().IsLegal(move(text)) {
			return engine.Result{Move: move(text)}, nil
		}
	}
	return engine.Result{}, engine.ErrNoMove
}

// A table is a player in front of a video of a scene.
type table struct {
	*scene.Scene
	tracker *vision.Tracker
	player  *robot.Player
	now     time.Duration
}

func newTable(e engine.Engine) *table {
	tracker := vision.NewTracker(nil)
	return &table{Scene: scene.Random(2, &scene.Options{Cell: 28}), tracker: tracker, player: robot.NewPlayer(tracker, e, nil)}
}

// do changes the scene, films it for three seconds, and returns what the player said.
func (b *table) do(ctx context.Context, action string) string {
	switch verb, operand, _ := strings.Cut(action, " "); verb {
	case "":
	case "hand":
		b.Reach(scene.Hand, xiangqi.SquareAt(1, 5))
	case "clear":
		b.Occluders = nil
	case "lift":
		b.Take(move(operand + "e4").From)
	default:
		b.Play(strings.Fields(action)...)
	}
	var said []string
	img, frames := b.Render(), 15
	if len(b.Occluders) > 0 {
		frames += 10 // beside a hand the tracker waits 4 s
	}
	for range frames {
		b.now += 200 * time.Millisecond
		told, err := b.player.Observe(ctx, img, b.tracker.Feed(img, b.now))
		for _, e := range told {
			said = append(said, fmt.Sprint(e.Kind, " ", e.Move))
		}
		if err != nil {
			said = append(said, err.Error())
		}
	}
	return strings.Join(said, ", ")
}

func TestPlayer(t *testing.T) {
	// Each line is what happens on the board, and what the player says to it.
	for name, story := range map[string]string{
		"wrong point, then moved on": "h2e2: reply h9g7; h9i7: misplaced h9g7; i7g7: verified h9g7; h0g2: reply b7b0",
		"illegal point, put back":    "h2e2: reply h9g7; h9h8: misplaced h9g7; h8h9: reply h9g7; h9g7: verified h9g7",
		"wrong piece, play goes on":  "h2e2: reply h9g7; a6a5: misplaced h9g7; h0g2: cancelled h9g7, reply h9g7; h9g7: verified h9g7",
		"dropped":                    "h2e2: reply h9g7; lift h9: misplaced h9g7",
		"capture in two trips":       "h2e2: reply h9g7; h9g7: verified h9g7; h0g2: reply b7b0; lift b0:; b7b0: verified b7b0",
		"two plies taken back":       "h2e2: reply h9g7; h9g7: verified h9g7; g7h9:; e2h2:; b2e2: reply h9g7",
		"taken back before the arm":  "h2e2: reply h9g7; e2h2: cancelled h9g7; b2e2: reply h9g7",
		"illegal move":               "h2g1:; g1h2:; h2e2: reply h9g7",
		"hand stays":                 "h2e2: reply h9g7; h9g7: verified h9g7; hand:; h0g2: waiting b7b0; clear: reply b7b0",
	} {
		t.Run(name, func(t *testing.T) {
			b := newTable(&scripted{moves: "h9g7 b7b0"})
			for line := range strings.SplitSeq(":; "+story, "; ") {
				action, want, _ := strings.Cut(line, ":")
				if got := b.do(t.Context(), action); got != strings.TrimSpace(want) {
					t.Fatalf("after %q the player says %q, want %q", action, got, want)
				}
			}
		})
	}
}

func TestPlayerOutlivesErrors(t *testing.T) {
	b := newTable(&scripted{moves: "h9g7 b7b0", failures: 1})
	b.do(t.Context(), "")
	if got, want := b.do(t.Context(), "h2e2"), "engine: out of order, reply h9g7"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	b.do(t.Context(), "h9g7")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if got := b.do(cancelled, "h0g2"); !strings.HasPrefix(got, context.Canceled.Error()) || strings.Contains(got, "reply") {
		t.Errorf("with a cancelled context: %q", got)
	}
}

func TestQuickAnswerIsNoFault(t *testing.T) {
	b := newTable(&scripted{moves: "h9g7"})
	b.do(t.Context(), "")
	b.do(t.Context(), "h2e2")
	// The player's picture shows the person's next move, of which the tracker knows nothing yet.
	b.Play("h9g7")
	seen := b.tracker.FeedPhoto(b.Render(), b.now+time.Second)
	b.Play("e2e6")
	if told, err := b.player.Observe(t.Context(), b.Render(), seen); err != nil || len(told) != 1 || told[0].Kind != robot.EventVerified {
		t.Errorf("told %+v, %v", told, err)
	}
}

func TestPieceThatSeemsMissingBesideAHandIsNoFault(t *testing.T) {
	b := newTable(&scripted{moves: "h9g7"})
	b.do(t.Context(), "")
	b.do(t.Context(), "h2e2")
	var seen []vision.Event
	for _, m := range []string{"h9g7", "h0g2"} {
		b.Play(m)
		b.now += time.Second
		seen = append(seen, b.tracker.FeedPhoto(b.Render(), b.now)...)
	}
	// The only picture that the player gets has a hand in it, and a point that looks bare.
	b.Reach(scene.Hand, xiangqi.SquareAt(1, 5))
	b.Take(move("i9i8").From)
	if told, err := b.player.Observe(t.Context(), b.Render(), seen); err != nil || len(told) == 0 || told[0].Kind != robot.EventVerified {
		t.Errorf("told %+v, %v", told, err)
	}
}
