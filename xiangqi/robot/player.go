package robot

import (
	"context"
	"errors"
	"image"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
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
	// Tolerance is how many millimetres from its point a reply may leave a piece and still
	// be verified. The default is [MaxMiss] of the file pitch. It needs a rig with a size.
	Tolerance float64
}

// A Player answers the moves that a tracker sees.
//
// It replies to a move once that is committed, nothing else is happening on the
// board and no hand is over it. It never asks for a piece to be picked from a point
// that it sees empty, or placed on one that it sees taken.
//
// It then watches for the reply, and verifies it when the whole board is clear, no piece
// is missing or stray, and none that has moved is off its point. Otherwise it says what
// is wrong and asks for nothing more until that has been dealt with:
//   - if the board is put right, the reply is verified;
//   - if a piece that went to the wrong point is put back, the reply is asked for again;
//   - if the person plays on, the game goes on from what is on the board.
//
// When a reply that was played is taken back, the Player waits, so that the
// person can take back their own move too.
//
// From the first step until the board is clear again it watches for anything but the arm,
// and tells an [EventHalt]. That is a courtesy of one camera, and no safety device.
type Player struct {
	tracker *vision.Tracker
	engine  engine.Engine
	opts    Options

	shown xiangqi.Placement // with the moves that are not committed yet
	plies int               // committed
	due   bool              // something has happened that may call for a reply
	reply *reply            // chosen, and not yet verified

	inspection *inspection // behind a pointer, since a Player is comparable
	store      *store
	stop       *stop
	arranging  *arrangement // nil unless the pieces are being set up
}

// An inspection is what a Player keeps between its looks at the board.
type inspection struct {
	unclear  []xiangqi.Square // the last points that the tracker could not explain
	faults   []Fault          // reported, and still there at the last look
	throttle throttle
	verified Event       // the last reply that was, unless a person has taken it back
	picture  image.Image // a copy of the last frame that came with a reply under way
}

// A reply is the engine's move and how far it has got.
type reply struct {
	Event       // what all its events share
	last  Event // the latest of them

	begun     bool              // an arm may have carried out some of its steps
	capturing bool              // one is to take a piece off, and the board has not shown that done
	before    *view             // the board when it was first asked for
	mistaken  xiangqi.Placement // after the move that was made in its place

	overlooked bool    // the last frame showed it, and the tracker does not
	played     bool    // the tracker has committed it
	inspected  bool    // the board has been looked at since
	suspected  []Fault // at that look
}

func (r *reply) after() xiangqi.Placement { return r.Before.Force(r.Move).Placement() }

func (r *reply) event(kind EventKind, code Code, why msg.Text) Event {
	e := r.Event
	e.Kind = kind
	e.explain(code, why)
	return e
}

// tell returns the events, and remembers the last as the latest news of the reply.
func (r *reply) tell(events ...Event) []Event {
	r.last = events[len(events)-1]
	return events
}

// NewPlayer returns a player of the game that tracker follows. It reads the tracker and never changes it.
func NewPlayer(tracker *vision.Tracker, e engine.Engine, opts *Options) *Player {
	p := &Player{tracker: tracker, engine: e, inspection: new(inspection), store: new(store), stop: &stop{habits: newHabits()}}
	p.shown, p.plies = tracker.Position().Placement(), len(currentGame(tracker).Moves())
	if opts != nil {
		p.opts = *opts
	}
	if p.opts.Rig == nil {
		p.opts.Rig = new(vision.Rig)
	}
	if !(p.opts.Tolerance > 0) {
		p.opts.Tolerance = MaxMiss * p.opts.Rig.Size.File
	}
	return p
}

func currentGame(tracker *vision.Tracker) *record.Game {
	games := tracker.Records()
	return games[len(games)-1]
}

