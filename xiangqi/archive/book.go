package archive

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
)

// pollInterval is how often a file is looked at for changes by hand, and a failed save is tried again.
const pollInterval = time.Second

// A book is an open [record.File]. Its methods need the archive's lock.
type book struct {
	*Archive
	path   string // absolute, or "" in memory
	file   *record.File
	ids    map[*record.Entry]ID
	output *Output // that records into it, or nil
	locks  []*lock // held while it is an output, is being edited or is not saved
	timer  *time.Timer

	awaits  *book          // that must be saved first, or nil
	err     error          // of the last save
	failing time.Time      // since when
	rescue  string         // the copy that is kept meanwhile
	rescued []*record.Game // in that copy
}

// edit opens a file that is no output.
func (a *Archive) edit(path string) (*book, error) {
	file, err := record.EditFile(path)
	if errors.Is(err, fs.ErrNotExist) || record.IsFolder(path) { // a game goes into a new file
		file, err = record.OpenFile(path, nil)
	}
	if err != nil {
		return nil, err
	}
	const mostIdle = 8 // files that stay in memory, so that mending a game does not read its file for each edit
	if idle := slices.DeleteFunc(slices.Clone(a.books), func(b *book) bool { return b.path == "" || b.output != nil || b.err != nil }); len(idle) >= mostIdle {
		_ = idle[0].close() // it is saved
	}
	return a.addBook(path, file), nil
}

func (a *Archive) addBook(path string, file *record.File) *book {
	b := &book{Archive: a, path: path, file: file, ids: map[*record.Entry]ID{}}
	a.books = append(a.books, b)
	return b
}

func (b *book) id(e *record.Entry) ID {
	id, ok := b.ids[e]
	if !ok {
		id = ID(b.prefix(absolute(e.Path())) + "-" + e.ID())
		b.ids[e] = id
	}
	return id
}

func (b *book) entry(id ID) *record.Entry {
	for _, e := range slices.Backward(b.file.Entries()) {
		if b.id(e) == id {
			return e
		}
	}
	return nil
}

// successor returns the game before which that of c goes in, or nil for the end. One
// that was the last when it was deleted goes before those that have been played since.
func (b *book) successor(c *change) *record.Entry {
	if next := b.entry(c.Next); next != nil || c.Number == 0 {
		return next
	}
	entries, i := b.file.Entries(), c.Number-1
	if k := slices.Index(entries, b.entry(c.Previous)); k >= 0 {
		i = k + 1
	}
	if i < len(entries) {
		return entries[i]
	}
	return nil
}

// acquire makes the archive the file's writer.
func (b *book) acquire() error {
	if b.locks != nil || b.path == "" {
		return nil
	}
	for _, path := range writersOf(b.path) {
		if b.holdsLock(path) {
			continue
		}
		l, err := tryLock(path)
		if err != nil {
			b.release()
			return err
		}
		b.locks = append(b.locks, l)
	}
	return nil
}

func (a *Archive) holdsLock(path string) bool {
	return slices.ContainsFunc(a.books, func(b *book) bool {
		return slices.ContainsFunc(b.locks, func(l *lock) bool { return l.guards == path })
	})
}

// release gives up the locks, unless they are still needed.
func (b *book) release() {
	if b.output != nil || b.err != nil {
		return
	}
	for _, l := range b.locks {
		l.unlock()
	}
	b.locks = nil
}

// sync merges what was changed by hand, and saves what is not on disk. It comes again by itself as long as there is a need.
func (b *book) sync() {
	changed, err := b.syncFile()
	for _, l := range b.locks {
		l.renew()
	}
	switch {
	case err == nil && b.rescue != "":
		_ = os.Remove(b.rescue) // it is only a copy
		b.rescue = ""
	case err != nil:
		if b.err == nil {
			b.failing = time.Now()
		}
		changed = b.saveElsewhere() || changed
	}
	changed = changed || (err == nil) != (b.err == nil)
	if b.err = err; changed {
		b.changed()
	}
	if b.timer == nil && b.path != "" && (b.output != nil || err != nil) {
		b.timer = time.AfterFunc(pollInterval, b.poll)
	}
}

// syncFile holds back the deletion of a game as long as the file that takes it in cannot be saved.
// An output is not held back, for the sake of its other games; its history has the game meanwhile.
func (b *book) syncFile() (changed bool, err error) {
	if b.awaits != nil && b.awaits.err != nil && b.output == nil {
		return false, b.awaits.err
	}
	b.awaits = nil
	return b.file.Sync()
}

func (b *book) poll() {
	b.mu.Lock()
	if b.timer = nil; !slices.Contains(b.books, b) {
		b.mu.Unlock()
		return
	}
	b.sync()
	b.release()
	o := b.output
	b.mu.Unlock()
	if o != nil {
		o.notify()
	}
}

// saveElsewhere keeps a copy of the games where that is possible, and reports whether its place is new.
func (b *book) saveElsewhere() (moved bool) {
	var games []*record.Game
	for _, e := range b.file.Entries() {
		games = append(games, e.Game())
	}
	if b.rescue != "" && slices.Equal(games, b.rescued) {
		return false
	}
	name := "crescent-rescued-" + b.failing.Format("20060102-150405") + "-" + b.prefix(b.path) + ".pgn"
	places := []string{filepath.Join(os.TempDir(), name)}
	if dir, err := os.UserConfigDir(); err == nil && os.MkdirAll(filepath.Join(dir, "crescent"), 0o700) == nil {
		places = slices.Insert(places, 0, filepath.Join(dir, "crescent", name))
	}
	for _, path := range places {
		if record.Save(path, games, nil) == nil {
			moved, b.rescue, b.rescued = path != b.rescue, path, games
			return moved
		}
	}
	return false
}

// close saves the games, here or elsewhere, and forgets the book.
func (b *book) close() error {
	if b.output != nil || b.err != nil {
		b.sync()
	}
	err := b.err
	if err != nil && b.rescue != "" {
		err = msg.Errorf("%w; the games are in %s", err, b.rescue)
	}
	if b.timer != nil {
		b.timer.Stop()
	}
	b.output, b.err = nil, nil
	b.release()
	delete(b.history, b.path)
	b.books = slices.DeleteFunc(b.books, func(other *book) bool { return other == b })
	return err
}

// sweep deletes what a killed program has left beside the file.
func (b *book) sweep() { atomicfile.Sweep(filepath.Dir(sidecar(b.path, ""))) }
