package crescent_test

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// released holds files as commit 4008209 wrote them. Users hold such files, so
// they must open whole in every release. Never rewrite them.
const released = "testdata/4008209"

func readReleased(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(released, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Each file has the same two games, with variations, escapes and the segments of casual play.
func TestReleasedRecordsOpenWhole(t *testing.T) {
	want := strings.ReplaceAll(string(readReleased(t, "games.json")), "}}\n", `},"doubtful":[]}`+"\n")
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

// releasedCorners are a0, i0, i9 and a9, as that commit's calibrate printed them.
var releasedCorners = [4]r2.Vec{{X: 273.6, Y: 802.8}, {X: 1013.2, Y: 833.2}, {X: 986.1, Y: 108.0}, {X: 355.8, Y: 86.2}}

func TestReleasedRigOpensWhole(t *testing.T) {
	rig, err := vision.LoadRig(filepath.Join(released, "arm.rig"))
	if err != nil {
		t.Fatal(err)
	}
	for i, corner := range rig.Board.Corners() {
		if r2.Norm(r2.Sub(corner, releasedCorners[i])) > 0.1 {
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
	if err := json.Unmarshal(readReleased(t, "lattice.json"), &lattice); err != nil {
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
