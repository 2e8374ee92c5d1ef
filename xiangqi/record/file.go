package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/crescent/crescent/internal/atomicfile"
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

	// Warn, if not nil, is told by [File.Save] when games go to another file.
	Warn func(error)
}

// A File keeps the games of a recording on disk while they are played. It is
// not safe for concurrent use, and needs no closing.
//
// It writes only the games that it is given, each time atomically. Every other
// byte of the file stays, also one that another program adds or changes
// meanwhile. If that program alters a game in progress or drops one, or if the
// format is one that is only read, the file is left alone and the games go to
// a new one beside it, such as games.continued.pgn.
type File struct {
	opts       FileOptions
	series     *series // nil if all games share a file
	layout     layout  // of a further file of the series
	documents  []*document
	earlier    []*Game
	unfinished *Game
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
		return nil, errors.New("a file cannot be both resumed and overwritten")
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
	first := f.documents[0]
	if _, err := first.marshal(cmp.Or(f.unfinished, NewGame(xiangqi.Start()))); err != nil {
		return nil, fmt.Errorf("%s: %w", first.path, err)
	}
	if err := atomicfile.Probe(first.path); err != nil {
		return nil, err
	}
	f.layout = first.layout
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
	for _, path := range paths[:len(paths)-1] {
		games, _ := Load(path, nil) // as in one file, an earlier game with a fault is left out
		f.earlier = append(f.earlier, games...)
	}
	last, err := f.resume(paths[len(paths)-1])
	if err == nil && f.unfinished == nil && len(last.content) > 0 {
		f.documents[0] = &document{path: f.series.next(), layout: last.layout}
	}
	return err
}

func (f *File) openFile(path string) error {
	content, exists, err := readFile(path)
	if err != nil {
		return err
	}
	isSeries := formatOf(path) == formatXQF
	if f.opts.Resume && len(content) > 0 {
		isSeries = isXQF(content)
	}
	if isSeries {
		extension := filepath.Ext(path)
		f.series = &series{prefix: strings.TrimSuffix(path, extension) + ".", extension: extension, last: 1}
	}
	switch {
	case exists && f.opts.Resume && isSeries:
		return f.openSeries([]string{path})
	case exists && f.opts.Resume:
		_, err := f.resume(path)
		return err
	case exists && !f.opts.Overwrite:
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	d := f.newDocument(path)
	if len(content) > 0 { // the first game takes the place of it all
		d.content, d.entries = content, []entry{{stored: content}}
	}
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

// resume makes the file at path the first document.
func (f *File) resume(path string) (d *document, err error) {
	d = f.newDocument(path)
	if d.content, _, err = readFile(path); err != nil {
		return nil, err
	}
	games, err := d.resume(&f.opts)
	if err != nil {
		return nil, fmt.Errorf("cannot resume %s: %w", path, err)
	}
	if n := len(games); len(d.entries) > 0 {
		games, f.unfinished = games[:n-1], games[n-1]
	}
	f.earlier, f.documents = append(f.earlier, games...), []*document{d}
	return d, nil
}

// Earlier returns the games that come before this recording's in a resumed file.
func (f *File) Earlier() []*Game { return f.earlier }

// Unfinished returns the last game of a resumed file if it has no result, or nil.
func (f *File) Unfinished() *Game { return f.unfinished }

// Path returns the file that the latest game is saved in.
func (f *File) Path() string { return f.documents[len(f.documents)-1].path }

// Notation returns the notation that moves are written in.
func (f *File) Notation() notation.Style { return f.layout.notation }

// Save stores all the games of this recording, of which the first takes the
// place of [File.Unfinished]. It writes only if something has changed, and
// does nothing without games. After an error, the next call tries again.
func (f *File) Save(games []*Game) error {
	if len(games) == 0 {
		return nil
	}
	if f.series == nil {
		return f.save(0, games, true)
	}
	var errs []error
	for i := range games {
		if i == len(f.documents) {
			f.documents = append(f.documents, &document{path: f.series.next(), layout: f.layout})
		}
		// A finished game's file may be edited or taken away.
		errs = append(errs, f.save(i, games[i:i+1], i == len(games)-1))
	}
	for _, d := range f.documents[len(games):] {
		if err := d.save(nil, nil); !errors.Is(err, atomicfile.ErrChanged) {
			errs = append(errs, err)
		}
	}
	f.documents = f.documents[:len(games)]
	return cmp.Or(errs...)
}

// save puts the games into the ith document, or else into a new one beside it.
// Unless always is set, it looks at the disk only if they have changed.
func (f *File) save(i int, games []*Game, always bool) error {
	d := f.documents[i]
	texts := make([][]byte, len(games))
	for k, g := range games {
		var err error
		if texts[k], err = d.marshal(g); err != nil {
			return err
		}
	}
	if !always && d.unchanged(texts) {
		return nil
	}
	cause := d.save(games, texts)
	if !errors.Is(cause, errNoPlace) && !errors.Is(cause, atomicfile.ErrChanged) {
		return cause
	}
	beside := d.beside()
	if err := beside.save(games, texts); err != nil {
		return err
	}
	f.documents[i] = beside
	if errors.Is(cause, atomicfile.ErrChanged) {
		cause = fmt.Errorf("was %w", cause)
	}
	if f.opts.Warn != nil {
		f.opts.Warn(fmt.Errorf("%s %w, so the record goes on in %s", d.path, cause, beside.path))
	}
	return nil
}

// beside returns an empty document with a free name like d's.
func (d *document) beside() *document {
	l, extension := d.layout, filepath.Ext(d.path)
	stem := strings.TrimSuffix(d.path, extension) + ".continued"
	if l.format == formatOther {
		l.format, extension = formatPGN, ".pgn"
	}
	path := stem + extension
	if taken(path) {
		path = (&series{prefix: stem + "-", extension: extension, last: 1}).next()
	}
	return &document{path: path, layout: l}
}
