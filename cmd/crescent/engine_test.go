package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEngine(t *testing.T) {
	book, prose := filepath.Join(t.TempDir(), "book.pgn"), filepath.Join(t.TempDir(), "prose.txt")
	for path, text := range map[string]string{
		book:  "[Event \"bad\"]\n\n1. a0a5 *\n\n[Event \"good\"]\n\n1. 兵一进一 卒１进１ 1-0\n",
		prose: "Nothing to see here.\n",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		stdin          string
		args           []string
		status         int
		stdout, stderr string
	}{
		{"go perft 2\n", nil, 0, "Nodes searched: 1920\n", ""},
		{"ucci\ngo movetime 1\n", []string{"--level", "1"}, 0, "bestmove ", ""},
		{"uci\ngo depth 1\n", []string{"--book", book, "--ranks-from-one"}, 0, "bestmove i4i5\n", "left out of the book"},
		{"", []string{"--book", prose}, 1, "", "prose.txt"},
		{"", []string{"--book", book + ".missing"}, 1, "", "book.pgn.missing"},
		{"", []string{"--level", "11"}, 2, "", "from 1 to 10"},
		{"", []string{"--hash", "0"}, 2, "", "from 1 to 1024"},
	} {
		stdout, stderr, status := call(t, c.stdin, append([]string{"engine"}, c.args...)...)
		if status != c.status || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%v: status %d, output %q, errors %q", c.args, status, stdout, stderr)
		}
	}
}
