package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

const (
	// maxBoards is the highest number of a board: more than a 4K picture can show legibly.
	maxBoards = 99
	// searchInterval is the time between two searches for further boards. A search costs as much as
	// many frames do, and a board that comes into view takes longer than this to set up.
	searchInterval = 10 * time.Second
	// maxShift is how many cells a board may lie from where it was and be taken for the same: half its width.
	maxShift = 4
)

// A Room follows every board in view, each at a [Table] of its own. It numbers the boards from 1
// as it finds them, in the order of [vision.LocateAll], and goes on looking for more. When it
// resumes, a board that lies where one was before gets that one's number and record.
//
// A Room is safe for concurrent use.
type Room struct {
	opts   Options
	boards *BoardsOptions // nil unless its tables may have sources of their own

	telling sync.Mutex // held during OnEvent

	mu       sync.Mutex
	seats    [maxBoards + 1]*seat // by number
	frames   int
	searched time.Duration // the time of the frame that was last searched
	closed   bool
}

// OpenRoom is like [Open] for all the boards in view. Each gets the options, and the tag Board. Its
// record is the Output with its number: games-2.pgn for games.pgn, or the folder board-2 within a
// folder. The options that give one board's place have no effect, and no engine may play.
func OpenRoom(opts *Options) (*Room, error) {
	if opts != nil && opts.Engine != nil {
		return nil, msg.New("an engine can play at one board only")
	}
	return openRoom(opts, nil)
}

// BoardsOptions are the options of [OpenBoards]. Nil means the defaults.
type BoardsOptions struct {
	// NumberFirst numbers the first board's record and events like those of the others.
	NumberFirst bool
	// Configure, if set, may change the options of each table before it is opened, as to give it an engine of its own.
	Configure func(number int, opts *Options)
}

// OpenBoards is like [OpenRoom] for boards that may also have a source each, by way of [Room.Table].
// The first is as [Open] would make it, and takes the commands that name no board. [Room.Feed] gives
// its frames to that one and to the boards that it finds in them, and leaves the others alone.
func OpenBoards(opts *Options, boards *BoardsOptions) (*Room, error) {
	return openRoom(opts, new(*cmp.Or(boards, new(BoardsOptions))))
}

// plain reports whether the first board is as if it were alone.
func (r *Room) plain() bool { return r.boards != nil && !r.boards.NumberFirst }

func openRoom(opts *Options, boards *BoardsOptions) (*Room, error) {
	r := &Room{opts: *cmp.Or(opts, new(Options)), boards: boards}
	// Whatever would keep a record from being saved is found now, and not when its board comes into view.
	for number := 1; number <= maxBoards; number++ {
		output := numbered(r.opts.Output, number)
		_, err := os.Stat(output)
		switch exists := err == nil; {
		case number == 1, exists && r.opts.File.Resume:
			_, err = r.seat(number)
		case exists && !r.plain():
			_, err = record.OpenFile(output, &r.opts.File)
		default:
			continue
		}
		if err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	return r, nil
}

// numbered returns the output of one board.
func numbered(output string, number int) string {
	if output == "" {
		return ""
	}
	if record.IsFolder(output) {
		return filepath.Join(output, fmt.Sprint("board-", number)) + string(filepath.Separator)
	}
	ext := filepath.Ext(output)
	return fmt.Sprint(strings.TrimSuffix(output, ext), "-", number, ext)
}

// seat returns the seat of that number, which it opens if need be.
func (r *Room) seat(number int) (*seat, error) {
	if s := r.seats[number]; s != nil {
		return s, nil
	}
	s, o := new(seat), r.opts
	o.OnEvent, o.Tags, o.GameTags = r.tell, slices.Clone(o.Tags), maps.Clone(o.GameTags)
	if number > 1 || !r.plain() {
		o.number(number)
	}
	if number > 1 && r.plain() { // what was said of one board, its file and its opponent is not meant for a further one
		o.File.Resume, o.File.Overwrite, o.Play, o.Source, o.GameTags = true, false, false, "", nil
		o.Tags = slices.DeleteFunc(o.Tags, func(tag record.Tag) bool { return tag.Name == "Red" || tag.Name == "Black" })
	}
	if r.boards != nil && r.boards.Configure != nil {
		r.boards.Configure(number, &o)
	}
	var err error
	if s.Table, err = Open(&o); err != nil {
		return nil, err
	}
	r.seats[number] = s
	return s, nil
}

// number makes the options those of one board among several, whose place they do not know.
func (o *Options) number(number int) {
	o.board, o.Output = number, numbered(o.Output, number)
	o.Tags.Set("Board", strconv.Itoa(number))
	if debug := o.Tracker.Debug; debug != nil {
		o.Tracker.Debug = func(stage string, picture image.Image) { debug(fmt.Sprintf("board%d-%s", number, stage), picture) }
	}
	if rig := cmp.Or(o.Rig, o.Robot.Rig); rig != nil {
		o.Rig = &vision.Rig{Set: rig.Set}
	}
	o.Locate, o.Robot.Rig, o.Tracker.Near, o.Tracker.Board = nil, nil, nil, vision.Board{}
}

// Table returns the table of a board from 1 to 99, which it opens if need be, with the errors of [Open]. Close it with the room.
func (r *Room) Table(number int) (*Table, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, ErrClosed
	} else if number < 1 || number > maxBoards {
		return nil, errBoardNumber
	}
	s, err := r.seat(number)
	if err != nil {
		return nil, err
	}
	return s.Table, nil
}

