package table

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A source is one video or photo. Its times are the tracker's.
type source struct {
	name  string // "" for a camera
	photo bool
	epoch time.Duration // of its time 0
	from  time.Duration // of its first frame
}

// sources are those so far, in order.
type sources []source

// add takes note of a frame of the named video, or of a photo.
func (s *sources) add(video string, f frame.Frame, epoch time.Duration) {
	next := source{name: video, epoch: epoch, from: epoch + f.Time}
	if f.Still && f.Name != "" {
		next.name, next.photo = filepath.Base(f.Name), true
	}
	if n := len(*s); n == 0 || (*s)[n-1].name != next.name || (*s)[n-1].epoch != epoch {
		*s = append(*s, next)
	}
}

// at returns the source that was running at a time of the tracker's, and the place in it if it is a video.
func (s sources) at(now time.Duration) (name string, place *time.Duration) {
	for _, src := range slices.Backward(s) {
		switch {
		case src.from > now:
		case src.photo || src.name == "":
			return src.name, nil
		default:
			return src.name, new((now - src.epoch).Round(time.Millisecond))
		}
	}
	return "", nil
}

// A clock gives each move the time from the start of its game until it was first seen.
type clock struct {
	off     bool          // the frames are photos, whose times mean nothing
	origin  time.Duration // when the game began, in the tracker's time
	resumed *record.Ply   // the last with a time of a game that goes on, until the next frame

	seen    map[int]vision.Event  // by ply, the moves that are not committed yet
	elapsed map[int]time.Duration // by ply, of those that are
}

// resume makes the clock run on from the last time in g, which may be nil.
func (c *clock) resume(g *record.Game) {
	c.resumed, c.seen, c.elapsed = nil, map[int]vision.Event{}, map[int]time.Duration{}
	if g == nil {
		return
	}
	var last time.Duration
	c.resumed = new(record.Ply)
	for i, ply := range g.Plies {
		if ply.Setup != nil {
			continue
		}
		if elapsed, ok := elapsedTime(ply.Comment); ok {
			last, c.resumed = elapsed, &g.Plies[i]
		}
		c.elapsed[len(c.elapsed)+1] = last
	}
}

// tick takes note of a frame. A resumed game's time stood still meanwhile, unless its video goes on.
func (c *clock) tick(now time.Duration, s source) {
	if c.off = s.photo; c.resumed == nil {
		return
	}
	if p := c.resumed; p.Time != nil && p.Source == s.name {
		now = s.epoch + *p.Time
	}
	elapsed, _ := elapsedTime(c.resumed.Comment)
	c.origin, c.resumed = now-elapsed, nil
}

func (c *clock) follow(e vision.Event) {
	switch {
	case e.Kind == vision.EventStart && e.Ply == 0:
		c.origin = e.Time
		clear(c.elapsed)
	case e.Status == vision.Provisional, e.Kind == vision.EventIllegal:
		c.seen[e.Ply] = e
	case e.Kind == vision.EventMove, e.Kind == vision.EventTakeback:
		delete(c.seen, e.Ply)
	}
}

// comment returns the time of a move that is being committed.
func (c *clock) comment(e vision.Event) string {
	if c.off || e.Move == (xiangqi.Move{}) {
		return ""
	}
	if first, ok := c.seen[e.Ply]; ok && first.Move == e.Move {
		e = first
	}
	c.elapsed[e.Ply] = max(e.Time-c.origin, c.elapsed[e.Ply-1])
	return timeComment(c.elapsed[e.Ply])
}

// timeComment writes a time as the command that PGN's supplement for clocks defines, such as [%egt 0:01:05].
func timeComment(d time.Duration) string {
	seconds := int(d / time.Second)
	return fmt.Sprintf("[%%egt %d:%02d:%02d]", seconds/3600, seconds/60%60, seconds%60)
}

var timeCommand = regexp.MustCompile(`\[%egt (\d+):(\d\d):(\d\d)\]`)

// elapsedTime reads what timeComment has put into a comment.
func elapsedTime(comment string) (time.Duration, bool) {
	d, err := time.ParseDuration(timeCommand.ReplaceAllString(timeCommand.FindString(comment), "${1}h${2}m${3}s"))
	return d, err == nil
}
