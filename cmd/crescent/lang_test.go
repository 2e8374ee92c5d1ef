package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// englishWords matches two words in a row, which no FEN, move or file name has.
var englishWords = regexp.MustCompile(`[a-z]{3,} [a-z]{2,}`)

func TestLangTranslatesEventsAndErrors(t *testing.T) {
	photos := inEmptyFolder(t)
	for _, c := range []struct {
		stdin string
		args  []string
		want  string
	}{
		{"juggle\nundo\n", []string{"record", photos, "-o", "game.pgn"}, "1. 红方 h2e2 炮二平五"},
		{"", []string{"record", photos, "-o", "game.pgn"}, "game.pgn 已存在"},
		{"undo\n", []string{"record", photos, "--json"}, `"code":"no_game"`},
		{"", []string{"play", photos, "--depth", "1"}, "应着："},
		{"", []string{"move", photos + "/0.jpg", photos + "/1.jpg"}, "已走棋"},
		{"", []string{"read", "missing.jpg"}, "missing.jpg"},
		{"", []string{"analyze", mateInOne, "--depth", "2"}, "1 步杀"},
		{blunderedGame, []string{"analyze", "-", "--depth", "2"}, "第 3 回合，黑方"},
		{"", []string{"record", photos, "--fen", "9/9"}, "应有 10 行"},
	} {
		stdout, stderr, _ := call(t, c.stdin, append([]string{"--lang", "zh"}, c.args...)...)
		if all := stdout + stderr; !strings.Contains(all, c.want) || englishWords.MatchString(all) {
			t.Errorf("%q prints:\n%s", c.args, all)
		}
	}
	if _, stderr, _ := call(t, "", "read", "a.jpg", "--corners", "1,2", "--lang", "zh"); englishWords.MatchString(stderr) {
		t.Errorf("a wrong flag before --lang gives %s", stderr)
	}
	if _, stderr, status := call(t, "", "read", "missing.jpg", "--lang", "fr"); status != 2 || !strings.Contains(stderr, "en or zh") {
		t.Errorf("status %d, %s", status, stderr)
	}
}

func TestLangTranslatesComments(t *testing.T) {
	photos := inEmptyFolder(t)
	const unfinished = "1. h2e2 {Also played: b2e2.} h9g7 {Try this.} *"
	if err := os.WriteFile("game.pgn", []byte(unfinished), 0o666); err != nil {
		t.Fatal(err)
	}
	call(t, "move h0g2\n", "record", photos+"/1.jpg", "-o", "game.pgn", "--resume", "--lang", "zh-CN")
	if pgn := readText(t, "game.pgn"); !strings.Contains(pgn, "另外还走过：b2e2") || !strings.Contains(pgn, "Try this.") {
		t.Errorf("the record:\n%s", pgn)
	}
}