var errBoardNumber = msg.New(`name the board by its number, as in "2: undo"`)

// Tables returns those that are open, by the numbers of their boards.
func (r *Room) Tables() map[int]*Table {
	r.mu.Lock()
	defer r.mu.Unlock()
	tables := map[int]*Table{}
	for number, s := range r.seats {
		if s != nil {
			tables[number] = s.Table
		}
	}
	return tables
}

// Feeds reports whether [Room.Feed] gives its frames to the board of that number.
func (r *Room) Feeds(number int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return number >= 1 && number <= maxBoards && r.feeds(number)
}

func (r *Room) feeds(number int) bool {
	s := r.seats[number]
	return s != nil && !s.hasOwnSource() && (r.boards == nil || number == 1 || !s.board.IsZero())
}

// Resumed reports whether the latest game of a board after the first was recorded by [Room.Feed], which may then go on with it.
func (r *Room) Resumed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.seats[2:], func(s *seat) bool {
		return s != nil && len(s.Games()) > 0 && s.Games()[max(0, len(s.State().IDs())-1)].Tags.Get(placeTag) != ""
	})
}

// Feed gives a frame to each table in turn. Its errors are those of [Table.Feed], and of [Open] for a new board.
func (r *Room) Feed(ctx context.Context, f frame.Frame) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return ErrClosed
	} else if f.Image == nil {
		return nil
	}
	var errs []error
	interval := searchInterval
	if !slices.ContainsFunc(r.seats[:], func(s *seat) bool { return s != nil && !s.board.IsZero() }) {
		interval = time.Second
	}
	if r.frames++; r.frames == 1 || f.Still || (f.Time-r.searched).Abs() >= interval {
		r.searched, errs = f.Time, append(errs, r.search(f.Image))
	}
	for number, s := range r.seats {
		if r.feeds(number) {
			errs = append(errs, s.take(ctx, f))
		}
	}
	return errors.Join(errs...)
}

// search seats the boards in img that have no table yet.
func (r *Room) search(img image.Image) error {
	boards, err := vision.LocateAll(img, nil)
	if errors.Is(err, vision.ErrNoBoard) {
		return nil
	}
	for _, board := range boards {
		number := r.numberOf(board, img.Bounds())
		if number == 0 {
			break
		}
		s, err := r.seat(number)
		if err != nil {
			return err
		}
		s.moveTo(board)
	}
	return err
}

// numberOf returns the number of the seat whose place lies on board, or else the first free one, or else 0.
func (r *Room) numberOf(board vision.Board, bounds image.Rectangle) (free int) {
	for number := maxBoards; number >= 1; number-- {
		s := r.seats[number]
		if s == nil {
			free = number
		} else if s.hasOwnSource() {
			continue
		} else if at, known := s.place(bounds); !known {
			free = number
		} else if r2.Norm(r2.Sub(at, middle(board))) < maxShift*board.Lattice().CellSize() {
			return number
		}
	}
	return free
}

// Do is like [Table.Do] at the table of the command's Board. Only a quit needs none.
func (r *Room) Do(ctx context.Context, c Command) (Event, error) { return r.do(ctx, c, nil) }

// DoLine is like [Table.DoLine]. A line names its board as in "2: undo", or by the key "board".
func (r *Room) DoLine(ctx context.Context, line string) (Event, error) {
	c, err := parseCommand(line)
	return r.do(ctx, c, err)
}

func (r *Room) do(ctx context.Context, c Command, err error) (Event, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c.Board <= 1 && c.Board >= 0 && r.plain() && !r.closed {
		c.Board = 0
		return r.seats[1].do(ctx, c, err)
	}
	if c.Board == 0 && r.boards != nil && c.Verb != VerbQuit {
		c.Board = 1
	}
	switch {
	case r.closed:
		return answer(Event{}, c, errClosed), errClosed
	case err != nil:
	case c.Verb == VerbQuit:
		for _, s := range r.seats {
			if s != nil {
				s.quit.Store(true)
			}
		}
	case c.Board < 1 || c.Board > maxBoards:
		err = errBoardNumber
	default:
		var s *seat
		if s, err = r.seat(c.Board); err == nil {
			return s.Do(ctx, c)
		}
	}
	e := answer(Event{}, c, err)
	r.tell(e)
	return e, err
}

// Close closes each table. Its error is that of saving, or wraps [ErrNoGame] if there were frames but no game at any.
func (r *Room) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return ErrClosed
	}
	r.closed = true
	var errs []error
	var noGame error
	started := false
	for _, s := range r.seats {
		if s == nil {
			continue
		}
		if err := s.Close(); !errors.Is(err, ErrNoGame) {
			errs = append(errs, err)
		} else if noGame == nil {
			noGame = err
		}
		started = started || s.State().Started || s.quit.Load()
	}
	if !started {
		errs = append(errs, noGame)
	}
	return errors.Join(errs...)
}

func (r *Room) tell(e Event) {
	r.telling.Lock()
	defer r.telling.Unlock()
	if r.opts.OnEvent != nil {
		r.opts.OnEvent(e)
	}
}
