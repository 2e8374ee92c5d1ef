package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// sure is the confidence under which the tracker marks a move as doubtful.
const sure = 0.9

// withPending returns the game in progress with the moves that have been seen and not committed.
// As guesses, it takes only those that the rules allow, and marks them all as doubtful.
func (t *Table) withPending(g *record.Game, guesses bool) *record.Game {
	if g.Result != record.Unknown {
		return g
	}
	var line record.Line
	pos := g.Final()
	for _, v := range t.pending {
		if v.Before.Placement() != pos.Placement() || guesses && v.Kind == vision.EventIllegal {
			break // the players are going over the game, or have picked up a piece
		}
		ply := record.Ply{Move: v.Move, Comment: t.clock.comment(v), Time: new(v.Time)}
		if guesses || v.Confidence < sure {
			ply.Doubt = max(1-v.Confidence, leastDoubt)
		}
		line.Plies, pos = append(line.Plies, ply), v.Position
	}
	out := *g
	if len(g.Plies) == 0 && len(line.Plies) > 0 {
		out.Start = t.pending[0].Before // whose turn it was
	}
	out.Plies = slices.Concat(g.Plies, t.describeLine(line).Plies)
	return &out
}

// editMoves changes the moves of a game.
func (t *Table) editMoves(c Command, to *target) error {
	if to.link != nil && !t.hasGame() {
		return errNoGameYet
	}
	if c.Verb == VerbUndo && to.link != nil && len(t.pending) > 0 { // the last move is not in the record yet
		seen, err := t.tracker.Undo()
		t.tracked(seen)
		return err
	}
	var due record.Tags
	if c.Verb == VerbMove && to.link != nil {
		due = t.dueTags(to.link) // an edit must not call the archive
	}
	err := t.edit(to, func(g *record.Game) (*record.Game, error) {
		if committed := len(g.Moves()); to.link != nil && (c.Ply == 0 || c.Ply+max(c.Count-1, 0) > committed) {
			g = t.withPending(g, false)
		}
		switch c.Verb {
		case VerbUndo:
			return t.undo(g, to)
		case VerbCorrect:
			return t.correct(g, c, to)
		case VerbReplace:
			return t.replace(g, c, to)
		}
		return t.move(g, c, to, due)
	})
	if err == nil && to.link != nil {
		if t.begin(); c.Verb == VerbMove {
			to.link.resumed = nil
		}
	}
	return err
}

// move appends a move, and with it the tags that are due.
func (t *Table) move(g *record.Game, c Command, to *target, due record.Tags) (*record.Game, error) {
	if c.Move == "" {
		return nil, usage(c.Verb)
	}
	g, plies, err := t.parse(g, len(g.Plies), []string{c.Move}, to)
	if err != nil {
		return nil, err
	}
	if to.link != nil && t.watching() {
		plies[0].Comment = t.clock.comment(vision.Event{Ply: len(g.Moves()) + 1, Move: plies[0].Move, Time: t.now})
	}
	g = g.Replace(len(g.Plies), len(g.Plies), plies...)
	g.Tags = withTags(g.Tags, due)
	return decided(g), nil
}

// mate returns the result of a position that needs no claim, or Unknown.
func mate(pos xiangqi.Position) record.Result {
	if len(pos.LegalMoves()) > 0 {
		return record.Unknown
	}
	return record.ResultOf(xiangqi.NewGame(pos, nil).Outcome().Result)
}

// decided gives a game without a result that of its final position.
func decided(g *record.Game) *record.Game { return g.WithResult(cmp.Or(g.Result, mate(g.Final()))) }

// undo removes the last step, and with it the result of a mate. On a screen it goes back to the person's turn.
func (t *Table) undo(g *record.Game, to *target) (*record.Game, error) {
	n := len(g.Plies)
	keep := n - 1
	if to.link != nil && t.onScreen() && t.opponent.playing {
		for keep >= 0 && g.Before(keep).Turn() != t.opts.Robot.Person {
			keep--
		}
		g = g.WithResult(record.Unknown)
	}
	if keep < 0 {
		return nil, vision.ErrNoMoves
	}
	if g.Result == mate(g.Final()) {
		g = g.WithResult(record.Unknown)
	}
	return g.Replace(keep, n), nil
}

