package live

import (
	"sync"

	"github.com/crescent/crescent/xiangqi/table"
)

// A hub wakes the streams when there may be news. It never waits for one and keeps no
// queue for any: a stream comes for what is new when it is ready for more.
type hub struct {
	mu      sync.Mutex
	changed chan struct{} // closed and replaced by touch
	closed  bool
	streams int
}

func newHub() *hub { return &hub{changed: make(chan struct{})} }

// touch says that something has changed.
func (h *hub) touch() {
	h.mu.Lock()
	defer h.mu.Unlock()
	close(h.changed)
	h.changed = make(chan struct{})
}

// close ends each stream once it is up to date.
func (h *hub) close() {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	h.touch()
}

// next returns a channel that the next change closes, and whether the last one has been made.
func (h *hub) next() (changed <-chan struct{}, last bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.changed, h.closed
}

// join counts a stream, unless there are limit already. If it succeeds, the caller must call leave.
func (h *hub) join(limit int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.streams >= limit {
		return false
	}
	h.streams++
	return true
}

func (h *hub) leave() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.streams--
}

// An eventLog holds the latest events of one board.
type eventLog struct {
	mu      sync.Mutex
	events  [keptEvents]table.Event // event n is at n % keptEvents
	count   int
	warning table.Event // the latest of a failed save
}

func (l *eventLog) add(e table.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events[l.count%keptEvents] = e
	l.count++
	if e.Code == table.CodeNotSaved {
		l.warning = e
	}
}

// status returns how many events there have been, and the latest warning of a failed save.
func (l *eventLog) status() (count int, warning table.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.count, l.warning
}

// between returns the events from number first up to end, or false if some are no longer kept.
func (l *eventLog) between(first, end int) (events []table.Event, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if first < max(0, l.count-keptEvents) || first > end {
		return nil, false
	}
	for n := first; n < end; n++ {
		events = append(events, l.events[n%keptEvents])
	}
	return events, true
}
