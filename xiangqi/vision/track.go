package vision

import (
	"image"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// TrackerOptions are the options of [NewTracker]. Nil means the defaults.
type TrackerOptions struct {
	// Board is where the board lies in the first frame. By default it is found.
	Board Board
	// Near chooses, of several boards in view, the one nearest to this pixel. The default
	// is the largest that is not drawn on the screen.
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
	slow   int           // how many frames in a row have come a second or more apart
	events []Event       // of the call in progress
	latest image.Image   // a copy of the last frame, if Flush or Debug needs one

	finder   finder
	observer *evidence.Observer // nil until a board has been found
	entry    evidence.Entry     // the log's last
	gallery  evidence.Gallery
	decoder  *decode.Decoder

	sheets []*scoresheet.Sheet
	// told is the last action that events have reported, and committed the last that is in the sheets.
	told, committed *decode.Action
	toldAt          time.Duration
	started         bool            // an event has said so
	differs         bool            // the board did not quite show the given position, and no ply has been committed since
	advised         xiangqi.Outcome // the last that could be claimed
	status          status

	compared time.Duration // by when the board will have been compared with an amended game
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
	if t.decoder != nil {
		return
	}
	if t.opts.Hold <= 0 {
		t.opts.Hold = defaultHold
	}
	o := t.opts
	sheet, opening := scoresheet.New(decode.Start(xiangqi.Start(), false)), decode.Opening{Turn: o.Turn}
	switch {
	case o.Resume != nil:
		sheet, opening.Given = scoresheet.Resume(o.Resume), true
	case o.ReadStart:
		sheet, opening.Read = scoresheet.New(decode.Start(xiangqi.Position{}, true)), true
	case o.Start != nil:
		sheet, opening.Given = scoresheet.New(decode.Start(*o.Start, false)), true
	}
	first := decode.Resume(0, 1, sheet.End())
	t.sheets, t.told, t.committed, t.finder = []*scoresheet.Sheet{sheet}, first, first, finder{given: o.Board, near: o.Near}
	t.decoder = decode.New(decode.Options{Casual: o.Casual, Hold: o.Hold}, first, opening)
}

// Feed takes the next frame of a video and its time, and returns what it brought to light. It copies
// what it keeps of img. Frames that have no time, or keep coming a second or more apart, are taken
// as photos; see [Tracker.FeedPhoto]. A single such gap in a video is a time in which play went on unseen.
func (t *Tracker) Feed(img image.Image, at time.Duration) []Event {
	const slowFrames = 3
	if t.slow++; at-t.now < time.Second {
		t.slow = 0
	}
	return t.feed(img, at, t.frames > 0 && (at == 0 || t.slow >= min(t.frames, slowFrames)))
}

// FeedPhoto is like [Tracker.Feed] for a picture that stands alone, such as one
// photo for each move. It does not wait for the board to come to rest, and commits
// a move at once unless it is in doubt.
func (t *Tracker) FeedPhoto(img image.Image, at time.Duration) []Event {
	return t.feed(img, at, true)
}

func (t *Tracker) feed(img image.Image, at time.Duration, photo bool) []Event {
	t.init()
	t.frames, t.now = t.frames+1, max(t.now, at)
	if img == nil || img.Bounds().Empty() {
		return nil
	}
	t.follow(t.observe(img, photo))
	if t.unsettled() || t.opts.Debug != nil {
		t.latest = pixels.Clone(t.latest, img)
	}
	return t.takeEvents()
}

// unsettled reports whether the last frame has points that changed and have not had a look.
func (t *Tracker) unsettled() bool { return t.entry.Busy && !t.entry.Photo }

// follow takes the next entry of the log. From here on there are no pixels.
func (t *Tracker) follow(e evidence.Entry) {
	t.entry, t.now = e, e.Time
	t.decoder.Games = t.decoder.Games[:0]
	for _, sheet := range t.sheets {
		t.decoder.Games = append(t.decoder.Games, decode.Game{End: sheet.End(), Over: sheet.Over()})
	}
	t.decoder.Observe(t.gallery.Price(&e))
	t.report(false)
	if d := t.decoder; d.Begun() && !d.Astray() && !e.Busy && d.Best().Is(t.committed) {
		t.gallery.Learn(d.Standing())
	}
}

// Flush looks at the last frame without waiting for more, and commits all that it
// has seen. Call it at the end of a source. More frames may follow.
func (t *Tracker) Flush() []Event {
	if t.init(); t.unsettled() && t.latest != nil {
		t.follow(t.observer.Observe(t.latest, t.now, false, true))
	}
	t.decoder.Conclude()
	t.report(true)
	return t.takeEvents()
}

// Board returns where the board was last seen, or the zero Board.
func (t *Tracker) Board() Board {
	switch {
	case t.observer == nil:
		return t.opts.Board
	case t.decoder.Turned(t.told):
		return Board{t.observer.Lattice().HalfTurn()}
	}
	return Board{t.observer.Lattice()}
}

// Covered returns the points that a hand or some other thing hides in the latest frame.
func (t *Tracker) Covered() []xiangqi.Square {
	t.init()
	return t.squares(t.entry.Covered).List()
}

// Position returns the position after the last committed move. While the
// players go over a game, it is the one on the board.
func (t *Tracker) Position() xiangqi.Position {
	t.init()
	return t.committed.Step.After
}

// Game returns the committed moves that lead to [Tracker.Position] from the game's
// start, or from its last set-up. The caller may change it.
func (t *Tracker) Game() *xiangqi.Game {
	t.init()
	return scoresheet.Game(t.committed.Step, t.opts.Casual)
}

// Records returns the record of each game so far, with the committed moves and the doubt about them. A
// game keeps its index, and later frames may improve its last plies. Each call returns new Games.
func (t *Tracker) Records() []*record.Game {
	t.init()
	games := make([]*record.Game, len(t.sheets))
	for i, sheet := range t.sheets {
		games[i] = sheet.Record()
	}
	return games
}

// Current returns the index in [Tracker.Records] of the game on the board. It
// is the last, unless a video has cut to another board and back.
func (t *Tracker) Current() int {
	t.init()
	return t.committed.Game
}

func (t *Tracker) emit(e Event) {
	if e.Code == "" {
		e.Code = EventCode(e.Kind.String())
	}
	e.Frame, e.Time, e.Game, e.Reason = max(0, t.frames-1), t.now, t.committed.Game, e.why.String()
	t.events = append(t.events, e)
}

// note emits an event that leaves the game as it is.
func (t *Tracker) note(e Event) {
	e.Ply, e.Position = t.told.Step.Ply, t.told.Step.After
	t.emit(e)
}

// takeEvents ends a call.
func (t *Tracker) takeEvents() []Event {
	events := t.events
	t.events = nil
	if t.opts.Debug != nil && t.latest != nil {
		for _, e := range events {
			t.opts.Debug(eventStage(e), drawEvent(t.Board(), t.latest, e))
		}
	}
	return events
}
