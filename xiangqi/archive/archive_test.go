package archive

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(tb testing.TB, errs ...error) {
	if tb.Helper(); errors.Join(errs...) != nil {
		tb.Fatal(errs)
	}
}

func folder(t *testing.T, files map[string]string) (dir string, a *Archive) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir, reopen(t, dir)
}

func reopen(tb testing.TB, dir string) *Archive {
	a := must(Open(dir, nil))
	tb.Cleanup(func() { _ = a.Close() })
	return a
}

func played(moves string) *record.Game {
	g := record.NewGame(xiangqi.Start())
	for text := range strings.FieldsSeq(moves) {
		g.Add(must(xiangqi.ParseMove(text)), "")
	}
	return g
}

func named(name string) func(*record.Game) (*record.Game, error) {
	return func(g *record.Game) (*record.Game, error) { return g.WithTag("Red", name), nil }
}

func ids(a *Archive) (ids []ID) {
	entries, _ := a.List()
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	return ids
}

func TestListShowsTheGamesOfRecordersFoldersAlone(t *testing.T) {
	_, a := folder(t, map[string]string{
		"a.pgn": "[Red \"Lin\"]\n1. h2e2 {[%seen 1 doubt=0.5]} h9g7 1-0\n\n1. c3c4 *", "board-2/game-001.pgn": "1. g3g4 *",
		"private/b.pgn": "1. a3a4 *", "package.json": `{"name":"x"}`, "empty.pgn": "",
	})
	entries, faults := a.List()
	var got []string
	for _, e := range entries {
		got = append(got, fmt.Sprint(e.File, e.Number, e.Tags, e.Result, e.Plies, e.Doubts, must(a.Game(e.ID)).Moves()))
	}
	want := []string{"a.pgn1 [{Red Lin}] 1-0 2 1 [h2e2 h9g7]", "a.pgn2 [] * 1 0 [c3c4]", "board-2/game-001.pgn1 [] * 1 0 [g3g4]"}
	if !slices.Equal(got, want) || len(faults) != 1 {
		t.Errorf("got %q, %v", got, faults)
	}
}

func TestIDsOutlastEditsAndRestarts(t *testing.T) {
	dir, a := folder(t, map[string]string{"a.pgn": strings.Repeat("1. h2e2 1-0\n\n", 2) + "1. c3c4 0-1\n\n1. g3g4 *"})
	before := ids(a)
	check(t, a.Update(before[0], named("Lin")), a.Remove(before[2]), a.Close())
	a = reopen(t, dir)
	if got, want := ids(a), []ID{before[0], before[1], before[3]}; !slices.Equal(got, want) || len(a.Deleted()) != 1 {
		t.Fatalf("the IDs are %v, want %v; deleted %v", got, want, a.Deleted())
	}
	check(t, a.Revert(before[2]), a.Revert(before[0]))
	if got := ids(a); !slices.Equal(got, before) || must(a.Game(before[0])).Tags != nil || a.Deleted() != nil {
		t.Errorf("the IDs are %v, want %v", got, before)
	}
	if err := a.Revert(before[0]); !errors.Is(err, ErrNoEdit) {
		t.Errorf("a second revert: %v", err)
	}
}

func TestDeletedFileComesBack(t *testing.T) {
	for _, name := range []string{"a.pgn", "a.xqf", "a.json"} {
		dir, a := folder(t, nil)
		id := must(a.Add(name, played("h2e2")))
		check(t, a.Remove(id), a.Close())
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			t.Errorf("%s is still there", name)
		}
		a = reopen(t, dir)
		if check(t, a.Revert(id)); !slices.Equal(ids(a), []ID{id}) {
			t.Errorf("%s: the IDs are %v", name, ids(a))
		}
	}
}

func TestJoinAcrossFilesIsOneEdit(t *testing.T) {
	_, a := folder(t, map[string]string{"monday.pgn": "1. h2e2 *", "tuesday.pgn": "1. h2e2 h9g7 1-0"})
	before := ids(a)
	if check(t, a.Join(before[0], before[1])); len(ids(a)) != 1 || len(must(a.Game(before[0])).Plies) != 2 {
		t.Fatalf("joined to %v", ids(a))
	}
	if check(t, a.Revert(before[0])); !slices.Equal(ids(a), before) || len(must(a.Game(before[0])).Plies) != 1 {
		t.Errorf("reverted to %v", ids(a))
	}
}

