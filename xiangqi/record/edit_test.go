package record

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/xiangqi"
)

// numberNotes gives every line and ply a comment that no other has, and returns how many there are then.
func numberNotes(l *Line, n int) int {
	l.Comment, n = fmt.Sprintf("<%d>", n), n+1
	for i := range l.Plies {
		l.Plies[i].Comment, n = fmt.Sprintf("<%d>", n), n+1
		for k := range l.Plies[i].Variations {
			n = numberNotes(&l.Plies[i].Variations[k], n)
		}
	}
	return n
}

func TestEditsLoseNoCommentAndLeaveTheirGamesAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, other := drawGame(t), drawGame(t)
		own := numberNotes(&g.Line, 0)
		both := numberNotes(&other.Line, own)
		before := mustWrite(t, []*Game{g, other}, nil)
		i := rapid.IntRange(0, len(g.Plies)).Draw(t, "i")
		j := rapid.IntRange(i, len(g.Plies)).Draw(t, "j")
		var plies []Ply
		for pos := g.Before(i); len(pos.LegalMoves()) > 0 && rapid.Bool().Draw(t, "more") && len(plies) < 3; pos = plies[len(plies)-1].Apply(pos) {
			plies = append(plies, Ply{Move: rapid.SampledFrom(pos.LegalMoves()).Draw(t, "move")})
		}
		first, second := g.Split(i)
		for _, c := range []struct {
			edit  string
			games []*Game
			notes int
		}{
			{"Replace", []*Game{g.Replace(i, j, plies...)}, own},
			{"WithStart", []*Game{g.WithStart(other.Final())}, own},
			{"Split", []*Game{first, second}, own},
			{"Join", []*Game{g.Join(other)}, both},
			{"Confirm", []*Game{g.Confirm(g.Doubtful()...)}, own},
		} {
			text := mustWrite(t, c.games, nil)
			for n := range c.notes {
				if count := strings.Count(text, fmt.Sprintf("<%d>", n)); count != 1 {
					t.Fatalf("%s: <%d> stands %d times in\n%s\nfrom\n%s", c.edit, n, count, text, before)
				}
			}
		}
		if mustWrite(t, []*Game{g, other}, nil) != before {
			t.Fatal("an edit has changed its argument")
		}
	})
}

func TestMerge(t *testing.T) {
	for _, c := range []struct{ base, ours, theirs, want string }{
		{"1. h2e2 *", "1. h2e2 h9g7 *", `[Red "A"] 1. h2e2 {x} *`, `[Red "A"] 1. h2e2 {x} h9g7 *`},
		{"1. h2e2 *", "1. h2e2 h9g7 *", "1. b2e2 *", "1. b2e2 h9g7 *"},
		{"1. h2e2 *", "1. h2e2 h9g7 2. e2e6 *", "1. a3a4 *", "1. a3a4 (1. h2e2 h9g7 2. e2e6) h9g7 *"},
		{"1. h2e2 *", "1. h2e2 h9g7 *", "1. h2e2 b9c7 *", "1. h2e2 b9c7 (h9g7) *"},
		{"1. h2e2 *", "1. h2e2 h9g7 1-0", "1. h2e2 h9g7 2. h0g2 *", "1. h2e2 h9g7 2. h0g2 1-0"},
		{`[Red "A"] [Site "B"] 1. h2e2 *`, `[Red "C"] [Site "B"] 1. h2e2 *`, `[Red "A"] 1. h2e2 *`, `[Red "C"] 1. h2e2 *`},
	} {
		read := func(text string) *Game { return mustRead(t, text)[0] }
		if got := Merge(read(c.base), read(c.ours), read(c.theirs)); !got.Equal(read(c.want)) {
			t.Errorf("%+v gives\n%s", c, mustWrite(t, []*Game{got}, nil))
		}
	}
}

func TestNewPlyHasNoDoubtAndLaterOnesKeepTheirs(t *testing.T) {
	g := mustRead(t, "1. h2e2 {[%seen 1 doubt=0.5 or=b2e2:0.4 at=2s in=\"a.mp4\"]} h9g7 {[%seen 1 doubt=0.2 at=5s]} *")[0]
	got := g.Replace(0, 1, Ply{Move: g.Plies[0].Rivals[0].Moves[0]})
	if first := got.Plies[0]; fmt.Sprint(got.Doubtful(), first.Rivals, first.Time, first.Source, got.Plies[1].Source) != "[2] [] 2sa.mp4a.mp4" {
		t.Errorf("got %+v", got)
	}
	if got.Final().At(xiangqi.SquareAt(1, 2)) != xiangqi.NoPiece {
		t.Error("the rival was not played")
	}
}

func TestSummariesAgreeWithRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		games := []*Game{drawGame(t), drawGame(t)}
		summaries, err := Summaries(strings.NewReader(mustWrite(t, games, nil)))
		if err != nil || len(summaries) != len(games) || summaries[0].ID == summaries[1].ID {
			t.Fatal(summaries, err)
		}
		for i, s := range summaries {
			if want := games[i].Summary(); s.Plies != want.Plies || s.Result != want.Result || (s.Doubts > 0) != (want.Doubts > 0) || fmt.Sprint(s.Tags) != fmt.Sprint(want.Tags) {
				t.Fatalf("got %+v, want %+v", s, want)
			}
		}
	})
}
