package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
)

// An Output is a file or a folder that games are being recorded into. The archive is its one
// writer until it is closed, and looks at it every second for changes by hand.
type Output struct {
	book     *book
	watcher  atomic.Pointer[func()]
	warnings []error
	plan     plan
}

// Record opens an output as [record.OpenFile] does, or with the path "" one in memory. It tells the
// option Warn nothing: see [Output.Warnings]. If another writer has the output, it takes one of its own:
// games_2.pgn for games.pgn, or the folder recorder-2 within a folder.
func (a *Archive) Record(path string, opts *record.FileOptions) (*Output, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return nil, ErrClosed
	}
	o := new(Output)
	if path == "" {
		o.book = a.addBook("", new(record.File))
		o.book.output = o
		return o, nil
	}
	var options record.FileOptions
	if opts != nil {
		options = *opts
	}
	options.Warn = func(err error) { o.warnings = append(o.warnings, err) }
	var busy error
	for n := 1; ; n++ {
		own := nth(path, n)
		b, err := a.openOutput(own, &options)
		switch {
		case err == nil:
			if o.book, b.output = b, o; busy != nil {
				o.warnings = append(o.warnings, msg.Errorf("%w, so the record is kept in %s", busy, own))
			}
			o.plan = readPlan(b.path, options.Resume)
			b.sweep()
			b.sync()
			a.changed()
			return o, nil
		case errors.Is(err, ErrBusy):
			if options.Overwrite = false; busy == nil {
				busy = msg.Errorf("%s %w", path, ErrBusy)
			}
		case n == 1 || !errors.Is(err, fs.ErrExist):
			return nil, err
		}
	}
}

// nth returns the output of the nth writer that wants path.
func nth(path string, n int) string {
	switch extension := filepath.Ext(path); {
	case n == 1:
		return path
	case record.IsFolder(path):
		return filepath.Join(path, fmt.Sprint("recorder-", n)) + string(filepath.Separator)
	default:
		return fmt.Sprint(strings.TrimSuffix(path, extension), "_", n, extension)
	}
}

func (a *Archive) openOutput(path string, opts *record.FileOptions) (*book, error) {
	if record.IsFolder(path) {
		if err := os.MkdirAll(path, 0o777); err != nil {
			return nil, err
		}
	}
	l, err := tryLock(absolute(path))
	if err != nil {
		return nil, err
	}
	file, err := record.OpenFile(path, opts)
	if err != nil {
		l.unlock()
		return nil, err
	}
	for _, b := range slices.Clone(a.books) { // so that no file is open twice
		if b.path != "" && b.output == nil && b.err == nil {
			_ = b.close() // it is saved
		}
	}
	b := a.addBook(absolute(path), file)
	b.locks = []*lock{l}
	return b, nil
}

// Close saves the games and lets others write the output. Its error is that of saving, and says where the games are.
func (o *Output) Close() error {
	b := o.book
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.output != o {
		return nil
	}
	return b.close()
}

// Watch has f called about once a second, and soon after an edit, from a goroutine that holds no lock.
func (o *Output) Watch(f func()) { o.watcher.Store(&f) }

func (o *Output) notify() {
	if f := o.watcher.Load(); f != nil {
		(*f)()
	}
}

// Contents are how an output stands at one moment.
type Contents struct {
	Version uint64 // of the archive
	IDs     []ID
	Games   []*record.Game

	// Path is the file of the latest game, or "" in memory, and Notation that of its moves.
	Path     string
	Notation notation.Style
	// Err says why the output is not saved, or is nil. Rescue is the file, if any, that meanwhile has a copy.
	Err    error
	Rescue string
}

// Contents returns the output's games in order, and whether they are saved.
func (o *Output) Contents() Contents {
	b := o.book
	b.mu.Lock()
	defer b.mu.Unlock()
	entries := b.file.Entries()
	c := Contents{
		Version: b.Version(), IDs: make([]ID, len(entries)), Games: make([]*record.Game, len(entries)),
		Path: b.file.Path(), Notation: b.file.Notation(), Err: b.err, Rescue: b.rescue,
	}
	for i, e := range entries {
		c.IDs[i], c.Games[i] = b.id(e), e.Game()
	}
	return c
}

// Warnings returns, each once, the news that games go to another file than was asked for.
func (o *Output) Warnings() []error {
	o.book.mu.Lock()
	defer o.book.mu.Unlock()
	warnings := o.warnings
	o.warnings = nil
	return warnings
}

// Faults returns why some of the output's games cannot be read. Those stay in the file, and have no ID.
func (o *Output) Faults() []error {
	o.book.mu.Lock()
	defer o.book.mu.Unlock()
	return o.book.file.Faults()
}

// Add appends a game as it is seen. That is no edit, and so is not in the history.
// It returns the game as the archive holds it, and fails only if the file's format cannot.
func (o *Output) Add(g *record.Game) (id ID, stored *record.Game, err error) {
	var number int
	err = o.write(func(b *book) error {
		e, err := b.file.Insert(g, nil, "")
		if err == nil {
			id, stored, number = b.id(e), e.Game(), len(b.file.Entries())
		}
		return err
	})
	o.book.mu.Lock()
	defer o.book.mu.Unlock()
	o.plan.fulfil(number)
	return id, stored, err
}

// Follow is like [Output.Add] for a game that has gone on from base to next. If others have changed it since
// base, the two are merged. With a nil next the game is removed, unless they have, and the result is then nil.
func (o *Output) Follow(id ID, base, next *record.Game) (stored *record.Game, err error) {
	err = o.write(func(b *book) (err error) {
		switch e := b.entry(id); {
		case e == nil:
			return ErrNotFound
		case next == nil && e.Game() == base:
			return b.file.Remove(e)
		case next == nil:
			stored = e.Game()
		default:
			err = b.file.Set(e, record.Merge(base, next, e.Game()))
			stored = e.Game()
		}
		return err
	})
	return stored, err
}

func (o *Output) write(change func(*book) error) error {
	b := o.book
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.output != o {
		return ErrClosed
	}
	if err := change(b); err != nil {
		return err
	}
	b.sync()
	b.changed()
	return nil
}
