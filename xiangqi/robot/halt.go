package robot

import (
	"image"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/vision"
)

// ErrNotHalted reports that there is no halt to end.
var ErrNotHalted = msg.New("the arm is not halted")

// Counts of frames.
const (
	clearAfter   = 3  // in a row without a cause, to end a halt: a hand can blend in for one
	followEvery  = 3  // at rest, before the board is looked for where it may have slid
	lingering    = 15 // at rest, after an order whose arm was never seen
	surveyAfter  = 10 // at rest, in which the tracker has had its say
	dismissEvery = 12 // at rest, before a reading may overrule the guard
)

// A stop is what a Player knows about halting its arm.
type stop struct {
	guard  *guard // nil while the arm has no work
	habits *habits
	board  vision.Board // where a person has said that the board may lie, in place of the rig's
	halt   Event        // that stands, if its Kind is not 0
	calm   int          // frames since it last had a cause
}

// Working reports whether an arm may be on the move: steps have been asked for, and are not verified yet.
func (p *Player) Working() bool { return p.stop.guard != nil }

// Handling reports whether the arm is moving the person's pieces, as it does to set them up and
// in a capture. Feed the tracker no frames meanwhile, or it may take one that falls for the person's move.
// It ends with the first halt, since a person may then have moved too.
func (p *Player) Handling() bool {
	r := p.reply
	return p.arranging != nil || r != nil && r.capturing && p.stop.guard != nil && (p.stop.guard.came || r.last.Kind == EventMisplaced)
}

// TakeOver makes p the successor of a player of another tracker or side, from which it
// inherits the tray, and the watch over an arm that may still be at work.
func (p *Player) TakeOver(old *Player) { p.store, p.stop = old.store, old.stop }

// Resume is a person's word that a halt is for nothing: what is over the board is the arm, or it is
// the camera that has moved. An [EventClear] follows with the next frames. The error is [ErrNotHalted].
func (p *Player) Resume() error {
	s := p.stop
	switch s.halt.Code {
	case "":
		return ErrNotHalted
	case CodeDrift:
		s.board = s.guard.board
	case CodeIntruder:
		s.guard.vouch()
	default:
		s.guard.absorb(s.guard.shown, 1)
	}
	return nil
}

// order readies the event's steps, which were planned on v, and returns it after any halt that must come first.
func (p *Player) order(v *view, e Event) []Event {
	if len(e.Steps)+len(e.Repair) == 0 {
		return []Event{e}
	}
	e.Pieces = v.obstacles(p.store.tray)
	p.store.plan(v, e.Steps, e.Repair)
	if p.opts.Rig.Size.IsZero() {
		return []Event{e}
	}
	p.stop.guard = newGuard(p.opts.Rig, p.opts.Person, v, slices.Concat(e.Steps, e.Repair), p.stop.habits)
	p.stop.guard.watch(v.picture)
	return append(p.judge(), e)
}

// busy reports whether the guard sees anything over the board, which a reading may miss.
func (p *Player) busy() bool { return p.stop.guard != nil && p.stop.guard.busy() }

// watch shows the guard a frame.
func (p *Player) watch(img image.Image) []Event {
	s, g := p.stop, p.stop.guard
	if g == nil || img == nil {
		return nil
	}
	swamped := g.swamped
	g.watch(img)
	switch stuck := s.halt.Kind != 0 || g.busy(); {
	case g.swamped && !swamped, stuck && g.still%dismissEvery == followEvery, img.Bounds() != g.bounds:
		g.follow(img)
	case stuck && g.still%dismissEvery == dismissEvery-1:
		if v, err := look(p.opts.Rig, g.board, img); err == nil {
			g.dismiss(v, s.halt.Kind == 0 && p.workOver())
		}
	}
	told := p.judge()
	// An arm that has not come yet may be on its way, although its order is void.
	if p.reply == nil && p.arranging == nil && !g.busy() && (g.came || g.still >= lingering) {
		// With no work left, a board that has slid stops nothing.
		told, s.guard = append(told, s.release()...), nil
	}
	return told
}

// judge tells a halt that begins, has another cause or ends.
func (p *Player) judge() []Event {
	s, g := p.stop, p.stop.guard
	e := Event{Kind: EventHalt, Drift: p.opts.Rig.Drift(g.board, g.bounds)}
	drift := e.Drift.Cells
	if !s.board.IsZero() {
		drift = min(drift, (&vision.Rig{Board: s.board}).Drift(g.board, g.bounds).Cells)
	}
	switch {
	case g.swamped:
		e.explain(CodeCovered, msg.Textf("the board is hidden, or has moved"))
	case g.intruders.Count() > 0:
		e.Points = g.points()
		e.explain(CodeIntruder, msg.Textf("something other than the arm is over the board"))
	case drift > MaxMiss && !p.opts.Rig.Arm.IsZero():
		e.explain(CodeDrift, msg.Textf("the board lies %.1f cells from where it was calibrated: put it back, or resume if only the camera moved", drift))
	default:
		if s.calm++; s.calm < clearAfter {
			return nil
		}
		return s.release()
	}
	if s.calm = 0; e.Code == s.halt.Code {
		return nil
	}
	if e.Ply = p.plies; p.reply != nil {
		e.Move, e.Before, e.Ply, p.reply.capturing = p.reply.Move, p.reply.Before, p.reply.Ply, false
	}
	s.halt = e
	return []Event{e}
}

func (s *stop) release() []Event {
	halt := s.halt
	if s.halt = (Event{}); halt.Kind == 0 {
		return nil
	}
	return []Event{{Kind: EventClear, Move: halt.Move, Before: halt.Before, Ply: halt.Ply}}
}

// workOver reports whether the arm should have left: the reply is played, or a driver has asked for new steps.
func (p *Player) workOver() bool {
	if a := p.arranging; a != nil {
		return a.due
	}
	return p.reply == nil || p.reply.played || p.due
}

// rested reports whether the board has just been clear and still for long enough to be surveyed, or a retry asks for that.
func (p *Player) rested() bool {
	g := p.stop.guard
	return g != nil && !g.busy() && (g.still%surveyAfter == surveyAfter-1 || g.still == 1 && p.Handling() || p.due && p.reply.last.Code == "")
}
