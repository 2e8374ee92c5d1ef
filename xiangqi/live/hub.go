package live

import (
	"sync"

	"github.com/crescent/crescent/xiangqi/table"
)

// A hub hands the table's news to the streams. It never waits for one and keeps no
// queue for any: a stream comes for what is new when it is ready for more.
type hub struct {
	describe func(language, string) ([]byte, error) // the view, with a warning

	mu      sync.Mutex
	events  [keptEvents]table.Event // event n is at n % keptEvents
	count   int
	warning string // the latest about the record's file
	latest  *edition
	streams int
}

// An edition is the news between two changes.
type edition struct {
	// views are each made once, by the first stream that needs one.
	views    [numLanguages]func() ([]byte, error)
	outdated chan struct{} // closed when the next edition is out
	last     bool
}

func newHub(describe func(language, string) ([]byte, error)) *hub {
	h := &hub{describe: describe, latest: &edition{outdated: make(chan struct{})}}
	h.touch()
	return h
}

// publish adds an event.
func (h *hub) publish(e table.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.events[h.count%keptEvents] = e
	h.count++
	if e.Code == table.CodeNotSaved || e.Code == table.CodeSavedElsewhere {
		h.warning = e.Reason
	}
	h.renew(h.latest.last)
}

// touch says that the view has changed without an event.
func (h *hub) touch() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.renew(h.latest.last)
}

// close ends each stream once it is up to date.
func (h *hub) close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.renew(true)
}

func (h *hub) renew(last bool) {
	close(h.latest.outdated)
	h.latest = &edition{outdated: make(chan struct{}), last: last}
	warning := h.warning
	for l := range numLanguages {
		h.latest.views[l] = sync.OnceValues(func() ([]byte, error) { return h.describe(l, warning) })
	}
}

// current returns the latest edition, and how many events there have been.
func (h *hub) current() (latest *edition, count int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.latest, h.count
}

// between returns the events from number first up to end, or false if some are no longer kept.
func (h *hub) between(first, end int) (events []table.Event, ok bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if first < max(0, h.count-keptEvents) || first > end {
		return nil, false
	}
	for n := first; n < end; n++ {
		events = append(events, h.events[n%keptEvents])
	}
	return events, true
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