// Observe takes each frame with the events that the tracker gave for it, even if
// there are none, and returns what the player has to tell. It returns at once
// unless the engine has to think. With a nil img, as for the events of
// [vision.Tracker.Flush], it checks a reply by the last frame and asks for no new one.
//
// An error is that of the engine, of measuring or of ctx. The events before it
// are returned with it, and the next call tries again.
func (p *Player) Observe(ctx context.Context, img image.Image, events []vision.Event) ([]Event, error) {
	told := p.watch(img)
	var more []Event
	var err error
	if p.arranging != nil {
		more, err = p.arrange(img)
	} else {
		more, err = p.play(ctx, img, events)
	}
	return append(told, more...), err
}

func (p *Player) play(ctx context.Context, img image.Image, events []vision.Event) ([]Event, error) {
	if img != nil && p.reply != nil {
		p.inspection.picture = pixels.Clone(p.inspection.picture, img)
	}
	if p.reply != nil {
		p.reply.overlooked = false
	}
	var told []Event
	for _, e := range events {
		if p.inspection.throttle = (throttle{}); p.reply != nil && !p.reply.played {
			told = append(told, p.check(e, img)...)
		}
		if r := p.reply; r != nil && r.played { // the captured piece is gone, whatever stands there by the next look
			p.store.settle(func(pick, _ Step) bool { return pick.Tray == 0 && pick.Square == r.Move.To })
		}
		told = append(told, p.follow(e)...)
	}
	if r := p.reply; r != nil && r.begun && !r.played && img != nil && len(events) == 0 && p.rested() {
		told = p.survey(img)
	}
	switch {
	case p.shown != p.tracker.Position().Placement():
		return told, nil
	case p.reply != nil && p.reply.played:
		if img == nil && p.reply.inspected {
			return told, nil
		}
		unclear := slices.ContainsFunc(events, func(e vision.Event) bool { return e.Kind == vision.EventUnclear })
		return append(told, p.verify(unclear)...), nil
	case !p.due || img == nil || p.tracker.Board().IsZero():
		return told, nil
	}
	if err := p.think(ctx); err != nil || !p.due {
		return told, err
	}
	asked, err := p.ask(img)
	return append(told, asked...), err
}

// follow keeps up with the game, and gives up a reply that it has left behind.
func (p *Player) follow(e vision.Event) []Event {
	r := p.reply
	switch e.Kind {
	case vision.EventStart, vision.EventSetUp:
		p.shown, p.plies, p.inspection.unclear = e.Position.Placement(), e.Ply, nil
		if r != nil && (r.played && p.shown == r.after() || !r.played && e.Position.Hash() == r.Before.Hash()) {
			p.due = r.last.Kind != EventReply
			return nil
		}
		if p.due, p.inspection.faults = true, nil; e.Kind == vision.EventStart {
			p.inspection.verified = Event{}
			return p.drop(CodeGameEnded, msg.Textf("a new game has begun"))
		}
		return p.drop(CodeRearranged, msg.Textf("the game goes on from another position"))
	case vision.EventIllegal:
		p.shown = e.Position.Placement()
	case vision.EventUnclear:
		p.inspection.unclear = e.Points
	case vision.EventMove:
		if e.Status != vision.Committed {
			p.shown = e.Position.Placement()
		} else if p.plies = e.Ply; e.Before.At(e.Move.From).Side() == p.opts.Person {
			p.due = true
			return append(p.conclude(), p.drop(CodePlayedOn, msg.Textf("the person has played on"))...)
		}
	case vision.EventTakeback:
		return p.takeBack(e)
	case vision.EventGameOver:
		if p.due = false; r != nil && !r.played {
			return p.drop(CodeGameEnded, msg.Textf("the game is over"))
		}
	default:
	}
	return nil
}

func (p *Player) takeBack(e vision.Event) (told []Event) {
	p.shown, p.due = e.Position.Placement(), true
	if e.Move == (xiangqi.Move{}) || e.Ply > p.plies {
		return nil // a set-up, or an illegal move that was never in the game
	}
	if p.plies = e.Ply - 1; e.Code != vision.CodeMisread {
		p.inspection.verified = Event{}
	}
	if r := p.reply; r != nil && (r.Ply > e.Ply || r.played && r.Ply == e.Ply) {
		told, p.inspection.faults = p.drop(CodeTakenBack, msg.Textf("the move that it answers was taken back")), nil
	}
	p.due = p.reply != nil || e.Before.At(e.Move.From).Side() == p.opts.Person
	return told
}

