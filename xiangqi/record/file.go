package record

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// FileOptions adjust [OpenFile]. Nil means the defaults.
type FileOptions struct {
	// Resume goes on with what the file holds, if it exists.
	Resume bool
	// Overwrite lets the first Save replace an existing file.
	Overwrite bool

	// Notation is that of the moves that are written. Nil keeps that of a
	// resumed file, and otherwise means Chinese.
	Notation *notation.Style
	// Encoding is as in [WriteOptions]. A resumed file keeps its own, and
	// naming another is an error.
	Encoding Encoding
	// Extension is that of the files in a folder. The default is ".pgn".
	Extension string

	// Warn, if not nil, is told when games go to another file.
	Warn func(error)
}

// A File keeps games on disk while they are played and edited. It is not safe for concurrent use,
// takes no lock and needs no closing; package archive adds the first two. The zero File is in memory.
//
// It writes only the games that change, each time atomically, and every other byte of the file stays.
// What another program changes meanwhile is merged. If the format is one that is only read, or the
// text around a game would hide it, the game goes to a new file beside the old, such as
// games.continued.pgn, which is resumed together with that.
type File struct {
	opts      FileOptions
	series    *series            // nil if all games share a file
	layout    layout             // of a further file of the series
	documents []*document        // of which the last takes new games
	entries   []*Entry           // of all documents, or nil if that has to be found again
	removed   map[string][]*Game // the versions of the entries that are gone, by their IDs, in case they come back

	earlier    []*Game
	unfinished *Game
	saved      []savedGame
}

// A savedGame is one that [File.Save] was given, as it was then.
type savedGame struct {
	entry *Entry
	game  *Game
}

// OpenFile prepares to record at path, and reports what would keep a game from
// being saved there. If a file exists and may be neither resumed nor
// overwritten, the error wraps [fs.ErrExist].
//
// A new file gets its format from its name, as in [Save]. XQF holds one game,
// so after a.xqf come a.2.xqf and a.3.xqf. If path is a folder or ends in a
// separator, each game gets a file in it, from game-001.pgn on. Those numbered
// files are never overwritten: numbering goes on after the highest.
func OpenFile(path string, opts *FileOptions) (*File, error) {
	f := new(File)
	if opts != nil {
		f.opts = *opts
	}
	if f.opts.Resume && f.opts.Overwrite {
		return nil, msg.New("a file cannot be both resumed and overwritten")
	}
	if err := f.opts.Encoding.checkWritable(); err != nil {
		return nil, err
	}
	open := f.openFile
	if IsFolder(path) {
		open = f.openFolder
	}
	if err := open(path); err != nil {
		return nil, err
	}
	last := f.last()
	f.layout = last.layout
	for _, e := range f.Entries() {
		f.earlier = append(f.earlier, e.game)
	}
	if n := len(f.earlier); n > 0 && f.earlier[n-1].Result == Unknown {
		f.saved = []savedGame{{f.entries[n-1], f.earlier[n-1]}}
		f.earlier, f.unfinished = f.earlier[:n-1], f.earlier[n-1].clone()
	}
	if _, err := last.marshal(cmp.Or(f.unfinished, NewGame(xiangqi.Start()))); err != nil {
		return nil, msg.Errorf("%s: %w", last.path, err)
	}
	if err := atomicfile.Probe(last.path); err != nil {
		return nil, err
	}
	return f, nil
}

// EditFile opens one existing file for its [File.Entries], whatever faults some of its games have.
func EditFile(path string) (*File, error) {
	content, info, err := readFile(path)
	if err == nil && info == nil {
		err = &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	if err != nil {
		return nil, err
	}
	f := new(File)
	_ = f.add(path, content, info) // it is among the faults
	if f.layout = f.last().layout; f.layout.format == formatXQF {
		f.series = seriesAfter(path)
	}
	return f, nil
}

// IsFolder reports whether [OpenFile] takes path for a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1])
}

func (f *File) openFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	f.series = &series{prefix: filepath.Join(dir, "game-"), digits: 3, extension: cmp.Or(f.opts.Extension, ".pgn")}
	return f.openSeries(nil)
}

// openSeries goes on after the given files and the numbered ones.
func (f *File) openSeries(paths []string) error {
	numbered, err := f.series.list()
	if err != nil {
		return err
	}
	if paths = append(paths, numbered...); !f.opts.Resume || len(paths) == 0 {
		f.documents = []*document{f.newDocument(f.series.next())}
		return nil
	}
	return f.resume(paths)
}

