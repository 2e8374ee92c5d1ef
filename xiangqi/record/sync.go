package record

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
)

// Sync merges what other programs have changed, and reports whether there was any. It then writes
// what is not on disk, also a file or a folder that has been deleted. After an error, the next call tries again.
func (f *File) Sync() (changed bool, err error) {
	if f.documents == nil {
		return false, nil
	}
	// In a series, a finished game's file may be taken away, but not all of them with their folder.
	restore := f.series == nil
	if dir := filepath.Dir(f.Path()); !taken(dir) && slices.ContainsFunc(f.documents, func(d *document) bool { return d.dirty || d.written }) {
		restore = os.Mkdir(dir, 0o777) == nil
	}
	// Where moves go from one file to another, as in a join or a split, they arrive before they leave.
	for _, shrinking := range []bool{false, true} {
		for _, d := range slices.Clone(f.documents) {
			if latest := d == f.last(); d.shrinks() == shrinking && (d.dirty || d.written || latest || f.series == nil) {
				merged, failure := f.sync(d, restore || latest)
				changed, err = changed || merged, cmp.Or(err, failure)
			}
		}
		if err != nil {
			break
		}
	}
	if len(f.documents) > 1 && f.series != nil { // so that the number of a deleted game is free for it
		last := f.last()
		f.documents = slices.DeleteFunc(f.documents, func(d *document) bool { return d != last && !d.dirty && len(d.slots)+len(d.tail) == 0 })
	}
	return changed, err
}

// shrinks reports whether writing the document takes moves out of it.
func (d *document) shrinks() bool {
	return d.dirty && slices.ContainsFunc(d.slots, func(s *slot) bool {
		return s.removed || s.stale && s.stored != nil && len(s.game.Plies) < len(s.stored.Plies)
	})
}

func (f *File) sync(d *document, restore bool) (changed bool, err error) {
	const tries = 3 // against a program that changes the file between our reading and our writing
	for range tries {
		merged, err := d.reload()
		if merged {
			changed, f.entries = true, nil
		}
		if d.dirty = d.dirty || restore && d.written && d.content == nil && len(d.slots) > 0; err != nil || !d.dirty {
			return changed, err
		}
		switch err = d.write(); {
		case errors.Is(err, errNoPlace):
			return changed, f.moveBeside(d)
		case !errors.Is(err, atomicfile.ErrChanged):
			return changed, err
		}
		d.info = nil
	}
	return changed, msg.Errorf("%s is being changed by another program", d.path)
}

// moveBeside writes the changed games of d into the file that continues it, which may be new.
func (f *File) moveBeside(d *document) error {
	// If d is new itself, another new file would do no better.
	if d.content == nil || slices.ContainsFunc(d.slots, func(s *slot) bool { return s.removed }) {
		return msg.Errorf("%s %w", d.path, errNoPlace)
	}
	beside := f.last()
	if beside == d || f.series != nil {
		beside = d.beside()
		if f.documents = append(f.documents, beside); f.opts.Warn != nil {
			f.opts.Warn(msg.Errorf("%s %w, so the record goes on in %s", d.path, errNoPlace, beside.path))
		}
	}
	for _, s := range d.slots {
		if s.stale {
			own := *s.game
			own.ID = s.id
			s.game, s.home, s.stale = &own, beside, false
			beside.slots, beside.tail = append(beside.slots, &slot{Entry: s.Entry, lead: beside.tail, stale: true}), nil
		}
	}
	d.dirty, beside.dirty, f.entries = false, true, nil
	_, err := f.sync(beside, true)
	return err
}

// continuation returns the name of the nth file, from 1, that continues the one at path.
func continuation(path, extension string, n int) string {
	stem, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), ".continued")
	s := series{prefix: filepath.Join(filepath.Dir(path), stem+".continued"), extension: extension}
	if n == 1 {
		return s.prefix + extension
	}
	s.prefix += "-"
	return s.path(n, "")
}

// continuations returns the files that continue the one at path.
func continuations(path string) (paths []string) {
	for n := 1; ; n++ {
		next := continuation(path, filepath.Ext(path), n)
		if !taken(next) {
			next = continuation(path, ".pgn", n)
		}
		if !taken(next) || strings.Contains(filepath.Base(path), ".continued") {
			return paths
		}
		paths = append(paths, next)
	}
}

// beside returns an empty document with a free name like d's.
func (d *document) beside() *document {
	l, extension := d.layout, filepath.Ext(d.path)
	if l.format == formatOther {
		l.format, extension = formatPGN, ".pgn"
	}
	n := 1
	for taken(continuation(d.path, extension, n)) {
		n++
	}
	return &document{path: continuation(d.path, extension, n), layout: l}
}
