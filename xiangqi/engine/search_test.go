package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

func parseMoves(t testing.TB, text string) (moves []xiangqi.Move) {
	t.Helper()
	for s := range strings.FieldsSeq(text) {
		m, err := xiangqi.ParseMove(s)
		if err != nil {
			t.Fatal(err)
		}
		moves = append(moves, m)
	}
	return moves
}

// newGame starts from the usual position if fen is empty.
func newGame(t testing.TB, fen, moves string) *xiangqi.Game {
	t.Helper()
	start := xiangqi.Start()
	if fen != "" {
		if err := start.UnmarshalText([]byte(fen)); err != nil {
			t.Fatal(err)
		}
	}
	game := xiangqi.NewGame(start, nil)
	for _, m := range parseMoves(t, moves) {
		if err := game.Play(m); err != nil {
			t.Fatal(err)
		}
	}
	return game
}

func small(level int) *Builtin { return New(&Options{Level: level, Hash: 1}) }

// search also checks that the line is legal and starts with the move.
func search(t testing.TB, e Engine, game *xiangqi.Game, options *SearchOptions) Result {
	t.Helper()
	r, err := e.Search(t.Context(), game, options)
	if err != nil || r.Line[0] != r.Move {
		t.Fatalf("%+v, %v in\n%v", r, err, game.Position())
	}
	p := game.Position()
	for _, m := range r.Line {
		if p, err = p.Play(m); err != nil {
			t.Fatalf("line %v: %v in\n%v", r.Line, err, game.Position())
		}
	}
	return r
}

func TestFindsTheMove(t *testing.T) {
	for _, c := range []struct {
		name, fen, want string
		mate            int
	}{
		{"mate", "3ak1b2/4a4/4b4/R3p3p/2p1c4/4cp3/P7P/4B4/4A4/2rRKA3 b", "e5e2", 1},
		{"stalemate", "3k5/9/4P4/9/9/9/9/9/9/4K4 w", "e7e8", 1},
		{"mate on the last move before the limit", "3k5/9/9/9/9/9/9/9/9/R3K4 w - - 119 90", "a0d0 a0a8", 1},
		{"ignored check", "R2k5/9/9/9/9/9/9/9/r8/4K4 w", "a9d9", 1},
		{"being mated", "3k5/9/9/9/9/9/9/9/R8/4K4 b", "d9d8", -1},
		{"free chariot", "rnbakabn1/9/1c5c1/p1p1p1p1p/9/8r/P1P1P1P1P/1C5C1/9/RNBAKABNR w", "i3i4", 0},
	} {
		r := search(t, small(0), newGame(t, c.fen, ""), &SearchOptions{Depth: 6})
		if !slices.Contains(parseMoves(t, c.want), r.Move) || r.Score.Mate != c.mate {
			t.Errorf("%s: %v (%v), want %s and mate %d", c.name, r.Move, r.Score, c.want, c.mate)
		}
	}
}

