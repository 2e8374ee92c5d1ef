package table_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

// TestRandomEvenings mixes moves that a camera sees with edits, reverts, changes by hand, kills and restarts.
func TestRandomEvenings(t *testing.T) {
	sequences := 40
	if os.Getenv("CRESCENT_LONG") != "" {
		sequences = 10_000
	}
	seeds := []uint64{709, 4431} // a variation that is demoted in XQF, and an editor that misses a deletion
	for seed := range uint64(sequences) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		m := &model{Rand: rand.New(rand.NewPCG(seed, 0)), name: []string{"a.pgn", "a.pgn", "a.json", "./", "a.xqf"}[seed%5]}
		m.log = []string{fmt.Sprint("seed ", seed, " in ", m.name)}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel() // it mostly waits for the disk
			m.t, m.dir = t, filepath.Join(t.TempDir(), "0")
			m.check(os.Mkdir(m.dir, 0o777))
			m.open()
			defer func() { m.check(m.table.Close()) }()
			for range 25 {
				m.step()
				m.fileEqualsState()
			}
		})
	}
}

type model struct {
	*rand.Rand
	t         *testing.T
	dir, name string
	table     *table.Table
	log       []string
	notes     int
	editing   bool // an editor holds the file, so there is no restart, which forgets what that has missed
}

// games are those of an output, by their IDs.
type games map[archive.ID]*record.Game

func (m *model) fail(format string, args ...any) {
	m.t.Helper()
	var text strings.Builder
	_ = record.Write(&text, m.table.Games(), nil)
	m.t.Fatalf("%s\nafter\n%s\n%s", fmt.Sprintf(format, args...), strings.Join(m.log, "\n"), &text)
}

func (m *model) check(err error) {
	if m.t.Helper(); err != nil {
		m.t.Fatalf("%v\nafter\n%s", err, strings.Join(m.log, "\n"))
	}
}

func (m *model) open() {
	var err error
	m.table, err = table.Open(&table.Options{Output: m.dir + string(filepath.Separator) + m.name, File: record.FileOptions{Resume: true}, Screen: true})
	m.check(err)
}

func (m *model) games() games {
	all, s := games{}, m.table.State()
	for i, id := range s.IDs() {
		all[id] = m.table.Games()[i]
	}
	return all
}

func (m *model) fileEqualsState() {
	paths, _ := filepath.Glob(filepath.Join(m.dir, "[^.]*"))
	number := func(path string) (n int) { // in a series of XQF files, whose first has none
		_, _ = fmt.Sscanf(filepath.Base(path), "a.%d", &n)
		return n
	}
	slices.SortFunc(paths, func(a, b string) int {
		return cmp.Or(number(a)-number(b), cmp.Compare(strings.TrimSuffix(a, ".xqf"), strings.TrimSuffix(b, ".xqf")))
	})
	var saved []*record.Game
	for _, path := range paths {
		saved = append(saved, load(m.t, path)...)
	}
	if s := m.table.State(); !slices.EqualFunc(saved, m.table.Games()[:len(s.IDs())], (*record.Game).Equal) {
		m.fail("the files hold other games than the state: %v", paths)
	}
}

// unchanged wants all games to be as they were, but for the given ones and new ones.
func (m *model) unchanged(before games, but ...archive.ID) {
	m.t.Helper()
	now := m.games()
	for id, g := range before {
		if !slices.Contains(but, id) && (now[id] == nil || !now[id].Equal(g)) {
			m.fail("game %s has changed", id)
		}
	}
}

// line returns up to n random moves from pos.
func (m *model) line(pos xiangqi.Position, n int) (line []xiangqi.Move) {
	for ; n > 0 && len(pos.LegalMoves()) > 0; n-- {
		legal := pos.LegalMoves()
		line = append(line, legal[m.IntN(len(legal))])
		pos = pos.Force(line[len(line)-1])
	}
	return line
}

func (m *model) step() {
	before, s := m.games(), m.table.State()
	switch choice := m.IntN(20); {
	case choice < 7:
		for _, move := range m.line(s.Shown, 1+m.IntN(3)) {
			m.log = append(m.log, "the camera sees "+move.String())
			m.table.See(func(tracker *vision.Tracker) []vision.Event { events, _ := tracker.Play(move); return events })
		}
		if now := m.table.State(); !slices.Equal(now.Moves[:min(len(now.Moves), s.Ply)], s.Moves) || s.Result == record.Unknown && now.Ply == s.Ply && len(s.Shown.LegalMoves()) > 0 {
			m.fail("the moves were %v", s.Moves)
		}
		m.unchanged(before, s.GameID)
		m.notesStay(before)
	case choice < 9:
		m.log = append(m.log, "the camera sees a new game")
		m.table.See((*vision.Tracker).NewGame)
		m.unchanged(before, s.GameID)
		m.notesStay(before)
	case choice < 12 && m.editing:
	case choice < 11:
		m.restart(choice == 9)
		if m.unchanged(before); choice == 9 && len(m.games()) != len(before) {
			m.fail("a game has appeared")
		}
	case choice == 11 && len(before) > 0 && m.name == "a.pgn":
		m.byHand()
	case len(before) > 0:
		m.edit(before)
	}
}

