package notation

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
)

// corpusLines returns the lines of a file of measuring data, which is kept
// beside the repository.
func corpusLines(t *testing.T, name string) []string {
	data, err := os.ReadFile("../../../shared/rules/" + name)
	if err != nil {
		t.Skipf("no measuring data: %v", err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestCorpusCases(t *testing.T) {
	lines := corpusLines(t, "notation.jsonl")
	for _, line := range lines {
		var c struct {
			FEN          xiangqi.Position
			ICCS         xiangqi.Move
			WXF, Chinese string
			AsRecorded   string `json:"as_recorded"`
			Tools        map[string]map[string]string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if chinese, wxf := Format(c.FEN, c.ICCS, Chinese), Format(c.FEN, c.ICCS, WXF); chinese != c.Chinese || wxf != c.WXF {
			t.Errorf("%s %v: wrote %s %s, want %s %s", c.FEN.FEN(), c.ICCS, chinese, wxf, c.Chinese, c.WXF)
		}
		texts := []string{c.Chinese, c.WXF, c.AsRecorded}
		for _, tool := range c.Tools {
			texts = append(texts, tool["wxf"], tool["chinese"])
		}
		for _, text := range texts {
			if m, err := Parse(c.FEN, text, nil); text != "" && m != c.ICCS {
				t.Errorf("%s %s: read %v, %v; want %v", c.FEN.FEN(), text, m, err, c.ICCS)
			}
		}
	}
	t.Log(len(lines), "cases")
}

func TestCorpusGamesReadBack(t *testing.T) {
	moves := 0
	for _, line := range corpusLines(t, "games.txt") {
		pos := xiangqi.Start()
		for word := range strings.FieldsSeq(line) {
			m, err := xiangqi.ParseMove(word)
			if err != nil {
				t.Fatal(err)
			}
			for _, style := range styles {
				if got, err := Parse(pos, Format(pos, m, style), nil); got != m {
					t.Fatalf("%s %v in %v: read %v, %v", pos.FEN(), m, style, got, err)
				}
			}
			pos = pos.Force(m)
			moves++
		}
	}
	t.Log(moves, "moves")
}