// TestMateCases gives each position a number of nodes that takes well under a
// second, or in a long run the second itself.
func TestMateCases(t *testing.T) {
	data, err := os.ReadFile("../../../shared/rules/mates.jsonl")
	if err != nil {
		t.Skipf("needs mates.jsonl: %v", err)
	}
	limit := SearchOptions{Nodes: 500_000}
	if os.Getenv("CRESCENT_LONG") != "" {
		limit = SearchOptions{MoveTime: time.Second}
	}
	var solved int
	var slowest Result
	for line := range bytes.Lines(data) {
		var c struct {
			FEN        string
			MateIn     int            `json:"mate_in"`
			FirstMoves []xiangqi.Move `json:"first_moves"`
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		limit.Progress = func(r Result) {
			if r.Score.Mate == c.MateIn && limit.Nodes > 0 {
				stop()
			}
			if r.Score.Mate == c.MateIn && c.FEN != "" {
				slowest.Nodes, slowest.Time = max(slowest.Nodes, r.Nodes), max(slowest.Time, r.Time)
				c.FEN = ""
			}
		}
		game := newGame(t, c.FEN, "")
		r, err := New(nil).Search(ctx, game, &limit)
		stop()
		if err != nil || r.Score.Mate != c.MateIn || !slices.Contains(c.FirstMoves, r.Move) {
			t.Errorf("%s: %v (%v) at depth %d, %v; want %v, mate in %d",
				game.Start().FEN(), r.Move, r.Score, r.Depth, err, c.FirstMoves, c.MateIn)
			continue
		}
		solved++
	}
	t.Logf("%d solved, each within %d nodes and %v", solved, slowest.Nodes, slowest.Time)
}

func TestRepetition(t *testing.T) {
	for _, c := range []struct {
		name, fen, moves, move string
		play                   bool
	}{
		// Red is far behind and would welcome a draw, but these repetitions lose.
		{"perpetual check", "4k4/R8/9/7nn/7cc/9/9/9/4A4/3K1A3 w", "a8a9 e9e8 a9a8 e8e9 a8a9 e9e8", "a9a8", false},
		{"perpetual chase", "3akab2/9/c8/9/9/8p/7nn/1R7/9/3K5 w", "b2a2 a7b7 a2b2 b7a7", "b2a2", false},
		{"idle draw", "1nbakabnr/r8/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/9/9/1NBAKABN1 b", "a8a9 b0c2 a9a8", "c2b0", true},
	} {
		game := newGame(t, c.fen, c.moves)
		r := search(t, small(0), game, &SearchOptions{Depth: 5})
		if (r.Move.String() == c.move) != c.play {
			t.Errorf("%s: played %v (%v)", c.name, r.Move, r.Score)
		}
	}
}

func TestBannedMoves(t *testing.T) {
	game, e := newGame(t, "3k5/9/4P4/9/9/9/9/9/9/4K4 w", ""), small(0)
	options := SearchOptions{Depth: 3}
	for range game.Position().LegalMoves() {
		r := search(t, e, game, &options)
		if slices.Contains(options.Banned, r.Move) {
			t.Fatalf("played the banned %v", r.Move)
		}
		options.Banned = append(options.Banned, r.Move)
	}
	if _, err := e.Search(t.Context(), game, &options); !errors.Is(err, ErrNoMove) {
		t.Errorf("all banned: %v", err)
	}
	if _, err := e.Search(t.Context(), newGame(t, "3k5/R8/9/9/9/9/9/9/9/4K4 b", ""), nil); !errors.Is(err, ErrNoMove) {
		t.Errorf("stalemated: %v", err)
	}
}

func TestLimits(t *testing.T) {
	game := newGame(t, "", "h2e2")
	var depths []int
	search(t, small(0), game, &SearchOptions{Depth: 4, Progress: func(r Result) { depths = append(depths, r.Depth) }})
	if !slices.Equal(depths, []int{1, 2, 3, 4}) {
		t.Errorf("reported depths %v", depths)
	}
	first, again := search(t, small(0), game, &SearchOptions{Nodes: 5000}), search(t, small(0), game, &SearchOptions{Nodes: 5000})
	if first.Nodes != 5000 || !slices.Equal(first.Line, again.Line) {
		t.Errorf("%+v, then %+v", first, again)
	}
	for _, o := range []SearchOptions{{MoveTime: 1}, {Clock: Clock{Remaining: 1}}} {
		if r := search(t, small(0), game, &o); r.Depth != 1 {
			t.Errorf("%+v: depth %d", o, r.Depth)
		}
	}

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r, err := small(0).Search(ctx, game, &SearchOptions{Infinite: true, Progress: func(r Result) {
		if r.Depth == 3 {
			stop()
		}
	}})
	if err != nil || r.Depth != 3 {
		t.Errorf("stopped at depth 3: %+v, %v", r, err)
	}
}

func TestClockIsNeverOverspent(t *testing.T) {
	for _, remaining := range []time.Duration{time.Millisecond, time.Second, time.Hour, forever} {
		for _, increment := range []time.Duration{-time.Second, 0, time.Minute, forever} {
			for _, moves := range []int{-1, 0, 1, 40} {
				clock := Clock{remaining, increment, moves}
				l := newLimits(t.Context(), time.Now(), SearchOptions{Clock: clock})
				if l.soft <= 0 || l.soft > l.hard || l.hard >= remaining {
					t.Errorf("%+v: soft %v, hard %v", clock, l.soft, l.hard)
				}
			}
		}
	}
}

// scatter sets pieces down with no regard for the rules.
func scatter(random *rand.Rand) xiangqi.Position {
	var b xiangqi.Placement
	for range random.IntN(80) {
		b[random.IntN(len(b))] = xiangqi.NewPiece(xiangqi.Side(random.IntN(2)), xiangqi.Kind(1+random.IntN(7)))
	}
	return xiangqi.NewPosition(b, xiangqi.Side(random.IntN(2)))
}

func TestAnyPlacement(t *testing.T) {
	random, e := rand.New(rand.NewPCG(1, 2)), small(0)
	for range 150 {
		if p := scatter(random); len(p.LegalMoves()) > 0 {
			search(t, e, xiangqi.NewGame(p, nil), &SearchOptions{Nodes: 2000})
		}
	}
}

func TestEvaluationIsSymmetric(t *testing.T) {
	random, p := rand.New(rand.NewPCG(3, 4)), xiangqi.Start()
	for range 3000 {
		var swapped xiangqi.Placement
		for sq, piece := range p.Placement() {
			swapped[xiangqi.NumSquares-1-sq] = xiangqi.NewPiece(piece.Side().Other(), piece.Kind())
		}
		for _, q := range []xiangqi.Position{mirrorPosition(p), xiangqi.NewPosition(swapped, p.Turn().Other())} {
			if evaluate(&p) != evaluate(&q) {
				t.Fatalf("%d for %s but %d for %s", evaluate(&p), p.FEN(), evaluate(&q), q.FEN())
			}
		}
		if moves := p.LegalMoves(); len(moves) > 0 && p.MoveNumber() < 200 {
			p = p.Force(moves[random.IntN(len(moves))])
		} else {
			p = xiangqi.Start()
		}
	}
}

func TestHigherLevelsWin(t *testing.T) {
	for _, pair := range [][2]int{{1, 3}, {3, 5}} {
		for strong := xiangqi.Red; strong <= xiangqi.Black; strong++ {
			var players [2]Engine
			players[strong.Other()], players[strong] = small(pair[0]), small(pair[1])
			game := newGame(t, "", "")
			for !game.Outcome().Over() {
				game.Force(search(t, players[game.Position().Turn()], game, &SearchOptions{Infinite: true}).Move)
			}
			if winner, won := game.Outcome().Result.Winner(); !won || winner != strong {
				t.Errorf("level %d as %v against level %d: %v", pair[1], strong, pair[0], game.Outcome())
			}
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, c := range []struct{ name, fen string }{
		{"opening", ""},
		{"middle", "r1ba1a3/4kn3/2n1b4/pNp1p1p1p/4c4/6P2/P1P2R2P/1CcC5/9/2BAKAB2 w"},
		{"ending", "3ak4/4a4/4b4/9/2r6/9/4P4/2N1B4/4R4/3AK4 w"},
	} {
		b.Run(c.name, func(b *testing.B) {
			game, nodes, depth := newGame(b, c.fen, ""), int64(0), 0
			b.ReportAllocs()
			for b.Loop() {
				r := search(b, New(nil), game, &SearchOptions{Nodes: 200_000})
				nodes, depth = nodes+r.Nodes, r.Depth
			}
			b.ReportMetric(float64(nodes)/1e6/b.Elapsed().Seconds(), "Mnodes/s")
			b.ReportMetric(float64(depth), "plies")
		})
	}
}
