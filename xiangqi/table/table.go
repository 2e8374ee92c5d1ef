package table

import (
	"cmp"
	"context"
	"errors"
	"image"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

var (
	// ErrNoGame reports that no game has been seen.
	ErrNoGame = msg.New("no game was seen")
	// ErrClosed reports the use of a table after [Table.Close].
	ErrClosed = msg.New("the table is closed")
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

	// Archive holds the games, and may serve several tables. The default is that of the Output's folder.
	Archive *archive.Archive
	// Output is the file that holds the record, or a folder that gets a file for each game, as for
	// [archive.Archive.Record]. The record is saved before the events that changed it are told.
	Output string
	// Source names the video in the record; see [Table.SetSource].
	Source string
	// File adjusts the output, and its Notation is that of the events too.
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
	// EngineName stands in the record for a side that the engine plays, unless that has a name. The default is "crescent".
	EngineName string
	// Level is the engine's, for the record. SetLevel, if set, is told another that a [VerbEngine] or a resumed game gives.
	Level    int
	SetLevel func(level int)
	// Screen has the table make the engine's moves itself while no source is running, as on a board that is only drawn.
	Screen bool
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
	pending []vision.Event                          // the moves that are not committed
	seen    bool                                    // the camera has seen a game
	asked   bool                                    // a person has asked for a new game
	epoch   time.Duration                           // when the source began, in the tracker's time
	now     time.Duration                           // of the latest frame, likewise
	flushed bool
	sources sources
	clock   clock

	output     *archive.Output
	ownArchive bool
	contents   archive.Contents // as of the last pull, with the games that the table has added since
	links      []*link          // of the tracker's records
	earlier    int              // games that the output had finished before
	greeted    bool             // the warnings about those have been told
	unsaved    bool             // as was last told, like rescue
	rescue     string
	faults     []string // likewise
	hadGame    bool     // the output has held one

	opponent opponent
	tally    tally
}

// Open returns a table that has seen nothing yet. It finds at once whatever would keep the
// record from being saved, and saves nothing until a game is played or named. If another program is
// writing the Output, the table takes one of its own, which is [State.Output]. Call [Table.Close] in the end.
func Open(opts *Options) (*Table, error) {
	t := new(Table)
	if opts != nil {
		t.opts = *opts
	}
	o := &t.opts
	if o.turnStart(); o.Play && o.Engine == nil {
		return nil, msg.New("there is no engine to play")
	}
	o.Rig = cmp.Or(o.Rig, o.Robot.Rig, new(vision.Rig))
	o.Robot.Rig, o.Tracker.Set = cmp.Or(o.Robot.Rig, o.Rig), cmp.Or(o.Tracker.Set, o.Rig.Set)
	if t.locate = o.Locate; t.locate == nil && !o.Rig.Board.IsZero() && o.Tracker.Board.IsZero() {
		t.locate = func(img image.Image) (vision.Board, error) {
			return o.Rig.Locate(img, &vision.LocateOptions{Near: o.Tracker.Near})
		}
	}
	if err := o.checkTags(); err != nil {
		return nil, err
	}
	if err := t.openOutput(); err != nil {
		return nil, err
	}
	o.Tracker.Comment, t.opponent.playing = t.clock.comment, o.Play
	t.contents = t.output.Contents()
	if t.earlier = len(t.contents.Games); t.earlier > 0 && t.contents.Games[t.earlier-1].Result == record.Unknown {
		t.earlier--
		t.takeUp(t.contents.IDs[t.earlier], t.contents.Games[t.earlier])
		if err := t.nameResumed(t.current()); err != nil {
			return nil, errors.Join(err, t.output.Close())
		}
		t.opponent.resume(t.current().stored, o)
	} else {
		t.takeUp("", nil)
	}
	t.state.Store(&State{board: o.board})
	t.describe()
	t.output.Watch(t.poll)
	t.startHeart()
	return t, nil
}

// turnStart gives a start that is stated the side to move that is.
func (o *Options) turnStart() {
	if start, turn := o.Tracker.Start, o.Tracker.Turn; start != nil && turn != nil {
		o.Tracker.Start = new(start.WithTurn(*turn))
	}
}

func (t *Table) openOutput() (err error) {
	o := &t.opts
	if t.ownArchive = o.Archive == nil; t.ownArchive {
		dir := o.Output
		if dir != "" && !record.IsFolder(dir) {
			dir = filepath.Dir(dir)
		}
		if o.Archive, err = archive.Open(dir, nil); err != nil {
			return err
		}
	}
	t.output, err = o.Archive.Record(o.Output, &o.File)
	return err
}

// poll keeps up with the archive while neither frames nor commands come.
func (t *Table) poll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed.Load() {
		t.catchUp()
	}
}

// Archive returns the one that holds the table's games. The table takes in what is changed there.
func (t *Table) Archive() *archive.Archive { return t.opts.Archive }

