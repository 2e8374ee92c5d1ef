package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

var (
	// ErrNoGame reports that no game has been seen.
	ErrNoGame = errors.New("no game was seen")
	// ErrClosed reports the use of a table after [Table.Close].
	ErrClosed = errors.New("the table is closed")
)

// Options are the options of [Open]. Nil means the defaults.
type Options struct {
	// Tracker adjusts how the board is watched. The table sets its Resume and Comment.
	Tracker vision.TrackerOptions
	// Rig gives the board's place, the pieces' looks, and the millimetres of replies.
	Rig *vision.Rig
	// Locate, if set, finds the board in place of the rig or the tracker. It is
	// given each frame for as long as its error is [vision.ErrNoBoard].
	Locate func(image.Image) (vision.Board, error)

	// Output is the file that holds the record, or a folder that gets a file for each game, as for
	// [record.OpenFile]. The record is saved before the events that changed it are told.
	Output string
	// File adjusts the output, and its Notation is that of the events too. The table sets its Warn.
	File record.FileOptions
	// Tags are given to every game that is played. Date and Round are set unless they are among them.
	Tags record.Tags
	// GameTags are given to single games, by their number among [Table.Games].
	GameTags map[int]record.Tags
	// Translate, if set, rewrites each comment before it goes into the record.
	Translate func(comment string) string

	// Engine answers the person's moves: from the start with Play, and otherwise after a [VerbEngine].
	Engine engine.Engine
	Play   bool
	// Robot adjusts the replies. Its Rig defaults to the table's.
	Robot robot.Options

	// KeepPicture keeps a copy of the latest frame for [Table.Picture].
	KeepPicture bool
	// Heartbeat, if above 0, is the longest time between two heartbeat events,
	// both by the clock and by the times of the frames.
	Heartbeat time.Duration
	// OnEvent is told each event, in order and one at a time, and holds up the table
	// meanwhile. Of the table's methods it may call only State, Games and Picture.
	OnEvent func(Event)

	board int // its number in a Room
}

// A Table is one board at work.
type Table struct {
	opts    Options
	closed  atomic.Bool
	state   atomic.Pointer[State]
	quit    atomic.Bool // it has been told to
	heart   heart
	picture lastFrame

	telling sync.Mutex // held during OnEvent; taken after mu
	ended   bool       // nothing more is told

	mu      sync.Mutex
	tracker *vision.Tracker
	locate  func(image.Image) (vision.Board, error) // nil once the tracker can be fed
	early   []edit                                  // made while locate was set, for the tracker that follows it
	window  image.Rectangle                         // in a Room, the part of each frame that the tracker sees
	pending []vision.Event                          // the moves that are not committed
	plies   int                                     // committed, on the line that the board shows
	epoch   time.Duration                           // when the source began, in the tracker's time
	now     time.Duration                           // of the latest frame, likewise
	flushed bool
	edited  bool // a command has changed a resumed game

	opponent opponent
	notes    notes
	output   output
	tally    tally
}

// Open returns a table that has seen nothing yet. It finds at once whatever would keep the
// record from being saved, and writes nothing until a game is played. Call [Table.Close] in the end.
func Open(opts *Options) (*Table, error) {
	t := new(Table)
	if opts != nil {
		t.opts = *opts
	}
	o := &t.opts
	if start, turn := o.Tracker.Start, o.Tracker.Turn; start != nil && turn != nil {
		o.Tracker.Start = new(start.WithTurn(*turn))
	}
	if o.Play && o.Engine == nil {
		return nil, errors.New("there is no engine to play")
	}
	o.Rig = cmp.Or(o.Rig, o.Robot.Rig, new(vision.Rig))
	o.Robot.Rig, o.Tracker.Set = cmp.Or(o.Robot.Rig, o.Rig), cmp.Or(o.Tracker.Set, o.Rig.Set)
	if t.locate = o.Locate; t.locate == nil && !o.Rig.Board.IsZero() && o.Tracker.Board.IsZero() {
		t.locate = func(img image.Image) (vision.Board, error) {
			return o.Rig.Locate(img, &vision.LocateOptions{Near: o.Tracker.Near})
		}
	}
	earlier, resumed, err := t.output.open(o.Output, o.File)
	if err != nil {
		return nil, err
	}
	t.opponent = opponent{playing: o.Play}
	if resumed != nil {
		resumed, t.opponent.restored = withoutReply(resumed)
		t.opponent.restoredIn = resumed.Final()
	}
	if err := t.notes.open(o, earlier, resumed); err != nil {
		return nil, err
	}
	o.Tracker.Resume, o.Tracker.Comment = resumed, t.notes.clock.comment
	t.tracker = vision.NewTracker(&o.Tracker)
	t.state.Store(&State{board: o.board, Shown: t.tracker.Position()})
	t.refresh()
	t.plies = t.State().Ply
	t.startHeart()
	return t, nil
}

