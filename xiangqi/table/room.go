package table

import (
	"context"
	"errors"
	"fmt"
	"image"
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
	opts Options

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
	r := new(Room)
	if opts != nil {
		r.opts = *opts
	}
	if r.opts.Engine != nil {
		return nil, msg.New("an engine can play at one board only")
	}
	// Whatever would keep a record from being saved is found now, and not when its board comes into view.
	for number := 1; number <= maxBoards; number++ {
		output := numbered(r.opts.Output, number)
		_, err := os.Stat(output)
		switch exists := err == nil; {
		case number == 1, exists && r.opts.File.Resume:
			_, err = r.seat(number)
		case exists:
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
	o.board, o.Output, o.OnEvent, o.Tags = number, numbered(o.Output, number), r.tell, slices.Clone(o.Tags)
	o.Tags.Set("Board", strconv.Itoa(number))
	if debug := o.Tracker.Debug; debug != nil {
		o.Tracker.Debug = func(stage string, picture image.Image) { debug(fmt.Sprintf("board%d-%s", number, stage), picture) }
	}
	o.Locate, o.Tracker.Near = s.locate, nil
	var err error
	if s.Table, err = Open(&o); err != nil {
		return nil, err
	}
	r.seats[number] = s
	return s, nil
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
	for _, s := range r.seats {
		if s != nil {
			errs = append(errs, s.Feed(ctx, f))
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
		err = msg.New(`name the board by its number, as in "2: undo"`)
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
		started = started || s.State().Started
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