// SetSource names the video whose frames come next. The record gives each of its moves
// that name and its time there. A camera has the name "", and photos have their own.
func (t *Table) SetSource(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.opts.Source = name
}

// Watch goes on with the game in progress on a board whose place a person has marked, by casual rules or not.
func (t *Table) Watch(board vision.Board, casual bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.catchUp()
	t.opts.Tracker.Board, t.opts.Tracker.Casual, t.locate = board, casual, nil
	t.startTracker(t.current())
	t.describe()
}

// SaveAs moves the recording to another output, as [Options.Output] and its File describe one. The game in
// progress is copied there. After an error the table is as it was.
func (t *Table) SaveAs(path string, opts record.FileOptions) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed.Load() {
		return ErrClosed
	}
	output, err := t.opts.Archive.Record(path, &opts)
	if err != nil {
		return err
	}
	id, g, err := output.Add(t.State().Record)
	if err = cmp.Or(err, output.Contents().Err); err != nil {
		return cmp.Or(err, output.Close())
	}
	_ = t.output.Close() // if that could not be saved, this is the remedy
	t.output, t.contents, t.opts.File = output, output.Contents(), opts
	t.earlier = len(t.contents.IDs) - 1
	t.takeUp(id, g)
	t.describe()
	output.Watch(t.poll)
	return nil
}

// Feed takes the next frame, and tells what it brings to light. It returns at once unless
// the engine has to think. It does not keep the frame's picture.
//
// An error is that of [Options.Locate], of the engine or of ctx, or [ErrClosed]; the next
// frame tries again. A record that cannot be saved is only a warning, so that play goes on.
func (t *Table) Feed(ctx context.Context, f frame.Frame) error {
	return t.feed(ctx, f, image.Rectangle{})
}

// feed shows the tracker only a window of the frame, unless that is empty.
func (t *Table) feed(ctx context.Context, f frame.Frame, window image.Rectangle) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed.Load() {
		return ErrClosed
	}
	if f.Image == nil {
		return nil
	}
	t.heart.frames.Add(1)
	t.catchUp()
	if t.flushed && f.Time < t.State().Time {
		t.epoch = t.now + time.Second // a gap, after which the tracker takes nothing for granted
	}
	t.now, t.flushed = t.epoch+f.Time, false
	t.sources.add(t.opts.Source, f, t.epoch)
	t.clock.tick(t.now, t.sources[len(t.sources)-1])
	t.update(func(s *State) { s.Frame, s.Time, s.File, s.Picture = f.Index, f.Time, f.Name, f.Image.Bounds().Size() })
	defer t.beat(false)

	if t.locate != nil {
		if found, err := t.findBoard(f.Image); !found {
			t.keepPicture(f.Image)
			return err
		}
	}
	if t.opponent.handling() {
		t.keepPicture(f.Image)
		return t.observe(ctx, f.Image, nil)
	}
	feed := t.tracker.Feed
	if f.Still {
		feed = t.tracker.FeedPhoto
	}
	part := crop(f.Image, window)
	seen := feed(part, t.now)
	if t.opts.board > 1 { // of a room's frame, one whole copy is enough
		t.keepPicture(part)
	} else {
		t.keepPicture(f.Image)
	}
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
			e := t.event(EventWarning, CodeNoBoard, msg.Textf("the board is not in view"))
			t.tally.lastTrouble = e.why
			t.update(func(s *State) { s.Trouble = &e })
			t.tell(e)
		}
		return false, nil
	} else if err != nil {
		return false, err
	}
	t.opts.Tracker.Board, t.locate = board, nil
	t.startTracker(t.current())
	t.clock.tick(t.now, t.sources[len(t.sources)-1])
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
	t.catchUp()
	watching := t.watching()
	if t.flushed = true; !watching || t.locate != nil {
		return nil
	}
	err := t.react(ctx, nil, t.tracker.Flush())
	t.refresh()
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
	// A game that has only been set up is saved for a file that would otherwise not exist.
	if t.State().Started && !t.hadGame {
		t.current().kept = true
	}
	t.refresh()
	failure := t.output.Close()
	if t.describe(); t.ownArchive {
		failure = cmp.Or(failure, t.opts.Archive.Close())
	}
	if failure != nil {
		failure = msg.Errorf("the record was not saved: %w", failure)
	}
	s := t.State()
	if !t.seen && !t.quit.Load() && t.heart.frames.Load() > 0 {
		return cmp.Or(failure, msg.Errorf("%w: %v", ErrNoGame, t.tally.whyNoGame()))
	}
	if !s.Started && !t.quit.Load() {
		return failure
	}
	if n := len(s.games); s.GameID == "" && n == len(s.output.IDs) {
		s.describe(s.games[n-1], n, s.output.IDs[n-1])
	}
	s.Saved = s.Saved && failure == nil
	e := s.event(EventEnd, "")
	e.Position, e.Result, e.State = s.Position, s.Result, &s
	t.tell(e)
	return errors.Join(err, failure)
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
