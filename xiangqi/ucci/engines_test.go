package ucci

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// installed returns the path of a program, or skips the test.
func installed(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/games/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	t.Skipf("needs %s", name)
	return ""
}

func TestRealEngines(t *testing.T) {
	for _, name := range []string{"crescent", "fairy-stockfish", "sjaakii"} {
		for _, protocol := range []Protocol{UCCI, UCI} {
			t.Run(name+"/"+string(protocol), func(t *testing.T) {
				t.Parallel()
				path, o := os.Args[0], Options{Protocol: protocol, Args: []string{"mock", name}}
				if name != "crescent" {
					path, o.Args = installed(t, name), nil
				}
				exercise(t, start(t, path, o), name != "sjaakii")
			})
		}
	}
}

// exercise leaves out bans and whatever relies on "stop" unless the engine is
// attentive. Sjaak II knows no bans, and looks at its input only every few seconds.
func exercise(t *testing.T, c *Client, attentive bool) {
	search := func(ctx context.Context, game *xiangqi.Game, o engine.SearchOptions) engine.Result {
		t.Helper()
		r, err := c.Search(ctx, game, &o)
		if err != nil || !game.Position().IsLegal(r.Move) {
			t.Fatalf("%+v: %v, %v", o, r.Move, err)
		}
		game.Force(r.Move)
		return r
	}
	if err := c.NewGame(t.Context()); err != nil {
		t.Fatal(err)
	}
	game := newGame(t, "startpos moves h2e2 h9g7")
	search(t.Context(), game, engine.SearchOptions{Depth: 3})
	search(t.Context(), game, engine.SearchOptions{MoveTime: 50 * time.Millisecond})

	mate := newGame(t, strings.TrimPrefix(mateInOne, "position"))
	if r := search(t.Context(), mate, engine.SearchOptions{Depth: 4}); r.Move.String() != "a7a9" || r.Score.Mate != 1 {
		t.Errorf("%v (%v), want a7a9 and mate", r.Move, r.Score)
	}

	if attentive {
		banned, _ := mate.Undo()
		search(t.Context(), mate, engine.SearchOptions{Depth: 3, Banned: []xiangqi.Move{banned}})
		search(t.Context(), game, engine.SearchOptions{Nodes: 2000})
		search(t.Context(), game, engine.SearchOptions{Clock: engine.Clock{Remaining: time.Second}})
		search(t.Context(), game, engine.SearchOptions{Clock: engine.Clock{Remaining: time.Second, MovesToGo: 20}})

		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		if r := search(ctx, game, engine.SearchOptions{Infinite: true, Progress: func(r engine.Result) {
			if r.Depth >= 3 {
				stop()
			}
		}}); r.Depth < 3 || r.Nodes == 0 {
			t.Errorf("analysis ended with %+v", r)
		}
	}
	if err := c.Close(); err != nil || !gone(c) {
		t.Errorf("closing: %v", err)
	}
}

// BenchmarkPerftRatio counts the same tree here and in Fairy-Stockfish, in turns.
func BenchmarkPerftRatio(b *testing.B) {
	c := start(b, installed(b, "fairy-stockfish"), Options{})
	for _, tree := range []struct{ name, position string }{
		{"start", "startpos"},
		{"middle", "fen r1ba1a3/4kn3/2n1b4/pNp1p1p1p/4c4/6P2/P1P2R2P/1CcC5/9/2BAKAB2 w"},
		{"checks", "fen CRN1k1b2/3ca4/4ba3/9/2nr5/9/9/4B4/4A4/4KA3 w"},
	} {
		b.Run(tree.name, func(b *testing.B) {
			game := newGame(b, tree.position)
			if err := c.tell(b.Context(), c.dialect.position(game)); err != nil {
				b.Fatal(err)
			}
			var ours, theirs time.Duration
			var leaves uint64
			for b.Loop() {
				began := time.Now()
				n := game.Position().Perft(4)
				ours += time.Since(began)
				leaves += n

				began = time.Now()
				if err := c.process.send("go perft 4"); err != nil {
					b.Fatal(err)
				}
				var count string
				if err := c.process.await(b.Context(), "perft", func(line string) (found bool) {
					count, found = strings.CutPrefix(line, "Nodes searched: ")
					return found
				}); err != nil || count != strconv.FormatUint(n, 10) {
					b.Fatalf("%d leaves here and %s there, %v", n, count, err)
				}
				theirs += time.Since(began)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(leaves)/1e6/ours.Seconds(), "Mleaves/s")
			b.ReportMetric(float64(leaves)/1e6/theirs.Seconds(), "fairy-Mleaves/s")
			b.ReportMetric(theirs.Seconds()/ours.Seconds(), "ratio")
		})
	}
}