func TestRevertKeepsTheMovesSeenSince(t *testing.T) {
	_, a := folder(t, nil)
	o := must(a.Record("", nil))
	id, _, err := o.Add(played("h2e2 h9g7"))
	check(t, err, a.Update(id, func(g *record.Game) (*record.Game, error) { return g.Replace(0, 1, played("b2e2").Plies...), nil }))
	must(o.Follow(id, must(a.Game(id)), played("b2e2 h9g7 h0g2")))
	if must(o.Revert(0)); !must(a.Game(id)).Equal(played("h2e2 h9g7 h0g2")) {
		t.Errorf("got %+v", must(a.Game(id)))
	}
}

func TestNamesStayInTheFolder(t *testing.T) {
	dir, a := folder(t, nil)
	for _, name := range []string{"../a.pgn", filepath.Join(dir, "a.pgn"), ".hidden.pgn", "a.sh", ""} {
		if _, err := a.Add(name, played("h2e2")); err == nil {
			t.Errorf("%q was taken", name)
		}
	}
	if _, err := a.Game("../a.pgn"); !errors.Is(err, ErrNotFound) {
		t.Error(err)
	}
}

func TestAnothersOutputCanBeReadAndNotEdited(t *testing.T) {
	for _, name := range []string{"a.pgn", "./"} {
		dir, recorder := folder(t, nil)
		o := must(recorder.Record(dir+"/"+name, nil))
		id, _, err := o.Add(played("h2e2"))
		check(t, err)
		other := reopen(t, dir)
		if err := other.Update(id, named("Lin")); !errors.Is(err, ErrBusy) || len(must(other.Game(id)).Plies) != 1 {
			t.Errorf("%s: %v", name, err)
		}
		check(t, o.Close(), other.Update(id, named("Lin")))
	}
}

func TestFailedSaveIsTriedAgainAndRescued(t *testing.T) {
	config := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, config)
	}
	synctest.Test(t, func(t *testing.T) {
		dir, a := folder(t, nil)
		path := filepath.Join(dir, "a.pgn")
		o := must(a.Record(path, nil))
		check(t, os.Mkdir(path, 0o777)) // in the file's place
		_, _, err := o.Add(played("h2e2"))
		check(t, err)
		c := o.Contents()
		if c.Err == nil || a.Err() == nil || len(must(record.Load(c.Rescue, nil))) != 1 {
			t.Fatalf("while it fails: %+v", c)
		}
		check(t, os.Remove(path))
		time.Sleep(2 * pollInterval)
		if _, err := os.Stat(c.Rescue); err == nil || o.Contents().Err != nil || len(must(record.Load(path, nil))) != 1 {
			t.Errorf("afterwards: %+v", o.Contents())
		}
	})
}

func TestRemovedFolderIsWrittenAgain(t *testing.T) {
	for name, files := range map[string]int{"a.pgn": 1, "": 2} {
		synctest.Test(t, func(t *testing.T) {
			dir, a := folder(t, nil)
			o := must(a.Record(dir+"/"+name, nil))
			for range 2 {
				_, _, err := o.Add(played("h2e2"))
				check(t, err)
			}
			check(t, os.RemoveAll(dir))
			time.Sleep(2 * pollInterval)
			if check(t, o.Close()); len(must(os.ReadDir(dir))) != files || len(ids(a)) != 2 {
				t.Errorf("the folder holds %v", must(os.ReadDir(dir)))
			}
		})
	}
}

func TestStartDeletesWhatAKillHasLeft(t *testing.T) {
	dir, a := folder(t, map[string]string{".crescent-ABCDEFGHIJ.tmp": "half a game", ".a.pgn.lock": "", "notes.tmp": "mine"})
	check(t, must(a.Record(filepath.Join(dir, "a.pgn"), nil)).Close())
	if files := must(os.ReadDir(dir)); len(files) != 1 || files[0].Name() != "notes.tmp" {
		t.Errorf("the folder holds %v", files)
	}
}

