package frame

import (
	"context"
	"time"
)

const (
	// lengthSlack is how far a video's last frame may be from its stated length, which
	// also covers the sound.
	lengthSlack = 2 * time.Second
	// longestReplay is how far back a live playlist may start when it is opened again:
	// three segments, with room to spare. A time further back means a new broadcast.
	longestReplay = time.Minute
	// logDelay is how long to wait for a stamp that a program in ffmpeg's place may never log.
	logDelay = time.Second
)

// A playback is one run of ffmpeg. It gives the frames their times.
type playback struct {
	feed   *feed
	input  ffmpegInput
	stamps <-chan stamp

	last    stamp
	started bool // a frame has been placed
	silent  bool // the last frame had no stamp
}

// next takes the stamp of the frame that has just been read. Without one, frames are period apart.
func (b *playback) next(period time.Duration) stamp {
	if !b.silent || len(b.stamps) > 0 {
		select {
		case s, ok := <-b.stamps:
			if b.silent = !ok; ok {
				s.time += b.input.skipped
				return s
			}
		case <-time.After(logDelay):
			b.silent = true
		}
	}
	s := b.last
	if s.time += period; !b.started {
		s.time = b.input.skipped
	}
	return s
}

// send sends a frame, unless an earlier connection has.
func (b *playback) send(ctx context.Context, p *packet, s stamp, period time.Duration) (err error) {
	if b.place(p, s, period) {
		err = b.feed.send(ctx, p)
	} else {
		p.discard()
	}
	if b.input.playlist {
		b.feed.watchdog.start(slowStall * b.feed.opts.Stall)
	}
	return err
}

// place sets the time and progress of a frame, and reports whether it is new.
func (b *playback) place(p *packet, s stamp, period time.Duration) bool {
	f, step := b.feed, s.time-b.last.time
	b.last = s
	if b.input.buffered { // it is a recording if it states its length, and keeps to it
		f.live = s.length == 0 || !b.input.playlist && s.time > s.length+lengthSlack
	}
	if back := f.played - (s.start + s.time); b.input.playlist && !b.started && f.sent > 0 &&
		back > -period/2 && (back < longestReplay || !f.live) {
		return false
	}
	switch {
	case !b.started && f.sent == 0 && !f.live:
		step = max(s.time, 0)
	case !b.started && f.sent == 0:
		step = 0
	case !b.started, step <= 0: // the stream's clock has been set back
		step = period
	}
	b.started, f.played = true, s.start+s.time
	if !f.live || b.input.buffered {
		p.Time, p.timed = f.now+step, true
	}
	if !f.live && s.length > 0 {
		p.Progress = min(1, max(s.time+period, 0).Seconds()/s.length.Seconds())
	}
	return true
}

// missing is how much of the video's stated length has not come, beyond the slack.
func (b *playback) missing() time.Duration {
	return max(0, b.last.length-lengthSlack-b.last.time)
}