// drop forgets the reply, and cancels it if it was announced and has not been played.
func (p *Player) drop(code Code, why msg.Text) []Event {
	r := p.reply
	if p.reply, p.inspection.picture = nil, nil; r == nil || r.played || r.last.Kind == 0 {
		return nil
	}
	return []Event{r.event(EventCancelled, code, why)}
}

// think makes sure of a reply to the position, or finds that none is due.
func (p *Player) think(ctx context.Context) error {
	game := p.tracker.Game()
	pos := game.Position()
	if p.reply != nil && p.reply.Before.Hash() == pos.Hash() {
		return nil
	}
	// A tracker that doubts a verified reply must not have the arm play it twice.
	if done := p.inspection.verified; p.engineToMove() != nil || done.Ply == p.plies+1 && done.Before.Hash() == pos.Hash() {
		p.due = false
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
		return msg.Errorf("engine: %w", err)
	}
	p.reply = &reply{Event: Event{Move: result.Move, Before: pos, Ply: p.plies + 1, Search: result}}
	return nil
}

// ask gives the reply's steps, unless the board is not fit for them.
func (p *Player) ask(img image.Image) ([]Event, error) {
	if !p.inspection.throttle.admits(p.tracker.Board(), img) {
		return nil, nil
	}
	v, err := look(p.opts.Rig, p.tracker.Board(), img)
	if err != nil {
		return nil, err
	}
	r := p.reply
	e := r.event(EventWaiting, CodeCovered, msg.Textf("the reply waits until the board is clear"))
	if e.Points = v.inTheWay(r.Move); e.Points == nil && !p.busy() {
		pieces := v.identify(p.shown, p.shown)
		p.store.see(pieces)
		faults := v.differences(pieces, p.shown)
		blocking := slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool { return !p.blocks(f) })
		if len(blocking) == 0 {
			return p.give(v, faults), nil
		}
		e.blame(blocking)
		e.explain(e.Code, msg.Textf("the reply waits: %v", e.why))
		e.Repair, p.inspection.faults = v.mend(blocking), blocking
	}
	if r.last.Kind == EventWaiting && r.last.Code == e.Code {
		return nil, nil
	}
	return r.tell(p.order(v, e)...), nil
}

// give asks for the reply's steps, on a board whose faults do not hinder them.
func (p *Player) give(v *view, faults []Fault) []Event {
	r := p.reply
	// What neither the tracker nor an earlier look bears out is taken for a misreading.
	p.inspection.faults = slices.DeleteFunc(faults, func(f Fault) bool { return f.Square == r.Move.To || !p.borneOut(f) })
	e := r.event(EventReply, "", msg.Text{})
	e.Steps, e.Drift = v.steps(r.Before, r.Move), v.drift
	e.Faults, e.Repair = p.inspection.faults, v.mend(p.inspection.faults)
	r.capturing = e.Steps[1].Action == Discard && !p.opts.Rig.Arm.IsZero()
	if p.due, r.begun = false, true; r.before == nil {
		r.before = v
	}
	return r.tell(p.order(v, e)...)
}

// blocks reports whether a fault keeps the reply from being made. A captured piece may be gone
// already, but only the picture's word for that is not enough to put another in its place.
func (p *Player) blocks(f Fault) bool {
	r := p.reply
	if f.Square == r.Move.To && f.Code == CodeMissingPiece {
		return !r.begun && !slices.Contains(p.inspection.unclear, f.Square)
	}
	return f.Square == r.Move.From || f.Square == r.Move.To
}

func (p *Player) borneOut(f Fault) bool {
	return slices.Contains(p.inspection.unclear, f.Square) || slices.ContainsFunc(p.inspection.faults, f.same)
}
