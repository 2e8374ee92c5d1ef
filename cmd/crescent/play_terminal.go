package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

const terminalHelp = `  undo         take back your last move and the reply
  hint         ask the engine for a move
  moves        list your legal moves
  board        show the board and its FEN
  save [FILE]  save the game, now and after each move
  resign       give the game up
  quit         leave`

// A terminalGame is a game with typed moves, at a table without a source.
type terminalGame struct {
	ctx      context.Context //nolint:containedctx // it lives for one call of the command
	table    *table.Table
	opponent *opponent
	options  record.FileOptions
	style    notation.Style
	out      *eventPrinter
	err      error // of the engine
}

func playInTerminal(r *recorder, p *playFlags) error {
	r.out.open(r.cmd)
	t := &terminalGame{ctx: r.cmd.Context(), opponent: &p.opponent, out: &r.out}
	opts := &table.Options{Screen: true, Tracker: vision.TrackerOptions{Start: r.fen.position()}, OnEvent: t.hear}
	p.configure(opts)
	err := r.file.configure(opts)
	if err != nil {
		return err
	}
	if t.table, err = table.Open(opts); err != nil {
		return explainOpen(err)
	}
	t.options, t.style = opts.File, t.table.State().Notation
	s := t.table.State()
	t.tell(table.Event{Kind: table.EventStart, Ply: s.Ply, Position: s.Position}, msg.Textf(`You play %v. Type a move, or "help".`, t.opponent.person))
	if len(s.IDs()) == 0 { // so that there is a file, even without a move
		_, _ = t.table.Do(t.ctx, table.Command{Verb: table.VerbPosition, Position: *r.fen.position(), Start: true})
	}
	if err = t.run(r.cmd.InOrStdin()); errors.Is(err, context.Canceled) {
		err = nil
	}
	_, _ = t.table.Do(t.ctx, table.Command{Verb: table.VerbQuit})
	return cmp.Or(err, t.table.Close(), r.out.finish())
}

func (t *terminalGame) run(in io.Reader) error {
	t.do(table.Command{Verb: table.VerbRetry}) // which is refused unless the engine begins
	t.show()
	lines := bufio.NewReader(interruptible(t.ctx, in))
	for t.err == nil && t.out.finish() == nil {
		if t.out.terminal {
			fmt.Fprint(t.out.stderr, "> ")
		}
		line, err := readLine(lines)
		switch {
		case errors.Is(err, io.EOF) && line == "":
			return nil
		case err != nil && !errors.Is(err, io.EOF):
			return msg.Errorf("standard input: %w", err)
		case len(line) > maxTypedLine:
			t.complain(msg.Errorf("the line is longer than %d bytes", maxTypedLine))
		case !t.obey(strings.TrimSpace(line)):
			return nil
		}
	}
	return t.err
}

// maxTypedLine has room for "save" and a long path.
const maxTypedLine = 4096

// interruptible returns a reader whose waiting Read ends with ctx.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}

// do gives the table a command about this game, and reports whether it was carried out.
func (t *terminalGame) do(c table.Command) bool {
	c.Game = t.table.State().Game
	_, err := t.table.Do(t.ctx, c)
	return err == nil
}

// obey carries out one line, and reports whether to go on. A mistake in it is reported.
func (t *terminalGame) obey(line string) bool {
	word, operand, _ := strings.Cut(line, " ")
	switch s := t.table.State(); strings.ToLower(word) {
	case "":
	case "quit", "exit":
		return false
	case "help", "?":
		t.answer(msg.Textf("Type a move, such as 炮二平五, C2.5 or h2e2, or:\n%v", msg.Key(terminalHelp)))
	case "board", "fen":
		t.answer(msg.Textf("%s%s", t.diagram(), s.Position.FEN()))
	case "moves":
		t.answer(msg.Textf("%s", t.listMoves(s.Position)))
	case "save":
		t.saveAs(strings.TrimSpace(operand))
	case "undo":
		if t.do(table.Command{Verb: table.VerbUndo}) {
			t.say(msg.Textf("%s", t.diagram()))
		} else {
			t.complain(msg.New("you have no move to take back"))
		}
	default:
		t.obeyInPlay(line, s)
	}
	return true
}

// obeyInPlay carries out the lines that need a game in progress.
func (t *terminalGame) obeyInPlay(line string, s table.State) {
	switch word := strings.ToLower(line); {
	case s.Result != record.Unknown:
		t.complain(msg.New(`the game is over: type "undo", "save" or "quit"`))
	case word == "hint":
		result, err := t.opponent.Search(t.ctx, s.Record.Played(), &t.opponent.limits)
		if t.err = cmp.Or(t.ctx.Err(), err); t.err == nil {
			t.hint(s, result.Move)
		}
	case word == "resign":
		winner := [...]xiangqi.Result{xiangqi.Red: xiangqi.BlackWins, xiangqi.Black: xiangqi.RedWins}[t.opponent.person]
		t.finish(winner, msg.Textf("%v resigns", t.opponent.person))
	default:
		switch _, err := t.table.Do(t.ctx, table.Command{Verb: table.VerbMove, Move: line}); {
		case errors.Is(err, notation.ErrMalformed):
			t.complain(msg.Errorf(`%w; type "help" for the commands`, err))
		case err != nil:
			t.complain(err)
		default:
			t.show()
		}
	}
}

// show prints the board, and any check or end of the game.
func (t *terminalGame) show() {
	s := t.table.State()
	t.say(msg.Textf("%s", t.diagram()))
	switch outcome := s.Record.Played().Outcome(); {
	case outcome.Over():
		t.finish(outcome.Result, msg.Textf("%v", outcome))
	case s.Position.InCheck(t.opponent.person):
		t.say(msg.Textf("Check."))
	}
}

func (t *terminalGame) finish(outcome xiangqi.Result, reason msg.Text) {
	t.do(table.Command{Verb: table.VerbResult, Result: record.ResultOf(outcome)})
	s := t.table.State()
	t.tell(table.Event{Kind: table.EventGameOver, Ply: s.Ply, Position: s.Position, Result: s.Result, Reason: reason.String()}, msg.Textf("Game over: %v.", reason))
}

// saveAs saves the game in path from now on, or with no path in the file that it has.
func (t *terminalGame) saveAs(path string) {
	var err error
	switch s := t.table.State(); {
	case path != "" && path != s.Output:
		options := t.options
		options.Resume, options.Overwrite, options.Notation = false, false, &t.style
		if err = t.table.SaveAs(path, options); errors.Is(err, fs.ErrExist) {
			err = msg.Errorf("%s exists: choose another name", path)
		}
	case s.Output == "":
		err = msg.New(`name a file, as in "save game.pgn"`)
	case !s.Saved:
		err = msg.Errorf("the record was not saved: %w", t.table.Archive().Err())
	}
	if err != nil {
		t.complain(err)
	} else {
		t.answer(msg.Textf("Saved in %s", t.table.State().Output))
	}
}
