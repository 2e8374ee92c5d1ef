package vision

import (
	"image"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/motion"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// TrackerOptions are the options of [NewTracker]. Nil means the defaults.
type TrackerOptions struct {
	// Board is where the board lies in the first frame. By default it is found.
	Board Board
	// Near chooses, of several boards in view, the one nearest to this pixel.
	Near *r2.Vec
	// Start is the position in the first frame, or a few plies before it. The default is
	// [xiangqi.Start] if the board shows that; a game under way is read as it stands.
	Start *xiangqi.Position
	// ReadStart reads the position from the first clear frame whatever it
	// shows, and takes the side to move from the first move.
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

// defaultHold is longer than a player pauses while sliding a piece on, and too short to keep an opponent waiting.
const defaultHold = 600 * time.Millisecond

// A Tracker follows the games on a board through the frames of a camera, a video or a
// run of photos, and keeps their records. docs/tracking.md explains how.
//
// It commits a move only on having seen it, or a later one, uncovered and at rest. Plies
// that the players step back become variations. When they put the pieces back, the game
// ends and the next move starts another.
//
// Memory grows only with the moves recorded. The zero Tracker has the default
// options. A Tracker is not safe for concurrent use.
type Tracker struct {
	opts TrackerOptions

	frames int           // fed so far
	now    time.Duration // the last frame's time
	photo  bool          // the last frame stands alone
	events []Event       // of the call in progress

	gate    motion.Gate
	backlog motion.Backlog
	board   Board
	retry   retry

	main      track
	tentative *tentative
	replayed  decode.Beam // main's beam taken through the backlog so far, or nil
	decoded   decode.Beam // and through the last frame that was examined
	status    status

	rereading    bool // the game goes on, and its board is being read as at a start
	expectsStart bool // the sheet's position was given, and is not to be read from the board
	finished     []*scoresheet.Sheet
	sheet        *scoresheet.Sheet  // the committed steps of the current game
	pending      []scoresheet.Entry // those that have only been reported
	lastChange   time.Duration      // of the sheet
	advised      xiangqi.Outcome    // the last that could be claimed
}

// NewTracker returns a tracker that has seen nothing yet.
func NewTracker(opts *TrackerOptions) *Tracker {
	t := new(Tracker)
	if opts != nil {
		t.opts = *opts
	}
	t.init()
	return t
}

// init makes the zero Tracker ready.
func (t *Tracker) init() {
	if t.sheet != nil {
		return
	}
	if t.opts.Hold <= 0 {
		t.opts.Hold = defaultHold
	}
	switch o := t.opts; {
	case o.Resume != nil:
		t.sheet, t.expectsStart = scoresheet.Resume(o.Resume), true
	case o.ReadStart:
		t.sheet = scoresheet.New(decode.Start(xiangqi.Position{}, true))
	case o.Start != nil:
		t.sheet, t.expectsStart = scoresheet.New(decode.Start(*o.Start, false)), true
	default:
		t.sheet = scoresheet.New(decode.Start(xiangqi.Start(), false))
	}
	t.board = t.opts.Board
	t.setBeam(decode.NewBeam(t.sheet.Board()))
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
	t.init()
	t.frames, t.now, t.photo = t.frames+1, max(t.now, at), photo
	if img == nil || img.Bounds().Empty() {
		return nil
	}
	t.gate.Observe(img, t.now)
	if !photo {
		t.backlog.Add(img, &t.gate)
	}
	if photo || t.gate.Due() || t.dueAgain() {
		t.examine(t.present(img))
	}
	t.report()
	return t.takeEvents(img)
}

// Flush looks at the last frame without waiting for more, and commits all that it
// has seen. Call it at the end of a source. More frames may follow.
func (t *Tracker) Flush() []Event {
	t.init()
	var img image.Image
	if !t.gate.Unexamined.Empty() || t.status.recheck > 0 {
		img = t.backlog.Latest()
	}
	if img != nil {
		f := t.present(img)
		f.Moving = points.Set{} // there is no next frame to tell what still moves
		t.examine(f)
	}
	t.settleTentative()
	t.announce(true)
	t.commit(len(t.pending))
	return t.takeEvents(img)
}

// Board returns where the board was last seen, or the zero Board.
func (t *Tracker) Board() Board { return t.board }

// Position returns the position after the last committed move. While the
// players go over a game, it is the one on the board.
func (t *Tracker) Position() xiangqi.Position {
	t.init()
	return t.sheet.Board().After
}

// Game returns the committed moves that lead to [Tracker.Position] from the game's
// start, or from its last set-up. The caller may change it.
func (t *Tracker) Game() *xiangqi.Game {
	t.init()
	return t.sheet.Game(t.opts.Casual)
}

// Records returns the record of each game so far, of which the last is the current
// one. They hold the committed moves, each with its time and any
// doubt. Each call returns new Games.
func (t *Tracker) Records() []*record.Game {
	t.init()
	var games []*record.Game
	for _, sheet := range t.finished {
		games = append(games, sheet.Record())
	}
	return append(games, t.sheet.Record())
}

func (t *Tracker) emit(e Event) {
	if e.Code == "" {
		e.Code = EventCode(e.Kind.String())
	}
	e.Frame, e.Time = max(0, t.frames-1), t.now
	t.events = append(t.events, e)
}

// note emits an event that leaves the game as it is.
func (t *Tracker) note(e Event) {
	e.Ply, e.Position = t.reported().Ply, t.reported().After
	t.emit(e)
}

// takeEvents ends a call, whose frame was img if it had one.
func (t *Tracker) takeEvents(img image.Image) []Event {
	events := t.events
	t.events = nil
	if img == nil && t.main.reference != nil {
		img = t.main.reference.Image
	}
	if t.opts.Debug != nil && img != nil {
		for _, e := range events {
			t.opts.Debug(eventStage(e), drawEvent(t.board, img, e))
		}
	}
	return events
}