// byHand opens the file in an editor, and after some more steps saves it with another tag in its first game.
func (m *model) byHand() {
	path := filepath.Join(m.dir, m.name)
	first := m.table.State().IDs()[0]
	content, err := os.ReadFile(path)
	m.check(err)
	m.log, m.editing = append(m.log, "an editor opens the file"), true
	for range m.IntN(4) {
		m.step()
	}
	before := m.games()
	m.notes++
	name := fmt.Sprint("Hand", m.notes)
	m.log, m.editing = append(m.log, "the editor saves it with the tag "+name), false
	m.check(os.WriteFile(path, append([]byte("["+name+" \"x\"]\n"), content...), 0o666))
	_, _ = m.table.DoLine(m.t.Context(), `{"command":"confirm","game":1,"ply":999}`) // which looks at the file, and is refused
	for len(m.games()) == 0 {                                                        // without a game it does not, and the archive has to look by itself
		time.Sleep(10 * time.Millisecond)
	}
	m.table.See(func(*vision.Tracker) []vision.Event { return nil })
	if g := before[first]; g != nil {
		before[first] = g.WithTag(name, "x")
	}
	m.unchanged(before)
}

// restart goes on in a copy of the folder, which after a kill is as the program has left it.
func (m *model) restart(kill bool) {
	m.log = append(m.log, fmt.Sprint("restart, killed: ", kill))
	if !kill {
		m.check(m.table.Close())
	}
	old := m.dir
	m.dir += "0"
	m.check(os.CopyFS(m.dir, os.DirFS(old)))
	_ = m.table.Close()
	m.check(os.RemoveAll(old))
	m.open()
}

func (m *model) edit(before games) {
	ids := m.table.State().IDs()
	i := m.IntN(len(ids))
	g, touched := before[ids[i]], []archive.ID{ids[i]}
	n := len(g.Moves())
	ply := 1 + m.IntN(n+1)
	words := strings.Trim(fmt.Sprint(m.line(g.Before(g.Index(ply)), m.IntN(3))), "[]")
	choices := []string{
		fmt.Sprintf("replace %d %d %s", ply, m.IntN(n+2-ply), words), fmt.Sprintf("correct %.4s %d", words, ply), "undo",
		"move " + strings.Trim(fmt.Sprint(m.line(g.Final(), 1)), "[]"), fmt.Sprint("tag Red Lin ", m.IntN(9)), "result 1-0", "result *",
		"turn red", "delete", "join", fmt.Sprint("split ", ply), "", "", "",
	}
	command := choices[m.IntN(len(choices))]
	if command == "join" && i > 0 {
		touched = append(touched, ids[i-1])
	}
	m.log = append(m.log, fmt.Sprintf("game %d %s", i+1, command))
	if command == "" {
		m.annotate(ids[i], g)
	} else if _, err := m.table.DoLine(m.t.Context(), m.log[len(m.log)-1]); err != nil {
		m.unchanged(before)
		return
	}
	if m.unchanged(before, touched...); command != "delete" {
		m.notesStay(before)
	}
	after := m.games()
	if maps.EqualFunc(before, after, (*record.Game).Equal) || m.IntN(2) == 0 || command == "turn red" && len(g.Plies) == 0 {
		return
	}
	if m.IntN(4) == 0 && !m.editing {
		m.restart(true)
	}
	for _, back := range []struct {
		command string
		want    games
	}{{"revert", before}, {"redo", after}}[:1+m.IntN(2)] {
		m.log = append(m.log, back.command)
		_, err := m.table.DoLine(m.t.Context(), back.command)
		m.check(err)
		if m.fileEqualsState(); !maps.EqualFunc(m.games(), back.want, (*record.Game).Equal) {
			m.fail("%s gives other games", back.command)
		}
	}
}

// annotate gives a ply a comment and a variation, through the archive.
func (m *model) annotate(id archive.ID, g *record.Game) {
	if len(g.Moves()) == 0 {
		return
	}
	i := g.Index(1 + m.IntN(len(g.Moves())))
	ply := g.Plies[i]
	m.notes++
	ply.Comment, ply.Variations = fmt.Sprintf("<%d>", m.notes), nil
	for _, move := range m.line(g.Before(i), 1) {
		m.notes++
		ply.Variations = []record.Line{{Plies: []record.Ply{{Move: move, Comment: fmt.Sprintf("<%d>", m.notes)}}}}
	}
	m.check(m.table.Archive().Update(id, func(g *record.Game) (*record.Game, error) { return g.Replace(i, i+1, ply), nil }))
	m.table.See(func(*vision.Tracker) []vision.Event { return nil })
}

// notesStay wants each comment that the games had to stand in one of them still.
func (m *model) notesStay(before games) {
	var old, now strings.Builder
	m.check(record.Write(&old, slices.Collect(maps.Values(before)), nil))
	m.check(record.Write(&now, m.table.Games(), nil))
	for n := range m.notes {
		if note := fmt.Sprintf("<%d>", n+1); strings.Contains(old.String(), note) && !strings.Contains(now.String(), note) {
			m.fail("the comment %s is gone from\n%s", note, &old)
		}
	}
}
