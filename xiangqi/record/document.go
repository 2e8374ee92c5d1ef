package record

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
)

// A document is one file on disk, cut into its games and the other bytes, which stay as they are.
type document struct {
	path string
	layout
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
	d.content, d.slots, d.faults = content, nil, nil
	at, end, keys := newCursor(content), 0, keySet{}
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
	old := d.slots
	_, _ = d.parse(content) // a game with a fault stays as it is
	d.dirty = false
	d.adopt(old)
	return true, nil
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
		same := func(s *slot) bool { return !taken[s] && o.stored.Equal(s.stored) }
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
		game = mergeByHand(cmp.Or(o.stored, o.game), o.game, s.stored)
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
		if err = os.Remove(d.path); errors.Is(err, fs.ErrNotExist) {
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
	next := &document{path: d.path, layout: d.layout, faults: d.faults, written: true, slots: make([]*slot, 0, len(d.slots))}
	content := make([]byte, 0, len(d.content)+blockSize)
	end, exposed := 0, false // exposed: the game before has gone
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
	if next.content, next.tail = content, content[end:]; len(next.slots) == 0 && trimSpace(string(content)) == "" {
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
