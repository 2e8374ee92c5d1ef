package ucci

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// ServeOptions set up [Serve]. Nil means the defaults.
type ServeOptions struct {
	// Engine holds the first values of the settings that the other end may change.
	Engine engine.Options

	// RanksFromOne numbers the ranks 1 to 10, as Fairy-Stockfish does under UCI,
	// instead of 0 to 9.
	RanksFromOne bool
}

// Serve answers UCCI or UCI commands with the built-in engine, until it reads
// "quit", the input ends or ctx does. At the end of the input it lets a search
// with a limit finish. A command that it cannot follow gets an "info" line with
// the reason; only a failure to read or write is an error.
//
// If Serve returns before the input ends, a goroutine stays in Read until that
// call returns.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options *ServeOptions) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{
		output:   &output{w: out, failed: cancel},
		protocol: UCI,
		settings: newSettings(options),
		game:     xiangqi.NewGame(xiangqi.Start(), nil),
	}
	err := s.serve(ctx, readLines(in, ctx.Done()))
	s.job.stop()
	return errors.Join(err, s.err)
}

type server struct {
	*output
	protocol Protocol
	settings settings
	engine   *engine.Builtin // nil until it is needed
	game     *xiangqi.Game   // nil after a bad position; replaced, never changed
	banned   []xiangqi.Move
	job      *job // the latest
}

// An output keeps the lines of several goroutines apart.
type output struct {
	mu     sync.Mutex
	w      io.Writer
	err    error
	failed func()
}

func (o *output) say(format string, args ...any) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err != nil {
		return
	}
	if _, o.err = fmt.Fprintf(o.w, format+"\n", args...); o.err != nil {
		o.failed()
	}
}

func (s *server) serve(ctx context.Context, input *lineReader) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case line, ok := <-input.lines:
			if !ok {
				s.job.finish()
				return input.err
			}
			verb, args := split(strings.TrimPrefix(line, "\uFEFF"))
			if verb == "quit" {
				s.quit()
				return nil
			}
			if err := s.obey(ctx, verb, args); err != nil {
				s.complain(err)
			}
		}
	}
}

func (s *server) obey(ctx context.Context, verb string, args []string) error {
	switch verb {
	case "", "debug", "register", "probe":
	case string(UCCI), string(UCI):
		s.protocol = Protocol(verb)
		s.say("id name crescent\nid author the crescent authors")
		s.say("%s%sok", s.settings.describe(s.protocol), verb)
	case "isready":
		s.say("readyok")
	case "ucinewgame":
		s.engine = nil
	case "setoption":
		return s.setOption(args)
	case "position":
		var err error
		s.banned = nil
		s.game, err = parsePosition(args, s.settings.ranks())
		return err
	case "banmoves":
		var err error
		s.banned, err = parseMoves(args, s.settings.ranks())
		return err
	case "go":
		s.start(ctx, args)
	case "ponderhit":
		s.job.ponderHit()
	case "stop":
		if !s.job.stop() && s.protocol == UCCI {
			s.say("nobestmove")
		}
	case "d":
		if s.game == nil {
			return errNoPosition
		}
		s.say("%v\nFen: %s", s.game.Position(), s.game.Position().FEN())
	default:
		return msg.Errorf("unknown command %.40q", verb)
	}
	return nil
}

func (s *server) complain(err error) {
	if s.protocol == UCCI {
		s.say("info message %v", err)
	} else {
		s.say("info string %v", err)
	}
}

func (s *server) quit() {
	if s.job != nil && s.job.request.perft > 0 {
		s.job.finish() // a script's count is of no use unless it is whole
	}
	s.job.stop()
	if s.protocol == UCCI {
		s.say("bye")
	}
}

var errNoPosition = msg.New("the last position was refused")

// parsePosition reads the words after "position".
func parsePosition(args []string, ranks numbering) (*xiangqi.Game, error) {
	var words []string
	if i := slices.Index(args, "moves"); i >= 0 {
		args, words = args[:i], args[i+1:]
	}
	start := xiangqi.Start()
	if len(args) > 0 && args[0] == "fen" {
		if err := start.UnmarshalText([]byte(strings.Join(args[1:], " "))); err != nil {
			return nil, err
		}
	} else if !slices.Equal(args, []string{"startpos"}) {
		return nil, msg.New("position wants startpos or fen, then any moves")
	}
	moves, err := parseMoves(words, ranks)
	if err != nil {
		return nil, err
	}
	game := xiangqi.NewGame(start, nil)
	for i, m := range moves {
		if err := game.Play(m); err != nil {
			return nil, msg.Errorf("ply %d: %w", i+1, err)
		}
	}
	return game, nil
}

func parseMoves(words []string, ranks numbering) ([]xiangqi.Move, error) {
	moves := make([]xiangqi.Move, len(words))
	for i, word := range words {
		var err error
		if moves[i], err = ranks.parse(word); err != nil {
			return nil, err
		}
	}
	return moves, nil
}
