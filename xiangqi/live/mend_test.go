package live

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

func movesOf(t *testing.T, text string) (moves []xiangqi.Move) {
	t.Helper()
	for word := range strings.FieldsSeq(text) {
		m, err := xiangqi.ParseMove(word)
		if err != nil {
			t.Fatal(err)
		}
		moves = append(moves, m)
	}
	return moves
}

func TestTheLikeliestProposalComesFirst(t *testing.T) {
	g := record.NewGame(xiangqi.Start())
	for _, m := range movesOf(t, "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5") {
		g.Plies = append(g.Plies, record.Ply{Move: m})
	}
	for _, c := range []struct {
		at           int
		played, want string
	}{
		{0, "h2f2", "replace 1 [h2f2] -0"},
		{2, "a3a4 a6a5", "insert 0 [a3a4 a6a5] -0"},
		{2, "c3c4", "reorder 5 [c3c4 i9h9 h0g2 b9c7 i0h0] -0"},
		{0, "h2f2 h9g7 f2e2 a6a5", "replace 2 [h2f2 h9g7 f2e2 a6a5] -0"},
		{2, "b0c2", "replace 1 [b0c2] -4"},
		{8, "a3a4", "append 0 [a3a4] -0"},
		{5, "", "remove 2 [] -0"},
		{7, "", "remove 1 [] -0"},
	} {
		all := propose(g, c.at, movesOf(t, c.played))
		if p := all[0]; fmt.Sprintf("%s %d %v -%d", p.Way, p.Count, p.Moves, p.Lost) != c.want || len(all) > mostProposals {
			t.Errorf("%q after %d plies: %+v, want %s first", c.played, c.at, all, c.want)
		}
	}
}

func TestAMendDoesNoMoreThanItsPreviewSaid(t *testing.T) {
	s := openSite(t, Options{})
	for _, m := range []string{"h2e2", "h9g7", "h0g2", "i9h9"} {
		s.command(`{"command":"move","move":%q}`, m)
	}
	request := func(move string, lost int) string {
		return fmt.Sprintf(`{"at":2,"count":1,"fen":%q,"moves":[%q],"lost":%d}`, s.Table().State().Record.Before(2).FEN(), move, lost)
	}
	s.refuses(409, "illegal_move", "cannot be played", "POST /api/archive/proposals?"+s.id(), request("a9a8", 0))
	s.refuses(409, "changed", "has changed", "POST /api/archive/mend?"+s.id(), strings.Replace(request("b0c2", 0), `"at":2`, `"at":9`, 1))
	if p := parse[[]proposalView](t, s.expect(200, "POST /api/archive/proposals?"+s.id(), request("b0c2", 0)))[0]; p.Kept != 1 || p.Removed[0].WXF != "H2+3" || p.Game.Plies[2].WXF != "H8+7" {
		t.Errorf("the preview: %+v", p)
	}
	s.command(`{"command":"move","move":"i0h0"}`) // for which the horse must have left
	s.refuses(409, "changed", "has changed", "POST /api/archive/mend?"+s.id(), request("b0c2", 0))
	s.expect(204, "POST /api/archive/mend?"+s.id(), request("b0c2", 1))
	if s.command(`{"command":"confirm"}`); s.moves() != "h2e2 h9g7 b0c2 i9h9" {
		t.Errorf("the moves are %s", s.moves())
	}
}

func TestADoubtKeepsItsPictures(t *testing.T) {
	s := openFolder(t, Options{}, nil)
	folder := filepath.Join(s.folder, evidenceFolder)
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	s.begin()
	s.expect(200, "POST /api/frames?still", photo(t, "after"))
	s.command(`{"command":"confirm"}`)
	s.expect(204, "GET /api/archive/picture?ply=1&"+s.id(), "")

	for i := range maxEvidence {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".jpg")), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.archive.Update(s.Table().State().GameID, func(g *record.Game) (*record.Game, error) {
		g = new(*g)
		g.Plies = slices.Clone(g.Plies)
		g.Plies[0].Doubt = 0.3
		return g, nil
	}); err != nil {
		t.Fatal(err)
	}
	s.expect(200, "POST /api/frames?still", photo(t, "after"))

	redPixels := func(when string, file, rank int) int {
		img, err := frame.Decode(strings.NewReader(s.expect(200, "GET /api/archive/picture?ply=1&when="+when+"&"+s.id(), "")), nil)
		if err != nil {
			t.Fatal(err)
		}
		at, red := image.Pt(1+file, 10-rank).Mul(evidenceCell), 0
		for y := -evidenceCell / 3; y < evidenceCell/3; y++ {
			for x := -evidenceCell / 3; x < evidenceCell/3; x++ {
				if r, g, _, _ := img.At(at.X+x, at.Y+y).RGBA(); r > 2*g {
					red++
				}
			}
		}
		return red
	}
	if redPixels("before", 7, 2) <= 2*redPixels("after", 7, 2) || redPixels("after", 4, 2) <= 2*redPixels("before", 4, 2) {
		t.Error("the pictures do not show the cannon go from h2 to e2")
	}
	if files, err := os.ReadDir(folder); err != nil || len(files) != maxEvidence {
		t.Errorf("the folder has %d pictures: %v", len(files), err)
	}
}
