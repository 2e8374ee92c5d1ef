package table

import (
	"fmt"
	"regexp"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A clock gives each move the time since its game began, as PGN's "elapsed game time".
type clock struct {
	off     bool          // the frames are photos, whose times mean nothing
	origin  time.Duration // when the game began, in the tracker's time
	fresh   bool          // it has no move yet
	elapsed map[int]time.Duration
	keep    bool // plies that are committed again keep their times
}

// resume lets the clock run on from the last time in g.
func (c *clock) resume(g *record.Game) {
	for _, ply := range g.Plies {
		if elapsed, ok := elapsedTime(ply.Comment); ok {
			c.origin = -elapsed
		}
	}
}

func (c *clock) follow(e vision.Event) {
	if e.Kind == vision.EventStart && e.Ply == 0 {
		c.origin, c.fresh = e.Time, true
	} else if e.Status == vision.Committed {
		c.fresh = false
	}
}

// comment returns the time of a move that is being committed.
func (c *clock) comment(e vision.Event) string {
	if c.off || e.Move == (xiangqi.Move{}) {
		return ""
	}
	elapsed, known := c.elapsed[e.Ply]
	if !c.keep || !known {
		if e.Ply == 1 && !c.fresh { // the game's start comes with the same frame
			c.origin = e.Time
		}
		if elapsed = e.Time - c.origin; c.elapsed == nil {
			c.elapsed = map[int]time.Duration{}
		}
		c.elapsed[e.Ply] = elapsed
	}
	return timeComment(elapsed)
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
