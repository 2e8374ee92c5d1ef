package table

import (
	"fmt"
	"regexp"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A clock gives each move the time from the start of its game until it was first seen.
type clock struct {
	off    bool          // the frames are photos, whose times mean nothing
	origin time.Duration // when the game began, in the tracker's time
	keep   bool          // plies that are committed again keep their times

	seen    map[int]vision.Event  // by ply, the moves that are not committed yet
	elapsed map[int]time.Duration // by ply, of those that are
}

// newClock returns a clock that runs on from the last time in resumed, which may be nil.
func newClock(resumed *record.Game) clock {
	c := clock{seen: map[int]vision.Event{}, elapsed: map[int]time.Duration{}}
	if resumed == nil {
		return c
	}
	for _, ply := range resumed.Plies {
		if ply.Setup == nil {
			if elapsed, ok := elapsedTime(ply.Comment); ok {
				c.origin = -elapsed
			}
			c.elapsed[len(c.elapsed)+1] = -c.origin
		}
	}
	return c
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
	if _, known := c.elapsed[e.Ply]; !known || !c.keep {
		if first, ok := c.seen[e.Ply]; ok && first.Move == e.Move {
			e = first
		}
		c.elapsed[e.Ply] = max(e.Time-c.origin, c.elapsed[e.Ply-1])
	}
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
