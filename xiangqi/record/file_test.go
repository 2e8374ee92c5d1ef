package record

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/xiangqi"
)

func put(t rapid.TB, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func get(t rapid.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func played(moves string, result Result) *Game {
	g := NewGame(xiangqi.Start())
	for text := range strings.FieldsSeq(moves) {
		g.Add(move(text), "")
	}
	g.Result = result
	return g
}

// A recording is a File with the warnings that it gave.
type recording struct {
	*File
	t        *testing.T
	warnings []string
}

func startRecording(t *testing.T, path string, o FileOptions) *recording {
	t.Helper()
	r := &recording{t: t}
	o.Warn = func(err error) { r.warnings = append(r.warnings, err.Error()) }
	var err error
	if r.File, err = OpenFile(path, &o); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *recording) save(games ...*Game) {
	r.t.Helper()
	if err := r.Save(games); err != nil {
		r.t.Fatal(err)
	}
}

// checkFolder wants the files of dir to hold the given games, which are set off by '|'.
func checkFolder(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	files, _ := os.ReadDir(dir)
	got := map[string]string{}
	for _, file := range files {
		games, _ := Load(filepath.Join(dir, file.Name()), nil)
		var lines []string
		for _, g := range games {
			lines = append(lines, movesOf(g.Line))
		}
		got[file.Name()] = strings.Join(lines, "|")
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestResumeKeepsTheOtherBytes(t *testing.T) {
	const (
		before = "Club night\n% kept\n[Red \"許成功\"]\n1. 炮二平五 馬８進７ 1-0\nadvert\n[Red \"bad\"]\n1. a0a9 0-1\n\n"
		last   = "[Red \"吳貴臨\"]\n1. 炮二平五 馬８進７ *\n"
		after  = "The end.\n"
	)
	for _, e := range []Encoding{UTF8, GBK, Big5, utf16LE, utf16BE} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			stored := func(text string) string { return encode(t, e.charset(), strings.ReplaceAll(text, "\n", lineEnd)) }
			path := put(t, filepath.Join(t.TempDir(), "a.pgn"), stored(before+last+after))
			r := startRecording(t, path, FileOptions{Resume: true})
			g := r.Unfinished()
			if r.save(g); get(t, path) != stored(before+last+after) || len(r.Earlier()) != 1 {
				t.Fatalf("%v: %d earlier games; without a move the file became %q", e, len(r.Earlier()), get(t, path))
			}
			g.Add(move("h0g2"), "")
			r.save(g)
			got := get(t, path)
			if !strings.HasPrefix(got, stored(before+"[Game ")) || !strings.HasSuffix(got, stored("\n2. 馬二進三\n*\n\n"+after)) {
				t.Errorf("%v, %q: %q", e, lineEnd, got)
			}
		}
	}
}

func TestResumeFindsTheLastGame(t *testing.T) {
	for name, c := range map[string]struct{ kept, replaced, want string }{
		"after a result":       {"1. c3c4 1-0", "", "c3c4|h2e2"},
		"on the same line":     {`[Red "甲"] 1. c3c4 1-0 `, `[Red "乙"] 1. g3g4 *`, "c3c4|h2e2"},
		"after a BOM":          {"\ufeff", "1. g3g4", "h2e2"},
		"in several segments":  {"1. c3c4 *\n", mustWrite(t, []*Game{played("g3g4 g4g5 a3a4", Unknown)}, nil), "c3c4|h2e2"},
		"in an empty file":     {"", "", "h2e2"},
		"in JSON":              {`{"start_fen":"` + startFEN + `","moves":["c3c4"]}` + "\n", `{"start_fen":"` + startFEN + `"}`, "c3c4|h2e2"},
		"after an old variant": {"1. c3c4 (1. g3g4\ng6g5) 0-1\n", "1. g3g4", "c3c4|h2e2"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := put(t, filepath.Join(dir, "a.pgn"), c.kept+c.replaced)
			r := startRecording(t, path, FileOptions{Resume: true})
			r.save(played("h2e2", Unknown))
			if !strings.HasPrefix(get(t, path), c.kept) || (r.Unfinished() != nil) != (c.replaced != "") {
				t.Errorf("%q, unfinished %v", get(t, path), r.Unfinished())
			}
			checkFolder(t, dir, map[string]string{"a.pgn": c.want})
		})
	}
}

func TestOpenFileRefuses(t *testing.T) {
	dir := t.TempDir()
	good := put(t, filepath.Join(dir, "good.pgn"), "1. 炮二平五 *")
	if _, err := OpenFile(good, nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("an existing file: %v", err)
	}
	for want, c := range map[string]struct {
		path string
		o    FileOptions
	}{
		"illegal move":      {put(t, filepath.Join(dir, "bad.pgn"), "1. a0a9"), FileOptions{Resume: true}},
		"not a game record": {put(t, filepath.Join(dir, "letter.txt"), "Dear Ann"), FileOptions{Resume: true}},
		"utf-8, not gbk":    {good, FileOptions{Resume: true, Encoding: GBK}},
		"JSON cannot":       {filepath.Join(dir, "a.json"), FileOptions{Encoding: GBK}},
		"both":              {good, FileOptions{Resume: true, Overwrite: true}},
		"a.pgn":             {filepath.Join(dir, "missing", "a.pgn"), FileOptions{}},
	} {
		if _, err := OpenFile(c.path, &c.o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestOverwriteWaitsForAGame(t *testing.T) {
	dir := t.TempDir()
	r := startRecording(t, put(t, filepath.Join(dir, "a.pgn"), "1. c3c4 *"), FileOptions{Overwrite: true})
	checkFolder(t, dir, map[string]string{"a.pgn": "c3c4"})
	r.save(played("h2e2", Unknown))
	checkFolder(t, dir, map[string]string{"a.pgn": "h2e2"})
}

func TestChangesByOthersAreMerged(t *testing.T) {
	const all = "c3c4|g3g4|h2e2 h9g7"
	replace := func(old, text string) func(string) string {
		return func(s string) string { return strings.Replace(s, old, text, 1) }
	}
	for name, c := range map[string]struct {
		edit       func(string) string
		want, kept string
	}{
		"a game added":           {func(s string) string { return s + "1. a3a4 1-0\n" }, all + "|a3a4", "a3a4"},
		"an earlier game cut":    {replace("1. 兵七进一 1-0", "% gone"), "g3g4|h2e2 h9g7", "% gone"},
		"a finished game named":  {replace(`[Result "0-1"]`, "[Red \"Ann\"]\n[Result \"0-1\"]"), all, "Ann"},
		"the open game altered":  {replace("炮二平五", "炮二平五 {mine}"), all, "{mine}"},
		"a move corrected":       {replace("炮二平五", "炮八平五"), "c3c4|g3g4|b2e2 h9g7", "炮二平五"},
		"a move mistyped":        {replace("炮二平五", "炮二平十一"), all, "炮二平十一"},
		"a header put before it": {replace("\n0-1\n\n", "\n0-1\n\n[Event \"x\"]\n"), all, `[Event "x"]`},
		"saved from before":      {func(string) string { return "1. 兵七进一 {old} 1-0\n" }, all, "{old}"},
		"another encoding":       {func(s string) string { return encode(t, GBK.charset(), s) }, all, encode(t, GBK.charset(), "马８进７")},
		"emptied":                {func(string) string { return "" }, all, ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := put(t, filepath.Join(dir, "a.pgn"), "1. 兵七进一 1-0\n")
			r := startRecording(t, path, FileOptions{Resume: true})
			r.save(played("g3g4", BlackWins), played("h2e2", Unknown))
			put(t, path, c.edit(get(t, path)))
			for range 2 {
				r.save(played("g3g4", BlackWins), played("h2e2 h9g7", Unknown))
			}
			if checkFolder(t, dir, map[string]string{"a.pgn": c.want}); !strings.Contains(get(t, path), c.kept) {
				t.Errorf("the change was undone: %s", get(t, path))
			}
		})
	}
}

func TestFileThatIsHalfWrittenIsWaitedFor(t *testing.T) {
	const first, second = "1. c3c4 1-0\n\n", "1. g3g4 0-1\n\n"
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		path := put(t, filepath.Join(dir, "a.pgn"), first+second)
		r := startRecording(t, path, FileOptions{Resume: true})
		editor, err := os.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = editor.WriteString(first)
		time.AfterFunc(10*time.Millisecond, func() {
			_, _ = editor.WriteString(second)
			_ = editor.Close()
		})
		r.save(played("h2e2", Unknown))
		checkFolder(t, dir, map[string]string{"a.pgn": "c3c4|g3g4|h2e2"})
	})
}

func TestTwoRecordingsShareAFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.pgn")
	a, b := startRecording(t, path, FileOptions{}), startRecording(t, path, FileOptions{})
	a.save(played("h2e2", Unknown))
	b.save(played("c3c4", Unknown))
	a.save(played("h2e2 h9g7", Unknown))
	b.save(played("c3c4 c6c5", Unknown))
	checkFolder(t, dir, map[string]string{"a.pgn": "h2e2 h9g7|c3c4 c6c5"})
	_ = os.Remove(path)
	b.save(played("c3c4 c6c5", Unknown))
	checkFolder(t, dir, map[string]string{"a.pgn": "h2e2 h9g7|c3c4 c6c5"})
}

