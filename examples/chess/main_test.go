package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/corentings/chess/v2"

	"github.com/crescent/crescent/internal/lab/scene"
)

var update = flag.Bool("update", false, "render the photos in testdata again")

const sampleCorners = "32,288,288,288,288,32,32,32"

// photograph renders a game into dir, with counters for pieces. Each word of the script is
// one photo: moves joined by "+", legal or not, or "hand", "bump" or "same".
func photograph(t *testing.T, dir, fen, script string) {
	t.Helper()
	s := scene.Plain(5, scene.Chequers, 8, 8, &scene.Options{Size: image.Pt(321, 321), MaxTilt: -1})
	s.Camera = scene.Camera{Size: image.Pt(321, 321), Target: s.Board.Middle(), Distance: 20, Focal: 20 * 32}
	s.Sensor.JPEG, s.Sensor.Noise = 75, 1
	game, err := newGame(fen)
	if err != nil {
		t.Fatal(err)
	}
	pos, shown := game.Position(), chess.NewBoard(nil)
	for i, word := range append([]string{"same"}, strings.Fields(script)...) {
		s.Occluders = nil
		switch word {
		case "same":
		case "hand":
			s.Reach(scene.Hand, 0).Tip = s.Board.Middle()
		case "bump":
			s.Bump(0.3)
		default:
			for text := range strings.SplitSeq(word, "+") {
				m, err := chess.UCINotation{}.Decode(pos, text)
				if err != nil {
					t.Fatal(err)
				}
				pos = pos.Update(m)
			}
		}
		for sq := range chess.Square(64) {
			if piece, point := pos.Board().Piece(sq), image.Pt(int(sq.File()), 7-int(sq.Rank())); piece != shown.Piece(sq) {
				s.Remove(point)
				if piece.Color() == chess.White {
					s.Put(point, scene.LightCounter)
				} else if piece.Color() == chess.Black {
					s.Put(point, scene.DarkCounter)
				}
			}
		}
		shown = pos.Board()
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%02d.jpg", i)), s.JPEG(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// record returns the moves that the program writes, as it wrote them and as read back, and its notes.
func record(t *testing.T, args ...string) (text, moves, notes string) {
	t.Helper()
	var out, errs strings.Builder
	if err := run(args, &out, &errs); err != nil {
		t.Fatal(err)
	}
	if out.Len() == 0 || strings.HasSuffix(out.String(), "\n\n*\n") {
		return "", "", errs.String()
	}
	read, err := chess.PGN(strings.NewReader(out.String()))
	if err != nil {
		t.Fatalf("%v in\n%s", err, &out)
	}
	_, text, _ = strings.Cut(strings.TrimSpace(out.String()), "\n\n")
	return text, strings.Trim(fmt.Sprint(chess.NewGame(read).Moves()), "[]"), errs.String()
}

func TestSample(t *testing.T) {
	if *update {
		photograph(t, "testdata", "", "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 e1g1 f6e4")
	}
	if text, _, notes := record(t, "-corners", sampleCorners, "testdata"); text != "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. O-O Nxe4 *" || notes != "" {
		t.Errorf("got %s\n%s", text, notes)
	}
}

func TestGames(t *testing.T) {
	const (
		ending = "r3k2r/1P1p4/8/4P3/8/8/6p1/R3K2R w KQkq - 0 1"
		start  = ""
	)
	for name, c := range map[string]struct{ fen, promote, script, want, note string }{
		"castling":   {fen: "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1", script: "e1c1 e8g8", want: "e1c1 e8g8"},
		"en passant": {fen: ending, script: "a1a2 d7d5 e5d6", want: "a1a2 d7d5 e5d6"},
		"promotion":  {fen: ending, promote: "n", script: "b7a8n g2h1q", want: "b7a8n g2h1q"},
		"mishaps":    {fen: start, script: "same d2d4 hand bump d7d5+c2c4", want: "d2d4 d7d5 c2c4", note: "03.jpg"},
		"illegal":    {fen: start, script: "e2e4 b8b5", want: "e2e4", note: "no legal move changes [b5 b8]"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			photograph(t, dir, c.fen, c.script)
			_, moves, notes := record(t, "-corners", sampleCorners, "-fen", c.fen, "-promote", c.promote, dir)
			if moves != c.want || !strings.Contains(notes, c.note) || strings.Count(notes, "\n") != min(len(c.note), 1) {
				t.Errorf("got %s, want %s\n%s", moves, c.want, notes)
			}
		})
	}
}

func TestBadCalls(t *testing.T) {
	for want, args := range map[string][]string{
		"usage":     {"testdata"},
		"eight":     {"-corners", "1,2", "testdata"},
		"cross":     {"-corners", "0,0,9,9,9,0,0,9", "testdata"},
		"-fen":      {"-corners", sampleCorners, "-fen", "8/8", "testdata"},
		"-promote":  {"-corners", sampleCorners, "-promote", "qkq", "testdata"},
		"no-folder": {"-corners", sampleCorners, "no-folder"},
	} {
		if err := run(args, new(strings.Builder), new(strings.Builder)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

func TestRealGames(t *testing.T) {
	sets, _ := filepath.Glob("../../../shared/boards/chess/*/labels.json")
	if len(sets) == 0 || os.Getenv("CRESCENT_LONG") == "" {
		t.Skip("needs ../shared/boards/chess and CRESCENT_LONG=1")
	}
	for _, set := range sets {
		var labels struct {
			Frames []struct{ Corners json.RawMessage }
			Pairs  []struct{ Move string }
		}
		data, err := os.ReadFile(set)
		if err != nil || json.Unmarshal(data, &labels) != nil {
			t.Fatalf("cannot read %s", set)
		}
		var want []string
		for _, p := range labels.Pairs {
			want = append(want, p.Move)
		}
		corners := strings.NewReplacer("[", "", "]", "", " ", "", "\n", "").Replace(string(labels.Frames[0].Corners))
		if _, moves, notes := record(t, "-corners", corners, filepath.Dir(set)); moves != strings.Join(want, " ") || notes != "" {
			t.Errorf("%s: got %s\nwant %s\n%s", set, moves, want, notes)
		}
	}
}

func TestRealVideos(t *testing.T) {
	sets, _ := filepath.Glob("../../../shared/boards/real-hands/chess-*/labels.json")
	if len(sets) == 0 || os.Getenv("CRESCENT_LONG") == "" {
		t.Skip("needs ../shared/boards/real-hands, ffmpeg and CRESCENT_LONG=1")
	}
	for _, set := range sets {
		var labels struct {
			Corners json.RawMessage
			Video   struct{ Moves []string }
		}
		data, err := os.ReadFile(set)
		if err != nil || json.Unmarshal(data, &labels) != nil {
			t.Fatalf("cannot read %s", set)
		}
		corners := strings.NewReplacer("[", "", "]", "", " ", "", "\n", "").Replace(string(labels.Corners))
		_, moves, notes := record(t, "-corners", corners, filepath.Join(filepath.Dir(set), "game.mp4"))
		// The dark video need not be read whole, but nothing may be invented.
		if want := strings.Join(labels.Video.Moves, " "); moves != want && (!strings.Contains(set, "dark") || !strings.HasPrefix(want, moves)) {
			t.Errorf("%s: got %s\nwant %s\n%s", set, moves, want, notes)
		}
		t.Logf("%s: %s", set, moves)
	}
}
