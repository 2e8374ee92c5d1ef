package frame

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

// The ways in which a connection to a live source ends without a fault.
var (
	errSnapshot = msg.New("the URL serves one picture at a time")
	errClosed   = msg.New("the stream ended")
)

// slowStall multiplies [OpenOptions.Stall] where frames are rightly slow to come: while
// ffmpeg probes a stream and waits for a key frame, and between a playlist's segments.
const slowStall = 2

// reconnect sends the frames of a camera or a URL, through one connection after
// another. A source that gives no frame at the first try is taken to be wrong; one
// that has worked is tried again, unless connect has found that it is not live.
func (f *feed) reconnect(ctx context.Context, source string, connect func(context.Context) error) error {
	const firstPause, longestPause = 100 * time.Millisecond, 2 * time.Second
	var (
		lost   time.Time
		pause  time.Duration
		warned bool
	)
	for {
		before := f.sent
		f.live = true
		err := f.watch(ctx, connect)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case !f.live, f.sent == 0:
			return err
		}
		switch err = cmp.Or(err, errClosed); {
		case f.sent > before:
			lost, pause, warned = time.Now(), firstPause, false
		case time.Since(lost) > f.opts.Retry:
			return msg.Errorf("gave up after trying for %v: %w", f.opts.Retry, err)
		default:
			pause = min(2*pause, longestPause)
		}
		if !warned && !errors.Is(err, errSnapshot) {
			f.warn(msg.Errorf("%s: %w; connecting again", SourceName(source), err))
			warned = true
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// watch runs connect, and ends it if its frames stop coming.
func (f *feed) watch(ctx context.Context, connect func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	f.watchdog = watchdog{timer: time.AfterFunc(f.opts.Stall, cancel), limit: f.opts.Stall}
	defer f.watchdog.stop()
	err := connect(ctx)
	if ctx.Err() != nil {
		return msg.Errorf("no frame for %v", f.watchdog.limit)
	}
	return err
}

// A watchdog ends a connection that has gone quiet. The zero value does nothing.
type watchdog struct {
	timer *time.Timer
	limit time.Duration
}

func (w *watchdog) stop() {
	if w.timer != nil {
		w.timer.Stop()
	}
}

// start gives the connection so long from now.
func (w *watchdog) start(limit time.Duration) {
	if w.timer != nil {
		w.limit = limit
		w.timer.Reset(limit)
	}
}
