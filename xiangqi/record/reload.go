package record

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"time"
)

// awaitChange reports whether the file is another than was last read or written, and if so waits until it has
// come to rest. An editor empties a file before it fills it, and half of one would pass for the deletion of games.
func (d *document) awaitChange() bool {
	const (
		rest     = 30 * time.Millisecond // many times what lies between an editor's writes
		patience = 30                    // rests, after which the recording has waited long enough
	)
	last := d.info
	for i := range patience {
		info, err := os.Stat(d.path)
		if err != nil && last == nil || err == nil && last != nil && os.SameFile(info, last) && info.Size() == last.Size() && info.ModTime().Equal(last.ModTime()) {
			return i > 0 || err != nil
		}
		last = info
		time.Sleep(rest)
	}
	return true
}

// reload takes in what another program has made of the file, and reports whether it has changed anything.
func (d *document) reload() (changed bool, err error) {
	if !d.awaitChange() {
		return false, nil
	}
	content, info, err := readFile(d.path)
	if err != nil {
		return false, err
	}
	if d.info = info; bytes.Equal(content, d.content) {
		return false, nil
	}
	if len(content) == 0 { // the slots are all that is left of it
		d.content = nil
		return false, nil
	}
	old, faults := d.slots, len(d.faults)
	_, _ = d.parse(content) // a game with a fault stays as it is
	if d.dirty = false; len(d.faults) < faults {
		d.dropCopies(old)
	}
	d.adopt(old)
	return true, nil
}

// dropCopies removes the copy that a game was given while a typing error hid it, now that it can be read again.
func (d *document) dropCopies(old []*slot) {
	byStatedID := func(slots []*slot) map[string][]*slot {
		found := map[string][]*slot{}
		for _, s := range slots {
			if s.stored != nil {
				found[s.stored.ID] = append(found[s.stored.ID], s)
			}
		}
		return found
	}
	before, now := byStatedID(old), byStatedID(d.slots)
	for _, o := range old {
		if twins := now[o.id]; len(twins) == 2 && len(before[o.id]) == 1 && o.stored != nil && o.stored.Equal(twins[1].stored) {
			twins[1].removed, o.edited, d.dirty = true, true, true
		}
	}
}

// adopt gives the slots the entries that their games had before the file was changed, and merges each.
// A game that the File has written is put back if it is gone, since an editor may never have seen it.
func (d *document) adopt(old []*slot) {
	byID, heirs, taken := map[string]*slot{}, map[*slot]*slot{}, map[*slot]bool{}
	for _, s := range d.slots {
		byID[s.id] = s
	}
	for _, o := range old {
		if s := byID[o.id]; s != nil {
			heirs[o], taken[s] = s, true
		}
	}
	for _, o := range old { // File.Save writes no ID
		same := func(s *slot) bool { return !taken[s] && !s.removed && o.stored.Equal(s.stored) }
		if heirs[o] != nil || o.stored == nil {
			continue
		}
		if i := slices.IndexFunc(d.slots, same); i >= 0 {
			heirs[o], taken[d.slots[i]] = d.slots[i], true
		}
	}
	next := 0 // the place after the last game that was found again
	for _, o := range old {
		s := heirs[o]
		if s == nil && o.stored != nil {
			if i := slices.IndexFunc(d.slots[next:], func(s *slot) bool { return !taken[s] && s.stored.ID == "" && related(o.stored, s.stored) }); i >= 0 {
				s = d.slots[next+i]
			}
		}
		switch {
		case s != nil:
			d.takeOver(s, o)
		case o.edited && o.home == d && !o.removed:
			s = &slot{Entry: o.Entry, stale: true}
			if o.stored == nil && !slices.ContainsFunc(d.slots[next:], func(s *slot) bool { return taken[s] }) {
				next = len(d.slots) // a new game comes after those that were saved first
			}
			if d.dirty = true; next == len(d.slots) {
				s.lead, d.tail = d.tail, nil
			}
			d.slots = slices.Insert(d.slots, next, s)
		default:
			o.removed = o.removed || o.home == d
			continue
		}
		if taken[s] = true; next < len(d.slots) && d.slots[next] == s {
			next++
		} else {
			next = slices.Index(d.slots, s) + 1
		}
	}
}

// takeOver gives s the entry of the slot o, which held its game before.
func (d *document) takeOver(s, o *slot) {
	if s.Entry = o.Entry; o.home != d {
		return
	}
	game := s.stored
	if o.edited {
		game = mergeByHand(o.origin(cmp.Or(o.stored, o.game), s.stored), o.game, s.stored)
	}
	if !game.Equal(o.game) {
		o.game = game
	}
	s.stale = !game.Equal(s.stored)
	d.dirty = d.dirty || s.stale || o.removed
}

// related reports whether two games without an ID are versions of one: most of their moves are the same, or all but one.
func related(a, b *Game) bool {
	same, n := 0, min(len(a.Plies), len(b.Plies))
	for i := range n {
		if sameStep(a.Plies[i], b.Plies[i]) {
			same++
		}
	}
	return a.Start.Hash() == b.Start.Hash() && (2*same > n || a.ID == "" && len(a.Plies) == len(b.Plies) && same >= n-1 && slices.Equal(a.Tags, b.Tags))
}

// mergeByHand is [Merge] for a version that a person has saved from an editor. That may have held the file since
// before the latest moves, so what the version lacks of base is not taken as deleted, and moves that it replaces are kept.
func mergeByHand(base, ours, theirs *Game) *Game {
	known := *base
	known.Plies, known.Reply = base.Plies[:min(len(base.Plies), len(theirs.Plies))], theirs.Reply
	known.Tags = slices.DeleteFunc(slices.Clone(base.Tags), func(t Tag) bool { return !theirs.Tags.has(t.Name) })
	if theirs.Result == Unknown {
		known.Result = Unknown
	}
	return merge(&known, ours, theirs, true)
}

// mostVersions bounds the earlier versions of an [Entry]: more edits than a game gets while an editor holds it.
const mostVersions = 32

// remember notes the entry's game before g takes its place, unless g has only been played on.
func (e *Entry) remember(g *Game) {
	if start := *g; len(g.Plies) >= len(e.game.Plies) {
		start.Plies, start.Reply = g.Plies[:len(e.game.Plies)], e.game.Reply
		if start.Equal(e.game) {
			return
		}
	}
	e.versions = append(e.versions[max(len(e.versions)+1-mostVersions, 0):], e.game)
}

// origin returns the version that an editor had when it made theirs: the nearest, and of several the latest.
// So the edits that were made since are not taken for having been changed back.
func (e *Entry) origin(stored, theirs *Game) *Game {
	nearest := stored
	for _, g := range slices.Backward(e.versions) {
		if changes(g, theirs) < changes(nearest, theirs) {
			nearest = g
		}
	}
	return nearest
}

// changes counts what theirs says otherwise than base. What it merely lacks does not count.
func changes(base, theirs *Game) (n int) {
	count := func(differs bool) {
		if differs {
			n++
		}
	}
	count(theirs.Start != base.Start)
	count(theirs.StartDoubt != base.StartDoubt)
	count(theirs.Comment != base.Comment)
	count(theirs.Result != base.Result && theirs.Result != Unknown)
	for _, tag := range theirs.Tags {
		count(!slices.Contains(base.Tags, tag))
	}
	for i, p := range theirs.Plies {
		count(i >= len(base.Plies) || !p.equal(base.Plies[i]))
	}
	return n
}
