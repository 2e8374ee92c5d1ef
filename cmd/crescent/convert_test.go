package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sampleGame = "../../testdata/game.pgn"

func TestConvertThroughEveryNotation(t *testing.T) {
	data, err := os.ReadFile(sampleGame)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.ReplaceAll(string(data), "\r", "")
	for _, flags := range []string{"--notation=wxf", "--notation=ICCS", "--notation=traditional", "--encoding=gbk", "--encoding=big5"} {
		other, _, _ := call(t, "", "convert", flags, sampleGame)
		if back, stderr, status := call(t, other, "convert", "-", "--to", "pgn"); back != want || other == want || status != 0 {
			t.Errorf("%s: status %d, %s\n%s", flags, status, stderr, back)
		}
	}
}

func TestConvertToJSON(t *testing.T) {
	got, _, _ := call(t, `[Red "<me>"] 1. h2e2! {good} (1. c3c4) 1-0`, "convert", "-", "--to", "json", "--notation", "wxf")
	want := `{"start_fen":"rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1","moves":["h2e2"],"written":["C2.5"],` +
		`"notes":[{"after":1,"comment":"good","marks":[1],"variations":[{"moves":["c3c4"],"written":["P7+1"]}]}],` +
		`"final_fen":"rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b - - 1 1","tags":{"Red":"<me>","Result":"1-0"},"doubtful":[]}` + "\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestConvertGoesOnAfterAFault(t *testing.T) {
	stdout, stderr, status := call(t, "1. h2e2 *\n1. h2e2 a9a0 *\n1. c3c4 *\n", "convert", "--json", "-", "missing.pgn", sampleGame)
	if status != 1 || strings.Count(stdout, "\n") != 3 {
		t.Errorf("status %d, output %s", status, stdout)
	}
	for _, want := range []string{`game 2, line 2, black's move 1: illegal move "a9a0"`, "missing.pgn", "converted: 3, not read: 2"} {
		if !strings.Contains(stderr, want) {
			t.Errorf("no %q in %s", want, stderr)
		}
	}
}

func TestConvertKeepsFilesSafe(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.pgn")
	for _, c := range []struct {
		stdin, input string
		status       int
	}{{"h2e2", "-", 0}, {"no game", "-", 1}, {"", out, 2}} {
		_, stderr, status := call(t, c.stdin, "convert", c.input, "-o", out)
		if data, _ := os.ReadFile(out); status != c.status || !strings.Contains(string(data), "炮二平五") {
			t.Errorf("%v: status %d, %s, file %q", c, status, stderr, data)
		}
	}
}

func TestConvertWrongCalls(t *testing.T) {
	for _, flags := range []string{"--to cbr", "--encoding koi8-r", "--notation runes", "--encoding ebcdic", "--json --to pgn", "--json --encoding gbk"} {
		if stdout, _, status := call(t, "", append([]string{"convert", sampleGame}, strings.Fields(flags)...)...); status != 2 || stdout != "" {
			t.Errorf("%s: status %d", flags, status)
		}
	}
}

func TestConvertChoosesTheFormatByExtension(t *testing.T) {
	dir := t.TempDir()
	want, _, _ := call(t, "", "convert", sampleGame, "--json")
	for name, start := range map[string]string{"a.pgn": "[Game", "a.txt": "[Game", "a.XQF": "XQ\x0a", "a.json": `{"start_fen"`} {
		out := filepath.Join(dir, name)
		_, stderr, _ := call(t, "", "convert", sampleGame, "-o", out)
		data, _ := os.ReadFile(out)
		if got, _, _ := call(t, "", "convert", out, "--json"); !strings.HasPrefix(string(data), start) || got != want {
			t.Errorf("%s: %s%.20q reads as %s", name, stderr, data, got)
		}
	}
}

func TestConvertSeveralGamesToXQF(t *testing.T) {
	const games = "1. h2e2 *\n1. c3c4 *\n"
	dir := filepath.Join(t.TempDir(), "round [1]")
	if _, stderr, status := call(t, games, "convert", "-", "-o", dir+".xqf"); status != 1 || !strings.Contains(stderr, "folder") {
		t.Errorf("into one file: status %d, %s", status, stderr)
	}
	if _, stderr, status := call(t, games, "convert", "-", "--to", "xqf", "-o", dir+"/"); status != 0 {
		t.Fatal(stderr)
	}
	// As on Windows, where the shell expands nothing.
	got, stderr, _ := call(t, "", "convert", filepath.Join(dir, "*.XQF"), "--notation", "iccs")
	if strings.Count(got, "[Game") != 2 || strings.Index(got, "H2-E2") > strings.Index(got, "C3-C4") {
		t.Errorf("%s%s", stderr, got)
	}
}

func TestNamesDoNotSteerTheTerminal(t *testing.T) {
	const game = "[Red \"\x1b[2J\u009b\x7f\"] 1. h2e2 {\x1b]0;x\x07} *"
	for _, format := range []string{"pgn", "json"} {
		stdout, stderr, _ := call(t, game, "convert", "--to", format, "\x1b[2Jfirst", "-", "\x1b[2Jlast")
		if !strings.Contains(stdout, "[2J") || !strings.Contains(stderr, `\x1b[2Jlast`) || strings.ContainsAny(stdout+stderr, "\x1b\u009b\x7f\x07") {
			t.Errorf("%q, %q", stdout, stderr)
		}
	}
}
