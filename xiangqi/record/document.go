package record

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
)

// A document is one file on disk, cut into its games and the other bytes, which stay as they are.
type document struct {
	path string
	layout
	bom    []byte // the byte order mark, which stays first whatever game does
	slots  []*slot
	tail   []byte  // after the last game
	faults []error // of the games that cannot be read

	content []byte      // as it was last read or written
	info    fs.FileInfo // at that time, or nil
	dirty   bool        // the slots are not the content
	written bool        // the File has changed it
}

// A slot is the place of one game in a document.
type slot struct {
	*Entry
	lead    []byte // between the game before and this one
	text    []byte
	stored  *Game // what text says, or nil if the game was never written
	stale   bool  // the entry has changed since
	checked bool  // as it is written, the bytes around it are known not to hide it
	suspect bool  // it is about to be written, or has a new neighbour, and is not checked
}

// errNoPlace means that the games cannot go into the document without harm.
var errNoPlace = msg.New("cannot take the games without a change to what it holds")

// readFile returns the content of a regular file, and nothing for a missing one.
func readFile(path string) (content []byte, info fs.FileInfo, err error) {
	switch info, err = os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, nil
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, info, msg.Errorf("%s is not a regular file", path)
	case info.Size() > defaultMaxBytes:
		return nil, info, errTooLong(path, defaultMaxBytes)
	}
	content, err = os.ReadFile(path)
	return content, info, err
}

// parse makes content the document's, with a new entry for each game, and takes its format, encoding and
// line ends. It returns the last game that can be read, and the fault of the very last if it has one.
func (d *document) parse(content []byte) (last segment, fault error) {
	d.content, d.bom, d.slots, d.faults = content, byteOrderMark(content), nil, nil
	at, end, keys := newCursor(content), len(d.bom), keySet{}
	for s, err := range readGames(bytes.NewReader(content), nil) {
		if fault = err; err != nil {
			d.faults = append(d.faults, msg.Errorf("%s: %w", d.path, err))
			continue
		}
		from, to := at.span(s.origin)
		from = max(from, end)
		to = max(to, from)
		e := &Entry{id: keys.add(s.head), game: s.game, home: d}
		d.slots = append(d.slots, &slot{Entry: e, lead: content[end:from], text: content[from:to], stored: s.game})
		last, end = s, to
	}
	if d.tail = content[end:]; trimSpace(string(content)) == "" {
		d.faults = nil
		return last, nil
	}
	if last.game != nil {
		d.format, d.encoding = last.format, cmp.Or(last.encoding, d.encoding)
		d.lineEnd = lineEndOf(content, d.encoding)
	}
	return last, fault
}

// write stores the entries, unless the file has changed since it was last read.
// It fails with errNoPlace if they must go elsewhere.
func (d *document) write() error {
	if d.format == formatOther {
		return errNoPlace
	}
	next, err := d.assemble()
	switch {
	case err != nil:
		return err
	case !next.readsBack():
		return errNoPlace
	case len(next.content) == 0 || len(next.slots) == 0 && d.format == formatXQF:
		target, _ := filepath.EvalSymlinks(d.path) // "" if it is gone
		if err = os.Remove(cmp.Or(target, d.path)); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	default:
		next.info, err = atomicfile.Swap(d.path, d.content, next.content)
	}
	if err == nil {
		*d = *next
	}
	return err
}

// assemble returns the document as it will be once it is written.
func (d *document) assemble() (*document, error) {
	next := &document{path: d.path, layout: d.layout, bom: d.bom, faults: d.faults, written: true, slots: make([]*slot, 0, len(d.slots))}
	content := append(make([]byte, 0, len(d.content)+blockSize), d.bom...)
	end, exposed := len(content), false // exposed: the game before has gone
	for _, o := range d.slots {
		if content = append(content, o.lead...); o.removed {
			exposed = true
			continue
		}
		s := *o
		if s.checked = s.checked && !exposed; s.stale {
			var err error
			if s.text, err = d.marshal(s.game); err != nil {
				return nil, err
			}
			content = append(content, d.separator(content)...)
		}
		from := len(content)
		content = append(content, s.text...)
		next.slots = append(next.slots, &slot{
			Entry: s.Entry, lead: content[end:from], text: content[from:], stored: s.version(), checked: s.checked,
			suspect: !s.checked && (s.stale || exposed),
		})
		end, exposed = len(content), false
	}
	content = append(content, d.tail...)
	if next.content, next.tail = content, content[end:]; len(next.slots) == 0 && trimSpace(string(next.tail)) == "" {
		next.content, next.tail = nil, nil
	}
	return next, nil
}

// version returns the game that the slot holds once it is written.
func (s *slot) version() *Game {
	if s.stale {
		return s.game
	}
	return s.stored
}

// readsBack reports whether a reader finds each suspect game in its place.
// An open comment or a lone header before one would hide it.
func (d *document) readsBack() bool {
	for i, s := range d.slots {
		if !s.suspect || len(d.slots) == 1 && len(s.lead)+len(d.tail) == 0 {
			continue
		}
		// Most often its neighbours tell, and spare reading the whole file.
		near := d.slots[max(i-1, 0):min(i+2, len(d.slots))]
		var window []byte
		for k, n := range near {
			if k > 0 || i == 0 {
				window = append(window, n.lead...)
			}
			window = append(window, n.text...)
		}
		if s.checked = true; d.encoding.isUTF16() || !holds(window, near) {
			return holds(d.content, d.slots)
		}
	}
	return true
}

// holds reports whether content has just the games of the slots, by their moves.
func holds(content []byte, slots []*slot) bool {
	for s, err := range readGames(bytes.NewReader(content), nil) {
		if err != nil {
			continue
		}
		if len(slots) == 0 || !samePlay(s.game, slots[0].stored) {
			return false
		}
		slots = slots[1:]
	}
	return len(slots) == 0
}

func samePlay(a, b *Game) bool {
	return a.Start.Hash() == b.Start.Hash() && commonPlies(a.Plies, b.Plies) == max(len(a.Plies), len(b.Plies))
}
