package table

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// The archive owns the games. What the tracker sees is pushed into it, and what anyone else has
// changed there, by a command or by hand, is pulled from it and given to the tracker as a fact.

// A link ties one of the tracker's records to its game in the archive.
type link struct {
	id archive.ID // "" until there is something to keep, and after the game is deleted
	// stored and tracked are the archive's and the tracker's versions when they last agreed.
	stored, tracked *record.Game

	kept    bool        // a person has had a hand in it, so it stays even without moves
	given   bool        // a person has said where it starts, and who is to move
	deleted bool        // the tracker's record is no longer wanted
	resumed record.Tags // those that it was resumed or stored with, until it is played on

	turn *xiangqi.Side // who begins, as a person has said while the tracker has yet to see the start
}

// blank reports whether a game has only been set up.
func blank(g *record.Game) bool {
	return len(g.Plies) == 0 && g.Comment == "" && g.Result == record.Unknown
}

// current returns the link of the game in progress.
func (t *Table) current() *link {
	for len(t.links) <= t.tracker.Current() {
		t.links = append(t.links, new(link))
	}
	return t.links[t.tracker.Current()]
}

// startTracker begins afresh with the game of l, wherever the board was last seen.
func (t *Table) startTracker(l *link) {
	o := t.opts.Tracker
	if o.Resume = nil; l.stored != nil && (!blank(l.stored) || l.given || l.stored.Start != xiangqi.Start()) {
		o.Resume = l.stored
	}
	if t.seen {
		o.Start, o.ReadStart, o.Turn = nil, false, nil // they were for the first game
	}
	t.tracker, t.links, t.pending, t.opponent.player = vision.NewTracker(&o), []*link{l}, nil, nil
	l.tracked = t.tracker.Records()[0]
	t.clock.resume(o.Resume)
}

// takeUp makes a game of the archive the one in progress, or with "" a new one.
func (t *Table) takeUp(id archive.ID, g *record.Game) {
	l := &link{id: id, stored: g, kept: g != nil}
	if g != nil {
		l.resumed = append(record.Tags{}, g.Tags...)
	}
	if t.tracker != nil && !t.tracker.Board().IsZero() {
		t.opts.Tracker.Board = t.tracker.Board()
	}
	t.startTracker(l)
}

// pull gives the tracker what others have changed, and returns its events.
func (t *Table) pull() (seen []vision.Event) {
	before, now, current := t.contents, t.output.Contents(), t.current()
	t.contents = now
	gone := current.id != "" && !slices.Contains(now.IDs, current.id)
	// After a join, a split or their reverting, the board's game is another: the last, if it ends
	// where the board stands. With nothing in progress, one that is unfinished is taken up as at a restart.
	if n := len(now.IDs) - 1; n >= 0 && now.IDs[n] != current.id && (gone || !slices.Contains(before.IDs, now.IDs[n])) {
		last := now.Games[n]
		if last.Final().Placement() == current.tracked.Final().Placement() || current.id == "" && last.Result == record.Unknown {
			t.takeUp(now.IDs[n], last)
			return nil
		}
	}
	if gone {
		t.cancelReply()
		t.takeUp("", nil)
		return nil
	}
	for i, l := range t.links {
		switch k := slices.Index(now.IDs, l.id); {
		case l.id == "" || k >= 0 && now.Games[k] == l.stored:
		case k < 0:
			*l = link{deleted: true}
		default:
			seen = append(seen, t.amend(i, now.Games[k])...)
		}
	}
	return seen
}

// amend takes note of another's version of the tracker's ith game.
func (t *Table) amend(i int, g *record.Game) (seen []vision.Event) {
	l := t.links[i]
	old := *l.stored
	old.Tags, old.Reply = g.Tags, g.Reply // which the tracker need not know
	if l.kept, l.stored = true, g; !old.Equal(g) {
		seen = t.tracker.Amend(i, g)
		l.tracked, l.turn = t.tracker.Records()[i], nil
	}
	return seen
}

// push saves what the tracker has seen. Its error is that of a game which the output's format cannot hold.
func (t *Table) push() (err error) {
	current := t.current()
	for i, tracked := range t.tracker.Records() {
		if i == len(t.links) {
			t.links = append(t.links, new(link))
		}
		l := t.links[i]
		if l.deleted || l != current && l.tracked != nil && tracked.Equal(l.tracked) {
			continue
		}
		g := t.compose(l, tracked)
		var failure error
		switch l.tracked = tracked; {
		case l.id == "" && blank(g) && !l.kept:
		case l.id == "":
			failure = t.add(l, g)
		case blank(g) && !l.kept: // what passed for its moves was none
			failure = t.follow(l, nil)
		case !g.Equal(l.stored):
			failure = t.follow(l, g)
		}
		if failure != nil {
			err, l.tracked = failure, record.NewGame(tracked.Start)
		}
	}
	return err
}

