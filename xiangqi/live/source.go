package live

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A sourceState says whether frames are coming.
type sourceState string

const (
	sourceNone    sourceState = "none"
	sourceRunning sourceState = "running"
	sourceStalled sourceState = "stalled"
	sourceEnded   sourceState = "ended"
)

// stallTime is the pause after which a source counts as stalled. A camera sends several frames a second.
const stallTime = 5 * time.Second

// A sourceView is what the page knows of the source.
type sourceView struct {
	State   sourceState `json:"state"`
	Own     bool        `json:"own,omitempty"`    // it is the program's, and not a client's
	Shared  bool        `json:"shared,omitempty"` // it is the first board's
	Name    string      `json:"name,omitempty"`
	Boards  int         `json:"boards,omitempty"` // in view, if there are several and only one is followed
	Percent int         `json:"percent,omitempty"`
	Error   string      `json:"error,omitempty"`
	Advice  advice      `json:"advice,omitempty"`

	cause *error // of the Error, which is worded for each language
}

// A source keeps track of who supplies the frames.
type source struct {
	changed func()
	stall   *time.Timer

	mu   sync.Mutex
	view sourceView

	sender sender // guarded by the board's feeding slot
	census census // used by whoever feeds the table
}

func (s *source) open(changed func()) {
	s.changed, s.view = changed, sourceView{State: sourceNone}
	s.stall = time.AfterFunc(stallTime, func() {
		s.update(func(v *sourceView) {
			if v.State == sourceRunning {
				v.State = sourceStalled
			}
		})
	})
}

func (s *source) status() sourceView {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.view
}

func (s *source) update(change func(*sourceView)) {
	s.mu.Lock()
	before := s.view
	change(&s.view)
	after := s.view
	s.mu.Unlock()
	if after != before {
		s.changed()
	}
}

// A census counts the boards in a source's pictures.
type census struct {
	boards int
	taken  *time.Duration // the time of the frame that was last counted
}

// censusInterval is the time between two counts while a camera may still be being aimed. One costs as much as many frames.
const censusInterval = 10 * time.Second

// count returns how many boards are in view, or 0 for only one. It looks again until the first move is played.
func (c *census) count(f frame.Frame, state table.State) int {
	due := c.taken == nil || f.Time < *c.taken || state.Ply == 0 && !f.Still && f.Time-*c.taken >= censusInterval
	if due && !state.Board.IsZero() {
		boards, _ := vision.LocateAll(f.Image, nil) // none is no news
		c.boards, c.taken = len(boards), &f.Time
	}
	if c.boards < 2 {
		return 0
	}
	return c.boards
}

// Feed gives the first board a frame of the program's own source, as [table.Table.Feed] does,
// or every board in view if all are followed. Until [Server.Flush], clients cannot send those boards frames.
func (s *Server) Feed(ctx context.Context, f frame.Frame) error {
	return s.board(1).feed(ctx, f, sourceView{Own: true, Name: s.opts.Source})
}

// followsAll reports whether the board's frames go to every board in them.
func (b *board) followsAll() bool { return b.number == 1 && b.server.all.Load() }

// audience returns the boards that the board's frames go to.
func (b *board) audience() []*board {
	if !b.followsAll() {
		return []*board{b}
	}
	return slices.DeleteFunc(b.server.allBoards(), func(other *board) bool { return other != b && !b.server.room.Feeds(other.number) })
}

func (b *board) feed(ctx context.Context, f frame.Frame, from sourceView) (err error) {
	s := b.server
	b.source.stall.Stop() // the engine may think for longer
	if b.followsAll() {
		err = s.room.Feed(ctx, f)
		s.adopt()
	} else if err = b.table.Feed(ctx, f); b.number == 1 && f.Image != nil {
		from.Boards = b.source.census.count(f, b.table.State())
	}
	for _, each := range b.audience() {
		state := each.table.State()
		from.State, from.Percent, from.Advice, from.Shared = sourceRunning, int(100*f.Progress), adviceFor(state), each != b
		each.source.update(func(v *sourceView) { *v = from })
		each.source.stall.Reset(stallTime)
		if f.Image != nil {
			_ = each.witness.see(s.folder, f.Image, state) // a doubt can be settled without pictures, and the record's own warning tells of a full disk
		}
	}
	return err
}

// Flush ends a source, as [table.Table.Flush] does. The page then offers to choose
// another, and shows the cause if that is not nil.
func (s *Server) Flush(ctx context.Context, cause error) error { return s.board(1).flush(ctx, cause) }

func (b *board) flush(ctx context.Context, cause error) (err error) {
	for _, each := range b.audience() {
		err = errors.Join(err, each.table.Flush(ctx))
		each.source.update(func(v *sourceView) {
			if v.State = sourceEnded; cause != nil {
				v.cause = &cause
			}
		})
	}
	return err
}

// serveAim sets how a board is watched: where its corners are, whether its play is casual, or else that all boards in view are followed.
func (s *Server) serveAim(w http.ResponseWriter, r *http.Request, b *board) error {
	request, err := decodeJSON[struct {
		Corners     *corners
		Casual, All bool
	}](w, r)
	if err != nil {
		return err
	}
	if request.All {
		s.all.Store(true)
		return sendNothing(w)
	}
	img, place := b.table.Picture()
	if request.Corners != nil {
		if img == nil {
			return errNoPicture
		}
		if place, err = request.Corners.locate(img); err != nil {
			return refusal{http.StatusUnprocessableEntity, "no_board", err}
		}
	}
	b.casual.Store(request.Casual)
	b.table.Watch(place, request.Casual)
	s.hub.touch()
	return sendNothing(w)
}
