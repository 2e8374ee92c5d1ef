package frame

import (
	"context"
	"image"
	"sync"
	"time"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/msg"
)

// A packet is a frame on its way from the source's goroutine to the caller's.
type packet struct {
	Frame
	decode  func() (image.Image, error) // nil if Image is ready
	release func()                      // hands back the packet's buffer; may be nil
	err     error                       // why the frame has to be skipped
	timed   bool                        // Time is the stream's own, and holds even if the source is live
	once    sync.Once
}

// finish decodes the packet, or waits for the goroutine that is doing so.
func (p *packet) finish() {
	p.once.Do(func() {
		if p.decode != nil {
			p.Image, p.err = p.decode()
		}
	})
}

func (p *packet) discard() {
	if p.release != nil {
		p.release()
	}
}

// A feed is one run through a source. One goroutine cuts the source into packets,
// and the caller's takes them.
type feed struct {
	opts     OpenOptions
	given    Limits // opts.Limits before its defaults
	packets  chan *packet
	warnings chan error
	workers  sync.WaitGroup

	// These belong to the source's goroutine.
	live      bool
	mayBeFile bool // it is live only for want of a sign that it is not
	sent      int
	start     time.Time     // when the first frame came
	now       time.Duration // the last frame's Time
	played    time.Duration // the same by the clock of a stream that ffmpeg decodes
	watchdog  watchdog
}

func newFeed(opts OpenOptions) *feed {
	f := &feed{opts: opts, given: opts.Limits, packets: make(chan *packet, 1), warnings: make(chan error, 64)}
	f.opts.Limits = opts.Limits.orDefaults()
	return f
}

// run passes the frames to yield, and returns nil if that asks for no more.
func (f *feed) run(ctx context.Context, source string, yield func(Frame) bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer f.workers.Wait()
	inner, cancel := context.WithCancel(ctx)
	defer cancel()
	var failure error
	f.workers.Go(func() {
		defer close(f.packets)
		failure = f.produce(inner, source)
	})

	empty := ErrNoFrames
	if f.opts.From > 0 {
		empty = msg.Errorf("%w from %v on", ErrNoFrames, f.opts.From)
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case warning := <-f.warnings:
			f.opts.Warn(redact(source, warning))
		case p, more := <-f.packets:
			for len(f.warnings) > 0 {
				f.opts.Warn(redact(source, <-f.warnings))
			}
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case !more && failure != nil:
				return named(source, failure)
			case !more && empty != nil:
				return named(source, empty)
			case !more:
				return nil
			case f.opts.To > 0 && p.Time > f.opts.To && empty != nil:
				return named(source, msg.Errorf("%w up to %v", empty, f.opts.To))
			case f.opts.To > 0 && p.Time > f.opts.To:
				return nil
			}
			if p.finish(); p.err != nil {
				f.opts.Warn(msg.Errorf("skipped frame %d: %w", p.Index, p.err))
				if empty != nil {
					empty = msg.Errorf("%w: %w", ErrNoFrames, p.err)
				}
			} else if empty, p.Progress = nil, f.opts.progress(p.Frame); !yield(p.Frame) {
				return nil
			}
			p.discard()
		}
	}
}

// send numbers a packet and queues it. A live packet replaces one that is still
// waiting. Any other waits its turn, and is decoded meanwhile.
func (f *feed) send(ctx context.Context, p *packet) error {
	f.watchdog.stop() // a slow loop is no fault of the source
	defer f.watchdog.start(f.opts.Stall)
	if f.sent == 0 {
		f.start = time.Now()
	}
	p.Index = f.sent
	f.sent++
	switch {
	case f.live && p.err != nil:
		f.warn(msg.Errorf("skipped frame %d: %w", p.Index, p.err))
		return ctx.Err()
	case f.live:
		f.sendLive(ctx, p)
		return ctx.Err()
	}
	if f.now = max(f.now, p.Time); f.now < f.opts.From {
		p.discard()
		return ctx.Err()
	}
	if p.decode != nil {
		f.workers.Go(p.finish)
	}
	select {
	case f.packets <- p:
		return ctx.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// sendLive queues a packet in place of a stale one. A timed packet, which may be one of a
// burst, first gives the loop half of its own duration: a loop that is fast enough then
// misses no frame, and a slow one still gains on the stream. If the stream may be a file,
// no frame is stale while the stream is ahead of the clock.
func (f *feed) sendLive(ctx context.Context, p *packet) {
	const longestWait = 100 * time.Millisecond // half a frame at the five a second that a game needs
	var wait time.Duration
	if p.timed {
		wait = min((p.Time-f.now)/2, longestWait)
		if f.now = max(f.now, p.Time); f.mayBeFile {
			wait = max(wait, f.now-time.Since(f.start))
		}
	}
	f.now = max(f.now, time.Since(f.start))
	if p.Time = f.now; p.Time < f.opts.From {
		p.discard()
		return
	}
	if wait > 0 {
		select {
		case f.packets <- p:
			return
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	select {
	case stale := <-f.packets:
		stale.discard()
	default:
	}
	f.packets <- p // no other goroutine sends
}

// skip counts a frame that could not be read.
func (f *feed) skip(ctx context.Context, reason error) error {
	return f.send(ctx, &packet{err: reason})
}

// warn may be called from any goroutine. It drops what a flood brings beyond the
// queue's length, so that it never holds up a source.
func (f *feed) warn(err error) {
	select {
	case f.warnings <- err:
	default:
	}
}

// nextTime is the time of the next frame at a steady rate.
func (f *feed) nextTime(perSecond float64) time.Duration {
	return time.Duration(float64(f.sent) * float64(time.Second) / perSecond)
}

// packetsInFlight is the most packets that a feed holds at once.
const packetsInFlight = 4

// A pool recycles the storage of packets.
type pool[T any] chan T

// take returns the zero value if nothing is spare.
func (p pool[T]) take() (spare T) {
	select {
	case spare = <-p:
	default:
	}
	return spare
}

func (p pool[T]) put(spare T) {
	select {
	case p <- spare:
	default:
	}
}

type bufferPool struct{ pool[[]byte] }

func newBufferPool() bufferPool { return bufferPool{make(pool[[]byte], packetsInFlight)} }

func (p bufferPool) get(size int) []byte { return kernel.Resize(p.take(), size) }
