package table

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// Do carries out a command between two frames. It tells the events that the command brings
// about, and then one done or refused event, which it also returns. The error is not nil
// exactly if the command was refused. A reply that it calls for comes with the next frame, or
// with [Options.Screen] before Do returns.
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
	var to *target
	var before []archive.ID
	switch {
	case t.closed.Load():
		return answer(t.event("", "", msg.Text{}), c, errClosed), errClosed
	case err != nil:
	case c.Board != 0 && c.Board != t.opts.board:
		err = msg.New("only one board is followed, and it has no number")
	case c.Verb == VerbState:
	case c.Verb == VerbQuit:
		t.quit.Store(true)
	default:
		t.catchUp()
		before = t.contents.IDs
		if to, err = t.obey(c); err == nil {
			t.catchUp()
			t.refresh()
			t.warnOfOtherFile(to)
			_ = t.observe(ctx, nil, nil) // without a picture the engine is not asked, so nothing can fail
		}
	}
	e := answer(t.event("", "", msg.Text{}), c, err)
	if c.Verb == VerbState && err == nil {
		e.State = new(t.State())
	}
	if err == nil && to != nil && to.id != "" {
		e.Game, e.GameID = cmp.Or(slices.Index(t.contents.IDs, to.id)+1, slices.Index(before, to.id)+1), to.id
		e.explain(to.remark)
	}
	t.tell(e)
	if err == nil && to != nil && to.link != nil && !slices.Contains([]Verb{VerbTag, VerbResult, VerbConfirm}, c.Verb) {
		t.replyOnScreen(ctx, c)
	}
	return e, err
}

// warnOfOtherFile tells if an edit could not be saved, although the table's own output is.
func (t *Table) warnOfOtherFile(to *target) {
	if to == nil || to.id == "" || t.unsaved || slices.Contains(t.contents.IDs, to.id) {
		return
	}
	if err := t.opts.Archive.Err(); err != nil {
		t.warn(CodeNotSaved, msg.Textf("the record was not saved: %v", err))
	}
}

var errClosed = refusal{CodeClosed, ErrClosed}

// answer makes e the answer to a command that ended with err.
func answer(e Event, c Command, err error) Event {
	e.Kind, e.Code, e.Command, e.ID = EventDone, Code(EventDone), c.Verb, c.ID
	if err != nil {
		e.Kind, e.Code = EventRefused, refusalCode(err)
		e.explain(msg.Textf("%v", err))
	}
	return e
}

func refusalCode(err error) Code {
	var r refusal
	switch {
	case errors.As(err, &r):
		return r.code
	case errors.Is(err, ErrNoGame), errors.Is(err, archive.ErrNotFound):
		return CodeNoGame
	case errors.Is(err, archive.ErrNoEdit):
		return CodeNoEdit
	case errors.Is(err, archive.ErrBusy):
		return CodeBusy
	case errors.Is(err, vision.ErrNoMoves):
		return CodeNoMoves
	case errors.Is(err, robot.ErrNotDue), errors.Is(err, robot.ErrNotHalted):
		return CodeNotDue
	case errors.Is(err, notation.ErrIllegal), errors.As(err, new(*xiangqi.IllegalMoveError)):
		return CodeIllegalMove
	}
	return CodeBadCommand
}

// obey carries out a command, and returns the game that it was about, if any.
func (t *Table) obey(c Command) (*target, error) {
	switch _, known := usages[c.Verb]; {
	case !known:
		return nil, unknown(c.Verb)
	case c.Verb == VerbTag:
		return t.setTag(c)
	case c.Verb == VerbResult:
		return t.setResult(c)
	case c.Verb == VerbRevert, c.Verb == VerbRedo:
		return t.turn(c)
	}
	to, err := t.target(c)
	if err != nil {
		return nil, err
	}
	switch c.Verb {
	case VerbCorrect, VerbMove, VerbUndo, VerbReplace:
		return to, t.editMoves(c, to)
	case VerbConfirm:
		return to, t.confirm(c, to)
	case VerbPosition, VerbTurn:
		return to, t.setPosition(c, to)
	case VerbDelete, VerbJoin, VerbSplit:
		return to, t.rearrange(c, to)
	default:
	}
	switch to.id = ""; {
	case to.link == nil:
		return nil, msg.Errorf("the command %s is for the game in progress", string(c.Verb))
	case c.Verb == VerbNew:
		return to, t.newGame()
	case c.Verb == VerbArrange, c.Verb == VerbResume:
		return nil, t.steerArm(c)
	case c.Verb == VerbEngine:
		return to, t.setEngine(c.Side, c.Level)
	}
	return to, t.setReply(c)
}

// tracked saves and tells what a call of the tracker's has brought about.
func (t *Table) tracked(seen []vision.Event) {
	if len(seen) == 0 {
		t.refresh()
	}
	_ = t.react(context.Background(), nil, seen) // without a picture the engine is not asked, so nothing can fail
}
