package robot

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/vision"
)

// Options are the options of [NewPlayer]. Nil means the defaults.
type Options struct {
	// Person is the side that the person plays; the engine has the other.
	Person xiangqi.Side
	// Rig gives the steps their millimetres and arm coordinates.
	Rig *vision.Rig
	// Search limits the engine.
	Search *engine.SearchOptions
}

// A Player answers the moves that a tracker sees.
//
// It replies to a move once that is committed, nothing else is happening on the
// board and no hand is over it. It then watches for the reply. If something else
// is played, it says so and asks for nothing more until a person has dealt with it:
//   - if the piece is moved on to the right point, the reply is verified;
//   - if it is put back, the reply is asked for again;
//   - if the person plays on, the game goes on from what is on the board.
//
// When a reply that was verified is taken back, the Player waits, so that the
// person can take back their own move too.
type Player struct {
	tracker *vision.Tracker
	engine  engine.Engine
	opts    Options

	shown xiangqi.Placement // with the moves that are not committed yet
	plies int               // committed
	due   bool              // something has happened that may call for a reply
	reply *reply            // chosen, and not yet seen on the board
}

// A reply is the engine's move and how far it has got.
type reply struct {
	Event              // what all its events share
	last     EventKind // the latest of them, or 0
	mistaken xiangqi.Placement
}

func (r *reply) event(kind EventKind) Event {
	e := r.Event
	e.Kind, r.last = kind, kind
	return e
}

func (r *reply) asked() bool { return r.last == EventReply || r.last == EventMisplaced }

// NewPlayer returns a player of the game that tracker follows. It reads the tracker and never changes it.
func NewPlayer(tracker *vision.Tracker, e engine.Engine, opts *Options) *Player {
	p := &Player{tracker: tracker, engine: e}
	if opts != nil {
		p.opts = *opts
	}
	if p.opts.Rig == nil {
		p.opts.Rig = new(vision.Rig)
	}
	return p
}

// Observe takes each frame with the events that the tracker gave for it, even if
// there are none, and returns what the player has to tell. It returns at once
// unless the engine has to think. With a nil img, as for the events of
// [vision.Tracker.Flush], it checks a reply but asks for no new one.
//
// An error is that of the engine, of measuring or of ctx. The events before it
// are returned with it, and the next call tries again.
func (p *Player) Observe(ctx context.Context, img image.Image, events []vision.Event) ([]Event, error) {
	var told []Event
	for _, e := range events {
		if p.reply != nil && p.reply.asked() {
			told = append(told, p.check(e, img)...)
		}
		p.follow(e)
	}
	if !p.due || img == nil || p.shown != p.tracker.Position().Placement() {
		return told, nil
	}
	if err := p.think(ctx); err != nil || !p.due {
		return told, err
	}
	asked, err := p.ask(img)
	return append(told, asked...), err
}

// follow keeps up with the game.
func (p *Player) follow(e vision.Event) {
	switch e.Kind {
	case vision.EventStart, vision.EventSetUp:
		p.shown, p.plies, p.due, p.reply = e.Position.Placement(), e.Ply, true, nil
	case vision.EventIllegal:
		p.shown = e.Position.Placement()
	case vision.EventMove:
		if e.Status != vision.Committed {
			p.shown = e.Position.Placement()
			return
		}
		p.plies = e.Ply
		if e.Before.At(e.Move.From).Side() == p.opts.Person {
			p.due, p.reply = true, nil
		}
	case vision.EventTakeback:
		p.shown, p.due = e.Position.Placement(), true
		if e.Move == (xiangqi.Move{}) || e.Ply > p.plies {
			return // a set-up, or an illegal move that was never in the game
		}
		if p.plies = e.Ply - 1; p.reply != nil && p.reply.Ply > e.Ply {
			p.reply = nil
		}
		p.due = p.reply != nil || e.Before.At(e.Move.From).Side() == p.opts.Person
	case vision.EventGameOver:
		p.due = false
	default:
	}
}

