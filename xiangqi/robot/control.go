package robot

import (
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

// ErrNotDue reports that the engine's side is not to move.
var ErrNotDue = msg.New("no reply is due")

// Pending returns the latest event of the reply that has been chosen and not yet
// played, if there is one. Its Kind is 0 until the reply has been announced.
// Keep its Move, and give it to [Player.SetReply] after a restart.
func (p *Player) Pending() (Event, bool) {
	switch r := p.reply; {
	case r == nil || r.played:
		return Event{}, false
	case r.last.Kind == 0:
		return r.Event, true
	default:
		return r.last, true
	}
}

// Faults returns the faults that have been reported and were still there at the last look.
func (p *Player) Faults() []Fault { return slices.Clone(p.inspection.faults) }

// Retry asks for the pending reply again, or for a new one if there is none, with the
// next frame that shows the whole board clear. Steps that it shows to be done are left out.
// During [Player.Arrange] it asks for the steps that remain of that. Its error wraps [ErrNotDue].
func (p *Player) Retry() error {
	if a := p.arranging; a != nil {
		a.due, p.inspection.throttle = true, throttle{}
		if a.last.Steps == nil { // a person asks
			a.rounds, p.store.failed = 0, [len(Tray{})]int{}
		}
		return nil
	}
	if err := p.engineToMove(); err != nil {
		return err
	}
	p.inspection.verified = Event{}
	if p.due, p.inspection.throttle = true, (throttle{}); p.reply != nil {
		p.reply.last.Code = "" // so that a reply which still has to wait says so again
	}
	return nil
}

// SetReply makes m the reply, to be asked for with the next frame, and cancels any other.
// Its error is an [*xiangqi.IllegalMoveError], or wraps [ErrNotDue].
func (p *Player) SetReply(m xiangqi.Move) ([]Event, error) {
	pos := p.tracker.Position()
	if err := p.engineToMove(); err != nil {
		return nil, err
	}
	if err := pos.Check(m); err != nil {
		return nil, err
	}
	var told []Event
	if p.reply == nil || p.reply.Move != m {
		told = p.drop(CodeWithdrawn, msg.Textf("the reply is now %v", m))
		p.reply = &reply{Event: Event{Move: m, Before: pos, Ply: p.plies + 1}, begun: true}
	}
	return told, p.Retry()
}

// Cancel withdraws the pending reply or arrangement, if there is one. The player then waits for the person's next move, or for [Player.Retry].
func (p *Player) Cancel() []Event {
	p.due, p.inspection.faults = false, nil
	if a := p.arranging; a != nil {
		e := Event{Kind: EventCancelled, Position: a.target}
		e.explain(CodeWithdrawn, msg.Textf("setting up was called off"))
		p.arranging = nil
		return []Event{e}
	}
	return p.drop(CodeWithdrawn, msg.Textf("the reply was withdrawn"))
}

func (p *Player) engineToMove() error {
	switch pos := p.tracker.Position(); {
	case p.arranging != nil:
		return msg.Errorf("%w: the pieces are being set up", ErrNotDue)
	case currentGame(p.tracker).Result != record.Unknown:
		return msg.Errorf("%w: the game is over", ErrNotDue)
	case pos.Turn() == p.opts.Person:
		return msg.Errorf("%w: it is the turn of %v", ErrNotDue, pos.Turn())
	case pos.Placement() != p.shown:
		return msg.Errorf("%w: the board shows a move that is not in the game yet", ErrNotDue)
	}
	return nil
}
