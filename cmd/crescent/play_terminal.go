package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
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
			return fmt.Errorf("standard input: %w", err)
		case len(line) > maxTypedLine:
			t.complain(fmt.Errorf("the line is longer than %d bytes", maxTypedLine))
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
			t.complain(errors.New(`the game is over: type "undo", "save" or "quit"`))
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
		err = fmt.Errorf(`%w; type "help" for the commands`, err)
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
		t.complain(errors.New("you have no move to take back"))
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

// path returns the file that the game is kept in, or "".
func (t *terminalGame) path() string {
	if t.file == nil {
		return ""
	}
	return t.file.Path()
}

// save adds no game without a move to a file that has finished ones.
func (t *terminalGame) save() error {
	if t.file != nil && len(t.file.Earlier()) > 0 && len(t.record.Plies) == 0 && !t.begun && !t.over() {
		return nil
	}
	t.begun = true
	return t.saveIn(t.file)
}

// saveIn saves the game in file, which may be nil.
func (t *terminalGame) saveIn(file *record.File) error {
	if file == nil {
		return nil
	}
	if err := file.Save([]*record.Game{t.record}); err != nil {
		return fmt.Errorf("the record was not saved: %w", err)
	}
	return nil
}

// keep saves the game if it has a file. The disk may have room again by the next move.
func (t *terminalGame) keep() {
	if err := t.save(); err != nil {
		t.out.warn(err)
	}
}

// saveAs saves the game in path from now on, or with no path in the file that it has.
func (t *terminalGame) saveAs(path string) {
	file, err := t.file, error(nil)
	if path != "" && path != t.path() {
		options := t.options
		options.Resume, options.Overwrite, options.Notation = false, false, &t.style
		if file, err = record.OpenFile(path, &options); errors.Is(err, fs.ErrExist) {
			err = fmt.Errorf("%s exists: choose another name", path)
		}
	} else if file == nil {
		err = errors.New(`name a file, as in "save game.pgn"`)
	}
	if err == nil {
		err = t.saveIn(file)
	}
	if err != nil {
		t.complain(err)
		return
	}
	t.file = file
	t.answer("Saved in " + printable(t.path()))
}

func (t *terminalGame) listMoves(pos xiangqi.Position) string {
	var lines []string
	for moves := range slices.Chunk(pos.LegalMoves(), 8) {
		var texts []string
		for _, m := range moves {
			texts = append(texts, notation.Format(pos, m, t.style))
		}
		lines = append(lines, strings.Join(texts, "  "))
	}
	return strings.Join(lines, "\n")
}

// diagram draws the board from the person's side, in characters to suit the notation.
func (t *terminalGame) diagram() string {
	return "\n" + notation.Diagram(t.record.Final(), &notation.DiagramOptions{Style: t.style, Bottom: t.opponent.person, Wide: true})
}

// tell prints text, or with --json the event as record would.
func (t *terminalGame) tell(e table.Event, text string) {
	if e.Position = t.record.Final(); e.Ply == 0 {
		e.Ply = len(t.record.Moves())
	}
	if t.say(text); t.out.asJSON {
		t.emit(e)
	}
}

func (t *terminalGame) emit(e table.Event) {
	if e.Move != (xiangqi.Move{}) {
		e.Written = notation.Format(e.Before, e.Move, t.style)
	}
	t.check(printJSON(t.out.stdout, e))
}

// spellMove writes a move in coordinates and, where that is something else, in the given style.
func spellMove(pos xiangqi.Position, m xiangqi.Move, style notation.Style) string {
	if style == notation.ICCS {
		return m.String()
	}
	return m.String() + " " + notation.Format(pos, m, style)
}

// suggest prints text, or with --json an event that holds the engine's move.
func (t *terminalGame) suggest(kind table.Kind, pos xiangqi.Position, m xiangqi.Move, text string) {
	if t.say(text); !t.out.asJSON {
		return
	}
	steps, err := robot.Plan(nil, pos, m, nil)
	t.check(err)
	t.emit(table.Event{Kind: kind, Move: m, Before: pos, Ply: len(t.record.Moves()) + 1, Steps: steps})
}

// say prints text for people, and nothing with --json.
func (t *terminalGame) say(text string) {
	if text != "" && !t.out.asJSON {
		_, err := fmt.Fprintln(t.out.stdout, t.out.translate(text))
		t.check(err)
	}
}

// answer prints text that was asked for; with --json it goes to standard error.
func (t *terminalGame) answer(text string) {
	if t.say(text); t.out.asJSON {
		fmt.Fprintln(t.out.stderr, text)
	}
}

// complain reports a line that could not be obeyed. A program that waits for an answer gets an event.
func (t *terminalGame) complain(err error) {
	fmt.Fprintln(t.out.stderr, "crescent:", printable(t.out.translate(err.Error())))
	if t.out.asJSON {
		t.emit(table.Event{Kind: table.EventRefused, Code: table.CodeBadCommand, Ply: len(t.record.Moves()), Reason: err.Error()})
	}
}

func (t *terminalGame) check(err error) {
	if t.err == nil {
		t.err = err
	}
}
