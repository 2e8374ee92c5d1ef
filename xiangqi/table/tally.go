package table

import (
	"fmt"
	"strings"
	"time"

	"github.com/crescent/crescent/xiangqi/vision"
)

const (
	// longSource is the length from which a source that ends without a move earns a warning: ten photos, or a few quick moves.
	longSource = 10 * time.Second
	// longWait is how long one that is still running may go without a first move: longer than anyone thinks about it.
	longWait = 5 * time.Minute
)

// A tally counts what was seen, to explain a source that gives no move.
type tally struct {
	frames      int
	troubled    map[Kind]int // frames
	lastTrouble string       // its reason
	moves       int          // committed
	doubted     int          // moves that were seen and not committed
	warned      bool
}

func (c *tally) follow(v vision.Event) {
	switch {
	case v.Kind == vision.EventLost, v.Kind == vision.EventOccluded, v.Kind == vision.EventUnclear:
		c.lastTrouble = v.Reason
	case v.Status == vision.Committed:
		c.moves++
	case v.Status == vision.Provisional, v.Kind == vision.EventIllegal:
		c.doubted++
	}
}

// count adds the latest frame to the tally.
func (t *Table) count() {
	c := &t.tally
	if c.frames++; c.troubled == nil {
		c.troubled = map[Kind]int{}
	}
	if e := t.State().Trouble; e != nil {
		c.troubled[e.Kind]++
	}
	t.warnOfNoMove(longWait)
}

// warnOfNoMove says, once, what was seen if a game has gone on for so long without any move.
func (t *Table) warnOfNoMove(after time.Duration) {
	c, s := &t.tally, t.State()
	if c.warned || c.moves > 0 || t.now < after || !s.Started {
		return
	}
	c.warned = true
	var seen []string
	for _, trouble := range []struct {
		kind Kind
		text string
	}{{EventLost, "out of view"}, {EventOccluded, "covered"}, {EventUnclear, "in a position that no move explains"}} {
		if n := c.troubled[trouble.kind]; n > 0 {
			seen = append(seen, fmt.Sprintf("%s in %d", trouble.text, n))
		}
	}
	if len(seen) == 0 {
		seen = []string{"in plain view throughout"}
	}
	reason := fmt.Sprintf("no move was seen in %d frames (%v): the board was %s", c.frames, t.now.Round(time.Second), strings.Join(seen, ", "))
	if c.doubted > 0 {
		reason += fmt.Sprintf("; what looked like a move %d times did not stay", c.doubted)
	}
	if !s.Board.IsZero() {
		reason += fmt.Sprintf("; its cells are %.0f pixels wide", s.Board.Lattice().CellSize())
	}
	t.tell(t.event(EventWarning, CodeNoMoveSeen, reason+", and it shows "+s.Shown.FEN()))
}
