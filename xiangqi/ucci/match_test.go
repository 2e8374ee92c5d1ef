package ucci

import (
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// openings are the first moves of well-known systems.
var openings = []string{
	"h2e2 h9g7 h0g2 i9h9", "h2e2 h7e7 h0g2 h9g7", "h2e2 b7e7 h0g2 b9c7", "h2e2 b9c7 h0g2 h7f7",
	"h2e2 h9g7 g3g4 c6c5", "h2e2 b9c7 h0g2 h9i7", "c3c4 g6g5 b0c2 h9g7", "c3c4 b7c7 h2e2 c9e7",
	"c3c4 c9e7 h0g2 g6g5", "g3g4 h7e7 h0g2 h9g7", "g0e2 h7e7 h0g2 h9g7", "g0e2 h7d7 h0g2 h9g7",
	"c0e2 c6c5 g3g4 b9c7", "g0e2 g9e7 b0c2 c6c5", "h0g2 g6g5 c3c4 h9g7", "b0c2 c6c5 b2a2 b9c7",
	"h2d2 h9g7 h0g2 i9h9", "h2d2 h7e7 h0g2 h9g7", "h2f2 h9i7 h0g2 i9h9", "b2f2 b7e7 b0c2 b9c7",
}

const (
	moveTime = 100 * time.Millisecond
	flagFall = 2 * moveTime // a reply later than this loses the game
)

// A stopwatch leaves out the time for which the whole process is suspended.
type stopwatch struct{ ticks atomic.Int64 }

// newStopwatch counts time in beats of a goroutine. A beat that comes more than
// a quarter of a second late counts as one that came on time.
func newStopwatch(t *testing.T) *stopwatch {
	const beat = 5 * time.Millisecond
	w := new(stopwatch)
	go func() {
		for last := time.Now(); t.Context().Err() == nil; {
			time.Sleep(beat)
			gap := time.Since(last)
			if last = last.Add(gap); gap > 250*time.Millisecond {
				gap = beat
			}
			w.ticks.Add(int64(gap))
		}
	}()
	return w
}

func (w *stopwatch) read() time.Duration { return time.Duration(w.ticks.Load()) }

// TestMatch plays each opening with both colours against Fairy-Stockfish at
// depth 5. It takes about four minutes.
func TestMatch(t *testing.T) {
	if os.Getenv("CRESCENT_LONG") == "" {
		t.Skip("needs CRESCENT_LONG=1")
	}
	fairy, watch := start(t, installed(t, "fairy-stockfish"), Options{}), newStopwatch(t)
	var wins, draws, losses int
	var replies, nodes int64
	var slowest time.Duration
	for i := range 2 * len(openings) {
		game, us, builtin := newGame(t, "startpos moves "+openings[i/2]), xiangqi.Side(i%2), engine.New(nil)
		if err := fairy.NewGame(t.Context()); err != nil {
			t.Fatal(err)
		}
		for !game.Outcome().Over() {
			player, limit := engine.Engine(fairy), engine.SearchOptions{Depth: 5}
			ours := game.Position().Turn() == us
			if ours {
				player, limit = builtin, engine.SearchOptions{MoveTime: moveTime}
			}
			began := watch.read()
			r, err := player.Search(t.Context(), game, &limit)
			if ours {
				slowest, replies, nodes = max(slowest, watch.read()-began), replies+1, nodes+r.Nodes
			} else if err == nil && r.Depth != limit.Depth {
				t.Errorf("game %d: Fairy-Stockfish searched to depth %d in %s", i+1, r.Depth, game.Position().FEN())
			}
			if err == nil {
				err = game.Play(r.Move)
			}
			if err != nil {
				t.Fatalf("game %d: %v in\n%v", i+1, err, game.Position())
			}
		}
		switch winner, won := game.Outcome().Result.Winner(); {
		case !won:
			draws++
		case winner == us:
			wins++
		default:
			losses++
		}
		t.Logf("game %d as %v: %v after %d plies, %s", i+1, us, game.Outcome(), game.Len(), game.Position().FEN())
	}
	score := (100*float64(wins) + 50*float64(draws)) / float64(wins+draws+losses)
	t.Logf("+%d =%d -%d, %.1f%%; %d nodes a move; slowest reply %v", wins, draws, losses, score, nodes/replies, slowest)
	if score < 60 || slowest > flagFall {
		t.Errorf("want 60%% or more, and no reply later than %v", flagFall)
	}
}