// check holds an event against the reply that was asked for.
func (p *Player) check(e vision.Event, img image.Image) []Event {
	r := p.reply
	after := r.Before.Force(r.Move).Placement()
	switch seen := e.Position.Placement(); {
	case e.Kind == vision.EventUnclear:
		// The arm may leave the board for a while to discard a captured piece.
		discarding := r.Before.At(r.Move.To) != xiangqi.NoPiece && slices.Equal(e.Points, []xiangqi.Square{r.Move.To})
		if r.last == EventMisplaced || discarding {
			return nil
		}
		miss := r.event(EventMisplaced)
		miss.Points, miss.Reason = e.Points, fmt.Sprintf("the reply is %v, but the board changed in a way that no move explains", r.Move)
		return []Event{miss}

	case e.Kind == vision.EventTakeback && seen == after && p.tracker.Position().Placement() == after:
		p.reply = nil
		return []Event{p.verified(r, img)}

	case e.Status != vision.Committed && e.Kind != vision.EventIllegal && e.Kind != vision.EventSetUp:
		return nil

	case seen == after && r.last == EventMisplaced && p.shown == r.mistaken:
		return nil // the piece only passed through the right point

	case seen == after:
		p.due, p.reply = false, nil
		return []Event{p.verified(r, img)}

	case r.last == EventMisplaced && (seen == r.mistaken || e.Before.At(e.Move.From).Side() == p.opts.Person):
		return nil // it has been said, or the person plays on

	default:
		miss := r.event(EventMisplaced)
		miss.Seen, r.mistaken = e.Move, seen
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			if seen[sq] != after[sq] {
				miss.Points = append(miss.Points, sq)
			}
		}
		miss.Reason = fmt.Sprintf("the reply is %v, but %v was played", r.Move, e.Move)
		if e.Kind == vision.EventSetUp {
			miss.Reason = fmt.Sprintf("the reply is %v, but the pieces were rearranged", r.Move)
		}
		return []Event{miss}
	}
}

func (p *Player) verified(r *reply, img image.Image) Event {
	e := r.event(EventVerified)
	if img == nil || p.opts.Rig.Size.IsZero() {
		return e
	}
	// The offset is a courtesy: the reply stands even if it cannot be measured.
	if v, err := look(p.opts.Rig, p.tracker.Board(), img); err == nil {
		if centre, measured, _ := v.centre(r.Move.To); measured {
			e.Offset, e.Measured = r2.Norm(r2.Sub(centre, v.size().Point(r.Move.To))), true
		}
	}
	return e
}

// think makes sure of a reply to the position, or finds that none is due.
func (p *Player) think(ctx context.Context) error {
	game := p.tracker.Game()
	pos := game.Position()
	if pos.Turn() == p.opts.Person {
		p.due = false
		return nil
	}
	if p.reply != nil && p.reply.Before.Placement() == pos.Placement() {
		return nil
	}
	result, err := p.engine.Search(ctx, game, p.opts.Search)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, engine.ErrNoMove):
		p.due = false
		return nil
	case err == nil:
		err = pos.Check(result.Move)
	}
	if err != nil {
		return fmt.Errorf("engine: %w", err)
	}
	p.reply = &reply{Event: Event{Move: result.Move, Before: pos, Ply: p.plies + 1, Search: result}}
	return nil
}

// ask gives the reply's steps, unless something is over the board.
func (p *Player) ask(img image.Image) ([]Event, error) {
	r := p.reply
	v, err := look(p.opts.Rig, p.tracker.Board(), img)
	if err != nil {
		return nil, err
	}
	if covered := v.inTheWay(r.Move); covered != nil {
		if r.last == EventWaiting {
			return nil, nil
		}
		e := r.event(EventWaiting)
		e.Points, e.Reason = covered, "the reply waits until the board is clear"
		return []Event{e}, nil
	}
	steps, err := v.steps(r.Before, r.Move)
	if err != nil {
		return nil, err
	}
	e := r.event(EventReply)
	e.Steps, e.Drift, p.due = steps, v.drift, false
	return []Event{e}, nil
}
