package archive

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
)

const (
	historyVersion = 1
	// mostSteps is how many edits of a file are kept, besides those that deleted a game: more than an evening has.
	mostSteps = 100
)

// A change is what an edit did to one game.
type change struct {
	ID   ID
	File string // the name of its book
	Part string // the base name of its own file, which in a folder or a series is another
	Next ID     // the game after it, or ""
	// Before is nil for a new game, and After for one that was deleted.
	Before, After *record.Game
}

func (c change) inverse() change {
	c.Before, c.After = c.After, c.Before
	return c
}

// A step is one edit.
type step struct {
	changes  []change
	time     time.Time
	reverted bool
	line     []byte // as it is stored, or nil
}

func (s *step) touches(id ID) bool {
	return id == "" || slices.ContainsFunc(s.changes, func(c change) bool { return c.ID == id })
}

func (s *step) deletes() bool { return len(s.changes) == 1 && s.changes[0].After == nil && !s.reverted }

// A history is the edits of one book, in the order in which they were last made, reverted or redone.
type history struct {
	path  string // or "" in memory
	steps []*step
	info  os.FileInfo // of the file, when it was last read or written
}

// historyOf returns the history of the book at path, as it is on disk.
func (a *Archive) historyOf(path string) *history {
	h := a.history[path]
	if h == nil {
		if h = new(history); path != "" {
			h.path = sidecar(path, ".history")
		}
		a.history[path] = h
	}
	if info, err := os.Stat(h.path); err == nil && (h.info == nil || !info.ModTime().Equal(h.info.ModTime()) || info.Size() != h.info.Size()) {
		h.read()
		h.info = info
	}
	return h
}

// histories returns those of the open books and of the folder's files.
func (a *Archive) histories() (all []*history) {
	var paths []string
	for _, b := range a.books {
		paths = append(paths, b.path)
	}
	for _, path := range a.files() {
		dir, name := filepath.Split(path)
		if name, ok := strings.CutSuffix(name, ".history"); ok && name == ".crescent" {
			paths = append(paths, filepath.Clean(dir))
		} else if ok && strings.HasPrefix(name, ".") {
			paths = append(paths, dir+name[1:])
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		all = append(all, a.historyOf(path))
	}
	return all
}

// add notes an edit, after which the reverted edits of its games can no longer be redone.
func (h *history) add(changes []change) {
	h.steps = slices.DeleteFunc(h.steps, func(s *step) bool {
		return s.reverted && slices.ContainsFunc(changes, func(c change) bool { return s.touches(c.ID) })
	})
	if i := slices.IndexFunc(h.steps, func(s *step) bool { return !s.deletes() }); i >= 0 && len(h.steps)-i >= mostSteps {
		h.steps = slices.Delete(h.steps, i, i+1)
	}
	h.steps = append(h.steps, &step{changes: changes, time: time.Now()})
	h.write()
}

// latest returns the step that is next to be reverted or redone, of the game or with "" of any, and its history.
func latest(histories []*history, id ID, reverted bool) (h *history, found *step) {
	for _, other := range histories {
		for _, s := range slices.Backward(other.steps) {
			if s.reverted == reverted && s.touches(id) {
				if found == nil || s.time.After(found.time) {
					h, found = other, s
				}
				break
			}
		}
	}
	return h, found
}

// Revert takes back the latest edit of a game, which may be its deletion. Moves that have been seen since stay, as by [record.Merge].
func (a *Archive) Revert(id ID) error { return a.turn(nil, id, false) }

// Redo makes the edit again that was last reverted, unless the game has been edited since.
func (a *Archive) Redo(id ID) error { return a.turn(nil, id, true) }

// Revert is like [Archive.Revert] for the latest edit of any of the output's games.
func (o *Output) Revert() error { return o.book.turn(o.book, "", false) }

// Redo is like [Archive.Redo] for the edit of any of the output's games.
func (o *Output) Redo() error { return o.book.turn(o.book, "", true) }

// Edits reports whether a game has an edit to revert, and one to redo.
func (a *Archive) Edits(id ID) (revert, redo bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	histories := a.historiesOf(id)
	_, done := latest(histories, id, false)
	_, reverted := latest(histories, id, true)
	return id != "" && done != nil, id != "" && reverted != nil
}

// historiesOf spares a look at the whole folder for a game that is being recorded.
func (a *Archive) historiesOf(id ID) []*history {
	for _, b := range a.books {
		if b.output != nil && b.entry(id) != nil {
			return []*history{a.historyOf(b.path)}
		}
	}
	return a.histories()
}

// turn reverts a step or redoes one, of a book's history or with nil of a game.
func (a *Archive) turn(of *book, id ID, redo bool) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer a.releaseAll()
	var histories []*history
	switch {
	case of != nil:
		histories = []*history{a.historyOf(of.path)}
	case id != "":
		histories = a.historiesOf(id)
	}
	h, s := latest(histories, id, redo)
	if s == nil && redo {
		return msg.Errorf("%w to redo", ErrNoEdit)
	} else if s == nil {
		return msg.Errorf("%w to revert", ErrNoEdit)
	}
	changes := slices.Clone(s.changes)
	if !redo {
		changes = invert(changes)
	}
	for _, c := range changes {
		if _, err := a.take(c.ID); err != nil && c.Before != nil {
			return err
		}
	}
	books, err := a.apply(changes)
	if err != nil {
		return err
	}
	if !redo {
		changes = invert(changes)
	}
	// A game that comes back is saved before the history lets go of it, and one that goes is in the history first.
	h.steps = append(slices.DeleteFunc(h.steps, func(other *step) bool { return other == s }), &step{changes: changes, time: time.Now(), reverted: !redo})
	if redo {
		h.write()
	}
	if a.save(books); !redo {
		h.write()
	}
	return nil
}

