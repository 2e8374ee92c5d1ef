package record

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/crescent/crescent/internal/atomicfile"
)

// A document is one file on disk. It holds some of a [File]'s games, and any
// other bytes, which stay as they are.
type document struct {
	path string
	layout
	content []byte  // as it was last read or written
	entries []entry // the File's games in content
	checked bool    // content, as it was written, is known to read back
}

// An entry is one game in a document.
type entry struct {
	text   []byte // as the layout writes the game, which shows whether it has changed
	stored []byte // as the file has it
	at     int    // the offset of stored, or -1 since another program altered it
}

// errNoPlace means that the games cannot go into the document without harm.
var errNoPlace = errors.New("cannot take the games without a change to what it holds")

// readFile returns the content of a regular file, and nothing for a missing one.
func readFile(path string) (content []byte, exists bool, err error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, false, nil
	case err != nil:
		return nil, false, err
	case !info.Mode().IsRegular():
		return nil, true, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > defaultMaxBytes:
		return nil, true, errTooLong(path, defaultMaxBytes)
	}
	content, err = os.ReadFile(path)
	return content, true, err
}

// resume takes the layout from the content, and returns its games. If the last
// has no result it becomes the first entry. Earlier games with a fault are left out.
func (d *document) resume(o *FileOptions) (games []*Game, err error) {
	if trimSpace(string(d.content)) == "" {
		return nil, nil
	}
	var last segment
	for s, fault := range readGames(bytes.NewReader(d.content), nil) {
		if err = fault; err != nil {
			continue
		}
		games, last = append(games, s.game), s
		if d.format = s.format; len(s.written) > 0 && o.Notation == nil && s.format != formatXQF && s.format != formatJSON {
			d.notation = notationOf(s.written)
		}
	}
	if err != nil {
		return nil, err
	}
	if o.Encoding != Auto && last.encoding != Auto && o.Encoding != last.encoding {
		return nil, fmt.Errorf("it is in %v, not %v", last.encoding, o.Encoding)
	}
	d.encoding = cmp.Or(last.encoding, o.Encoding)
	d.lineEnd = lineEndOf(d.content, d.encoding)
	if last.game.Result != Unknown {
		return games, nil
	}
	text, _ := d.marshal(last.game) // an error is for OpenFile or Save to report
	from, to := last.span(d.content)
	d.entries = []entry{{text, d.content[from:to], from}}
	return games, nil
}

// save makes the games the document's entries. It fails with errNoPlace or
// [atomicfile.ErrChanged] if they must go elsewhere.
func (d *document) save(games []*Game, texts [][]byte) error {
	current, exists, err := readFile(d.path)
	if err != nil {
		return err
	}
	base, entries, changed := d.content, d.entries, exists && !bytes.Equal(current, d.content)
	if changed {
		base, entries = current, relocate(entries, current)
	}
	next, entries, ok := d.splice(base, entries, texts)
	rewritten := !bytes.Equal(next, current)
	if ok && len(base) > 0 && (changed || rewritten && !d.checked) {
		ok = (!rewritten || d.format != formatOther) && d.holds(next, games, entries)
	}
	switch {
	case !ok && changed:
		return atomicfile.ErrChanged
	case !ok:
		return errNoPlace
	case rewritten && len(next) == 0:
		err = os.Remove(d.path)
	case rewritten:
		err = atomicfile.Swap(d.path, current, next)
	}
	if err == nil {
		d.content, d.entries, d.checked = next, entries, rewritten || d.checked && !changed
	}
	return err
}

// unchanged reports whether the entries are the texts.
func (d *document) unchanged(texts [][]byte) bool {
	return slices.EqualFunc(d.entries, texts, func(e entry, text []byte) bool { return bytes.Equal(e.text, text) })
}

// relocate finds the entries in what another program has made of the file.
// Each must be there just once, and in the same order.
func relocate(entries []entry, content []byte) []entry {
	entries = slices.Clone(entries)
	end := 0
	for i, e := range entries {
		at := bytes.Index(content[end:], e.stored)
		if entries[i].at = -1; at >= 0 && !bytes.Contains(content[end+at+1:], e.stored) {
			entries[i].at, end = end+at, end+at+len(e.stored)
		}
	}
	return entries
}

// splice returns content with the texts in place of the entries, and further
// texts at its end. It reports false if an entry that must change is not there.
func (d *document) splice(content []byte, old []entry, texts [][]byte) (next []byte, entries []entry, ok bool) {
	copied := 0
	put := func(text []byte) {
		next = append(next, d.separator(next)...)
		entries = append(entries, entry{text, text, len(next)})
		next = append(next, text...)
	}
	for i, e := range old {
		same := i < len(texts) && bytes.Equal(e.text, texts[i])
		if e.at < 0 {
			if !same {
				return nil, nil, false
			}
			entries = append(entries, e)
			continue
		}
		next, copied = append(next, content[copied:e.at]...), e.at+len(e.stored)
		if same {
			entries = append(entries, entry{e.text, e.stored, len(next)})
			next = append(next, e.stored...)
		} else if i < len(texts) {
			put(texts[i])
		}
	}
	next = append(next, content[copied:]...)
	for _, text := range texts[len(entries):] {
		put(text)
	}
	return next, entries, true
}

// holds reports whether a reader finds the moves of each game in content, and
// where its entry is. An open comment or a lone header before it would hide it.
func (d *document) holds(content []byte, games []*Game, entries []entry) bool {
	found := 0
	for s, err := range readGames(bytes.NewReader(content), nil) {
		if err != nil || found == len(games) || !samePlay(s.game, games[found]) {
			continue
		}
		// An editor may have saved the file in another encoding.
		recoded := s.format != formatXQF && s.encoding != Auto && s.encoding != cmp.Or(d.encoding, UTF8)
		if from, _ := s.span(content); !recoded && (entries[found].at < 0 || entries[found].at == from) {
			found++
		}
	}
	return found == len(games)
}

func samePlay(a, b *Game) bool {
	return a.Start.Hash() == b.Start.Hash() && slices.EqualFunc(a.Plies, b.Plies, func(p, q Ply) bool { return p.Move == q.Move })
}
