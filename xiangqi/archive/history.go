package archive

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
)

// mostSteps is how many edits of a file are kept, besides those that deleted a game: more than an evening has.
const mostSteps = 100

// A change is what an edit did to one game.
type change struct {
	ID   ID
	File string // the name of its book
	Part string // the base name of its own file, which in a folder or a series is another
	// Number is its place in the book, from 1, and Previous and Next are its neighbours or "".
	Number         int
	Previous, Next ID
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
	return slices.ContainsFunc(s.changes, func(c change) bool { return c.ID == id })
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

// latest returns the step that is next to be reverted or redone of those that are wanted, and its history.
func latest(histories []*history, wanted func(*step) bool, reverted bool) (h *history, found *step) {
	for _, other := range histories {
		for _, s := range slices.Backward(other.steps) {
			if s.reverted == reverted && wanted(s) {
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
func (a *Archive) Revert(id ID) error { return a.turnGame(id, false) }

// Redo makes the edit again that was last reverted, unless the game has been edited since.
func (a *Archive) Redo(id ID) error { return a.turnGame(id, true) }

// Revert is like [Archive.Revert] for the latest edit of any of the output's games, or unless number is 0 of
// the game that has that number or had it when it was taken out. It returns the ID of that game.
func (o *Output) Revert(number int) (ID, error) { return o.book.turnNumber(number, false) }

// Redo is to [Archive.Redo] what [Output.Revert] is to [Archive.Revert].
func (o *Output) Redo(number int) (ID, error) { return o.book.turnNumber(number, true) }

// Overruled reports whether an edit that stands has given a game another value than the tag's.
func (o *Output) Overruled(id ID, tag record.Tag) bool {
	b := o.book
	b.mu.Lock()
	defer b.mu.Unlock()
	_, s := latest([]*history{b.historyOf(b.path)}, func(s *step) bool {
		c := s.changes[0]
		return c.ID == id && c.Before != nil && c.After != nil && c.Before.Tags.Get(tag.Name) == tag.Value && c.After.Tags.Get(tag.Name) != tag.Value
	}, false)
	return s != nil
}

// Edits reports whether a game has an edit to revert, and one to redo.
func (a *Archive) Edits(id ID) (revert, redo bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	histories := a.historiesOf(id)
	_, done := latest(histories, touching(id), false)
	_, reverted := latest(histories, touching(id), true)
	return done != nil, reverted != nil
}

func touching(id ID) func(*step) bool { return func(s *step) bool { return s.touches(id) } }

// historiesOf spares a look at the whole folder for a game that is being recorded.
func (a *Archive) historiesOf(id ID) []*history {
	for _, b := range a.books {
		if b.output != nil && b.entry(id) != nil {
			return []*history{a.historyOf(b.path)}
		}
	}
	return a.histories()
}

func (a *Archive) turnGame(id ID, redo bool) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	h, s := latest(a.historiesOf(id), touching(id), redo)
	return a.turn(h, s, redo)
}

// turnNumber passes over the edits of games that have gone otherwise: by hand, or with a file that was overwritten.
func (b *book) turnNumber(number int, redo bool) (id ID, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	numbers := map[ID]int{}
	for i, e := range b.file.Entries() {
		numbers[b.id(e)] = i + 1
	}
	gone := func(c change) bool {
		return numbers[c.ID] == 0 && c.File == b.name(b.path) && (redo && c.Before != nil || !redo && c.After != nil)
	}
	meant := func(c change) bool { return number == 0 || number == cmp.Or(numbers[c.ID], c.Number) }
	h, s := latest([]*history{b.historyOf(b.path)}, func(s *step) bool {
		return slices.ContainsFunc(s.changes, meant) && !slices.ContainsFunc(s.changes, gone)
	}, redo)
	if s != nil {
		id = s.changes[slices.IndexFunc(s.changes, meant)].ID
	}
	return id, b.turn(h, s, redo)
}

// turn reverts a step or redoes one. It is nil if there is none.
func (a *Archive) turn(h *history, s *step, redo bool) error {
	defer a.releaseAll()
	if s == nil && redo {
		return msg.Errorf("%w to redo", ErrNoEdit)
	} else if s == nil {
		return msg.Errorf("%w to revert", ErrNoEdit)
	}
	changes := slices.Clone(s.changes)
	if !redo {
		changes = invert(changes)
	}
	now := make([]*record.Game, len(changes))
	for i, c := range changes {
		if p, err := a.take(c.ID); err == nil {
			now[i] = p.Game()
		} else if c.Before != nil {
			return err
		}
	}
	if len(changes) == 2 {
		carryOver(changes, now)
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

// carryOver lets what has happened to the games of a join or a split since, which are now as given, go with their ending.
func carryOver(changes []change, now []*record.Game) {
	stays := slices.IndexFunc(changes, func(c change) bool { return c.Before != nil && c.After != nil })
	if stays < 0 {
		return
	}
	first, second := &changes[stays], &changes[1-stays]
	if second.After == nil { // they become one
		if g := now[1-stays]; !g.Equal(second.Before) {
			first.After = first.Before.Join(g)
		}
		return
	}
	g, n := now[stays], len(first.Before.Plies)
	if len(g.Plies) <= n || g.Before(n).Hash() != second.After.Final().Hash() {
		return
	}
	playOn := func(part *record.Game) *record.Game {
		return part.Replace(len(part.Plies), len(part.Plies), g.Plies[n:]...).WithResult(g.Result)
	}
	first.Before, second.After = playOn(first.Before), playOn(second.After)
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
