package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/disintegration/imaging"

	"github.com/crescent/crescent/internal/lab/picturetest"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi/record"
)

// gamePhotos returns a photo of the start position and one after each move, and their --corners.
func gamePhotos(moves ...string) (photos [][]byte, corners string) {
	s := scene.Random(1, &scene.Options{Cell: 30})
	photos = append(photos, s.JPEG())
	for _, m := range moves {
		s.Play(m)
		photos = append(photos, s.JPEG())
	}
	return photos, "--corners=" + formatCorners(s.Corners())
}

func photoFolder(t *testing.T, photos ...[]byte) string {
	dir := t.TempDir()
	for i, photo := range photos {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.jpg", i+9)), photo, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func recordedGame(t *testing.T, path string) *record.Game {
	t.Helper()
	games, err := record.Load(path, nil)
	if err != nil || len(games) != 1 {
		t.Fatalf("%d games, %v", len(games), err)
	}
	return games[0]
}

func TestRecordWritesResumesAndGuardsItsFile(t *testing.T) {
	photos, corners := gamePhotos("h2e2", "h9g7", "h0g2")
	pgn, debug := filepath.Join(t.TempDir(), "game.pgn"), t.TempDir()
	first := photoFolder(t, photos[0], photos[1][:900], photos[1])

	stdout, stderr, status := call(t, "", "record", first, corners, "-o", pgn, "--tag", "Red=林", "--debug", debug)
	if status != 0 || !strings.Contains(stdout, "1. red   h2e2 炮二平五") || !strings.Contains(stderr, "10.jpg") {
		t.Fatalf("status %d\n%s%s", status, stdout, stderr)
	}
	if pictures, _ := filepath.Glob(filepath.Join(debug, "*h2e2-committed.png")); len(pictures) != 1 {
		t.Errorf("debug pictures: %v", pictures)
	}
	if _, stderr, status := call(t, "", "record", first, "-o", pgn); status != 1 || !strings.Contains(stderr, "--resume") {
		t.Errorf("over an existing file: status %d, %s", status, stderr)
	}

	stdout, stderr, _ = call(t, "", "record", photoFolder(t, photos[2:]...), corners, "-o", pgn, "--resume", "--json")
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	var end struct {
		Event, FEN string
		Moves      []string
	}
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &end); err != nil {
		t.Fatal(err, stderr)
	}
	g := recordedGame(t, pgn)
	const want = "[h2e2 h9g7 h0g2]"
	if end.Event != "end" || fmt.Sprint(end.Moves) != want || fmt.Sprint(g.Moves()) != want || end.FEN != g.Final().FEN() || g.Tags.Get("Red") != "林" {
		t.Errorf("printed %+v, saved %+v", end, g)
	}
}

// A lineWatcher hands each line of output to a function, as it is written.
type lineWatcher func(line string)

func (w lineWatcher) Write(p []byte) (int, error) {
	w(string(p))
	return len(p), nil
}

func TestRecordSavesEachMoveAndEndsOnInterrupt(t *testing.T) {
	photos, corners := gamePhotos("h2e2")
	pgn := filepath.Join(t.TempDir(), "game.pgn")
	stdin, camera := io.Pipe()
	go func() {
		for _, i := range []int{0, 1, 1, 1, 1, 1, 1} {
			_, _ = camera.Write(photos[i]) // and then the camera stays silent
		}
	}()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var last string
	status := run(ctx, []string{"record", "-", corners, "--json", "-o", pgn}, stdin, lineWatcher(func(line string) {
		if last = line; strings.Contains(line, "committed") {
			if moves := recordedGame(t, pgn).Moves(); len(moves) != 1 {
				t.Errorf("saved so far: %v", moves)
			}
			interrupt()
		}
	}), io.Discard)
	if status != 0 || !strings.Contains(last, `"event":"end"`) || !strings.Contains(last, `["h2e2"]`) {
		t.Errorf("status %d, last line %s", status, last)
	}
}

type inputFunc func([]byte) (int, error)

func (f inputFunc) Read(p []byte) (int, error) { return f(p) }

func TestRecordGoesOnWhileNobodyReadsItsOutput(t *testing.T) {
	photos, corners := gamePhotos("h2e2", "h9g7")
	path := filepath.Join(t.TempDir(), "game.pgn")
	var lines []string
	status := run(t.Context(), []string{"record", photoFolder(t, photos...), corners, "-o", path, "--json"}, nil, lineWatcher(func(line string) {
		for t.Context().Err() == nil && len(lines) == 0 { // the first line is taken only once the whole game is saved
			if games, _ := record.Load(path, nil); len(games) == 1 && len(games[0].Plies) == 2 {
				break
			}
			time.Sleep(10 * time.Millisecond)
		}
		lines = append(lines, line)
	}), io.Discard)
	if all := strings.Join(lines, ""); status != 0 || strings.Count(all, `"committed"`) != 2 || !strings.Contains(lines[len(lines)-1], `"event":"end"`) {
		t.Errorf("status %d, events\n%s", status, all)
	}
}

