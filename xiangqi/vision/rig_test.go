package vision_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// rigV1 was saved by the first release from the sample photo. Never regenerate it.
const rigV1 = "testdata/v1.rig"

func ExampleCalibrate() {
	photo, err := frame.Load("../../testdata/before.jpg")
	if err != nil {
		fmt.Println(err)
		return
	}
	rig, err := vision.Calibrate(photo, &vision.CalibrateOptions{
		Size: vision.Size{File: 40, PieceHeight: 14},
		Touches: []vision.Touch{
			{Square: xiangqi.SquareAt(0, 0), At: r2.Vec{X: 120, Y: 160}},
			{Square: xiangqi.SquareAt(8, 0), At: r2.Vec{X: 120, Y: -160}},
			{Square: xiangqi.SquareAt(0, 9), At: r2.Vec{X: 480, Y: 160}},
		},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%d pieces, a river of %.0f mm\n", rig.Set.Len(), rig.Size.River)
	fmt.Printf("the arm finds b2 at %.0f\n", rig.Arm.Apply(rig.Size.Point(xiangqi.SquareAt(1, 2))))
	// Output:
	// 32 pieces, a river of 40 mm
	// the arm finds b2 at {200 120}
}

func ExampleLoadRig() {
	rig, err := vision.LoadRig("testdata/v1.rig")
	if err != nil {
		fmt.Println(err)
		return
	}
	photo, _ := frame.Load("../../testdata/after.jpg")
	board, _ := rig.Locate(photo, nil)
	reading, _ := vision.Read(board, photo, &vision.ReadOptions{Set: rig.Set})
	fmt.Println(reading.Position.FEN())
	fmt.Printf("moved by %.1f cells\n", rig.Drift(board, photo.Bounds()).Cells)
	// Output:
	// rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR w - - 0 1
	// moved by 0.0 cells
}

func TestRigVersion1(t *testing.T) {
	rig, err := vision.LoadRig(rigV1)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "copy.rig")
	if err := rig.Save(path); err != nil {
		t.Fatal(err)
	}
	again, err := vision.LoadRig(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []*vision.Rig{rig, again} {
		i9 := xiangqi.SquareAt(8, 9)
		if r.Picture != image.Pt(1280, 960) || r.Set.Len() != 32 || r.Size.PieceHeight != 14 || r.Intrinsics.Cx != 639.5 ||
			r2.Norm(r2.Sub(r.Board.Pixel(i9), r2.Vec{X: 986.1, Y: 107.9})) > 0.1 ||
			r2.Norm(r2.Sub(r.Arm.Apply(r.Size.Point(i9)), r2.Vec{X: 480, Y: -160})) > 1e-9 {
			t.Errorf("loaded %+v", r)
		}
	}

	again.Size.File = math.NaN()
	if err := again.Save(path); !errors.Is(err, vision.ErrBadRig) {
		t.Errorf("saving a rig that could not be loaded: %v", err)
	}
	if _, err := vision.LoadRig(path); err != nil {
		t.Errorf("the refused rig harmed the file: %v", err)
	}
}

// rigTexts returns the version 1 rig, and the same without its bulky set.
func rigTexts(tb testing.TB) (whole, bare string) {
	tb.Helper()
	data, err := os.ReadFile(rigV1)
	var compact bytes.Buffer
	if err = errors.Join(err, json.Compact(&compact, data)); err != nil {
		tb.Fatal(err)
	}
	bare, _, _ = strings.Cut(compact.String(), `,"set"`)
	return compact.String(), bare + "}"
}

func TestLoadRigRefuses(t *testing.T) {
	whole, bare := rigTexts(t)
	edit := func(pattern, with string) string { return regexp.MustCompile(pattern).ReplaceAllString(bare, with) }
	for _, tt := range []struct {
		text  string
		want  error
		words string
	}{
		{"\ufeff" + bare, nil, ""},
		{"", vision.ErrNotRig, "empty"},
		{"\xff\xd8\xff", vision.ErrNotRig, ""},
		{`{"version":7}`, vision.ErrNotRig, ""},
		{strings.Repeat(" ", 16<<20) + bare, vision.ErrNotRig, "16 MiB"},
		{`{"format":"crescent-rig","version":3,"board":"anything"}`, vision.ErrNewerRig, "version 3"},
		{`{"format":"crescent-rig"}`, vision.ErrBadRig, "version"},
		{`{"format":"crescent-rig","version":1}`, vision.ErrBadRig, "no board"},
		{whole[:len(whole)/2], vision.ErrBadRig, "unexpected end"},
		{bare + "}", vision.ErrBadRig, ""},
		{whole[:9000] + "AAAA" + whole[9004:], vision.ErrBadRig, "piece set"},
		{edit(`"rank"`, `"rnak"`), vision.ErrBadRig, "rnak"},
		{edit(`"file":40`, `"file":-40`), vision.ErrBadSize, "file pitch"},
		{edit(`"size":\{.*?\},`, ""), vision.ErrBadRig, "no size"},
		{edit(`"fx":`, `"fx":-`), grid.ErrIntrinsics, "focal"},
		{edit(`1280`, "0"), vision.ErrBadRig, "0×960"},
		{edit(`"cols":9`, `"cols":8`), vision.ErrBadRig, "9×10"},
		{edit(`"matrix":\[.*?\]`, `"matrix":[1,0,0,0,1]`), vision.ErrBadRig, "5 numbers"},
		{edit(`"matrix":\[.*?\]`, `"matrix":[1,1,0,1,1,0]`), vision.ErrBadRig, "no inverse"},
	} {
		path := filepath.Join(t.TempDir(), "bad.rig")
		if err := os.WriteFile(path, []byte(tt.text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := vision.LoadRig(path)
		if !errors.Is(err, tt.want) || err != nil && (!strings.Contains(err.Error(), tt.words) || !strings.Contains(err.Error(), path)) {
			t.Errorf("%.60q: got %v, want %v and %q", tt.text, err, tt.want, tt.words)
		}
	}
	if _, err := vision.LoadRig("missing.rig"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

func FuzzRig(f *testing.F) {
	_, bare := rigTexts(f)
	f.Add([]byte(bare))
	var picture bytes.Buffer
	if err := imaging.Encode(&picture, image.NewGray(image.Rect(0, 0, 48, 48)), imaging.PNG); err != nil {
		f.Fatal(err)
	}
	encoded, _ := json.Marshal(picture.Bytes())
	f.Add(fmt.Appendf(nil, `%s,"set":{"version":1,"pieces":["K"],"png":%s}}`, bare[:len(bare)-1], encoded))

	blank := image.NewGray(image.Rect(0, 0, 24, 18))
	f.Fuzz(func(t *testing.T, data []byte) {
		var rig, again vision.Rig
		if err := rig.UnmarshalJSON(data); err != nil {
			if !errors.Is(err, vision.ErrNotRig) && !errors.Is(err, vision.ErrBadRig) && !errors.Is(err, vision.ErrNewerRig) {
				t.Fatalf("unnamed error: %v", err)
			}
			return
		}
		saved, err := rig.MarshalJSON()
		if err == nil {
			err = again.UnmarshalJSON(saved)
		}
		if err != nil || again.Size != rig.Size || again.Arm != rig.Arm || again.Picture != rig.Picture || again.Board.Corners() != rig.Board.Corners() {
			t.Fatalf("%+v comes back as %+v, %v", rig, again, err)
		}
		if _, err := rig.Locate(blank, nil); !errors.Is(err, vision.ErrNoBoard) {
			t.Fatalf("in a blank picture: %v", err)
		}
	})
}

func TestRigLocate(t *testing.T) {
	// Red is at the top, where the search alone would not look for it on an empty board.
	start := scene.Random(3, &scene.Options{Upright: true})
	start.Camera.Roll += math.Pi
	start.Camera.Fit(start.Board.Box(2))
	rig, err := vision.Calibrate(start.Render(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		name   string
		change func(*scene.Scene)
		cells  float64
		turned bool
	}{
		{"as it was", func(*scene.Scene) {}, 0, false},
		{"empty", func(s *scene.Scene) { s.Pieces = nil }, 0, false},
		{"slid by a file", func(s *scene.Scene) { s.Camera.Target.X++ }, 1, false},
		{"ends changed", func(s *scene.Scene) {
			s.Camera.Roll, s.Camera.Target = s.Camera.Roll+math.Pi, r2.Sub(r2.Scale(2, s.Board.Middle()), s.Camera.Target)
		}, 0, true},
		{"wider picture", func(s *scene.Scene) { s.Camera.Size, s.Camera.Focal = image.Pt(800, 520), 1.25*s.Camera.Focal }, 0, false},
	} {
		s := start.Clone()
		tt.change(s)
		img := s.Render()
		board, err := rig.Locate(img, nil)
		drift := rig.Drift(board, img.Bounds())
		if err != nil || r2.Norm(r2.Sub(board.Corners()[0], s.Corners()[0])) > 1 || math.Abs(drift.Cells-tt.cells) > 0.2 || drift.Turned != tt.turned {
			t.Errorf("%s: corners %.0f, want %.0f; %+v, %v", tt.name, board.Corners(), s.Corners(), drift, err)
		}
	}

	half := start.Render()
	draw.Draw(half, image.Rect(0, 0, 640, 250), image.Black, image.Point{}, draw.Src)
	if board, err := rig.Locate(half, nil); err != nil || rig.Drift(board, half.Rect).Cells > 0.2 {
		t.Errorf("half hidden: corners %.0f, want %.0f; %v", board.Corners(), start.Corners(), err)
	}

	flip := grid.Homography{-1, 0, 639, 0, 1, 0, 0, 0, 1}
	if rig.Board, err = vision.BoardFromLattice(rig.Board.Lattice().MoveImage(flip)); err != nil {
		t.Fatal(err)
	}
	board, err := rig.Locate(imaging.FlipH(start.Render()), nil)
	if err != nil || r2.Norm(r2.Sub(board.Corners()[0], flip.Apply(start.Corners()[0]))) > 1 {
		t.Errorf("mirrored: corners %.0f, want %.0f; %v", board.Corners(), rig.Board.Corners(), err)
	}

	start.Board.Pattern, start.Pieces = scene.NoBoard, nil
	if _, err := rig.Locate(start.Render(), nil); !errors.Is(err, vision.ErrNoBoard) {
		t.Errorf("the bare table: %v", err)
	}
}