func invert(changes []change) (inverse []change) {
	for _, c := range slices.Backward(changes) {
		inverse = append(inverse, c.inverse())
	}
	return inverse
}

// Deleted lists the games that [Archive.Revert] can bring back.
func (a *Archive) Deleted() (entries []Entry) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, h := range a.histories() {
		for _, s := range h.steps {
			if c := s.changes[0]; s.deletes() {
				entries = append(entries, newEntry(c.ID, c.File, s.time, c.Before.Summary()))
			}
		}
	}
	return entries
}

// A stepJSON is one line of a history's file. Its games are as [record.WriteJSON] writes them.
type stepJSON struct {
	Version  int          `json:"version"`
	Time     time.Time    `json:"time"`
	Reverted bool         `json:"reverted,omitzero"`
	Changes  []changeJSON `json:"changes"`
}

type changeJSON struct {
	ID     ID              `json:"id"`
	File   string          `json:"file"`
	Part   string          `json:"part"`
	Next   ID              `json:"next,omitempty"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

// write stores the history. Where that fails so does the save that follows, which is reported; the history is whole in memory.
func (h *history) write() {
	if h.path == "" {
		return
	}
	var content []byte
	for _, s := range h.steps {
		if s.line == nil {
			out := stepJSON{Version: historyVersion, Time: s.time, Reverted: s.reverted}
			for _, c := range s.changes {
				out.Changes = append(out.Changes, changeJSON{c.ID, c.File, c.Part, c.Next, marshal(c.Before), marshal(c.After)})
			}
			s.line, _ = json.Marshal(out)
		}
		content = append(append(content, s.line...), '\n')
	}
	if atomicfile.WriteFile(h.path, content) == nil {
		h.info, _ = os.Stat(h.path)
	}
}

func marshal(g *record.Game) json.RawMessage {
	var text bytes.Buffer
	if g != nil {
		_ = record.WriteJSON(&text, []*record.Game{g}, nil) // its file has taken it
	}
	return text.Bytes()
}

// read passes over the lines that are damaged or of a later version.
func (h *history) read() {
	content, _ := os.ReadFile(h.path)
	h.steps = nil
	for line := range bytes.Lines(content) {
		var in stepJSON
		if json.Unmarshal(line, &in) != nil || in.Version != historyVersion {
			continue
		}
		s := &step{time: in.Time, reverted: in.Reverted, line: bytes.TrimSpace(line)}
		for _, c := range in.Changes {
			if before, after := unmarshal(c.Before), unmarshal(c.After); (before == nil) == (c.Before == nil) && (after == nil) == (c.After == nil) && before != after {
				s.changes = append(s.changes, change{c.ID, c.File, c.Part, c.Next, before, after})
			}
		}
		if len(s.changes) > 0 && len(s.changes) == len(in.Changes) {
			h.steps = append(h.steps, s)
		}
	}
}

func unmarshal(text json.RawMessage) *record.Game {
	for g, err := range record.Read(bytes.NewReader(text), nil) {
		if err == nil {
			return g
		}
	}
	return nil
}
