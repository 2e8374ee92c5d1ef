package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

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

// A terminalGame is a game with typed moves.
type terminalGame struct {
	ctx      context.Context //nolint:containedctx // it lives for one call of the command
	opponent *opponent
	file     *record.File // or nil
	options  record.FileOptions
	style    notation.Style
	out      *eventPrinter
	record   *record.Game
	begun    bool  // the game has been offered to the file
	err      error // the first failure to print
}

func playInTerminal(r *recorder, o *opponent) error {
	if err := r.file.parse(); err != nil {
		return err
	}
	r.out.open(r.cmd)
	t := &terminalGame{ctx: r.cmd.Context(), opponent: o, options: r.file.options, style: r.file.notation, out: &r.out}
	t.options.Warn = r.out.warn
	number := 1
	if r.file.path != "" {
		var err error
		if t.file, err = record.OpenFile(r.file.path, &t.options); err != nil {
			return explainOpen(err)
		}
		t.record, t.style, number = t.file.Unfinished(), t.file.Notation(), len(t.file.Earlier())+1
	}
	if t.record == nil {
		t.record = record.NewGame(*r.fen.position())
		t.record.Tags = record.Tags{{Name: "Date", Value: time.Now().Format("2006.01.02")}, {Name: "Round", Value: strconv.Itoa(number)}}
	}
	for _, tag := range slices.Concat(r.file.tags, r.file.gameTags[number]) {
		t.record.Tags.Set(tag.Name, tag.Value)
	}

	err := t.run(r.cmd.InOrStdin())
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	if saveErr := t.save(); err == nil {
		err = saveErr
	}
	if t.out.asJSON {
		g := t.record
		t.emit(table.Event{Kind: table.EventEnd, State: &table.State{
			Started: true, Games: 1, Record: g, Start: g.Start, Moves: g.Moves(), Ply: len(g.Moves()), Position: g.Final(), Result: g.Result,
			Output: t.path(), Saved: t.path() != "" && err == nil,
		}})
	}
	if err == nil {
		err = t.err
	}
	return err
}

func (t *terminalGame) run(in io.Reader) error {
	t.tell(table.Event{Kind: table.EventStart}, fmt.Sprintf(`You play %v. Type a move, or "help".`, t.opponent.person))
	if err := t.advance(); err != nil {
		return err
	}
	lines := bufio.NewReader(interruptible(t.ctx, in))
	for t.err == nil {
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
			continue
		}
		if quit, err := t.obey(strings.TrimSpace(line)); quit || err != nil {
			return err
		}
	}
	return nil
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

// obey carries out one line. A mistake in it is reported, and the game goes on.
func (t *terminalGame) obey(line string) (quit bool, err error) {
	word, operand, _ := strings.Cut(line, " ")
	switch game := t.game(); strings.ToLower(word) {
	case "":
	case "quit", "exit":
		return true, nil
	case "help", "?":
		t.answer("Type a move, such as 炮二平五, C2.5 or h2e2, or:\n" + terminalHelp)
	case "board", "fen":
		t.answer(t.diagram() + game.Position().FEN())
	case "moves":
		t.answer(t.listMoves(game.Position()))
	case "save":
		t.saveAs(strings.TrimSpace(operand))
	case "undo":
		t.undo()
	default:
		if t.over() {
			t.complain(msg.New(`the game is over: type "undo", "save" or "quit"`))
			return false, nil
		}
		return false, t.obeyInPlay(line, game)
	}
	return false, nil
}

// obeyInPlay carries out the lines that need a game in progress.
func (t *terminalGame) obeyInPlay(line string, game *xiangqi.Game) error {
	pos := game.Position()
	switch strings.ToLower(line) {
	case "hint":
		m, err := t.search(game)
		if err == nil {
			t.suggest("hint", pos, m, "Try "+spellMove(pos, m, t.style))
		}
		return err
	case "resign":
		outcome := xiangqi.Outcome{Result: [...]xiangqi.Result{xiangqi.Red: xiangqi.BlackWins, xiangqi.Black: xiangqi.RedWins}[t.opponent.person]}
		t.finish(outcome, fmt.Sprintf("%v resigns", t.opponent.person))
		return nil
	}
	m, err := notation.Parse(pos, line, nil)
	if errors.Is(err, notation.ErrMalformed) {
		err = msg.Errorf(`%w; type "help" for the commands`, err)
	}
	if err != nil {
		t.complain(err)
		return nil
	}
	t.play(pos, m)
	return t.advance()
}

// game returns the moves since the record's last change of position.
func (t *terminalGame) game() *xiangqi.Game {
	game := xiangqi.NewGame(t.record.Start, nil)
	for _, ply := range t.record.Plies {
		if ply.Setup != nil {
			game = xiangqi.NewGame(*ply.Setup, nil)
		} else {
			game.Force(ply.Move)
		}
	}
	return game
}

func (t *terminalGame) over() bool { return t.record.Result != record.Unknown }

// advance lets the engine move if it is its turn, and then shows the board and any end of the game.
func (t *terminalGame) advance() error {
	game := t.game()
	if pos := game.Position(); !t.over() && !game.Outcome().Over() && pos.Turn() != t.opponent.person {
		m, err := t.search(game)
		if err != nil {
			return err
		}
		t.suggest(table.EventReply, pos, m, "")
		t.play(pos, m)
		game.Force(m)
	}
	t.say(t.diagram())
	switch outcome := game.Outcome(); {
	case outcome.Over():
		t.finish(outcome, outcome.String())
	case t.over():
		t.say("The game is over: " + t.record.Result.String())
	case game.Position().InCheck(t.opponent.person):
		t.say("Check.")
	}
	return nil
}

func (t *terminalGame) search(game *xiangqi.Game) (xiangqi.Move, error) {
	result, err := t.opponent.Search(t.ctx, game, &t.opponent.limits)
	if t.ctx.Err() != nil {
		return xiangqi.Move{}, t.ctx.Err()
	}
	return result.Move, err
}

func (t *terminalGame) play(pos xiangqi.Position, m xiangqi.Move) {
	t.record.Add(m, "")
	t.keep()
	t.tell(table.Event{Kind: table.EventMove, Status: vision.Committed, Move: m, Before: pos},
		fmt.Sprintf("%d. %-5v %s", pos.MoveNumber(), pos.Turn(), spellMove(pos, m, t.style)))
}

func (t *terminalGame) finish(outcome xiangqi.Outcome, reason string) {
	t.record.Result = map[xiangqi.Result]record.Result{
		xiangqi.RedWins: record.RedWins, xiangqi.BlackWins: record.BlackWins, xiangqi.Draw: record.Draw,
	}[outcome.Result]
	t.keep()
	t.tell(table.Event{Kind: table.EventGameOver, Result: t.record.Result, Reason: reason}, "Game over: "+reason+".")
}

// undo goes back to before the person's last move.
func (t *terminalGame) undo() {
	game := t.game()
	keep := game.Len() - 1
	for keep >= 0 && game.PositionAt(keep).Turn() != t.opponent.person {
		keep--
	}
	if keep < 0 {
		t.complain(msg.New("you have no move to take back"))
		return
	}
	for game.Len() > keep {
		m, _ := game.Undo()
		ply := len(t.record.Moves())
		t.record.Plies = t.record.Plies[:len(t.record.Plies)-1]
		t.tell(table.Event{Kind: table.EventTakeback, Ply: ply, Move: m, Before: game.Position()},
			"Taken back: "+spellMove(game.Position(), m, t.style))
	}
	t.record.Result = record.Unknown
	t.keep()
	t.say(t.diagram())
}