// correct replaces one move, if those after it can still follow.
func (t *Table) correct(g *record.Game, c Command, to *target) (*record.Game, error) {
	last := len(g.Moves())
	ply := cmp.Or(c.Ply, last)
	switch {
	case c.Move == "":
		return nil, usage(c.Verb)
	case last == 0:
		return nil, vision.ErrNoMoves
	case ply < 1 || ply > last:
		return nil, msg.Errorf("the ply must be from %d to %d", 1, last)
	}
	i := g.Index(ply)
	turned, plies, err := t.parse(g, i, []string{c.Move}, to)
	if err != nil {
		return nil, err
	}
	out := turned.Replace(i, i+1, plies...)
	if len(out.Moves()) == last {
		return redecided(g, out), nil
	}
	for i++; i < len(out.Plies) && out.Plies[i].Move == g.Plies[i].Move; i++ {
		ply++
	}
	return nil, msg.Errorf("ply %d could not follow %v: %w; the command replace changes several plies",
		ply+1, plies[0].Move, cmp.Or(out.Before(i).Check(g.Plies[i].Move), notation.ErrIllegal))
}

// redecided lets the result of an edited game follow a change of its last move, if that was or has become a mate.
func redecided(old, g *record.Game) *record.Game {
	if n := len(g.Plies); n == len(old.Plies) && n > 0 && g.Plies[n-1].Move != old.Plies[n-1].Move && old.Result == mate(old.Final()) {
		return g.WithResult(mate(g.Final()))
	}
	return decided(g)
}

func (t *Table) replace(g *record.Game, c Command, to *target) (*record.Game, error) {
	last, moves := len(g.Moves()), strings.Fields(c.Moves)
	switch {
	case c.Ply == 0 || c.Count == 0 && len(moves) == 0:
		return nil, usage(c.Verb)
	case c.Ply < 1 || c.Ply > last+1:
		return nil, msg.Errorf("the ply must be from %d to %d", 1, last+1)
	case c.Count < 0 || c.Count > last+1-c.Ply:
		return nil, msg.Errorf("the count must be from 0 to %d", last+1-c.Ply)
	}
	i := g.Index(c.Ply)
	j := i
	if c.Count > 0 {
		j = g.Index(c.Ply+c.Count-1) + 1
	}
	turned, plies, err := t.parse(g, i, moves, to)
	if c.Count == 0 && i > 0 && g.Plies[i-1].Setup != nil { // the moves may be those that the change of position stands for
		if other, missed, otherErr := t.parse(g, i-1, moves, to); otherErr == nil {
			if out := other.Replace(i-1, i-1, missed...); err != nil || len(out.Plies) < len(g.Plies)+len(missed) {
				return out, nil
			}
		}
	}
	if err != nil {
		return nil, err
	}
	out := turned.Replace(i, j, plies...)
	if lost := last - c.Count + len(plies) - len(out.Moves()); lost > 0 {
		to.remark = msg.Textf("%d later plies cannot follow, and are kept as a variation or a comment", lost)
	}
	return redecided(g, out), nil
}

// parse reads moves that are made before g.Plies[i], and that the table's rules allow. Where nobody has
// said who begins, the first move of a game tells, so it also returns the game with that side to move.
func (t *Table) parse(g *record.Game, i int, texts []string, to *target) (*record.Game, []record.Ply, error) {
	var plies []record.Ply
	pos, casual := g.Before(i), t.opts.Tracker.Casual
	for k, text := range texts {
		m, err := notation.Parse(pos, text, nil)
		if err != nil {
			turned := pos.WithTurn(pos.Turn().Other())
			other, otherErr := notation.Parse(turned, text, nil)
			plain, plainErr := xiangqi.ParseMove(text)
			switch open := i+k == 0 && t.opts.Tracker.Start == nil && !t.onScreen() && (to.link == nil || !to.link.given); {
			case otherErr == nil && open:
				g, pos, m, err = new(*g), turned, other, nil
				g.Start = turned
			case otherErr == nil && casual:
				m, err = other, nil
			case plainErr == nil && casual:
				m, err = plain, xiangqi.NewGame(pos, &xiangqi.GameOptions{Casual: true}).Play(plain)
			}
		}
		if err != nil {
			return nil, nil, err
		}
		plies, pos = append(plies, record.Ply{Move: m}), pos.Force(m)
	}
	return g, plies, nil
}

// confirm settles doubts, or without a ply or a game commits the moves that have been seen.
func (t *Table) confirm(c Command, to *target) error {
	if to.link != nil && !t.hasGame() {
		return errNoGameYet
	}
	one := c.Ply != 0 || c.Start
	if to.link != nil && !one {
		t.tracked(t.tracker.Confirm())
	}
	if to.id = t.idOf(to); !one && (!to.named || to.id == "") {
		return nil
	}
	return t.edit(to, func(g *record.Game) (*record.Game, error) {
		switch last := len(g.Moves()); {
		case !one:
			return g.Confirm(g.Doubtful()...), nil
		case c.Ply < 0 || c.Ply > last:
			return nil, msg.Errorf("the ply must be from %d to %d", 0, last)
		}
		return g.Confirm(c.Ply), nil
	})
}
