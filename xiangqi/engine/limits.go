package engine

import (
	"context"
	"math"
	"time"
)

// limits say when a search ends.
type limits struct {
	done  <-chan struct{}
	began time.Time
	depth int
	nodes int64
	soft  time.Duration // no iteration starts after this
	hard  time.Duration // the search is cut off here
}

const forever = time.Duration(math.MaxInt64)

func newLimits(ctx context.Context, began time.Time, o SearchOptions) limits {
	l := limits{ctx.Done(), began, maxDepth, math.MaxInt64, forever, forever}
	if o.Depth > 0 {
		l.depth = min(o.Depth, maxDepth)
	}
	if o.Nodes > 0 {
		l.nodes = o.Nodes
	}
	if o.MoveTime > 0 {
		l.hard = o.MoveTime - min(o.MoveTime/20, 5*time.Millisecond)
		l.soft = l.hard
	}
	if c := o.Clock; c.Remaining > 0 {
		// The reserve is for the way from here to whoever keeps the clock.
		usable := c.Remaining - min(c.Remaining/2, 50*time.Millisecond)
		moves := 30
		if c.MovesToGo > 0 {
			moves = min(c.MovesToGo, moves)
		}
		share := usable / time.Duration(moves)
		share = (share + min(max(c.Increment, 0), usable-share)) / 4 * 3
		l.hard = min(l.hard, min(share, usable/4)*3)
		l.soft = min(l.soft, share/3*2)
	}
	return l
}

func (l *limits) expired() bool {
	select {
	case <-l.done:
		return true
	default:
		return time.Since(l.began) >= l.hard
	}
}
