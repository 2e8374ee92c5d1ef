package ucci

import (
	"bufio"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

const (
	mateInOne  = "position fen 3a1k3/4arC1n/C8/p3p1P1p/1R7/9/P8/8B/4K4/2BA4c w\n"
	stalemated = "position fen 3k5/R8/9/9/9/9/9/9/9/4K4 b\n"
)

func TestScripts(t *testing.T) {
	book := engine.NewBook(nil)
	if err := book.Add(xiangqi.Start(), moves(t, "i3i4"), xiangqi.Draw); err != nil {
		t.Fatal(err)
	}
	options := &ServeOptions{Engine: engine.Options{Book: book, Hash: 1}}
	for script, want := range map[string]string{
		"ucci\r\nisready\r\nstop\r\nquit\r\n": `^id name crescent\n.*option usemillisec.*\nucciok\nreadyok\nnobestmove\nbye\n$`,
		"uci\nstop\n\nquit\nisready\n":        `option name Hash type spin default 1 .*\nuciok\n$`,

		"ucci\n" + mateInOne + "go depth 2\n":                  `score 9999 pv a7a9\nbestmove a7a9\n$`,
		"ucci\n" + mateInOne + "go movetime 60000\n":           `bestmove a7a9\n$`,
		"ucci\n" + mateInOne + "go draw time 9000 opptime 1\n": `bestmove a7a9\n$`,
		"uci\n" + mateInOne + "go movetime 60000\n":            `score mate 1 .*bestmove a7a9\n$`,
		"uci\n" + mateInOne + "go wtime -5 btime 9999999\n":    `bestmove a7a9\n$`,
		mateInOne + "setoption firstrank 1\ngo depth 2":        `bestmove a8a10\n$`,
		mateInOne + "go searchmoves a3a4 depth 2":              `bestmove a3a4 ponder`,
		mateInOne + "banmoves a7a9\ngo depth 1":                `bestmove (a7[^a]|a7a[^9]|[^a]|a[^7])`,
		"banmoves a7a9\n" + mateInOne + "go depth 1":           `bestmove a7a9`,
		"ucci\n" + stalemated + "go depth 3":                   `ucciok\nnobestmove\n$`,
		"ucci\ngo depth 0":                                     `ucciok\nnobestmove\n$`,
		stalemated + "go infinite":                             `^bestmove \(none\)\n$`,
		"go infinite\ngo ponder":                               `bestmove.*bestmove`,
		"go depth 60\nsetoption level 2\ngo depth 1":           `^bestmove i3i4\nbestmove i3i4\n$`,
		"setoption name OwnBook value false\ngo depth 1":       `^info depth 1 `,
		"position startpos moves h2e2\ngo depth 60\nquit":      `bestmove \w{4}`,

		"go perft 3\nquit":                `^a0a1: \d+\n.*\n\nNodes searched: 79666\n$`,
		"go perft 99\nstop\nisready":      `^readyok\n$`,
		"position startpos moves h2e2\nd": `black to move\nFen: .* b - - 1 1\n$`,

		"juggle\nisready": `^info string unknown command "juggle"\nreadyok\n$`,
		"position startpos moves h2e2 a0a1\ngo depth 1": `ply 2: illegal move a0a1.*refused\nbestmove \(none\)\n$`,
		"ucci\nposition fen 9/9":                        `info message malformed FEN`,
		"position\nd":                                   `startpos or fen`,
		"go depth deep":                                 `go depth wants a whole number\nbestmove \(none\)\n$`,
		"setoption hashsize 99999":                      `from 1 to 1024`,
		"setoption name UCI_Variant value chess":        `only variant`,
		"setoption":                                     `unknown option`,
	} {
		var out strings.Builder
		err := Serve(t.Context(), strings.NewReader(script), &out, options)
		if err != nil || !regexp.MustCompile("(?s)"+want).MatchString(out.String()) {
			t.Errorf("%q: %v, want %s in\n%s", script, err, want, &out)
		}
	}
}

// TestOpenSearchWaitsForItsCommand holds a conversation, in which an early
// bestmove would come before readyok.
func TestOpenSearchWaitsForItsCommand(t *testing.T) {
	for _, c := range [][2]string{{"go infinite", "stop"}, {"go ponder depth 2", "ponderhit"}, {"go ponder depth 2", "stop"}} {
		in, commands := io.Pipe()
		answers, out := io.Pipe()
		ctx, cancel := context.WithCancel(t.Context())
		served := make(chan error)
		go func() { served <- Serve(ctx, in, out, nil) }()
		lines := bufio.NewScanner(answers)
		for _, step := range [][2]string{{mateInOne + c[0], "info depth 4 "}, {"isready", "readyok"}, {c[1], "bestmove a7a9"}} {
			if _, err := io.WriteString(commands, step[0]+"\n"); err != nil {
				t.Fatal(err)
			}
			for lines.Scan() && !strings.HasPrefix(lines.Text(), step[1]) {
				if !strings.HasPrefix(lines.Text(), "info") {
					t.Fatalf("%v: %q before %q", c, lines.Text(), step[1])
				}
			}
		}
		cancel()
		if err := errors.Join(<-served, commands.Close()); err != nil {
			t.Error(err)
		}
	}
}

func TestServeFails(t *testing.T) {
	long := strings.NewReader(strings.Repeat("x", 2*maxLine))
	if err := Serve(t.Context(), long, io.Discard, nil); !errors.Is(err, ErrLineTooLong) {
		t.Errorf("a long line: %v", err)
	}
	answers, out := io.Pipe()
	_ = answers.Close()
	if err := Serve(t.Context(), strings.NewReader("go depth 60\n"), out, nil); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a closed output: %v", err)
	}
}
