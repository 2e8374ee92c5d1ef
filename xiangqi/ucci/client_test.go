package ucci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

var _ engine.Engine = (*Client)(nil)

// brief is the timeout of tests that wait for it to pass.
const brief = 200 * time.Millisecond

func start(t testing.TB, path string, o Options) *Client {
	t.Helper()
	o.Timeout = cmp.Or(o.Timeout, time.Minute)
	c, err := Start(t.Context(), path, &o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func startMock(t *testing.T, habit string) (*Client, *strings.Builder) {
	t.Helper()
	log := new(strings.Builder)
	return start(t, os.Args[0], Options{Args: []string{"mock", habit}, Log: log}), log
}

// newGame takes what follows "position".
func newGame(t testing.TB, position string) *xiangqi.Game {
	t.Helper()
	game, err := parsePosition(strings.Fields(position), 0)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func moves(t testing.TB, text string) []xiangqi.Move {
	t.Helper()
	moves, err := parseMoves(strings.Fields(text), 0)
	if err != nil {
		t.Fatal(err)
	}
	return moves
}

func gone(c *Client) bool {
	select {
	case <-c.process.exited:
		return true
	default:
		return false
	}
}

func TestCommandsSuitTheEngine(t *testing.T) {
	clock := engine.Clock{Remaining: 90 * time.Second, Increment: 2 * time.Second}
	for _, c := range []struct {
		habit   string
		options engine.SearchOptions
		want    string
	}{
		{"plain", engine.SearchOptions{Clock: clock}, "> go time 90000 increment 2000\n"},
		{"plain", engine.SearchOptions{MoveTime: time.Minute}, "> go time 60000 movestogo 1\n"},
		{"plain", engine.SearchOptions{Depth: 3, Banned: moves(t, "a0a1 a0a9")}, "> banmoves a0a1\n> go depth 3\n"},
		{"seconds", engine.SearchOptions{Clock: clock}, "> go time 90 increment 2\n"},
		{"uci", engine.SearchOptions{Clock: clock}, "> go wtime 90000 winc 2000\n"},
		{"uci", engine.SearchOptions{Nodes: 5000, Banned: moves(t, "a0a1")}, "> go nodes 5000 searchmoves a0a2 b0"},
		{"strict uci", engine.SearchOptions{}, "> go movetime 1000\n"},
	} {
		client, log := startMock(t, c.habit)
		r, err := client.Search(t.Context(), newGame(t, "startpos"), &c.options)
		want := map[Protocol]string{UCCI: "[h2e2 h9g7] +16 1 1404", UCI: "[h2e2 h9g7] +4 1 1404"}[client.dialect.protocol]
		if got := fmt.Sprint(r.Line, r.Score, r.Depth, r.Nodes); err != nil || got != want {
			t.Errorf("%s: %s, %v", c.habit, got, err)
		}
		if !strings.Contains(log.String(), c.want) || client.Name() != "Mock Eye" {
			t.Errorf("%s: want %q in\n%s", c.habit, c.want, log)
		}
	}
}

func TestHistoryStartsAtTheLastCaptureOrBreak(t *testing.T) {
	game := newGame(t, "startpos moves h2h9 i9h9 b0c2 b9c7")
	want := "position fen rhea"
	if got := (dialect{ranks: 1, horses: true}).position(game); !strings.HasPrefix(got, want) ||
		!strings.HasSuffix(got, "RHEAKAEHR w - - 0 2 moves b1c3 b10c8") {
		t.Error(got)
	}
	game.Force(moves(t, "a6a5")[0]) // out of turn
	if got := (dialect{}).position(game); got != "position fen "+game.Position().FEN() {
		t.Error(got)
	}
}

func TestSettings(t *testing.T) {
	c, log := startMock(t, "uci")
	if err := errors.Join(c.Set(t.Context(), "move_overhead", "50"), c.NewGame(t.Context())); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(log.String(), "> setoption name Move Overhead value 50\n") || !strings.Contains(log.String(), "> ucinewgame") {
		t.Error(log)
	}
	if got := fmt.Sprint(c.Protocol(), c.Settings()); got != "uci[{Move Overhead spin 10 0 5000 []}]" {
		t.Error(got)
	}
	for name, value := range map[string]string{"Threads": "2", "Move Overhead": "1\nquit"} {
		if err := c.Set(t.Context(), name, value); err == nil || !strings.Contains(err.Error(), name) || gone(c) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestStopByContext(t *testing.T) {
	for _, habit := range []string{"plain", "slow start"} {
		c, _ := startMock(t, habit)
		for range 2 { // a stray nobestmove must not end the second search
			ctx, stop := context.WithCancel(t.Context())
			r, err := c.Search(ctx, newGame(t, "startpos"), &engine.SearchOptions{
				Infinite: true, Progress: func(engine.Result) { stop() },
			})
			if err != nil || r.Move.String() != "h2e2" || ctx.Err() == nil {
				t.Errorf("%s: %v, %v", habit, r.Move, err)
			}
			stop()
		}
	}
}

func TestLongThoughtIsNoHang(t *testing.T) {
	t.Parallel()
	c, _ := startMock(t, "ponderous")
	c.process.timeout = 5 * brief
	if _, err := c.Search(t.Context(), newGame(t, "startpos"), &engine.SearchOptions{Depth: 30}); err != nil {
		t.Error(err)
	}
}

func TestFailingEngineLeavesNoProcess(t *testing.T) {
	for _, c := range []struct {
		habit   string
		options engine.SearchOptions
		want    error
		text    string
	}{
		{"crash", engine.SearchOptions{}, ErrExited, `(exit status 3) after "the network file is missing"`},
		{"freeze", engine.SearchOptions{Depth: 9}, ErrTimeout, "isready"},
		{"deaf", engine.SearchOptions{MoveTime: time.Millisecond}, ErrTimeout, "no answer"},
		{"idle", engine.SearchOptions{Depth: 9}, ErrTimeout, "hangs"},
		{"flood", engine.SearchOptions{}, ErrLineTooLong, "1 MiB"},
		{"illegal", engine.SearchOptions{}, ErrBadAnswer, "illegal move a0a5"},
		{"garbled", engine.SearchOptions{}, ErrBadAnswer, `"resign"`},
		{"no network", engine.SearchOptions{}, ErrExited, `pikafish.nnue was not loaded.", "info string ERROR: The engine`},
		{"chatter", engine.SearchOptions{Depth: 9}, ErrTimeout, "hangs"},
	} {
		t.Run(c.habit, func(t *testing.T) {
			t.Parallel()
			client, _ := startMock(t, c.habit)
			if errors.Is(c.want, ErrTimeout) {
				client.process.timeout = brief
			}
			for range 2 {
				_, err := client.Search(t.Context(), newGame(t, "startpos"), &c.options)
				if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.text) || !gone(client) {
					t.Errorf("%v; gone: %v", err, gone(client))
				}
			}
		})
	}
}

func TestRefusalCostsNoGame(t *testing.T) {
	for _, c := range []struct {
		habit, position, banned string
		want, warning           string // an empty want is any allowed move
	}{
		{"sees a draw", "startpos moves b0c2 b9c7 c2b0 c7b9", "", "h2e2", ""},
		{"sees a draw", "fen " + strings.Replace(xiangqi.Start().FEN(), "0 1", "100 70", 1), "", "h2e2", ""},
		{"bookish", "startpos", "h2e2", "i3i4", ""},
		{"give up", "startpos", "", "", "gave no move"},
		{"plain", "startpos", "h2e2", "", "gave a banned move"},
	} {
		var warnings []error
		client := start(t, os.Args[0], Options{Args: []string{"mock", c.habit}, Warn: func(err error) { warnings = append(warnings, err) }})
		game, options := newGame(t, c.position), &engine.SearchOptions{Depth: 2, Banned: moves(t, c.banned)}
		r, err := client.Search(t.Context(), game, options)
		if err != nil || !slices.Contains(options.Allowed(game.Position()), r.Move) || !strings.HasPrefix(r.Move.String(), c.want) {
			t.Errorf("%s: %v, %v", c.habit, r.Move, err)
		}
		if (warnings != nil) != (c.warning != "") || !strings.Contains(fmt.Sprint(warnings), c.warning) {
			t.Errorf("%s: warnings %v", c.habit, warnings)
		}
		// It goes on, with its book open again.
		if r, err := client.Search(t.Context(), newGame(t, "startpos"), &engine.SearchOptions{Depth: 1}); err != nil || c.habit != "give up" && r.Move.String() != "h2e2" {
			t.Errorf("%s: then %v, %v", c.habit, r.Move, err)
		}
	}
}

func TestProgramInTheCurrentFolderIsExplained(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("pikafish.exe", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Start(t.Context(), "pikafish.exe", nil); err == nil || !strings.HasSuffix(err.Error(), "write ."+string(os.PathSeparator)+"pikafish.exe") {
		t.Error(err)
	}
}

func TestStartFails(t *testing.T) {
	t.Parallel()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx     context.Context
		path    string
		options Options
		want    error
	}{
		{t.Context(), t.TempDir() + "/none", Options{}, fs.ErrNotExist},
		{t.Context(), os.Args[0], Options{Args: []string{"mock", "mute"}, Timeout: brief}, ErrTimeout},
		{t.Context(), os.Args[0], Options{Args: []string{"mock", "chess"}}, ErrBadAnswer},
		{t.Context(), os.Args[0], Options{Args: []string{"mock", "plain"}, Protocol: UCI}, ErrExited},
		{cancelled, os.Args[0], Options{Args: []string{"mock", "mute"}}, context.Canceled},
	} {
		if _, err := Start(c.ctx, c.path, &c.options); !errors.Is(err, c.want) {
			t.Errorf("%v: %v, want %v", c.options.Args, err, c.want)
		}
	}
}

func TestRefusalsKeepTheEngine(t *testing.T) {
	c, _ := startMock(t, "plain")
	for position, want := range map[string]error{
		"fen 3k5/R8/9/9/9/9/9/9/9/4K4 b": engine.ErrNoMove,
		"fen 9/9/9/9/9/9/9/9/9/4K4 w":    xiangqi.ErrUnreachable,
		"startpos":                       nil,
	} {
		if _, err := c.Search(t.Context(), newGame(t, position), nil); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", position, err, want)
		}
	}
}

func TestCloseDuringSearch(t *testing.T) {
	t.Parallel()
	c, _ := startMock(t, "immortal")
	closed := make(chan error)
	_, err := c.Search(t.Context(), newGame(t, "startpos"), &engine.SearchOptions{
		Infinite: true, Progress: func(engine.Result) { go func() { closed <- c.Close() }() },
	})
	if !errors.Is(err, ErrClosed) || <-closed != nil || !gone(c) {
		t.Errorf("%v; gone: %v", err, gone(c))
	}
}

func TestBookMoveHasNoScore(t *testing.T) {
	client, _ := startMock(t, "weighs its book")
	for _, noBook := range []bool{false, true, false} {
		r, err := client.Search(t.Context(), newGame(t, "startpos"), &engine.SearchOptions{Depth: 1, NoBook: noBook})
		if err != nil || r.FromBook == noBook || (r.Score.Points == 16) != noBook || r.FromBook && r.Score.Points != 0 {
			t.Errorf("without the book %v: %+v, %v", noBook, r, err)
		}
	}
}

func TestUCIEngineKeepsItsUnitUnderUCCI(t *testing.T) {
	if got := (dialect{protocol: UCCI, uciVerbs: true}).bareScore(342); got.Points != 342 {
		t.Error(got)
	}
}

func TestReadInfo(t *testing.T) {
	for line, want := range map[string]string{
		"depth 6 score 4 pv c3c4 b9c7":                              "6 +16 [c3c4 b9c7]",
		"depth 6 score -9850 pv c3c4":                               "6 -20000 [c3c4]",
		"depth 0 score 1520 pv c3c4":                                "0 +0 [c3c4]",
		"depth 2 score 9997 pv c3c4":                                "2 mate in 2 [c3c4]",
		"depth 2 score -9998 pv c3c4":                               "2 mated in 1 [c3c4]",
		"depth 7 seldepth 9 multipv 1 score mate -3 time 1 pv c3c4": "7 mated in 3 [c3c4]",
		"depth 7 score cp 9999 upperbound pv c3c4 c4c5":             "7 +9999 [c3c4]",
		"depth 7 multipv 2 score cp 1 pv c3c4":                      "0 +0 []",
		"string depth 3 score 1 pv c3c4":                            "0 +0 []",
		"depth 10":                                                  "0 +0 []",
	} {
		var r engine.Result
		dialect{}.readInfo(&r, xiangqi.Start(), strings.Fields(line))
		if got := fmt.Sprint(r.Depth, r.Score, r.Line); got != want {
			t.Errorf("%s: %s, want %s", line, got, want)
		}
	}
}

// FuzzEngineLine gives one line to the readers of both ends.
func FuzzEngineLine(f *testing.F) {
	for _, line := range []string{
		"info depth 7 multipv 1 score cp 20 nodes 9 pv h3e3 h10g8",
		"info depth 2 score 9997 pv c3c4",
		"option name UCI_Variant type combo default chess var chess var xiangqi",
		"bestmove h2e2 ponder h9g7",
		"position fen 3k5/9/9/9/9/9/9/9/9/4K3R b - - 0 1 moves d9d8",
		"go ponder time 300 increment 2 movestogo 4 depth infinite searchmoves h2e2",
		"setoption name Hash value 2",
	} {
		f.Add(line, false)
		f.Add(line, true)
	}
	f.Fuzz(func(t *testing.T, line string, fromOne bool) {
		s := server{settings: newSettings(&ServeOptions{RanksFromOne: fromOne}), game: xiangqi.NewGame(xiangqi.Start(), nil)}
		ranks := s.settings.ranks()
		verb, args := split(line)

		var r engine.Result
		if (dialect{ranks: ranks}).readInfo(&r, xiangqi.Start(), args) {
			if _, err := parsePosition(strings.Fields("startpos moves "+ranks.format(r.Line...)), ranks); err != nil {
				t.Errorf("line %v: %v", r.Line, err)
			}
		}
		text, _ := bestMove(verb, args)
		if m, err := ranks.parse(text); err == nil && ranks.format(m) != strings.ToLower(text) {
			t.Errorf("%q was read as %v", text, m)
		}
		if setting, ok := parseSetting(args); ok && setting.Name == "" {
			t.Error("a setting without a name")
		}

		if game, err := parsePosition(args, ranks); (game == nil) == (err == nil) {
			t.Errorf("position: %v, %v", game, err)
		}
		if request, _ := s.parseRequest(args); min(request.options.MoveTime, request.options.Clock.Remaining) < 0 {
			t.Errorf("negative time in %+v", request)
		}
		if _ = s.setOption(args); s.settings.engine.Hash < 1 || s.settings.engine.Hash > engine.MaxHash {
			t.Errorf("hash of %d MiB", s.settings.engine.Hash)
		}
	})
}
