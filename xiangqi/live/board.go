package live

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

// A board is a table with what the page knows of it.
type board struct {
	server  *Server
	number  int
	table   *table.Table
	log     *eventLog
	source  source
	feeding slot // held for each frame of a client
	casual  atomic.Bool
	witness witness

	mu     sync.Mutex
	latest *edition
}

// logOf returns the events of a board, whose table may still be opening.
func (s *Server) logOf(number int) *eventLog {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.logs[number] == nil {
		s.logs[number] = new(eventLog)
	}
	return s.logs[number]
}

// adopt makes a board of each of the room's tables that is none yet.
func (s *Server) adopt() {
	for number, t := range s.room.Tables() {
		log := s.logOf(number)
		s.mu.Lock()
		if s.boards[number] == nil {
			b := &board{server: s, number: number, table: t, log: log, feeding: newSlot()}
			b.casual.Store(s.opts.Table.Tracker.Casual)
			b.source.open(s.hub.touch)
			s.boards[number] = b
			s.hub.touch()
		}
		s.mu.Unlock()
	}
}

// board returns the board of that number, or nil.
func (s *Server) board(number int) *board {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.boards[number]
}

func (s *Server) allBoards() []*board {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.boards), func(a, b *board) int { return a.number - b.number })
}

// boardOf returns the board that a request names, or else the first. For the
// organiser it is opened if need be, so that a phone's address holds on any day.
func (s *Server) boardOf(r *http.Request) (*board, error) {
	number := 1
	if query := r.URL.Query(); query.Has("board") {
		var err error
		if number, err = strconv.Atoi(query.Get("board")); err != nil || number < 1 || number > maxBoards {
			return nil, badRequest(msg.Errorf("the parameter %q must be a number from %d to %d", "board", 1, maxBoards))
		}
	}
	if s.board(number) == nil && s.roleOf(r) == organiser {
		if _, err := s.room.Table(number); err != nil {
			return nil, err
		}
		s.adopt()
	}
	if b := s.board(number); b != nil {
		return b, nil
	}
	return nil, refusal{http.StatusNotFound, "no_board", msg.Errorf("board %d is not in use yet", number)}
}

// atBoard makes a route of one that needs a board.
func (s *Server) atBoard(serve func(http.ResponseWriter, *http.Request, *board) error) route {
	return func(w http.ResponseWriter, r *http.Request) error {
		b, err := s.boardOf(r)
		if err != nil {
			return err
		}
		return serve(w, r, b)
	}
}

// An edition is what pages are told of a board between two changes. Each part is made once, by the first stream that needs it.
type edition struct {
	stamp stamp
	tile  func() ([]byte, error)
	views [organiser + 1][numLanguages]func() ([]byte, error)
}

// A stamp differs whenever an edition would.
type stamp struct {
	events  int
	game    *record.Game
	saved   bool
	casual  bool
	source  sourceView
	archive uint64
}

func (b *board) edition() *edition {
	b.mu.Lock()
	defer b.mu.Unlock()
	events, warning := b.log.status() // before the state, which is then no older than these events
	version := b.server.archive.Version()
	state := b.table.State()
	now := stamp{events, state.Record, state.Saved, b.casual.Load(), b.source.status(), version}
	if b.latest == nil || b.latest.stamp != now {
		b.latest = &edition{stamp: now, tile: sync.OnceValues(func() ([]byte, error) { return json.Marshal(b.tile(state, now.source)) })}
		for lang := range numLanguages {
			view := sync.OnceValue(func() boardView { return b.view(state, now.source, warning, lang) })
			b.latest.views[organiser][lang] = sync.OnceValues(func() ([]byte, error) { return json.Marshal(view()) })
			b.latest.views[spectator][lang] = sync.OnceValues(func() ([]byte, error) { return json.Marshal(view().forSpectators()) })
		}
	}
	return b.latest
}
