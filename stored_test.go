package crescent_test

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/live"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// The folders named after commits hold files as those releases wrote them. Users hold
// such files, so they must open whole in every release. Never rewrite them.
const (
	released = "testdata/4008209"
	latest   = "testdata/ded782d"
)

func readReleased(t *testing.T, release, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(release, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Each file has the same two games, with variations, escapes and the segments of casual play.
func TestReleasedRecordsOpenWhole(t *testing.T) {
	want := strings.ReplaceAll(string(readReleased(t, released, "games.json")), "}}\n", `},"doubtful":[]}`+"\n")
	for _, name := range []string{"utf-8.pgn", "iccs.pgn", "gbk.pgn", "big5.pgn", "windows-1252.pgn", "games.json"} {
		games, err := record.Load(filepath.Join(released, name), nil)
		var got strings.Builder
		if err == nil {
			err = record.WriteJSON(&got, games, nil)
		}
		if err != nil || got.String() != want {
			t.Errorf("%s: %v\n%swant\n%s", name, err, &got, want)
		}
	}
}

// The first two games have the same moves, with their doubts in English and in Chinese. The third awaits a reply.
func TestReleasedDoubtsAndRepliesBecomeData(t *testing.T) {
	const mended = `[h2e2 h9g7 h0g2 g7h9 g2h0] [4 5] 0.17 "" Good. [%egt 0:00:07] [1] also 林伟 1 `
	for name, want := range map[string][]string{
		"games.pgn":  {mended + "2 0.500,0.480", mended + " ", "b7e7"},
		"games.json": {mended + "2 0.500,0.480", mended + " ", "b7e7"},
		"game.xqf":   {strings.Replace(mended, "[1]", "[]", 1) + "2 0.500,0.480"}, // XQF keeps a mark in the comment
	} {
		games, err := record.Load(filepath.Join(latest, name), nil)
		var got []string
		for _, g := range games {
			if p := g.Plies; len(p) == 1 {
				got = append(got, g.Reply.String()+p[0].Comment)
			} else {
				got = append(got, fmt.Sprintf("%v %v %v %q %s %v %s %s %s %s %s", g.Moves(), g.Doubtful(), p[3].Doubt, p[3].Comment, p[0].Comment, p[1].Marks,
					p[0].Variations[0].Plies[0].Comment, g.Tags.Get("Red"), g.Tags.Get("Round"), g.Tags.Get("Board"), g.Tags.Get("BoardPlace")))
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %v\n got %q\nwant %q", name, err, got, want)
		}
	}
}

// The key and the tokens were made for this test, and guard nothing.
func TestReleasedCredentialsKeepTheirTokens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lan.json")
	if err := os.WriteFile(path, readReleased(t, latest, "lan.json"), 0o600); err != nil {
		t.Fatal(err)
	}
	if c, err := live.LoadCredentials(path, []string{"127.0.0.1"}); err != nil || c.Token != "WTGA45UGIMQ3O2WYJDERVEU2XU" || c.WatchToken == "" {
		t.Errorf("got %q and %q, %v", c.Token, c.WatchToken, err)
	}
}

func TestReleasedBentLatticeOpensWhole(t *testing.T) {
	var lattice grid.Lattice
	err := json.Unmarshal(readReleased(t, latest, "bent-lattice.json"), &lattice)
	if err != nil || r2.Norm(r2.Sub(lattice.Corners()[2], r2.Vec{X: 12, Y: 9})) > 1e-9 {
		t.Errorf("got %v, %v", lattice.Corners(), err)
	}
}

// releasedCorners are a0, i0, i9 and a9, as that commit's calibrate printed them.
var releasedCorners = [4]r2.Vec{{X: 273.6, Y: 802.8}, {X: 1013.2, Y: 833.2}, {X: 986.1, Y: 108.0}, {X: 355.8, Y: 86.2}}

func TestReleasedRigsOpenWhole(t *testing.T) {
	checkRig(t, filepath.Join(released, "arm.rig"))
	checkRig(t, filepath.Join(latest, "arm.rig"))
}

func checkRig(t *testing.T, path string) {
	t.Helper()
	rig, err := vision.LoadRig(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, corner := range rig.Board.Corners() {
		if r2.Norm(r2.Sub(corner, releasedCorners[i])) > 0.2 {
			t.Errorf("corner %d is at %v, want %v", i, corner, releasedCorners[i])
		}
	}
	i9 := rig.Arm.Apply(rig.Size.Point(xiangqi.SquareAt(8, 9)))
	if rig.Picture != image.Pt(1280, 960) || rig.Set.Len() != 32 || rig.Size.File != 40 || rig.Size.PieceHeight != 14 ||
		r2.Norm(r2.Sub(i9, r2.Vec{X: 480, Y: -160})) > 1e-6 {
		t.Errorf("loaded %+v", rig)
	}
}

func TestReleasedLatticeOpensWhole(t *testing.T) {
	var lattice grid.Lattice
	if err := json.Unmarshal(readReleased(t, released, "lattice.json"), &lattice); err != nil {
		t.Fatal(err)
	}
	if layout := lattice.Layout(); layout.Cols != 9 || layout.Rows != 10 || len(layout.Gaps) != 1 {
		t.Errorf("layout %+v", layout)
	}
	// A lattice lists its corners from the top left, clockwise.
	for i, corner := range lattice.Corners() {
		if want := releasedCorners[3-i]; r2.Norm(r2.Sub(corner, want)) > 0.1 {
			t.Errorf("corner %d is at %v, want %v", i, corner, want)
		}
	}
}