// TestMain also serves as the other process: for each line, it records a game of that name into the file that the line names.
func TestMain(m *testing.M) {
	if os.Getenv("CRESCENT_TEST_RECORDER") == "" {
		os.Exit(m.Run())
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		name, path, _ := strings.Cut(lines.Text(), " ")
		a := must(Open("", nil))
		o := must(a.Record(path, &record.FileOptions{Resume: true}))
		_, _, err := o.Add(played("h2e2").WithTag("Red", name))
		fmt.Println(errors.Join(err, a.Close()))
	}
}

func TestTwoProcessesAtOneInstantLoseNothing(t *testing.T) {
	type recorder struct {
		in  *bufio.Writer
		out *bufio.Scanner
	}
	var recorders []recorder
	for range 2 {
		cmd := exec.CommandContext(t.Context(), must(os.Executable()))
		cmd.Env = append(os.Environ(), "CRESCENT_TEST_RECORDER=1")
		recorders = append(recorders, recorder{bufio.NewWriter(must(cmd.StdinPipe())), bufio.NewScanner(must(cmd.StdoutPipe()))})
		if err := cmd.Start(); err != nil {
			t.Skip("no process can be started:", err)
		}
		t.Cleanup(func() { _ = cmd.Wait() }) // which the context has ended
	}
	const tries = 400
	dir, a := folder(t, nil)
	for try := range tries {
		for i, r := range recorders {
			fmt.Fprintf(r.in, "%d/%d %s\n", try, i, filepath.Join(dir, fmt.Sprint(try/4, ".pgn")))
			check(t, r.in.Flush())
		}
		for _, r := range recorders {
			if !r.out.Scan() || r.out.Text() != "<nil>" {
				t.Fatalf("try %d: %q", try, r.out.Text())
			}
		}
	}
	entries, faults := a.List()
	names := map[string]bool{}
	for _, e := range entries {
		names[e.Tags.Get("Red")] = true
	}
	if len(names) != 2*tries || len(entries) != 2*tries || faults != nil {
		t.Errorf("%d games with %d names; %v", len(entries), len(names), faults)
	}
}

// clubGames returns games of 90 plies, each with its tags and its time, as a recorder writes them.
func clubGames(n int) []*record.Game {
	random, games := rand.New(rand.NewPCG(1, 2)), make([]*record.Game, n)
	for i := range games {
		if i >= 100 {
			games[i] = games[i%100].WithTag("Round", fmt.Sprint(i))
			continue
		}
		g := played("").WithTag("Date", "2026.03.14").WithTag("Red", "林伟").WithTag("Black", "陈静").WithTag("Round", fmt.Sprint(i))
		for pos := g.Start; len(g.Plies) < 90 && len(pos.LegalMoves()) > 0; pos = g.Final() {
			g.Add(pos.LegalMoves()[random.IntN(len(pos.LegalMoves()))], fmt.Sprintf("[%%egt 0:%02d:00]", len(g.Plies)%60))
		}
		games[i] = g.WithResult(record.Draw)
	}
	return games
}

func BenchmarkList10000Games(b *testing.B) {
	games := clubGames(10_000)
	for _, perFile := range []int{1, 20, 10_000} {
		dir := b.TempDir()
		for i := 0; i < len(games); i += perFile {
			var text strings.Builder
			check(b, record.Write(&text, games[i:i+perFile], nil), os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".pgn")), []byte(text.String()), 0o666))
		}
		b.Run(fmt.Sprint(perFile, "_a_file"), func(b *testing.B) {
			for b.Loop() {
				if entries, _ := must(Open(dir, nil)).List(); len(entries) != len(games) {
					b.Fatal(len(entries))
				}
			}
		})
	}
}

func BenchmarkEditAmong2000Games(b *testing.B) {
	dir := b.TempDir()
	check(b, record.Save(filepath.Join(dir, "a.pgn"), clubGames(2000), nil))
	a := reopen(b, dir)
	all, n := ids(a), 0
	must(a.Game(all[0])) // which reads the file
	for b.Loop() {
		n++
		check(b, a.Update(all[n*37%len(all)], named(fmt.Sprint(n))))
	}
}
