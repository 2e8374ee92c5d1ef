package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

var update = flag.Bool("update", false, "render the photos in testdata again")

// bench returns a yellow board, turned by some degrees, with the given cells and the other pieces beside it.
func bench(cells string, degrees float64) *scene.Scene {
	s := scene.Plain(3, scene.Cells, 3, 3, &scene.Options{Size: image.Pt(400, 400), MaxTilt: -1})
	s.Board.Surface, s.Board.Margin, s.Board.Ink = scene.Surface{Colour: scene.Hex(0xd8b848)}, r2.Vec{X: 1.8, Y: 1.5}, scene.Grey(0.1)
	s.Board.LineWidth, s.Board.Border, s.Sensor.JPEG = 0.06, 0, 80
	s.Camera.Roll = degrees * math.Pi / 180
	s.Camera.Fit(s.Board.Box(1.5))
	for side, counter := range []xiangqi.Piece{scene.DarkCounter, scene.LightCounter} {
		for i := strings.Count(cells, "bw"[side:][:1]); i < 5; i++ {
			s.Put(image.Pt(4*side-1, i-1), counter).Offset = r2.Vec{X: 0.4*float64(side) - 0.2}
		}
		for cell := range cells {
			if cells[cell] == "bw"[side] {
				s.Put(image.Pt(cell%3, cell/3), counter)
			}
		}
	}
	return s
}

func save(t *testing.T, path string, s *scene.Scene) string {
	t.Helper()
	if err := os.WriteFile(path, s.JPEG(), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := run(args, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func shows(out, cells string) bool {
	return strings.Contains(out, fmt.Sprintf("  %s\n  %s\n  %s\n", cells[:3], cells[3:6], cells[6:]))
}

func TestSample(t *testing.T) {
	photos := []string{"testdata/1.jpg", "testdata/2.jpg"}
	if *update {
		save(t, photos[0], bench("b...w...b", 20))
		save(t, photos[1], bench("b....w..b", 20))
	}
	first, second, _ := strings.Cut(output(t, photos...), photos[1])
	if !shows(first, "b...w...b") || strings.Count(first, "spare black") != 3 || strings.Count(first, "spare white") != 4 ||
		!strings.Contains(first, "white plays cell 2\n  pick ") || !strings.Contains(first, "(+0.0,-32.0 mm)") {
		t.Error(first)
	}
	if !strings.Contains(second, "the white piece in cell 6 belongs in cell 5\n  pick ") {
		t.Error(second)
	}
}

func TestNumbersStayPutAsTheBoardTurns(t *testing.T) {
	const cells = "bw....wb."
	for _, turns := range [][]float64{{-43, -48}, {43, 48}} {
		var photos []string
		for i, degrees := range turns {
			photos = append(photos, save(t, filepath.Join(t.TempDir(), fmt.Sprint(i, ".jpg")), bench(cells, degrees)))
		}
		if first, second, _ := strings.Cut(output(t, photos...), photos[1]); !shows(first, cells) || !shows(second, cells) {
			t.Errorf("turned by %v:\n%s%s", turns, first, second)
		}
	}
}

func TestPickPointIsThePiecesCentre(t *testing.T) {
	s := bench(".........", 0)
	s.Pieces = nil
	label := s.Label(s.Put(image.Pt(-1, 2), scene.DarkCounter))
	spare := r2.Scale(0.5, r2.Add(label.Top, label.Base)) // the side is as black as the top
	_, pick, _ := strings.Cut(output(t, save(t, filepath.Join(t.TempDir(), "a.jpg"), s)), "pick ")
	var got r2.Vec
	if _, err := fmt.Sscanf(pick, "%g,%g", &got.X, &got.Y); err != nil || r2.Norm(r2.Sub(got, spare)) > 1.5 {
		t.Errorf("pick %s, want %.1f", pick, spare)
	}
}

func TestCalibrationTeachesOtherColours(t *testing.T) {
	photo := func(cells string) string {
		s := bench(cells, 5)
		s.Set.Looks[0].Body, s.Set.Looks[1].Body = scene.Hex(0xe87060), scene.Hex(0x70b060)
		return save(t, filepath.Join(t.TempDir(), "a.jpg"), s)
	}
	const cells = ".bw.wb..b"
	game := photo(cells)
	if out := output(t, game); shows(out, cells) {
		t.Errorf("pink and green should need calibration:\n%s", out)
	}
	if out := output(t, "-calibrate", photo("b.w......")+"=b.w......", game); !shows(out, cells) {
		t.Error(out)
	}
}

func TestPlayerNeverLoses(t *testing.T) {
	var games int
	var play func(s state, side, player mark)
	play = func(s state, side, player mark) {
		best := s.bestMove(side)
		if best < 0 {
			if games++; s.winner() == player.other() || s.winner() == empty && s.count(empty) > 0 {
				t.Fatalf("%v lost or gave up: %v", player, s)
			}
			return
		}
		for cell := range s {
			if next := s; s[cell] == empty && (side != player || cell == best) {
				next[cell] = side
				play(next, side.other(), player)
			}
		}
	}
	start, _ := parseState(".........")
	play(start, black, black)
	play(start, black, white)
	if games < 500 {
		t.Errorf("only %d games were played", games)
	}
	if s, _ := parseState("bb.ww...."); s.bestMove(black) != 2 || s.bestMove(white) != 5 {
		t.Error("a win in one was passed over")
	}
}

func TestDisplaced(t *testing.T) {
	earlier, _ := parseState("b...w....")
	for now, want := range map[string]string{
		"b....w...": "5 4 true", "b.b..w...": "5 4 true", "b...bw...": "5 4 true", "b.b.w....": "0 0 false", "b........": "0 0 false", ".........": "0 0 false",
	} {
		if s, _ := parseState(now); fmt.Sprint(s.displaced(earlier)) != want {
			t.Errorf("%s: got %s, want %s", now, fmt.Sprint(s.displaced(earlier)), want)
		}
	}
}

func TestBadCalls(t *testing.T) {
	for want, args := range map[string][]string{
		"usage": {}, "none.jpg": {"none.jpg"}, "-corners": {"-corners", "1,2,3", "a.jpg"},
		"in a line": {"-corners", "0,0,1,1,2,2,0,5", "a.jpg"}, "not nine": {"-calibrate", "a.jpg=bx.......", "a.jpg"},
	} {
		if err := run(args, new(strings.Builder)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

func TestRealPhotos(t *testing.T) {
	sets, _ := filepath.Glob("../../../shared/boards/tictactoe/*/labels.json")
	if len(sets) == 0 || os.Getenv("CRESCENT_LONG") == "" {
		t.Skip("needs ../shared/boards/tictactoe and CRESCENT_LONG=1")
	}
	for _, set := range sets {
		var labels struct {
			Frames []struct {
				File, Cells string
				Corners     json.RawMessage
			}
		}
		data, err := os.ReadFile(set)
		if err != nil || json.Unmarshal(data, &labels) != nil {
			t.Fatalf("cannot read %s", set)
		}
		for _, f := range labels.Frames {
			path := filepath.Join(filepath.Dir(set), f.File)
			corners := strings.NewReplacer("[", "", "]", "", " ", "", "\n", "").Replace(string(f.Corners))
			for _, out := range []string{output(t, path), output(t, "-corners", corners, path)} {
				if !shows(out, f.Cells) {
					t.Errorf("want %s in %s", f.Cells, out)
				}
			}
		}
	}
}
