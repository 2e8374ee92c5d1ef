package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
)

// steerArm carries out the commands arrange and resume.
func (t *Table) steerArm(c Command) error {
	o := &t.opponent
	switch {
	case c.Verb == VerbResume && o.arm != nil:
		return o.arm.Resume()
	case c.Verb == VerbResume:
		return robot.ErrNotHalted
	case !o.playing:
		return refuse(CodeNoEngine, msg.New("no engine is playing"))
	case o.player == nil:
		return errNoGameYet
	}
	target := cmp.Or(c.Position, xiangqi.Start())
	if err := target.Validate(); err != nil && !t.opts.Tracker.Casual {
		return err
	}
	if !o.handling() {
		t.tracked(t.tracker.Flush()) // the game's last moves
	}
	t.tellPlayer(o.player.Arrange(target))
	return nil
}

// handling reports whether the arm is moving pieces in ways that the tracker must not take for play.
func (o *opponent) handling() bool { return o.player != nil && o.player.Handling() }

// beginArranged starts a game from the position that has been set up.
func (t *Table) beginArranged(pos xiangqi.Position) {
	t.takeUp("", nil)
	t.tracked(t.tracker.SetPosition(pos))
}

// trayTag keeps what lies in the tray with the last game, for a restart.
const trayTag, trayVersion = "ArmTray", "1 "

func trayOf(g *record.Game) string { return strings.TrimPrefix(g.Tags.Get(trayTag), trayVersion) }

func (o *opponent) describeTray(g *record.Game) {
	if o.arm == nil {
		return
	}
	if text, _ := o.arm.Tray().MarshalText(); string(text) != trayOf(g) {
		g.Tags = slices.DeleteFunc(slices.Clone(g.Tags), func(tag record.Tag) bool { return tag.Name == trayTag })
		if len(text) > 0 {
			g.Tags.Set(trayTag, trayVersion+string(text))
		}
	}
}

// savedTray returns the tray of the output's last game. A damaged one counts as empty.
func (t *Table) savedTray() (tray robot.Tray) {
	if games := t.contents.Games; len(games) > 0 {
		_ = tray.UnmarshalText([]byte(trayOf(games[len(games)-1])))
	}
	return tray
}
