package table

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An opponent is the engine's part in a table.
type opponent struct {
	playing bool
	player  *robot.Player // nil unless it is playing and a game has started on the board
	arm     *robot.Player // the latest player there was, which knows the tray and watches the arm
	drift   float64       // the last that was warned of
}

// The record says which side a program plays as PGN does for Western chess: [BlackType "program"].
const programType = "program"

func sideTag(side xiangqi.Side, suffix string) string {
	return [...]string{xiangqi.Red: "Red", xiangqi.Black: "Black"}[side] + suffix
}

// resume lets the engine go on with the side that it has in g, unless the options say otherwise.
func (o *opponent) resume(g *record.Game, opts *Options) {
	for _, side := range []xiangqi.Side{xiangqi.Red, xiangqi.Black} {
		if !o.playing && opts.Engine != nil && g.Tags.Get(sideTag(side, "Type")) == programType {
			level, _ := strconv.Atoi(g.Tags.Get(sideTag(side, "Level")))
			o.playing, opts.Robot.Person = true, side.Other()
			opts.setLevel(min(level, engine.MaxLevel))
		}
	}
}

func (o *Options) setLevel(level int) {
	if level > 0 && o.SetLevel != nil {
		o.Level = level
		o.SetLevel(level)
	}
}

// describe puts the engine's side and its pending reply into g, the game in progress, whose last version is stored or nil.
func (o *opponent) describe(g, stored *record.Game, opts *Options) {
	o.describeTray(g)
	end := g.Final().Hash()
	if o.player != nil {
		e, ok := o.player.Pending()
		if g.Reply = e.Move; !ok || end != e.Before.Hash() { // a reply within a variation has no place in the record
			g.Reply = xiangqi.Move{}
		}
	} else if stored != nil && stored.Final().Hash() != end || opts.Engine != nil && !o.playing || g.Result != record.Unknown {
		g.Reply = xiangqi.Move{}
	}
	if opts.Engine == nil || stored != nil && stored.Result != record.Unknown {
		return
	}
	side := opts.Robot.Person.Other()
	g.Tags = slices.DeleteFunc(slices.Clone(g.Tags), func(tag record.Tag) bool {
		return tag.Value == programType && (tag.Name == sideTag(side.Other(), "Type") || tag.Name == sideTag(side, "Type") && !o.playing)
	})
	if !o.playing {
		return
	}
	g.Tags.Set(sideTag(side, ""), cmp.Or(g.Tags.Get(sideTag(side, "")), opts.EngineName, "crescent"))
	if g.Tags.Set(sideTag(side, "Type"), programType); opts.Level > 0 {
		g.Tags.Set(sideTag(side, "Level"), strconv.Itoa(opts.Level))
	}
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
	if o.playing && o.player == nil && !t.onScreen() {
		chosen := t.State().Record.Reply
		o.player = robot.NewPlayer(t.tracker, watchedEngine{t.opts.Engine, &t.heart.thinking}, &t.opts.Robot)
		if o.arm == nil {
			o.player.SetTray(t.savedTray())
		} else {
			o.player.TakeOver(o.arm)
		}
		o.arm = o.player
		// Neither call applies if the board has moved on, or the person is to move.
		_, _ = o.player.SetReply(chosen)
		_ = o.player.Retry()
	}
	if o.player == nil {
		if seen = nil; o.arm == nil || !o.arm.Working() {
			return nil
		}
	}
	told, err := o.arm.Observe(ctx, img, seen)
	if len(told) > 0 || len(seen) > 0 {
		t.tellPlayer(told)
	}
	if m, ok := o.arm.Overlooked(); ok && o.player != nil {
		played, _ := t.tracker.Play(m) // a reply is legal
		t.tracked(played)
	}
	return err
}

// tellPlayer saves the pending reply, and then tells the player's events.
func (t *Table) tellPlayer(told []robot.Event) {
	t.refresh()
	for _, r := range told {
		cells := r.Drift.Cells
		if !t.opts.Robot.Rig.Arm.IsZero() && cells > robot.MaxMiss && math.Abs(cells-t.opponent.drift) > robot.MaxMiss {
			e := t.event(EventWarning, CodeDrift, msg.Textf(
				"the board lies %.1f cells from where it was calibrated: unless only the camera moved, the arm will miss", cells))
			e.Drift, t.opponent.drift = r.Drift, cells
			t.tell(e)
		}
		t.tell(t.fromPlayer(r))
	}
	for _, r := range told {
		switch {
		case r.Kind == robot.EventArranged:
			t.beginArranged(r.Position)
		case r.Kind == robot.EventVerified && len(t.pending) == 0 && r.Ply == t.State().Ply:
			t.tracked(t.tracker.Confirm()) // so that later frames do not reorder it
		}
	}
}

func (t *Table) describeOpponent(s *State) {
	s.Engine, s.Level, s.Reply, s.Faults = nil, t.opts.Level, nil, nil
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
