package vision

import (
	"image"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

// TrackerOptions are the options of [NewTracker]. Nil means the defaults.
type TrackerOptions struct {
	// Board is where the board lies in the first frame. By default it is found.
	Board Board
	// Near chooses, of several boards in view, the one nearest to this pixel.
	Near *r2.Vec
	// Start is the position in the first frame. The default is [xiangqi.Start].
	Start *xiangqi.Position
	// ReadStart reads the position from the first clear frame instead, and takes
	// the side to move from the first move.
	ReadStart bool
	// Turn is the side to move in a position that is read from the first frame.
	Turn *xiangqi.Side
	// Resume is a record to go on with, in place of Start. It is not modified.
	Resume *record.Game
	// Set, from [Learn], helps whenever a whole position has to be read.
	Set *PieceSet

	// Casual accepts a move out of turn, or one that leaves the general exposed.
	Casual bool
	// Hold is how long a piece must rest before its move is committed. The default
	// is 0.6 seconds. One that fingers seem to touch must rest for at least four.
	Hold time.Duration

	// Comment, if set, is called as each move is committed. What it returns, such as
	// the move's time, joins the move's comment in the record.
	Comment func(Event) string

	// Debug, if set, is given the annotated frame of each event.
	Debug func(stage string, picture image.Image)
}

// A Tracker follows a game through the frames of a camera, a video or a run of
// photos, and keeps its record.
//
// It glances at every frame, and looks properly only when the board has changed
// and come to rest. Each look is compared with the last frame in which the whole
// board was clear. Several readings of the game stay alive, and later frames decide
// between them. Where no move explains a frame, it goes back through the frames
// that it passed over, searches several plies deep, and at last reads the position
// afresh.
//
// Memory grows only with the moves recorded. A Tracker is not safe for concurrent use.
type Tracker struct {
	opts TrackerOptions

	frames int           // fed so far
	now    time.Duration // the last frame's time
	events []Event       // of the call in progress

	glancer        *glancer
	latest, judged glance // at the last frame, and at the last that was looked at
	accepted       glance // at the reference picture
	judgedAt       time.Duration
	stillSince     time.Duration // when something last moved
	unjudgedSince  time.Duration // when the board last looked as it was judged
	backlog        backlog

	board  Board
	main   thread
	aside  *thread // from a position that no moves led to, until play goes on from it
	view   outlook
	ledger ledger
}

// NewTracker returns a tracker that has seen nothing yet.
func NewTracker(opts *TrackerOptions) *Tracker {
	t := new(Tracker)
	if opts != nil {
		t.opts = *opts
	}
	if t.opts.Hold <= 0 {
		t.opts.Hold = 600 * time.Millisecond
	}
	t.board = t.opts.Board
	switch o := t.opts; {
	case o.Resume != nil:
		t.ledger.resume(o.Resume)
	case o.ReadStart:
		t.ledger.open(firstStep(xiangqi.Position{}, true))
	case o.Start != nil:
		t.ledger.open(firstStep(*o.Start, false))
	default:
		t.ledger.open(firstStep(xiangqi.Start(), false))
	}
	t.main.lines = newBeam(t.ledger.last())
	return t
}

// Feed takes the next frame of a video and its time, and returns what it brought
// to light. It copies what it keeps of img. A frame that comes a second or more
// after the one before, or has no time, is taken as a photo; see [Tracker.FeedPhoto].
func (t *Tracker) Feed(img image.Image, at time.Duration) []Event {
	return t.feed(img, at, t.frames > 0 && (at == 0 || at-t.now >= time.Second))
}

// FeedPhoto is like [Tracker.Feed] for a picture that stands alone, such as one
// photo for each move. It does not wait for the board to come to rest, and commits
// a move at once unless it is in doubt.
func (t *Tracker) FeedPhoto(img image.Image, at time.Duration) []Event {
	return t.feed(img, at, true)
}

func (t *Tracker) feed(img image.Image, at time.Duration, photo bool) []Event {
	t.frames, t.now = t.frames+1, max(t.now, at)
	if img == nil || img.Bounds().Empty() {
		return nil
	}
	fresh := t.glancer == nil || t.glancer.bounds != img.Bounds()
	if fresh {
		t.glancer = newGlancer(t.board, img.Bounds())
	}
	previous := t.latest
	t.glancer.take(&t.latest, img)
	if moving := t.latest.changes(&previous); !moving.empty() {
		t.stillSince = t.now
	}
	switch changed := t.latest.changes(&t.judged); {
	case fresh, photo, t.secondLook(), !changed.empty() && t.due():
		t.look(img, photo)
		t.settle(&pointSet{}, photo)
	case changed.empty():
		t.backlog.clear()
		t.unjudgedSince = t.now
		t.settle(&changed, false)
	default:
		if t.stillSince == t.now || len(t.backlog.frames) == 0 {
			t.backlog.add(img, &t.latest, t.now)
		}
		t.settle(&changed, false)
	}
	return t.takeEvents(img)
}

// due reports whether a changed board has earned a look: by coming to rest, or by
// never doing so, as under a hand-held camera. What can only be a move in the making
// has to wait longer.
func (t *Tracker) due() bool {
	rest, patience := 150*time.Millisecond, 1500*time.Millisecond
	changed := t.latest.changes(&t.accepted)
	if arms := changed.arms(); len(changed.list()) == 1 || !arms.empty() {
		rest, patience = time.Second, 3*time.Second
	}
	return t.now-t.stillSince >= rest || t.now-t.unjudgedSince >= patience
}

// secondLook reports whether what was taken for an arm has just stayed still too long for that.
func (t *Tracker) secondLook() bool {
	deadline := t.stillSince + armPatience
	return t.view.trouble == EventOccluded && t.judgedAt < deadline && deadline <= t.now
}

// Flush looks at the last frame without waiting for more, and commits all that it
// has seen. Call it at the end of a source. More frames may follow.
func (t *Tracker) Flush() []Event {
	var img image.Image
	if len(t.backlog.frames) > 0 {
		img = t.backlog.pop().img
		t.look(img, true)
	}
	if t.aside != nil && t.underWay() {
		t.adoptAside()
	}
	t.announce(true)
	t.commit(len(t.ledger.entries))
	return t.takeEvents(img)
}

// Board returns where the board was last seen, or the zero Board.
func (t *Tracker) Board() Board { return t.board }

// Position returns the position after the last committed move.
func (t *Tracker) Position() xiangqi.Position { return t.ledger.positionAt(t.ledger.committed) }

// Game returns the committed moves since the game's start, or since its last
// set-up. The caller may change it.
func (t *Tracker) Game() *xiangqi.Game { return t.ledger.game(t.opts.Casual) }

// Records returns the record of each game so far, of which the last is the current
// one. They hold the committed moves, with a comment on each that is doubtful or
// against the rules. Each call returns new Games.
func (t *Tracker) Records() []*record.Game { return t.ledger.records() }

func (t *Tracker) emit(e Event) {
	if e.Code == "" {
		e.Code = EventCode(e.Kind.String())
	}
	e.Frame, e.Time = max(0, t.frames-1), t.now
	t.events = append(t.events, e)
}

// note emits an event that leaves the game as it is.
func (t *Tracker) note(e Event) {
	e.Ply, e.Position = t.ledger.plies(len(t.ledger.entries)), t.ledger.last().after
	t.emit(e)
}

// takeEvents ends a call, whose frame was img if it had one.
func (t *Tracker) takeEvents(img image.Image) []Event {
	events := t.events
	t.events = nil
	if img == nil && t.main.reference != nil {
		img = t.main.reference.img
	}
	if t.opts.Debug != nil && img != nil {
		for _, e := range events {
			t.opts.Debug(eventStage(e), drawEvent(t.board, img, e))
		}
	}
	return events
}
