package table

import (
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
)

// A target is the game that a command is about.
type target struct {
	id     archive.ID // "" if it is not stored yet
	link   *link      // if it is the game in progress
	named  bool       // by the command
	remark msg.Text   // for the answer
}

var errNoGameYet = msg.Errorf("%w yet", ErrNoGame)

// target returns the game that a command names, or else the one in progress.
func (t *Table) target(c Command) (*target, error) {
	current := t.current()
	to := &target{id: c.GameID, named: c.GameID != "" || c.Game != 0}
	switch {
	case c.GameID != "":
	case c.Game < 0:
		return nil, errGameNumber
	case c.Game == 0 || c.Game == t.number(current):
		to.id = current.id
	case c.Game <= len(t.contents.IDs):
		to.id = t.contents.IDs[c.Game-1]
	default:
		return nil, refuse(CodeNoGame, msg.Errorf("game %d has not begun", c.Game))
	}
	if to.id == current.id {
		to.link = current
	}
	return to, nil
}

func (t *Table) idOf(to *target) archive.ID {
	if to.link != nil {
		return to.link.id
	}
	return to.id
}

// hasGame reports whether there is a game in progress to change: one that has been seen, resumed or set up by a command.
func (t *Table) hasGame() bool { return t.State().Started || t.current().id != "" || t.opts.Screen }

// hasBegun is like hasGame, but not for one that has only been named or drawn.
func (t *Table) hasBegun() bool { return t.State().Started || !blank(t.State().Record) }

// begin takes note that a command has begun a game which no camera has seen.
func (t *Table) begin() { t.update(func(s *State) { s.Started = s.Started || !t.watching() }) }

// edit changes a game in the archive, from where the tracker learns of it as of any other's change.
func (t *Table) edit(to *target, change func(*record.Game) (*record.Game, error)) error {
	if to.id == "" {
		if _, err := change(t.compose(to.link, to.link.tracked)); err != nil {
			return err
		}
		if err := t.keep(to); err != nil {
			return err
		}
	}
	return t.opts.Archive.Update(to.id, change)
}

// keep stores the game in progress, even without moves.
func (t *Table) keep(to *target) error {
	to.link.kept = true
	err := t.push()
	to.id = to.link.id
	return err
}

func (t *Table) setTag(c Command) (*target, error) {
	if c.Tag.Name == "" {
		return nil, usage(c.Verb)
	}
	if err := c.Tag.Check(); err != nil {
		return nil, err
	}
	if strings.EqualFold(c.Tag.Name, "Result") {
		_ = c.Result.UnmarshalText([]byte(c.Tag.Value)) // Check has read it
		return t.setResult(c)
	}
	if c.GameID == "" && c.Game > max(t.number(t.current()), len(t.contents.IDs)) { // a game that is yet to come
		return nil, t.output.Plan(c.Game, c.Tag)
	}
	to, err := t.target(c)
	if err != nil {
		return nil, err
	}
	return to, t.edit(to, func(g *record.Game) (*record.Game, error) { return g.WithTag(c.Tag.Name, c.Tag.Value), nil })
}

// setResult gives a game its result. By default that is the last one played, since
// the players may well have set up the next before anyone enters it.
func (t *Table) setResult(c Command) (*target, error) {
	if c.Game == 0 && c.GameID == "" && len(t.withPending(t.State().Record, true).Plies) == 0 {
		for i, g := range t.contents.Games {
			if len(g.Plies) > 0 {
				c.Game = i + 1
			}
		}
	}
	to, err := t.target(c)
	switch {
	case err != nil:
		return nil, err
	case c.Result > record.Draw:
		return nil, usage(VerbResult)
	case to.link != nil && !t.hasBegun() && (!to.named || !t.hasGame()):
		return nil, refuse(CodeNoGame, msg.Errorf("game %d has not begun", t.number(to.link)))
	}
	err = t.edit(to, func(g *record.Game) (*record.Game, error) {
		if to.link != nil && c.Result != record.Unknown {
			g = t.withPending(g, true)
		}
		return g.WithResult(c.Result), nil
	})
	if err == nil && to.link != nil && c.Result != record.Unknown {
		t.cancelReply()
		t.begin()
	}
	return to, err
}