func TestFormatThatIsOnlyReadStays(t *testing.T) {
	for _, content := range []string{field("movelist", "7747"), "FORMAT WXF\nSTART{\n1. C2.5\n}END\n"} {
		dir := t.TempDir()
		path := put(t, filepath.Join(dir, "a.txt"), content)
		r := startRecording(t, path, FileOptions{Resume: true})
		r.Unfinished().Add(move("h9g7"), "")
		r.save(r.Unfinished())
		checkFolder(t, dir, map[string]string{"a.txt": "h2e2", "a.continued.pgn": "h2e2 h9g7"})
		again := startRecording(t, path, FileOptions{Resume: true})
		if len(r.warnings) != 1 || len(again.Earlier()) != 0 || movesOf(again.Unfinished().Line) != "h2e2 h9g7" {
			t.Errorf("warnings %q; a restart finds %v after %v", r.warnings, again.Unfinished(), again.Earlier())
		}
	}
}

func TestFileAGame(t *testing.T) {
	for path, names := range map[string][3]string{
		"/":      {"game-001.pgn", "game-002.pgn", "game-003.pgn"},
		"/a.XQF": {"a.XQF", "a.2.XQF", "a.3.XQF"},
	} {
		dir := t.TempDir()
		startRecording(t, dir+path, FileOptions{}).save(played("c3c4", Unknown), played("h2e2 h0g2", Unknown))
		r := startRecording(t, dir+path, FileOptions{Resume: true})
		if len(r.Earlier()) != 1 || movesOf(r.Unfinished().Line) != "h2e2 h0g2" {
			t.Fatalf("%s: resumed %v after %d games", path, r.Unfinished(), len(r.Earlier()))
		}
		r.save(played("h2e2 h0g2 h9g7", Draw), played("a3a4", Unknown))
		r.save(played("h2e2 h0g2 h9g7", Draw))
		checkFolder(t, dir, map[string]string{names[0]: "c3c4", names[1]: "h2e2 h0g2 h9g7"})
		startRecording(t, dir+path, FileOptions{Resume: true}).save(played("g3g4", Unknown))
		checkFolder(t, dir, map[string]string{names[0]: "c3c4", names[1]: "h2e2 h0g2 h9g7", names[2]: "g3g4"})
		for _, name := range names {
			if isXQF([]byte(get(t, filepath.Join(dir, name)))) != (path != "/") {
				t.Errorf("%s is in the wrong format", name)
			}
		}
	}
}