func (t *Table) add(l *link, g *record.Game) (err error) {
	planned := t.output.Planned(t.number(l))
	if l.id, l.stored, err = t.output.Add(g); err == nil {
		t.note(l)
	}
	if err == nil && len(g.Plies) == 0 { // the options may change until it is played, but not what a person has said
		l.resumed = slices.DeleteFunc(append(record.Tags{}, g.Tags...), func(tag record.Tag) bool { return slices.Contains(planned, tag) })
	}
	return err
}

func (t *Table) follow(l *link, g *record.Game) error {
	stored, err := t.output.Follow(l.id, l.stored, g)
	switch {
	case err != nil:
		return err
	case stored == nil:
		i := slices.Index(t.contents.IDs, l.id)
		t.contents.IDs, t.contents.Games = slices.Delete(slices.Clone(t.contents.IDs), i, i+1), slices.Delete(slices.Clone(t.contents.Games), i, i+1)
		l.id, l.stored = "", nil
	case g != nil && stored.Equal(g):
		l.stored = stored
	case g != nil: // it was merged with a change that the next pull will find
		l.stored = g
	}
	return nil
}

// note adds a game that the table has begun to what it knows of the output, so that a pull tells it from another's.
func (t *Table) note(l *link) {
	t.contents.IDs, t.contents.Games = append(slices.Clip(t.contents.IDs), l.id), append(slices.Clip(t.contents.Games), l.stored)
}

// compose returns the game of l as it should be stored, given the tracker's record of it.
func (t *Table) compose(l *link, tracked *record.Game) *record.Game {
	g := new(record.Game)
	if l.stored != nil {
		*g = *l.stored
	}
	if l.stored == nil || !tracked.Equal(l.tracked) {
		g.Start, g.StartDoubt, g.Result, g.Line = tracked.Start, tracked.StartDoubt, tracked.Result, t.describeLine(tracked.Line)
	}
	if l.turn != nil && blank(g) {
		g.Start = g.Start.WithTurn(*l.turn)
	}
	if l.stored == nil || !slices.Equal(g.Moves(), l.stored.Moves()) {
		g.Tags, l.resumed = withTags(g.Tags, t.dueTags(l)), nil
	}
	if l == t.current() {
		t.opponent.describe(g, l.stored, &t.opts)
	}
	return g
}

// describeLine returns a copy of the tracker's line with its comments translated, and its times as those of their sources.
func (t *Table) describeLine(line record.Line) record.Line {
	translate := func(comment string) string {
		if comment == "" || t.opts.Translate == nil {
			return comment
		}
		return t.opts.Translate(comment)
	}
	const decimals = 3 // of a probability
	line.Comment, line.Plies = translate(line.Comment), slices.Clone(line.Plies)
	for i := range line.Plies {
		p := &line.Plies[i]
		p.Comment, p.Rivals, p.Variations = translate(p.Comment), slices.Clone(p.Rivals), slices.Clone(p.Variations)
		if p.Time != nil && p.Source == "" {
			if p.Source, p.Time = t.sources.at(*p.Time); p.Time == nil && p.Doubt == 0 {
				p.Source = "" // a photo is named only where it is to be looked at
			}
		}
		if p.Doubt > 0 {
			p.Doubt = max(round(p.Doubt, decimals), leastDoubt)
		}
		for k, r := range p.Rivals {
			p.Rivals[k].Confidence = round(r.Confidence, decimals)
		}
		p.Rivals = slices.DeleteFunc(p.Rivals, func(r record.Rival) bool { return r.Confidence == 0 })
		for k, v := range p.Variations {
			p.Variations[k] = t.describeLine(v)
		}
	}
	return line
}

// leastDoubt keeps the mark on a ply that is to be checked, however likely it is right.
const leastDoubt = 0.001

// rejoin takes up the last game of a resumed output again, although it has its result, if its pieces are still standing.
func (t *Table) rejoin(start vision.Event) bool {
	const mostMisread = 2 // points, of a position that is read from one frame
	n := len(t.contents.Games) - 1
	if t.seen || n < 0 || t.current().id != "" || t.opts.Tracker.Start != nil || t.asked {
		return false
	}
	shown, last := start.Position.Placement(), t.contents.Games[n]
	differing := func(pos xiangqi.Position) (n int) {
		for sq, piece := range pos.Placement() {
			if piece != shown[sq] {
				n++
			}
		}
		return n
	}
	if d := differing(last.Final()); d > mostMisread || d >= differing(xiangqi.Start()) {
		return false
	}
	t.takeUp(t.contents.IDs[n], last)
	return true
}
