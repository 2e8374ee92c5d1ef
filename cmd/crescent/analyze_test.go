package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

const (
	mateInOne = "4k4/R8/9/9/9/9/9/9/9/3K3R1 w"
	// Black's third move puts a chariot where a cannon takes it.
	blunderedGame = "1. h2e2 h9g7 2. h0g2 i9i8 3. i0h0 i8b8"
)

func analyzeJSON[T any](t *testing.T, stdin string, args ...string) (out T) {
	t.Helper()
	stdout, stderr, status := call(t, stdin, append([]string{"analyze", "--json", "--depth", "3"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &out); err != nil || status != 0 {
		t.Fatalf("status %d, %v: %s%s", status, err, stdout, stderr)
	}
	return out
}

func TestAnalyzeAPosition(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "best.png")
	v := analyzeJSON[evaluationJSON](t, "", mateInOne, "-o", picture)
	if v.Mate != 1 || v.Score != 29999 || v.Line[0] != *v.Move || len(v.FEN.Force(*v.Move).LegalMoves()) != 0 {
		t.Errorf("a mate in one: %+v", v)
	}
	if _, err := frame.Load(picture); err != nil {
		t.Error(err)
	}
	if v := analyzeJSON[evaluationJSON](t, "", "4k2R1/R8/9/9/9/9/9/9/9/3K5 b"); v.Move != nil || v.Score != -30000 {
		t.Errorf("a mate: %+v", v)
	}
}

func TestAnalyzeAPhoto(t *testing.T) {
	v := analyzeJSON[evaluationJSON](t, "", "../../testdata/after.jpg", "--turn", "black")
	if !strings.Contains(v.FEN.FEN(), "/1C2C4/") || v.FEN.Turn() != xiangqi.Black || !v.FEN.IsLegal(*v.Move) {
		t.Errorf("%+v", v)
	}
}

func TestAnalyzeAGame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "annotated.pgn")
	r := analyzeJSON[reviewJSON](t, blunderedGame, "-", "-o", path)
	if len(r.Scores) != 7 || len(r.Mistakes) != 1 || r.Mistakes[0].Ply != 6 || *r.Scores[6] < 300 {
		t.Errorf("%+v", r)
	}
	if games, err := record.Load(path, nil); err != nil || len(games[0].Plies[5].Variations) != 1 {
		t.Errorf("the annotated game: %v", err)
	}
	if text, _, _ := call(t, blunderedGame, "analyze", "-", "--depth", "3", "--notation", "wxf"); !strings.Contains(text, "move 3, black: R9.2?? loses") {
		t.Errorf("the text:\n%s", text)
	}
}

func TestAnalyzeNamesWhatIsWrong(t *testing.T) {
	taken := filepath.Join(t.TempDir(), "taken.png")
	if err := os.WriteFile(taken, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		stdin  string
		args   []string
		status int
		want   string
	}{
		{"", []string{"4k4/9/9 w"}, 2, "FEN"},
		{"", []string{"a/b/c/missing.jpg"}, 1, "missing.jpg"},
		{"", []string{"9/9/9/9/9/9/9/9/9/3K5 w"}, 1, "black has no general"},
		{"", []string{mateInOne, "-o", taken}, 1, "--force"},
		{"", []string{mateInOne, "-o", "best.pgn"}, 2, ".png"},
		{"a shopping list", []string{"-"}, 1, "not a readable picture"},
		{blunderedGame, []string{"-", "--game", "2"}, 2, "from 1 to 1"},
		{blunderedGame, []string{"-", "--turn", "red"}, 2, "for a position"},
	} {
		if _, stderr, status := call(t, c.stdin, append([]string{"analyze"}, c.args...)...); status != c.status || !strings.Contains(stderr, c.want) {
			t.Errorf("%q: status %d, %q", c.args, status, stderr)
		}
	}
}