// The first release wrote PGN whatever the name.
func TestContentDecidesTheResumedFormat(t *testing.T) {
	dir := t.TempDir()
	path := put(t, filepath.Join(dir, "a.xqf"), "1. c3c4 1-0\n")
	startRecording(t, path, FileOptions{Resume: true}).save(played("h2e2", Draw), played("g3g4", Unknown))
	checkFolder(t, dir, map[string]string{"a.xqf": "c3c4|h2e2|g3g4"})
}

// FuzzResume wants a further game to cost no byte of any file, and to be found again.
func FuzzResume(f *testing.F) {
	for _, text := range spellings {
		f.Add([]byte(text))
	}
	f.Add([]byte(encode(f, utf16BE.charset(), "\ufeff1. 炮二平五 1-0 1. c3c4")))
	f.Fuzz(func(t *testing.T, content []byte) {
		d := new(document)
		if _, err := d.parse(content); err != nil || d.format == formatXQF || d.format == formatOther {
			return
		}
		file := File{documents: []*document{d}}
		earlier := len(d.slots)
		if _, err := file.Insert(played("h2e2 h9g7", Draw), nil, ""); err != nil {
			return // OpenFile refuses it
		}
		next, err := d.assemble()
		if err != nil || !bytes.HasPrefix(next.content, content) {
			t.Fatalf("%q became %v, %v", content, next, err)
		}
		if again, _ := readAll(string(next.content), nil); next.readsBack() && len(again) <= earlier {
			t.Fatalf("%d earlier games, and now %d in all: %q", earlier, len(again), next.content)
		}
	})
}
