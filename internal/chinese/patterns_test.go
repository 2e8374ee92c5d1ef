package chinese

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTranslate(t *testing.T) {
	for english, want := range map[string]string{
		"red.jpg: no xiangqi board found":                                       "red.jpg: 没有找到象棋棋盘",
		"red: no xiangqi board found":                                           "red: 没有找到象棋棋盘",
		`open C:\棋\red horse.pgn: permission denied`:                            `无法打开 C:\棋\red horse.pgn：没有权限`,
		"crescent: warning: the record was not saved: a new cause":              "crescent: 警告：棋谱没有保存：a new cause",
		`illegal move "black": the horse's leg is blocked`:                      `违规着法 "black"：蹩马腿`,
		"no game reaches this position: red has 3 horses; black has no general": "这个局面不可能出现：红方有 3 个马；黑方没有将帅",
		"1. red   h2e2 炮二平五 (doubtful)":                                         "1. 红方 h2e2 炮二平五（存疑）",
		"game over: black wins by checkmate":                                    "对局结束：黑方胜（将死）",
		"reply: h9g7 马８进７\n          pick    black horse at h9":                 "应着：h9g7 马８进７\n          取起 h9 的黑马",
		"": "",
	} {
		got := Translate(english)
		if got != want {
			t.Errorf("%q gives %q, want %q", english, got, want)
		}
		if again := Translate(got); again != got {
			t.Errorf("%q gives %q when it is translated twice", english, again)
		}
	}
}

func TestTranslateComment(t *testing.T) {
	for english, want := range map[string]string{
		"Doubtful: seen with 62% confidence. [%egt 0:01:05] Also played: h2e2 (h9g7; b9c7).": "存疑：识别置信度 62%。 [%egt 0:01:05] 另外还走过：h2e2 (h9g7; b9c7)。",
		"Try this. Note: the horse's leg is blocked.":                                        "Try this. Note: the horse's leg is blocked.",
	} {
		if got := TranslateComment(english); got != want {
			t.Errorf("%q gives %q, want %q", english, got, want)
		}
	}
}

// A message that is reworded would fall back to English unnoticed, so the words of each line must still stand in the source.
func TestNoLineIsOutdated(t *testing.T) {
	var source strings.Builder
	for _, dir := range []string{"cmd", "frame", "xiangqi"} {
		err := filepath.WalkDir("../../"+dir, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				var data []byte
				data, err = os.ReadFile(path)
				source.WriteString(strings.ToLower(string(data)))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	// Shorter runs of words are often put together by the code.
	phrase := regexp.MustCompile(`[a-z']+( [a-z']+){4,}`)
	ours, _, _ := strings.Cut(messagesText, "# Cobra and the system")
	for _, e := range mustParse(ours) {
		for _, words := range phrase.FindAllString(strings.ToLower(verb.ReplaceAllString(e.english, "%")), -1) {
			if !strings.Contains(source.String(), words) {
				t.Errorf("no message says %q any more: bring its line in messages.txt up to date", words)
			}
		}
	}
}

// Each line must be the one that its own message finds, and use only operands that it has.
func TestEachLineIsReachedAndSound(t *testing.T) {
	samples := map[byte]string{'%': "%", 'd': "7", 'f': "1.5", 'q': `"x"`, 'c': "x", 'v': "x", 's': "x", 'w': "x"}
	for _, e := range patterns() {
		sample := verb.ReplaceAllStringFunc(e.english, func(v string) string { return samples[v[len(v)-1]] })
		for _, p := range placeholder.FindAllString(e.chinese, -1) {
			if n := int(p[1] - '0'); n < 1 || n > e.pattern.NumSubexp() {
				t.Fatalf("%q has no operand %s", e.english, p)
			}
		}
		got := translate(sample, e.use)
		for _, part := range placeholder.Split(e.chinese, -1) {
			if !strings.Contains(got, part) {
				t.Errorf("%q gives %q, not %q", sample, got, e.chinese)
			}
		}
	}
}
