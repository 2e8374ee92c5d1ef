package table

import (
	"time"

	"github.com/crescent/crescent/internal/msg"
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
	lastTrouble msg.Text     // its reason
	moves       int          // committed
	doubted     int          // moves that were seen and not committed
	warned      bool
}

func (c *tally) follow(v vision.Event) {
	switch {
	case v.Code == vision.CodeSearching: // which says that the search goes on
	case v.Kind == vision.EventLost, v.Kind == vision.EventOccluded, v.Kind == vision.EventUnclear:
		c.lastTrouble = msg.Of(v)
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
	if c.warned || c.moves > 0 || t.now < after || !t.seen {
		return
	}
	c.warned = true
	var seen []msg.Text
	for _, trouble := range []struct {
		kind Kind
		text msg.Text
	}{
		{EventLost, msg.Textf("out of view in %d", c.troubled[EventLost])},
		{EventOccluded, msg.Textf("covered in %d", c.troubled[EventOccluded])},
		{EventUnclear, msg.Textf("in a position that no move explains in %d", c.troubled[EventUnclear])},
	} {
		if c.troubled[trouble.kind] > 0 {
			seen = append(seen, trouble.text)
		}
	}
	if len(seen) == 0 {
		seen = append(seen, msg.Textf("in plain view throughout"))
	}
	why := msg.Textf("no move was seen in %d frames (%v): the board was %v", c.frames, t.now.Round(time.Second), msg.Join(seen, ", "))
	if c.doubted > 0 {
		why = msg.Textf("%v; what looked like a move %d times did not stay", why, c.doubted)
	}
	if !s.Board.IsZero() {
		why = msg.Textf("%v; its cells are %.0f pixels wide", why, s.Board.Lattice().CellSize())
	}
	t.warn(CodeNoMoveSeen, msg.Textf("%v, and it shows %s", why, s.Shown.FEN()))
}

// whyNoGame explains a source that has ended without one.
func (c *tally) whyNoGame() msg.Text {
	if c.lastTrouble.String() == "" {
		return msg.Textf("no board was found")
	}
	return c.lastTrouble
}
