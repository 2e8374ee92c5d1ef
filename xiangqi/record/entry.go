package record

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/crescent/crescent/internal/msg"
)

// An Entry is one game of a [File], through all its edits.
type Entry struct {
	id      string
	game    *Game
	home    *document // nil in memory
	edited  bool      // the File has changed it
	removed bool

	versions []*Game // that the File has replaced, which an editor may still hold
}

// ID returns the game's [Game.ID]. A game that has none gets one from its
// content, as [Summaries] does, and keeps that when it is edited.
func (e *Entry) ID() string { return e.id }

// Game returns the game, which must not be changed. It is the same pointer until the game is another.
func (e *Entry) Game() *Game { return e.game }

// Path returns the file that holds the game, or "" in memory.
func (e *Entry) Path() string {
	if e.home == nil {
		return ""
	}
	return e.home.path
}

// Entries returns all the games in order, those of a resumed file included. Do not change the slice.
func (f *File) Entries() []*Entry {
	if f.entries != nil || f.documents == nil {
		return f.entries
	}
	f.entries = []*Entry{}
	moved := map[*Entry]bool{} // these keep their first place
	for _, d := range f.documents {
		for _, s := range d.slots {
			if !s.removed && !moved[s.Entry] {
				f.entries = append(f.entries, s.Entry)
			}
			if s.home != d {
				moved[s.Entry] = true
			}
		}
	}
	return f.entries
}

// Set makes g the entry's game, for [File.Sync] to write. It refuses what the file's format cannot
// hold, as [Write] does. The File shares the game's parts, which must not be changed afterwards.
func (f *File) Set(e *Entry, g *Game) error {
	own := *g
	own.ID, own.Warnings = e.id, nil
	return f.set(e, &own)
}

func (f *File) set(e *Entry, g *Game) error {
	if g.Equal(e.game) && !e.removed {
		return nil
	}
	d := e.home
	i := -1
	if d != nil {
		i = slices.IndexFunc(d.slots, func(s *slot) bool { return s.Entry == e })
	}
	if e.removed || d != nil && i < 0 {
		return f.place(e, g, nil, "")
	}
	if err := d.check(g); err != nil {
		return err
	}
	if d != nil {
		e.remember(g)
	}
	if e.game, e.edited = g, true; d != nil {
		d.slots[i].stale, d.dirty = true, true
	}
	return nil
}

// check returns why the document, which is nil in memory, cannot hold g.
func (d *document) check(g *Game) error {
	var l layout
	if d != nil {
		l = d.layout
	}
	_, err := l.marshal(g)
	return err
}

// Insert is like [File.Set] for a new game, which goes before the given entry, or with nil after all.
// It keeps its ID unless it has none, or another game here has that. Where games have files of
// their own, it goes into the one with the given base name or into a new one after that, and with no name into a new last one.
func (f *File) Insert(g *Game, before *Entry, name string) (*Entry, error) {
	own := *g
	if !isID(own.ID) || slices.ContainsFunc(f.Entries(), func(e *Entry) bool { return e.id == own.ID }) {
		own.ID = newID()
	}
	e := &Entry{id: own.ID, versions: f.removed[own.ID]}
	own.Warnings = nil
	if err := f.place(e, &own, before, name); err != nil {
		return nil, err
	}
	return e, nil
}

func (f *File) place(e *Entry, g *Game, before *Entry, name string) error {
	var last *document
	if f.documents != nil {
		last = f.last()
	}
	if err := last.check(g); err != nil {
		return err
	}
	if e.game, e.edited, e.removed = g, true, false; last == nil {
		i := slices.Index(f.entries, before)
		if i < 0 {
			i = len(f.entries)
		}
		f.entries = slices.Concat(f.entries[:i], []*Entry{e}, f.entries[i:])
		return nil
	}
	d := last
	if f.series != nil {
		d = f.fileFor(name)
	} else if before != nil {
		d = before.home
	}
	i := slices.IndexFunc(d.slots, func(s *slot) bool { return s.Entry == before })
	if i < 0 {
		i = len(d.slots)
	}
	s := &slot{Entry: e, stale: true}
	if i == len(d.slots) {
		s.lead, d.tail = d.tail, nil
	}
	e.home, d.slots, d.dirty, f.entries = d, slices.Insert(d.slots, i, s), true, nil
	return nil
}

// fileFor returns the document of a series that has the name, if that can take a game, or else a new one.
func (f *File) fileFor(name string) *document {
	dir, _ := filepath.Split(f.series.prefix)
	path, last := dir+name, f.last()
	if i := slices.IndexFunc(f.documents, func(d *document) bool { return d.path == path }); i >= 0 {
		if d := f.documents[i]; d.format != formatXQF || len(d.slots) == 0 {
			return d
		}
		path = f.series.after(path)
	}
	if number, _ := f.series.place(path); number == 0 || taken(path) {
		if len(last.slots)+len(last.tail) == 0 {
			return last
		}
		path = f.series.next()
	}
	at := slices.IndexFunc(f.documents, func(d *document) bool { return f.series.compare(d.path, path) > 0 })
	if number, _ := f.series.place(path); at < 0 {
		at, f.series.last = len(f.documents), max(f.series.last, number)
	}
	f.documents = slices.Insert(f.documents, at, &document{path: path, layout: f.layout})
	return f.documents[at]
}

// Remove takes the entry's game out, for [File.Sync] to write. A file that is left empty is deleted.
func (f *File) Remove(e *Entry) error {
	var holders []*document
	for _, d := range f.documents {
		if !slices.ContainsFunc(d.slots, func(s *slot) bool { return s.Entry == e }) {
			continue
		}
		if holders = append(holders, d); d.format == formatOther {
			return msg.Errorf("%w: %s is in a format that is only read", errors.ErrUnsupported, d.path)
		}
	}
	for _, d := range holders {
		d.dirty = true
	}
	if f.removed == nil {
		f.removed = map[string][]*Game{}
	}
	e.removed, f.removed[e.id] = true, e.versions
	f.entries = slices.DeleteFunc(slices.Clone(f.Entries()), func(other *Entry) bool { return other == e })
	return nil
}
