package archive

import (
	"path/filepath"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
)

// An edit is saved before its method returns. If that fails the edit still stands, and is saved as
// soon as it can be: see [Archive.Err]. An error of the method means that nothing has changed.

// Update replaces a game with what edit makes of it, which must neither change its argument nor call the archive.
func (a *Archive) Update(id ID, edit func(*record.Game) (*record.Game, error)) error {
	return a.do([]ID{id}, func(games []place) ([]change, error) {
		g, err := edit(games[0].Game())
		return []change{games[0].to(g)}, err
	})
}

// Remove deletes a game. [Archive.Revert] with its ID brings it back.
func (a *Archive) Remove(id ID) error {
	return a.do([]ID{id}, func(games []place) ([]change, error) { return []change{games[0].to(nil)}, nil })
}

// Join appends the second game to the first as [record.Game.Join] does, and deletes it.
func (a *Archive) Join(first, second ID) error {
	if first == second {
		return msg.New("a game cannot be joined to itself")
	}
	return a.do([]ID{first, second}, func(games []place) ([]change, error) {
		return []change{games[0].to(games[0].Game().Join(games[1].Game())), games[1].to(nil)}, nil
	})
}

// Split makes a new game of the moves from the given ply on, counted from 1, and returns its ID.
// A change of position before that move is its start. It follows the first part in its file.
func (a *Archive) Split(id ID, ply int) (second ID, err error) {
	var changes []change
	err = a.do([]ID{id}, func(games []place) ([]change, error) {
		p, g := games[0], games[0].Game()
		if n := len(g.Moves()); ply < 2 || ply > n {
			return nil, msg.Errorf("the game has %d plies, and each part needs one", n)
		}
		i := g.Index(ply)
		if g.Plies[i-1].Setup != nil {
			i--
		}
		head, rest := g.Split(i)
		second := p.to(rest)
		second.Number, second.Previous = second.Number+1, id
		if second.ID, second.Before = "", nil; second.Next == "" {
			second.Part = "" // the last game can have a file of its own
		}
		changes = []change{p.to(head), second}
		return changes, nil
	})
	if err != nil {
		return "", err
	}
	return changes[1].ID, nil
}

// Add appends a game to the file of that name in the archive's folder, which need not exist.
func (a *Archive) Add(name string, g *record.Game) (ID, error) {
	changes := []change{{File: name, After: g}}
	err := a.do(nil, func([]place) ([]change, error) { return changes, nil })
	return changes[0].ID, err
}

// Err returns why a file is not saved, or nil if all are.
func (a *Archive) Err() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if i := slices.IndexFunc(a.books, func(b *book) bool { return b.err != nil }); i >= 0 {
		return a.books[i].err
	}
	return nil
}

// A place is a game in its book.
type place struct {
	*record.Entry
	book *book
}

// to returns the change that makes g of the game, or with nil deletes it.
func (p place) to(g *record.Game) change {
	c := change{ID: p.book.id(p.Entry), File: p.book.name(p.book.path), Part: filepath.Base(p.Path()), Before: p.Game(), After: g}
	entries := p.book.file.Entries()
	if c.Number = slices.Index(entries, p.Entry) + 1; c.Number > 1 {
		c.Previous = p.book.id(entries[c.Number-2])
	}
	if c.Number < len(entries) {
		c.Next = p.book.id(entries[c.Number])
	}
	return c
}

// do makes the changes that plan returns for some games, as one step of the first one's history.
func (a *Archive) do(ids []ID, plan func([]place) ([]change, error)) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer a.releaseAll()
	var games []place
	for _, id := range ids {
		p, err := a.take(id)
		if err != nil {
			return err
		}
		games = append(games, p)
	}
	changes, err := plan(games)
	if err != nil || len(changes) == 1 && changes[0].Before != nil && changes[0].After != nil && changes[0].Before.Equal(changes[0].After) {
		return err
	}
	books, err := a.apply(changes)
	if err != nil {
		return err
	}
	a.historyOf(books[0].path).add(changes)
	a.save(books)
	return nil
}

// take returns a game as its file has it now, and makes the archive that file's writer.
func (a *Archive) take(id ID) (place, error) {
	b, _, err := a.find(id)
	if err == nil {
		err = b.acquire()
	}
	if err != nil {
		return place{}, err
	}
	b.sync()
	if e := b.entry(id); e != nil {
		return place{e, b}, nil
	}
	return place{}, ErrNotFound
}

func (a *Archive) releaseAll() {
	for _, b := range a.books {
		b.release()
	}
}

// apply makes all the changes in memory or none, and returns the book of each. It gives a new game's change its ID.
func (a *Archive) apply(changes []change) (books []*book, err error) {
	var made []change
	for i := range changes {
		b, done, err := a.applyOne(&changes[i])
		if err != nil {
			for _, c := range slices.Backward(made) {
				_, _, _ = a.applyOne(new(c.inverse())) // the file has held that game
			}
			return nil, err
		}
		books, made = append(books, b), append(made, done)
	}
	return books, nil
}

// applyOne makes a change to a game that may have gone on since, and returns what it has done.
func (a *Archive) applyOne(c *change) (*book, change, error) {
	b, e, err := a.find(c.ID)
	if err != nil && c.Before == nil {
		b, err = a.bookNamed(c.File, c.Next)
	}
	if err == nil {
		err = b.acquire()
	}
	if err != nil {
		return nil, change{}, err
	}
	if e == nil {
		if e, err = b.file.Insert(c.After, b.successor(c), c.Part); err != nil {
			return nil, change{}, err
		}
		if c.ID != "" {
			b.ids[e] = c.ID
		}
		c.ID, c.Part, c.After = b.id(e), filepath.Base(e.Path()), e.Game()
		return b, *c, nil
	}
	done := place{e, b}.to(nil)
	switch {
	case c.After == nil:
		own := *e.Game()
		own.ID = e.ID()
		c.Number, c.Previous, c.Next = done.Number, done.Previous, done.Next
		c.Before, err = &own, b.file.Remove(e)
	case c.Before != nil:
		err = b.file.Set(e, record.Merge(c.Before, e.Game(), c.After))
		done.After = e.Game()
	default: // it is there already
		done.After = e.Game()
	}
	return b, done, err
}

// bookNamed returns the book that a game goes back into: that of its neighbour, or else the one of that name.
func (a *Archive) bookNamed(name string, neighbour ID) (*book, error) {
	for _, b := range a.books {
		if a.name(b.path) == name && (b.path != "" || neighbour == "" || b.entry(neighbour) != nil) {
			return b, nil
		}
	}
	path, err := a.pathOf(name)
	if err != nil {
		return nil, err
	}
	if b := a.bookOf(path); b != nil {
		return b, nil
	}
	return a.edit(path)
}

// save writes the books that an edit has changed, in order: a game that takes another in is saved before that is deleted.
func (a *Archive) save(books []*book) {
	books = slices.Compact(books)
	for i, b := range books {
		if i > 0 && books[i-1].err != nil && books[i-1].awaits == nil {
			b.awaits = books[i-1]
		}
		b.sync()
	}
	a.changed()
	for _, b := range books {
		if b.output != nil {
			go b.output.notify()
		}
	}
}
