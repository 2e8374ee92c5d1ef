package table

import (
	"context"
	"errors"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// Do carries out a command between two frames. It tells the events that the command brings
// about, and then one done or refused event, which it also returns. The error is not nil
// exactly if the command was refused. A reply that it calls for comes with the next frame.
func (t *Table) Do(ctx context.Context, c Command) (Event, error) { return t.do(ctx, c, nil) }

// DoLine is like [Table.Do] for a command as text: a word with its operands, such as
// "correct h2e2", or a JSON object, such as {"command":"correct","move":"h2e2"}.
func (t *Table) DoLine(ctx context.Context, line string) (Event, error) {
	c, err := parseCommand(line)
	return t.do(ctx, c, err)
}

func (t *Table) do(ctx context.Context, c Command, err error) (Event, error) {
	// These two change nothing, so they need not wait for a thinking engine.
	if c.Verb != VerbState && c.Verb != VerbQuit {
		t.mu.Lock()
		defer t.mu.Unlock()
	}
	switch {
	case t.closed.Load():
		return answer(t.event("", "", ""), c, errClosed), errClosed
	case err != nil:
	case c.Board != 0 && c.Board != t.opts.board:
		err = errors.New("only one board is followed, and it has no number")
	default:
		err = t.obey(ctx, c)
	}
	e := answer(t.event("", "", ""), c, err)
	if c.Verb == VerbState && err == nil {
		e.State = new(t.State())
	}
	t.tell(e)
	return e, err
}

var errClosed = refusal{CodeClosed, ErrClosed}

// answer makes e the answer to a command that ended with err.
func answer(e Event, c Command, err error) Event {
	e.Kind, e.Code, e.Command, e.ID = EventDone, Code(EventDone), c.Verb, c.ID
	if err != nil {
		e.Kind, e.Code, e.Reason = EventRefused, refusalCode(err), err.Error()
	}
	return e
}

func refusalCode(err error) Code {
	var r refusal
	switch {
	case errors.As(err, &r):
		return r.code
	case errors.Is(err, ErrNoGame):
		return CodeNoGame
	case errors.Is(err, vision.ErrNoMoves):
		return CodeNoMoves
	case errors.Is(err, robot.ErrNotDue):
		return CodeNotDue
	case errors.Is(err, notation.ErrIllegal), errors.As(err, new(*xiangqi.IllegalMoveError)):
		return CodeIllegalMove
	}
	return CodeBadCommand
}

func (t *Table) obey(ctx context.Context, c Command) (err error) {
	var seen []vision.Event
	switch c.Verb {
	case VerbState:
		return nil
	case VerbQuit:
		t.quit.Store(true)
		return nil
	case VerbTag:
		seen, err = t.setTag(c)
	case VerbResult:
		seen, err = t.setResult(c.Game, c.Result)
	case VerbPosition, VerbTurn:
		seen, err = t.setPosition(c)
	case VerbEngine:
		err = t.setEngine(c.Side)
	case VerbRetry, VerbReply:
		err = t.setReply(c)
	case VerbConfirm, VerbCorrect, VerbMove, VerbUndo, VerbNew:
		seen, err = t.editMoves(c)
	default:
		err = unknown(c.Verb)
	}
	if err != nil {
		return err
	}
	if t.edited = t.notes.resumed != nil; len(seen) == 0 {
		t.tell(t.refresh()...)
	}
	_ = t.react(ctx, nil, seen) // without a picture the engine is not asked, so nothing can fail
	return nil
}
