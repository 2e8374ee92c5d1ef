package table

import (
	"context"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An opponent is the engine's part in a table.
type opponent struct {
	playing    bool
	player     *robot.Player    // nil unless it is playing and a game has started
	restored   xiangqi.Move     // the reply that was pending in the resumed record, until the game starts
	restoredIn xiangqi.Position // the position that it answers
	drift      float64          // the last that was warned of
}

// pending returns the reply that has been chosen and not yet played in g, the game in progress.
func (o *opponent) pending(g *record.Game) (xiangqi.Move, bool) {
	if o.player == nil {
		return o.restored, o.restored != xiangqi.Move{} && g.Final().Hash() == o.restoredIn.Hash()
	}
	e, ok := o.player.Pending()
	return e.Move, ok && g.Final().Hash() == e.Before.Hash() // a reply within a variation has no place in the record
}

// A watchedEngine lets the heartbeat see that it is thinking.
type watchedEngine struct {
	engine.Engine
	thinking *atomic.Bool
}

func (e watchedEngine) Search(ctx context.Context, g *xiangqi.Game, opts *engine.SearchOptions) (engine.Result, error) {
	e.thinking.Store(true)
	defer e.thinking.Store(false)
	return e.Engine.Search(ctx, g, opts)
}

// observe shows the player a picture, which may be nil, and the tracker's events for it.
func (t *Table) observe(ctx context.Context, img image.Image, seen []vision.Event) error {
	o := &t.opponent
	if !t.State().Started {
		return nil
	}
	if o.playing && o.player == nil {
		o.player = robot.NewPlayer(t.tracker, watchedEngine{t.opts.Engine, &t.heart.thinking}, &t.opts.Robot)
		// Neither call applies if the board has moved on, or the person is to move.
		if o.restoredIn.Hash() == t.tracker.Position().Hash() {
			_, _ = o.player.SetReply(o.restored)
		}
		_ = o.player.Retry()
	}
	if o.restored = (xiangqi.Move{}); o.player == nil {
		return nil
	}
	told, err := o.player.Observe(ctx, img, seen)
	if len(told) > 0 || len(seen) > 0 {
		t.tellPlayer(told)
	}
	return err
}

// tellPlayer saves the pending reply, and then tells the player's events.
func (t *Table) tellPlayer(told []robot.Event) {
	t.tell(t.refresh()...)
	for _, r := range told {
		cells := r.Drift.Cells
		if !t.opts.Robot.Rig.Arm.IsZero() && cells > robot.MaxMiss && math.Abs(cells-t.opponent.drift) > robot.MaxMiss {
			e := t.event(EventWarning, CodeDrift, fmt.Sprintf(
				"the board lies %.1f cells from where it was calibrated: unless only the camera moved, the arm will miss", cells))
			e.Drift, t.opponent.drift = r.Drift, cells
			t.tell(e)
		}
		t.tell(t.fromPlayer(r))
	}
}

func (t *Table) describeOpponent(s *State) {
	s.Engine, s.Reply, s.Faults = nil, nil, nil
	if t.opponent.playing {
		s.Engine = new(t.opts.Robot.Person.Other())
	}
	if p := t.opponent.player; p != nil {
		if e, ok := p.Pending(); ok && e.Kind != 0 {
			s.Reply = new(t.fromPlayer(e))
		}
		s.Faults = p.Faults()
	}
}

// The pending reply is kept in the record's last comment, so that it is saved with the move that it answers.
var replyCommand = regexp.MustCompile(`\s*\[%reply (\w+)\]`)

func lastComment(g *record.Game) *string {
	if n := len(g.Plies); n > 0 {
		return &g.Plies[n-1].Comment
	}
	return &g.Comment
}

func addReply(g *record.Game, m xiangqi.Move) {
	comment := lastComment(g)
	*comment = strings.TrimSpace(fmt.Sprintf("%s [%%reply %v]", *comment, m))
}

// withoutReply returns a copy of g without its pending reply, and that reply or the zero Move.
func withoutReply(g *record.Game) (*record.Game, xiangqi.Move) {
	bare := *g
	bare.Plies = slices.Clone(g.Plies)
	comment := lastComment(&bare)
	match := replyCommand.FindStringSubmatch(*comment)
	if match == nil {
		return g, xiangqi.Move{}
	}
	*comment = replyCommand.ReplaceAllString(*comment, "")
	m, _ := xiangqi.ParseMove(match[1]) // a damaged one is chosen afresh
	return &bare, m
}
