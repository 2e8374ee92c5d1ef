package table_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A studio films a scene for a table, at five frames a second.
type studio struct {
	*scene.Scene
	table  *table.Table
	t      *testing.T
	frames int

	mu     sync.Mutex
	events []table.Event
}

func newScene() *scene.Scene { return scene.Random(2, &scene.Options{Cell: 32}) }

// open returns a studio whose table has seen nothing yet.
func open(t *testing.T, s *scene.Scene, opts table.Options) *studio {
	t.Helper()
	st := &studio{Scene: s, t: t}
	opts.OnEvent = func(e table.Event) {
		st.mu.Lock()
		defer st.mu.Unlock()
		st.events = append(st.events, e)
	}
	var err error
	if opts.Tracker.Board, err = vision.NewBoard(s.Corners()); opts.Locate != nil {
		opts.Tracker.Board = vision.Board{}
	}
	if err == nil {
		st.table, err = table.Open(&opts)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = st.table.Close() })
	return st
}

// film shows the table the scene as it is for so many seconds.
func (s *studio) film(seconds float64) {
	s.t.Helper()
	img := s.Render()
	for range int(5 * seconds) {
		f := frame.Frame{Image: img, Index: s.frames, Time: time.Duration(s.frames) * 200 * time.Millisecond}
		if err := s.table.Feed(s.t.Context(), f); err != nil {
			s.t.Fatal(err)
		}
		s.frames++
	}
}

// play films each move for three seconds.
func (s *studio) play(moves ...string) {
	s.t.Helper()
	for _, m := range moves {
		s.Play(m)
		s.film(3)
	}
}

// do gives commands that have to be carried out.
func (s *studio) do(lines ...string) {
	s.t.Helper()
	for _, line := range lines {
		if _, err := s.table.DoLine(s.t.Context(), line); err != nil {
			s.t.Fatalf("%s: %v", line, err)
		}
	}
}

// close ends the table, as a restart needs.
func (s *studio) close() {
	s.t.Helper()
	if err := s.table.Close(); err != nil {
		s.t.Fatal(err)
	}
}

// take returns the events of the given kinds since the last call, and forgets all others.
func (s *studio) take(kinds ...table.Kind) []table.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := slices.DeleteFunc(s.events, func(e table.Event) bool { return !slices.Contains(kinds, e.Kind) })
	s.events = nil
	return events
}

// hears checks the news of replies since the last call, each as "kind code move", and returns it.
func (s *studio) hears(want string) []table.Event {
	s.t.Helper()
	events := s.take(table.EventReply, table.EventWaiting, table.EventVerified, table.EventMisplaced, table.EventCancelled)
	var got []string
	for _, e := range events {
		got = append(got, strings.Join(slices.Compact([]string{string(e.Kind), string(e.Code), e.Move.String()}), " "))
	}
	if strings.Join(got, ", ") != want {
		s.t.Fatalf("the table says %q, want %q\n%v", got, want, events)
	}
	return events
}

// hasMoves checks the main line of the game in progress.
func (s *studio) hasMoves(want string) {
	s.t.Helper()
	if got := moves(s.table.State().Record); got != want {
		s.t.Fatalf("the moves are %q, want %q", got, want)
	}
}

func moves(g *record.Game) string { return strings.Trim(fmt.Sprint(g.Moves()), "[]") }

func load(t *testing.T, path string) []*record.Game {
	t.Helper()
	games, err := record.Load(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	return games
}

func square(name string) xiangqi.Square {
	sq, err := xiangqi.ParseSquare(name)
	if err != nil {
		panic(err)
	}
	return sq
}

// A script is an engine that plays the first of its moves that is legal.
type script string

func (s script) Search(_ context.Context, game *xiangqi.Game, _ *engine.SearchOptions) (engine.Result, error) {
	for text := range strings.FieldsSeq(string(s)) {
		if m, _ := xiangqi.ParseMove(text); game.Position().IsLegal(m) {
			return engine.Result{Move: m}, nil
		}
	}
	return engine.Result{}, engine.ErrNoMove
}