func TestRecordGoesOnWhenItCannotSave(t *testing.T) {
	photos, corners := gamePhotos("h2e2", "h9g7")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	card := filepath.Join(t.TempDir(), "card")
	dir := filepath.Join(card, "games")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	args := []string{"record", photoFolder(t, photos...), corners, "-o", filepath.Join(dir, "game.pgn")}
	pull := inputFunc(func([]byte) (int, error) { return 0, cmp.Or(os.RemoveAll(card), io.EOF) }) // before the first frame
	status := run(t.Context(), args, pull, &stdout, &stderr)
	_, elsewhere, _ := strings.Cut(strings.TrimSpace(stderr.String()), "the games are in ")
	kept := recordedGame(t, elsewhere).Moves()
	if _ = os.Remove(elsewhere); status != 1 || len(kept) != 2 || !strings.Contains(stdout.String(), "h9g7") || !strings.Contains(stderr.String(), "not saved") {
		t.Errorf("status %d, kept %v\n%s%s", status, kept, &stdout, &stderr)
	}
}

func TestRecordHoldsAMoveAsLongAsAsked(t *testing.T) {
	photos, corners := gamePhotos("h2e2")
	film := string(photos[0]) + strings.Repeat(string(photos[1]), 15)
	for hold, frame := range map[string]string{"600ms": `"frame":4,`, "2s": `"frame":11,`} {
		stdout, stderr, _ := call(t, film, "record", "-", corners, "--hold", hold, "--json")
		before, _, found := strings.Cut(stdout, `"committed"`)
		if !found || !strings.Contains(before[strings.LastIndex(before, "{"):], frame) {
			t.Errorf("--hold %s: want the commit at %s\n%s%s", hold, frame, stdout, stderr)
		}
	}
}

func TestRecordRefusals(t *testing.T) {
	blank := photoFolder(t, picturetest.JPEG(image.NewGray(image.Rect(0, 0, 64, 48))))
	pgn := filepath.Join(t.TempDir(), "game.pgn")
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{blank, "-o", pgn}, 1, "no board"},
		{[]string{t.TempDir()}, 1, "no photos"},
		{[]string{"absent.mp4"}, 1, "absent.mp4"},
		{[]string{"-"}, 1, "empty"},
		{[]string{blank, "-o", filepath.Join(pgn, "game.pgn")}, 1, "game.pgn"},
		{[]string{blank, "-o", writePicture(t, "other.jpg", picturetest.File("before.jpg")), "--resume"}, 1, "cannot resume"},
		{[]string{blank, "--resume"}, 2, "-o"},
		{[]string{blank, "--tag", "Red"}, 2, "NAME=VALUE"},
		{[]string{blank, "--tag", "FEN=9"}, 2, "FEN"},
		{[]string{blank, "--fps", "0"}, 2, "--fps"},
		{[]string{blank, "--hold", "0s"}, 2, "--hold"},
	} {
		_, stderr, status := call(t, "", append([]string{"record"}, c.args...)...)
		if status != c.status || !strings.Contains(stderr, c.says) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%v: status %d, %q", c.args, status, stderr)
		}
	}
	if _, err := os.Stat(pgn); err == nil {
		t.Error("a recording that saw no game left a file")
	}
}

func TestTurnSaysWhoMovesInAPositionThatIsRead(t *testing.T) {
	photos, corners := gamePhotos("h2e2", "h9g7")
	for i, turn := range []string{"black", "red"} {
		stdout, stderr, _ := call(t, "", "play", photoFolder(t, photos[1+i]), corners, "--fen", "auto", "--turn", turn, "--side", "red", "--depth", "1", "--json")
		if replied := strings.Contains(stdout, `"event":"reply"`); replied != (turn == "black") || !strings.Contains(stdout, `"event":"end"`) {
			t.Errorf("--turn %s:\n%s%s", turn, stdout, stderr)
		}
	}
}

func TestRecordWritesAFolderInTheGivenEncodingAndNotation(t *testing.T) {
	photos, corners := gamePhotos("h2e2", "h9g7")
	dir := t.TempDir()
	first := []string{"record", photoFolder(t, photos[:2]...), corners, "-o", dir, "--encoding", "gbk", "--notation", "wxf", "--tag", "1:Red=林"}
	for _, args := range [][]string{first, {"record", photoFolder(t, photos[1:]...), corners, "-o", dir, "--resume"}} {
		if _, stderr, status := call(t, "", args...); status != 0 {
			t.Fatalf("status %d: %s", status, stderr)
		}
	}
	text := readText(t, filepath.Join(dir, "game-001.pgn"))
	if !strings.Contains(text, "[Red \"\xc1\xd6\"]") || !strings.Contains(text, "C2.5 H8+7") {
		t.Errorf("saved %q", text)
	}
}

func TestRecordAllKeepsARecordForEachBoard(t *testing.T) {
	s := scene.Random(1, &scene.Options{Cell: 30})
	before, size := s.Render(), s.Camera.Size
	s.Play("h2e2")
	beside := func(right image.Image) []byte {
		both := imaging.Paste(imaging.New(2*size.X, size.Y, image.Black), before, image.Point{})
		return picturetest.JPEG(imaging.Paste(both, right, image.Pt(size.X, 0)))
	}
	dir := t.TempDir()
	stdout, stderr, status := call(t, "", "record", photoFolder(t, beside(before), beside(s.Render())), "--all", "-o", filepath.Join(dir, "round.pgn"))
	if status != 0 || !strings.Contains(stdout, "board 2: 1. red   h2e2") || len(recordedGame(t, filepath.Join(dir, "round-2.pgn")).Plies) != 1 ||
		len(recordedGame(t, filepath.Join(dir, "round-1.pgn")).Plies) != 0 {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
}
