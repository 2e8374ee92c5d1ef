package record

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"hash/fnv"
	"io"
	"strconv"
	"strings"
)

// A game that a [File] has written carries its ID in this tag, after the version.
const (
	idTag     = "CrescentID"
	idVersion = "1"
	maxID     = 24 // letters and digits
)

func newID() string { return strings.ToLower(rand.Text()[:8]) }

func isID(s string) bool {
	return s != "" && len(s) <= maxID && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// statedID returns the ID in the draft's tag, or "".
func (d *draft) statedID() string {
	tag, _ := d.tag(idTag)
	if id, ok := strings.CutPrefix(tag.Value, idVersion+" "); ok && isID(id) {
		return id
	}
	return ""
}

// A keySet holds the IDs of a file's games so far.
type keySet map[string]int

// add returns the ID of the next game, given its first segment: the stated one, or else
// a hash of its tags and moves. The second game with an ID has a number after it.
func (k keySet) add(d *draft) string {
	id := d.statedID()
	if id == "" {
		text := make([]byte, 0, 2048) // on the stack, and enough for most games
		for _, tag := range d.tags {
			text = append(append(text, tag.Name...), tag.Value...)
		}
		for _, m := range d.main.moves {
			text = append(text, m.text...)
		}
		h := fnv.New64a()
		_, _ = h.Write(text) // it never fails
		id = strconv.FormatUint(h.Sum64()>>16, 36)
	}
	for base := id; ; id = base + strconv.Itoa(k[base]) {
		if _, used := k[id]; !used {
			k[id] = 1
			return id
		}
		k[base]++
	}
}

// A Summary is what a list shows of a game.
type Summary struct {
	ID     string // as of an [Entry]
	Tags   Tags
	Result Result
	// Plies counts the moves of the main line, and Doubts the steps and the start that a person should check.
	Plies, Doubts int
}

// Summary returns the game's.
func (g *Game) Summary() Summary {
	return Summary{g.ID, g.Tags, g.Result, len(g.Moves()), len(g.Doubtful())}
}

// Summaries returns those of the games in r. It is quicker than [Read], since it does not hold
// the moves against the rules: so some of the games may turn out to have a fault.
func Summaries(r io.Reader) ([]Summary, error) {
	next, err := open(r, ReadOptions{MaxBytes: defaultMaxBytes})
	if err != nil {
		return nil, err
	}
	var all []Summary
	keys, steps := keySet{}, -1 // of the last game
	for {
		d, err := next()
		if errors.Is(err, errEnd) {
			return all, nil
		} else if err != nil {
			return all, err
		}
		var head Game
		link, fault := (&resolver{draft: d}).readTags(&head)
		if cmp.Or(fault, d.fault) != nil {
			steps = -1
			continue
		}
		if link == nil || link.plies != steps {
			all, steps = append(all, Summary{ID: keys.add(d), Tags: head.Tags}), 0
		} else if steps++; !link.setup {
			all[len(all)-1].Plies++
		}
		s := &all[len(all)-1]
		s.Result, s.Plies, s.Doubts, steps = head.Result, s.Plies+len(d.main.moves), s.Doubts+d.main.doubts(), steps+len(d.main.moves)
	}
}

func (l *draftLine) doubts() (n int) {
	count := func(comment []byte) {
		if bytes.Contains(comment, []byte("oubt")) || bytes.Contains(comment, []byte("存疑")) {
			p := Ply{Comment: string(comment)}
			if p.takeSeen(""); p.Doubt > 0 {
				n++
			}
		}
	}
	count(l.comment)
	for _, m := range l.moves {
		if m.notes != nil {
			count(m.notes.comment)
		}
	}
	return n
}