func (f *File) openFile(path string) error {
	content, info, err := readFile(path)
	if err != nil {
		return err
	}
	isSeries := formatOf(path) == formatXQF
	if f.opts.Resume && len(content) > 0 {
		isSeries = isXQF(content)
	}
	if isSeries {
		f.series = seriesAfter(path)
	}
	switch exists := info != nil; {
	case exists && f.opts.Resume && isSeries:
		return f.openSeries([]string{path})
	case f.opts.Resume && isSeries && f.series.hasFiles(): // the first game has been deleted
		return f.openSeries(nil)
	case exists && f.opts.Resume:
		return f.resume(append([]string{path}, continuations(path)...))
	case exists && !f.opts.Overwrite:
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	d := f.newDocument(path)
	d.content, d.info = content, info // it has no slots, so the first game takes the place of it all
	f.documents = []*document{d}
	return nil
}

func (f *File) newDocument(path string) *document {
	d := &document{path: path, layout: layout{format: formatOf(path), encoding: f.opts.Encoding}}
	if f.opts.Notation != nil {
		d.notation = *f.opts.Notation
	} else if d.encoding == Windows1252 {
		d.notation = notation.WXF
	}
	return d
}

// resume reads the files. The last game of the last must have no fault, since it may be unfinished.
func (f *File) resume(paths []string) error {
	for i, path := range paths {
		content, info, err := readFile(path)
		if err == nil {
			err = f.add(path, content, info)
		}
		if i < len(paths)-1 {
			continue
		}
		if err != nil {
			return msg.Errorf("cannot resume %s: %w", path, err)
		}
		if have, want := f.last().encoding, f.opts.Encoding; want != Auto && have != want {
			return msg.Errorf("cannot resume %s: it is in %v, not %v", path, have, want)
		}
	}
	return nil
}

// add appends a document, and returns the fault of its last game.
// Where it continues another file, its games take the place of those with their IDs.
func (f *File) add(path string, content []byte, info fs.FileInfo) error {
	known := map[string]*Entry{}
	if f.series == nil {
		for _, e := range f.Entries() {
			known[e.id] = e
		}
	}
	d := f.newDocument(path)
	last, fault := d.parse(content)
	if len(last.written) > 0 && f.opts.Notation == nil && d.format != formatXQF && d.format != formatJSON {
		d.notation = notationOf(last.written)
	}
	for _, s := range d.slots {
		if e := known[s.game.ID]; e != nil {
			e.game, e.home, s.Entry = s.game, d, e
		}
	}
	d.info, f.documents, f.entries = info, append(f.documents, d), nil
	return fault
}

func (f *File) last() *document { return f.documents[len(f.documents)-1] }

// Earlier returns the games that come before this recording's in a resumed file.
func (f *File) Earlier() []*Game { return f.earlier }

// Unfinished returns the last game of a resumed file if it has no result, or nil.
func (f *File) Unfinished() *Game { return f.unfinished }

// Path returns the file that the latest game is saved in, or "" if that is in memory.
func (f *File) Path() string {
	if len(f.documents) == 0 {
		return ""
	}
	return f.last().path
}

// Notation returns the notation that moves are written in.
func (f *File) Notation() notation.Style { return f.layout.notation }

// Faults returns why some of the games cannot be read. Those stay in the file, and have no entries.
func (f *File) Faults() (faults []error) {
	for _, d := range f.documents {
		faults = append(faults, d.faults...)
	}
	return faults
}

// Save stores all the games of this recording, of which the first takes the
// place of [File.Unfinished]. It writes only if something has changed, and
// does nothing without games. After an error, the next call tries again.
func (f *File) Save(games []*Game) error {
	if len(games) == 0 {
		return nil
	}
	for _, s := range f.saved[min(len(games), len(f.saved)):] {
		if err := f.Remove(s.entry); err != nil {
			return err
		}
	}
	f.saved = f.saved[:min(len(games), len(f.saved))]
	for i, g := range games {
		var err error
		switch {
		case i == len(f.saved):
			e := &Entry{id: cmp.Or(g.ID, newID())}
			if err = f.place(e, g.clone(), nil, ""); err == nil {
				f.saved = append(f.saved, savedGame{e, e.game})
			}
		case !g.Equal(f.saved[i].game):
			s, g := &f.saved[i], g.clone()
			if err = f.set(s.entry, Merge(s.game, g, s.entry.game)); err == nil {
				s.game = g
			}
		}
		if err != nil {
			return err
		}
	}
	_, err := f.Sync()
	return err
}
