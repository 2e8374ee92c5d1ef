package archive

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

func TestByteOrderMarkStaysFirst(t *testing.T) {
	const text = "\ufeff1. 炮二平五 1-0\r\n\r\n1. 兵七进一 *\r\n"
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text))
	for mark, text := range map[string]string{"\ufeff": text, "\xff\xfe": utf16} {
		dir, a := folder(t, map[string]string{"a.pgn": text})
		id := ids(a)[0]
		check(t, a.Remove(id), a.Revert(id))
		if got := string(must(os.ReadFile(filepath.Join(dir, "a.pgn")))); strings.LastIndex(got, mark) != 0 || len(ids(a)) != 2 {
			t.Errorf("the file holds %q", got)
		}
	}
}

func TestFileThatIsOnlyReadIsContinuedInOne(t *testing.T) {
	dir, a := folder(t, map[string]string{"a.json": fmt.Sprintf(`[{"start_fen":%[1]q,"moves":["h2e2"]}, {"start_fen":%[1]q,"moves":["c3c4"]}]`, played("").Start.FEN())})
	path := filepath.Join(dir, "a.json")
	o := must(a.Record(path, &record.FileOptions{Resume: true}))
	for _, id := range o.Contents().IDs {
		check(t, a.Update(id, named("Lin")))
	}
	check(t, o.Close())
	games := must(a.Record(path, &record.FileOptions{Resume: true})).Contents().Games
	if files := must(filepath.Glob(filepath.Join(dir, "a.c*"))); len(files) != 1 || len(games) != 2 || games[0].Tags == nil || games[1].Tags == nil {
		t.Errorf("%v hold %v", files, games)
	}
}

func TestJoinedGameStaysUntilTheOtherIsSaved(t *testing.T) {
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	for _, output := range []bool{false, true} {
		dir, a := folder(t, map[string]string{"game-001.pgn": "1. h2e2 *", "game-002.pgn": "1. h2e2 h9g7 *"})
		if output {
			must(a.Record(dir, &record.FileOptions{Resume: true}))
		}
		both, first, second := ids(a), filepath.Join(dir, "game-001.pgn"), filepath.Join(dir, "game-002.pgn")
		check(t, os.Chmod(first, 0o444), a.Join(both[0], both[1]))
		if _, err := os.Stat(second); err != nil || a.Err() == nil {
			t.Errorf("the second game: %v; the save: %v", err, a.Err())
		}
		check(t, os.Chmod(first, 0o666), a.Close())
		if _, err := os.Stat(second); err == nil || len(must(record.Load(first, nil))[0].Plies) != 2 {
			t.Error("the games are not joined in the end")
		}
	}
}

func TestEditsOfAnOverwrittenFileAreNotReverted(t *testing.T) {
	dir, a := folder(t, map[string]string{"a.pgn": "1. h2e2 *"})
	check(t, a.Update(ids(a)[0], named("Lin")))
	o := must(a.Record(filepath.Join(dir, "a.pgn"), &record.FileOptions{Overwrite: true}))
	if _, err := o.Revert(0); !errors.Is(err, ErrNoEdit) {
		t.Error(err)
	}
}

func TestMovesSeenSinceAJoinOrASplitStayWithTheEnding(t *testing.T) {
	_, a := folder(t, nil)
	o := must(a.Record("", nil))
	id, _, err := o.Add(played("h2e2 h9g7"))
	check(t, err)
	seeThen := func(move string, turn func(int) (ID, error), want string) {
		t.Helper()
		c := o.Contents()
		n := len(c.IDs) - 1
		g := c.Games[n]
		must(o.Follow(c.IDs[n], g, g.Replace(len(g.Plies), len(g.Plies), record.Ply{Move: must(xiangqi.ParseMove(move))})))
		must(turn(0))
		var got string
		for _, g := range o.Contents().Games {
			got += fmt.Sprint(g.Moves())
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	second := must(a.Split(id, 2))
	seeThen("h0g2", o.Revert, "[h2e2 h9g7 h0g2]")
	seeThen("i9h9", o.Redo, "[h2e2][h9g7 h0g2 i9h9]")
	check(t, a.Join(id, second))
	seeThen("i0h0", o.Revert, "[h2e2][h9g7 h0g2 i9h9 i0h0]")
	seeThen("a6a5", o.Redo, "[h2e2 h9g7 h0g2 i9h9 i0h0 a6a5]")
}

func TestOnlyGameIsDeletedThroughALink(t *testing.T) {
	dir, a := folder(t, map[string]string{"a.pgn": "1. h2e2 *"})
	link := filepath.Join(t.TempDir(), "link.pgn")
	if err := os.Symlink(filepath.Join(dir, "a.pgn"), link); err != nil {
		t.Skip(err)
	}
	o := must(a.Record(link, &record.FileOptions{Resume: true}))
	id := o.Contents().IDs[0]
	if check(t, a.Remove(id)); ids(a) != nil {
		t.Error("the game is still there")
	}
	if check(t, a.Revert(id)); len(must(record.Load(filepath.Join(dir, "a.pgn"), nil))) != 1 {
		t.Error("the game is not back")
	}
}