// Feed takes the next frame, and tells what it brings to light. It returns at once unless
// the engine has to think. It does not keep the frame's picture.
//
// An error is that of [Options.Locate], of the engine or of ctx, or [ErrClosed]; the next
// frame tries again. A record that cannot be saved is only a warning, so that play goes on.
func (t *Table) Feed(ctx context.Context, f frame.Frame) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed.Load() {
		return ErrClosed
	}
	if f.Image == nil {
		return nil
	}
	if t.heart.frames.Add(1) == 1 {
		for _, game := range t.notes.unheeded() {
			t.tell(t.event(EventWarning, CodeFinished, t.checkGame(game).Error()))
		}
	}
	if t.flushed && f.Time < t.State().Time {
		t.epoch = t.now + time.Second // a gap, after which the tracker takes nothing for granted
	}
	t.now, t.flushed, t.notes.clock.off = t.epoch+f.Time, false, f.Still && f.Name != ""
	t.update(func(s *State) { s.Frame, s.Time, s.File, s.Picture = f.Index, f.Time, f.Name, f.Image.Bounds().Size() })
	defer t.beat(false)

	if t.locate != nil {
		if found, err := t.findBoard(f.Image); !found {
			t.keepPicture(f.Image)
			return err
		}
	}
	feed := t.tracker.Feed
	if f.Still {
		feed = t.tracker.FeedPhoto
	}
	seen := feed(crop(f.Image, t.window), t.now)
	t.keepPicture(f.Image)
	err := t.react(ctx, f.Image, seen)
	t.count()
	return err
}

func (t *Table) keepPicture(img image.Image) {
	if t.opts.KeepPicture {
		t.picture.keep(img, t.tracker.Board())
	}
}

// findBoard starts the tracker on the board in img, or warns, once, that it is not in view.
func (t *Table) findBoard(img image.Image) (found bool, err error) {
	board, err := t.locate(img)
	if errors.Is(err, vision.ErrNoBoard) {
		if t.State().Trouble == nil {
			e := t.event(EventWarning, CodeNoBoard, "the board is not in view")
			t.tally.lastTrouble = e.Reason
			t.update(func(s *State) { s.Trouble = &e })
			t.tell(e)
		}
		return false, nil
	} else if err != nil {
		return false, err
	}
	t.opts.Tracker.Board, t.locate = board, nil
	t.tracker = vision.NewTracker(&t.opts.Tracker)
	for _, again := range t.early {
		_, _ = again(t.tracker) // it succeeded, and was told, the first time
	}
	return true, nil
}

// Flush tells what the last frames had not yet settled. Call it when a source
// ends. Another may follow, whose times start again. Its errors are those of Feed.
func (t *Table) Flush(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed.Load() {
		return ErrClosed
	}
	return t.flush(ctx)
}

func (t *Table) flush(ctx context.Context) error {
	if t.flushed || t.locate != nil {
		return nil
	}
	t.flushed = true
	err := t.react(ctx, nil, t.tracker.Flush())
	t.warnOfNoMove(longSource)
	return err
}

// Close flushes the table, saves the record and tells the end. Its error is that of
// saving, or wraps [ErrNoGame] and says why if there were frames but no game and no [VerbQuit].
func (t *Table) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed.Load() {
		return ErrClosed
	}
	t.closed.Store(true)
	t.stopHeart()
	err := t.flush(context.Background()) // without a picture the engine is not asked
	t.tell(t.refresh()...)
	if !t.State().Started && !t.quit.Load() {
		if t.heart.frames.Load() > 0 {
			err = fmt.Errorf("%w: %s", ErrNoGame, cmp.Or(t.tally.lastTrouble, "no board was found"))
		}
		return cmp.Or(t.output.err, err)
	}
	s := t.State()
	s.describe(s.games[len(s.games)-1], len(s.games))
	e := s.event(EventEnd, "")
	e.Position, e.Result, e.State = s.Position, s.Result, &s
	t.tell(e)
	return errors.Join(err, t.output.err)
}

func (t *Table) tell(events ...Event) {
	if t.opts.OnEvent == nil {
		return
	}
	t.telling.Lock()
	defer t.telling.Unlock()
	for _, e := range events {
		if !t.ended {
			t.ended = e.Kind == EventEnd
			t.opts.OnEvent(e)
		}
	}
}