// setPosition says what stands on the board, or who is to move: at the end of a game, or at its start.
func (t *Table) setPosition(c Command, to *target) error {
	switch {
	case c.Verb == VerbTurn && c.Side == nil, c.Verb == VerbPosition && c.Position == (xiangqi.Position{}):
		return usage(c.Verb)
	case c.Ply != 0:
		return msg.New("a position can be given for the end of a game, or with the ply 0 for its start")
	case c.Verb == VerbPosition && !t.opts.Tracker.Casual && c.Position.Validate() != nil:
		return c.Position.Validate()
	}
	instead := func(pos xiangqi.Position) xiangqi.Position {
		if c.Verb == VerbTurn {
			return pos.WithTurn(*c.Side)
		}
		return c.Position
	}
	if g := t.withPending(t.State().Record, false); to.link != nil {
		over := g.Result != record.Unknown || g.Final().Placement() != t.State().Shown.Placement()
		if len(g.Plies) == 0 && !over || over && !to.named && !c.Start {
			return t.startFrom(c, to)
		}
	}
	return t.edit(to, func(g *record.Game) (*record.Game, error) {
		if to.link != nil && !c.Start {
			g = t.withPending(g, false)
		}
		switch n, end := len(g.Plies), g.Final(); {
		case c.Start || n == 0:
			return g.WithStart(instead(g.Start)), nil
		case instead(end).Hash() != end.Hash():
			return g.Replace(n, n, record.Ply{Setup: new(instead(end))}), nil
		}
		return g, nil
	})
}

// startFrom begins a game from the command's position, or with its side to move.
func (t *Table) startFrom(c Command, to *target) error {
	if to.link.turn = nil; c.Verb == VerbTurn {
		if to.link.turn = c.Side; !t.seen {
			t.opts.Tracker.Turn = c.Side
			t.opts.turnStart()
		}
		t.tracked(t.tracker.SetTurn(*c.Side))
		return nil
	}
	if c.Position.Hash() == xiangqi.Start().Hash() {
		c.Position = xiangqi.Start() // whatever counters were left from another game
	}
	t.tracked(t.tracker.SetPosition(c.Position))
	to.link, t.asked = t.current(), true
	to.link.given = true
	t.begin()
	return t.keep(to)
}

// newGame ends the game in progress. The next starts from what the board shows.
func (t *Table) newGame() error {
	if t.asked = true; !t.hasBegun() && t.watching() {
		return errNoGameYet
	}
	if t.hasBegun() {
		t.cancelReply()
		seen := t.tracker.NewGame()
		t.tracked(seen)
		t.pending = nil
	}
	t.begin()
	return nil
}

// turn reverts an edit or redoes it. The number that it is given may be that of a game which is gone.
func (t *Table) turn(c Command) (to *target, err error) {
	byID, byNumber := t.opts.Archive.Revert, t.output.Revert
	if c.Verb == VerbRedo {
		byID, byNumber = t.opts.Archive.Redo, t.output.Redo
	}
	switch to = (&target{id: c.GameID}); {
	case c.GameID != "":
		err = byID(c.GameID)
	case c.Game < 0:
		err = errGameNumber
	default:
		to.id, err = byNumber(c.Game)
	}
	if to.id == t.current().id {
		to.link = t.current()
	}
	return to, err
}

// rearrange deletes, joins or splits games.
func (t *Table) rearrange(c Command, to *target) (err error) {
	a := t.opts.Archive
	switch {
	case c.Verb == VerbJoin:
		return t.join(to)
	case to.id == "":
		return refuse(CodeNoGame, msg.Errorf("game %d has not begun", t.number(to.link)))
	case c.Verb == VerbSplit:
		to.id, err = a.Split(to.id, c.Ply)
		return err
	}
	return a.Remove(to.id)
}

// join appends a game to the one before it in the output.
func (t *Table) join(to *target) error {
	i := slices.Index(t.contents.IDs, to.id)
	if to.id == "" {
		i = len(t.contents.IDs)
	}
	if i < 1 {
		return msg.New("there is no game before that one to join it to")
	}
	first := t.contents.IDs[i-1]
	if to.id == "" { // a new game that was begun by mistake has nothing to add
		t.takeUp(first, t.contents.Games[i-1])
		to.id = first
		return nil
	}
	err := t.opts.Archive.Join(first, to.id)
	to.id = first
	return err
}
