package vision

import (
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

func stepEvent(step *decode.Step, kind EventKind, status MoveStatus, confidence float64) Event {
	e := Event{Kind: kind, Status: status, Ply: step.Ply, Move: step.Move, Before: step.Before(), Position: step.After, Confidence: confidence}
	if step.Rule != 0 {
		e.why = msg.Textf("%v", step.Rule)
	}
	return e
}

// tellStep reports a step that follows those reported.
func (t *Tracker) tellStep(step *decode.Step, confidence float64) {
	switch {
	case !step.IsMove():
		t.emit(stepEvent(step, EventSetUp, 0, confidence))
	case step.Regular(t.opts.Casual):
		t.emit(stepEvent(step, EventMove, Provisional, confidence))
	default:
		t.emit(stepEvent(step, EventIllegal, 0, confidence))
	}
}

// tellCommitted reports that a step is in the record.
func (t *Tracker) tellCommitted(step *decode.Step, confidence float64) {
	if step.IsMove() {
		t.emit(stepEvent(step, EventMove, Committed, confidence))
	}
}

// tellWithdrawn reports that the last step reported stands no more.
func (t *Tracker) tellWithdrawn(step *decode.Step, committed bool, code EventCode, why msg.Text) {
	e := stepEvent(step, EventTakeback, 0, 0)
	if e.Position, e.Code, e.why = step.Prev.After, code, why; !committed && step.Regular(t.opts.Casual) {
		e.Kind, e.Status = EventMove, Revised
	}
	t.emit(e)
	t.advised = xiangqi.Outcome{}
}

func (t *Tracker) tellStart(code EventCode) {
	e := Event{Kind: EventStart, Code: code}
	switch {
	case code == CodeResumed:
		e.why = msg.Textf("the picture has returned to an earlier game")
	case t.Board().lattice.Mirrored():
		e.Code, e.why = CodeMirrored, msg.Textf("the picture is mirrored, which is corrected for")
	case !t.started && len(t.finder.others) > 0:
		middle := t.Board().middle()
		e.Code, e.why = CodeSeveral, msg.Textf("%d boards are in view, and the one at %.0f,%.0f is followed", len(t.finder.others)+1, middle.X, middle.Y)
	}
	t.note(e)
	if differing := t.decoder.Differing; !t.started && !differing.Empty() {
		t.note(Event{Kind: EventUnclear, Code: CodeDiffers, Points: differing.List(), why: msg.Textf("the board seems to differ from the given position, which is trusted")})
		t.differs = true
	}
	t.started, t.advised = true, xiangqi.Outcome{}
}

func (t *Tracker) sheet() *scoresheet.Sheet { return t.sheets[t.committed.Game] }

// propose reports an action that follows those reported. Any but a move is committed with that, and so are the moves before it.
func (t *Tracker) propose(a *decode.Action) {
	switch t.toldAt = t.now; a.Verb {
	case decode.Play:
		if !a.IsMove() {
			t.commit(t.told)
		}
		t.told = a
		if t.tellStep(a.Step, t.decoder.Chance(a)); !a.IsMove() {
			t.commit(a)
		}
	case decode.Back: // a move that was never committed leaves no variation
		committed := t.told.Is(t.committed)
		if !committed {
			t.commit(t.told.Prev)
		}
		t.tellWithdrawn(t.told.Step, committed, CodeTakenBack, msg.Textf("taken back"))
		t.told = a
		t.settleAt(a)
	default:
		t.commit(t.told)
		t.sheet().SetEnd(t.committed.Played) // plies that were stepped back and not replaced belong to the game
		for a.Game >= len(t.sheets) {
			t.sheets = append(t.sheets, scoresheet.New(a.Step))
		}
		code := CodeResumed
		if a.Verb == decode.Begin {
			if t.sheets[a.Game].Restart(a.Step); a.WasRead() && !t.entry.Busy {
				t.gallery.Relearn(t.decoder.Standing())
			}
			code = ""
		}
		t.told = a
		t.settleAt(a)
		t.tellStart(code)
	}
}

// settleAt makes an action the last committed one.
func (t *Tracker) settleAt(a *decode.Action) {
	if t.committed = a; a.GoingOver {
		t.sheet().SetEnd(a.Played)
	} else {
		t.sheet().SetEnd(a.Step)
	}
}

// withdraw removes the last reported action, as one that never was.
func (t *Tracker) withdraw(code EventCode, why msg.Text) {
	a, sheet := t.told, t.sheet()
	if t.told = a.Prev; !a.Is(t.committed) {
		t.tellWithdrawn(a.Step, false, code, why)
		return
	}
	switch a.Verb {
	case decode.Play:
		t.tellWithdrawn(a.Step, true, code, why)
		if e := sheet.Entry(a.Step); e != nil && e.By != nil && e.By.Is(a) {
			sheet.Remove(a.Step)
		}
	case decode.Back:
		t.tellStep(a.Prev.Step, t.decoder.Chance(a.Prev))
		if sheet.Entry(a.Prev.Step) == nil { // it had not been committed
			t.settleAt(a.Prev.Prev)
			return
		}
		t.tellCommitted(a.Prev.Step, 1)
	case decode.Begin:
		if a.Game == a.Prev.Game {
			sheet.Restart(a.Prev.Step)
		}
	}
	if t.settleAt(a.Prev); a.Game != a.Prev.Game {
		t.tellStart(CodeResumed)
	}
	t.decide(t.Game().Outcome()) // in a casual game, tidying up may have passed for overlooking a mate
}

// commit moves the reported actions up to last into the record.
func (t *Tracker) commit(last *decode.Action) {
	const doubtIfDiffering = 0.2
	added, _ := last.Since(t.committed)
	for _, a := range added {
		t.tellCommitted(a.Step, t.decoder.Chance(a))
		if e := t.sheet().Add(a.Step); e != nil {
			if e.By = a; !t.entry.Photo && t.frames > 0 {
				e.Ply.Time = new(a.Time)
			}
			if t.opts.Comment != nil && a.IsMove() {
				e.Ply.Comment = t.opts.Comment(t.events[len(t.events)-1])
			}
			if t.differs {
				e.LeastDoubt, t.differs = doubtIfDiffering, false
			}
		}
		t.settleAt(a)
	}
	if len(added) > 0 {
		if t.status.trouble.code == CodeMissing {
			t.status.told = 0 // so that it is not forgotten behind the move
		}
		t.tellOutcome()
	}
}

// judge brings the doubt about the latest plies up to date. With final, the current game is taken to have ended.
func (t *Tracker) judge(final bool) {
	const (
		revisable = 12   // actions; the decoder keeps the rivals of a few more
		worthMark = 0.03 // the doubt from which a person should check a ply
		worthName = 0.01 // the chance of a rival that is worth offering
	)
	ended := final
	for a := t.committed; !t.decoder.Pinned(a) && a.Depth > t.committed.Depth-revisable; a, ended = a.Prev, a.Game != a.Prev.Game {
		sheet := t.sheets[a.Game]
		v := t.decoder.Judge(a, ended && sheet.End().Is(a.Step))
		// The source may have ended in the middle of a move, or after more than the frames explain.
		if final && a == t.committed && !sheet.Over() && (t.decoder.Unexplained() || t.entry.Busy && t.decoder.Support(a) < decode.Rested) {
			v.Doubt = max(v.Doubt, likely)
		}
		if v.Doubt < worthMark {
			v = decode.Verdict{}
		}
		if e := sheet.Entry(a.Step); a.Verb == decode.Begin && sheet.End().Includes(a.Step) {
			sheet.DoubtStart(v.Doubt)
		} else if e != nil && e.By != nil && e.By.Is(a) {
			e.Ply.Doubt, e.Ply.Rivals = max(v.Doubt, e.LeastDoubt), nil
			for _, r := range v.Rivals[:min(len(v.Rivals), mostCandidates)] {
				if r.Chance >= worthName {
					e.Ply.Rivals = append(e.Ply.Rivals, record.Rival{Moves: r.Moves, Confidence: r.Chance})
				}
			}
		}
	}
}

// tellOutcome reports a committed position that ends the game, or in which a player could claim a result.
func (t *Tracker) tellOutcome() {
	outcome := t.Game().Outcome()
	if e := (Event{Kind: EventGameOver, Outcome: outcome, why: msg.Textf("%v", outcome)}); t.decide(outcome) {
		t.note(e)
	} else if e.Kind = EventAdvice; outcome.Over() && !ends(outcome) && outcome != t.advised {
		t.note(e)
	}
	t.advised = outcome
}

// ends reports whether an outcome needs no claim.
func ends(outcome xiangqi.Outcome) bool {
	return slices.Contains([]xiangqi.Reason{xiangqi.Checkmate, xiangqi.Stalemate, xiangqi.GeneralCaptured}, outcome.Reason)
}

// decide reports whether the committed position has an outcome that ends the game, and if so makes it the
// result of a game in play. A position that no game reaches has none.
func (t *Tracker) decide(outcome xiangqi.Outcome) bool {
	judged := t.committed.Step
	if outcome.Reason == xiangqi.GeneralCaptured && judged.IsMove() {
		judged = judged.Prev // a check was ignored there, which is all that may be wrong with it
	}
	if pos := judged.After; !ends(outcome) || pos.Validate() != nil && (judged == t.committed.Step || !standing(pos)) {
		return false
	}
	if winner, ok := outcome.Result.Winner(); ok && !t.sheet().Over() && !t.committed.GoingOver {
		t.sheet().Decide(winner)
	}
	return true
}

// standing reports whether every piece is on a point where it can stand.
func standing(pos xiangqi.Position) bool {
	for sq, piece := range pos.Placement() {
		if piece != xiangqi.NoPiece && !piece.CanStand(xiangqi.Square(sq)) {
			return false
		}
	}
	return true
}
