package table

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

// A heart beats from a timer, so that neither a silent camera nor a slow engine stops it.
type heart struct {
	frames   atomic.Int64 // fed so far
	thinking atomic.Bool

	mu         sync.Mutex    // taken after Table.mu and before Table.telling
	timer      *time.Timer   // nil if it does not beat
	lastFrames int64         // frames at the last beat
	lastTime   time.Duration // of the latest frame then
}

func (t *Table) startHeart() {
	h := &t.heart
	h.mu.Lock()
	defer h.mu.Unlock()
	if t.opts.Heartbeat > 0 {
		h.timer = time.AfterFunc(t.opts.Heartbeat, func() { t.beat(true) })
	}
}

func (t *Table) stopHeart() {
	h := &t.heart
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.timer != nil {
		h.timer.Stop()
		h.timer = nil
	}
}

// beat tells a heartbeat if the clock says so, or if the frames have run ahead of it, as a file's do.
func (t *Table) beat(byClock bool) {
	h := &t.heart
	h.mu.Lock()
	defer h.mu.Unlock()
	s := t.State()
	if h.timer == nil || !byClock && (s.Time-h.lastTime).Abs() < t.opts.Heartbeat {
		return
	}
	e := t.event(EventHeartbeat, CodeWatching, msg.Text{})
	if e.Position, e.Faults = s.Shown, s.Faults; s.Reply != nil {
		e.Code, e.Move, e.Written, e.Before = CodePending, s.Reply.Move, s.Reply.Written, s.Reply.Before
	}
	switch frames := h.frames.Load(); {
	case h.thinking.Load():
		e.Code = CodeThinking
	case frames == h.lastFrames:
		e.Code = CodeStalled
		e.explain(msg.Textf("no frames are coming"))
	case len(s.Faults) > 0:
		for _, f := range s.Faults {
			e.Points = append(e.Points, f.Square)
		}
		e.Code = Code(s.Faults[0].Code)
		e.explain(msg.Join(s.Faults, "; "))
	case s.Trouble != nil:
		e.Code, e.Points = s.Trouble.Code, s.Trouble.Points
		e.explain(s.Trouble.why)
	}
	h.lastFrames, h.lastTime = h.frames.Load(), s.Time
	h.timer.Reset(t.opts.Heartbeat)
	t.tell(e)
}
