package archive

import (
	"errors"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
)

var (
	// ErrNotFound reports that no game has an ID.
	ErrNotFound = msg.New("there is no such game")
	// ErrBusy reports that another program is writing a file.
	ErrBusy = msg.New("is in use by another program")
	// ErrNoEdit reports that there is no edit to revert or redo.
	ErrNoEdit = msg.New("there is no edit")
	// ErrClosed reports the use of an archive or an output that is closed.
	ErrClosed = msg.New("the archive is closed")
)

// An ID names a game. It consists of letters, digits and a dash, and lasts as long as the game's file keeps its name.
type ID string

// Options are the options of [Open]. Nil means the defaults.
type Options struct {
	// OnChange is called after games have changed, by an edit or by hand, or whether they are saved has.
	// It must return at once, and must not call the archive.
	OnChange func()
}

// An Archive is the game files of one folder.
type Archive struct {
	dir     string // absolute, or "" if there is none
	opts    Options
	version atomic.Uint64

	mu      sync.Mutex
	books   []*book
	listed  map[string]listing  // by path
	history map[string]*history // by the path of its book
	closed  bool
}

// Open returns the archive of a folder, which it reads only as needed. With "" it has
// only the games of its outputs. Call [Archive.Close] in the end.
func Open(dir string, opts *Options) (*Archive, error) {
	a := &Archive{listed: map[string]listing{}, history: map[string]*history{}}
	if opts != nil {
		a.opts = *opts
	}
	var err error
	if dir != "" {
		a.dir, err = filepath.Abs(dir)
	}
	return a, err
}

// Close closes the outputs that are open, and saves all. Its error is that of saving.
func (a *Archive) Close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	var errs []error
	for _, b := range slices.Clone(a.books) {
		errs = append(errs, b.close())
	}
	a.closed = true
	return errors.Join(errs...)
}

// Version returns a number that grows with each call of [Options.OnChange]. It never waits.
func (a *Archive) Version() uint64 { return a.version.Load() }

func (a *Archive) changed() {
	if a.version.Add(1); a.opts.OnChange != nil {
		a.opts.OnChange()
	}
}

// Game returns a game as it is now.
func (a *Archive) Game(id ID) (*record.Game, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	b, e, err := a.find(id)
	if err == nil && b.output == nil { // which is not watched
		b.sync()
		_, e, err = a.find(id)
	}
	if err != nil {
		return nil, err
	}
	return e.Game(), nil
}

// find returns a game, and opens its file if need be.
func (a *Archive) find(id ID) (*book, *record.Entry, error) {
	if a.closed {
		return nil, nil, ErrClosed
	}
	for _, b := range a.books {
		if e := b.entry(id); e != nil {
			return b, e, nil
		}
	}
	prefix, _, _ := strings.Cut(string(id), "-")
	for _, path := range a.gameFiles() {
		if a.prefix(path) != prefix || a.bookOf(path) != nil {
			continue
		}
		b, err := a.edit(path)
		if err != nil {
			return nil, nil, err
		}
		if e := b.entry(id); e != nil {
			return b, e, nil
		}
		if faults := b.file.Faults(); faults != nil {
			return nil, nil, msg.Errorf("%w: %w", ErrNotFound, faults[0])
		}
	}
	return nil, nil, ErrNotFound
}

// bookOf returns the open book that has the file at path, or nil.
func (a *Archive) bookOf(path string) *book {
	for _, b := range a.books {
		if b.path == path || slices.ContainsFunc(b.file.Entries(), func(e *record.Entry) bool { return absolute(e.Path()) == path }) {
			return b
		}
	}
	return nil
}

// name returns a file's path from the archive's folder.
func (a *Archive) name(path string) string {
	if name, err := filepath.Rel(a.dir, path); err == nil && path != "" {
		return filepath.ToSlash(name)
	}
	return path
}

// prefix returns what the IDs of a file's games begin with.
func (a *Archive) prefix(path string) string {
	h := fnv.New64a()
	_, _ = h.Write([]byte(a.name(path))) // it never fails
	return strconv.FormatUint(h.Sum64()%(1<<40), 36)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil && path != "" {
		return abs
	}
	return path
}
