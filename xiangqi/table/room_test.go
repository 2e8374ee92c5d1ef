package table_test

import (
	"errors"
	"image"
	"image/draw"
	"io/fs"
	"path/filepath"
	"testing"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

// A hall films two boards side by side for a room.
type hall struct {
	t      *testing.T
	room   *table.Room
	frames int
}

func openHall(t *testing.T, opts table.Options) *hall {
	room, err := table.OpenRoom(&opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = room.Close() })
	return &hall{t: t, room: room}
}

// film shows the scenes for three seconds. A nil one is hidden.
func (h *hall) film(left, right *scene.Scene) {
	size := newScene().Camera.Size
	img := image.NewRGBA(image.Rect(0, 0, 2*size.X, size.Y))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	for i, s := range []*scene.Scene{left, right} {
		if s != nil {
			draw.Draw(img, img.Rect.Add(image.Pt(i*size.X, 0)), s.Render(), image.Point{}, draw.Src)
		}
	}
	for range 15 {
		if err := h.room.Feed(h.t.Context(), frame.Frame{Image: img, Time: time.Duration(h.frames) * 200 * time.Millisecond}); err != nil {
			h.t.Fatal(err)
		}
		h.frames++
	}
}

func (h *hall) hasRecords(dir string, want map[string]string) {
	h.t.Helper()
	if err := h.room.Close(); err != nil {
		h.t.Fatal(err)
	}
	if files, _ := filepath.Glob(filepath.Join(dir, "[^.]*")); len(files) != len(want) {
		h.t.Errorf("the files are %v", files)
	}
	for name, line := range want {
		if games := load(h.t, filepath.Join(dir, name)); len(games) != 1 || moves(games[0]) != line {
			h.t.Errorf("%s has %d games, the first %q; want %q", name, len(games), moves(games[0]), line)
		}
	}
}

func TestRoomGivesEachBoardItsRecordAgainAfterARestart(t *testing.T) {
	left, right, dir := newScene(), newScene(), t.TempDir()
	opts := table.Options{Output: filepath.Join(dir, "round.pgn")}
	h := openHall(t, opts)
	for line, refused := range map[string]bool{"2: tag Red Lin": false, `{"command":"state","board":1}`: false, "undo": true, "0: state": true, "100: state": true} {
		if e, err := h.room.DoLine(t.Context(), line); (err != nil) != refused {
			t.Errorf("%s: %v", line, e)
		}
	}
	h.film(left, right)
	left.Play("h2e2")
	right.Play("c3c4")
	h.film(left, right)
	h.hasRecords(dir, map[string]string{"round-1.pgn": "h2e2", "round-2.pgn": "c3c4"})
	if tags := load(t, filepath.Join(dir, "round-2.pgn"))[0].Tags; tags.Get("Red") != "Lin" || tags.Get("Board") != "2" {
		t.Errorf("the tags are %v", tags)
	}
	if _, err := table.OpenRoom(&opts); !errors.Is(err, fs.ErrExist) {
		t.Errorf("over existing records: %v", err)
	}

	// At first the right board is the only one in view.
	opts.File = record.FileOptions{Resume: true}
	h = openHall(t, opts)
	h.film(nil, right)
	right.Play("g6g5")
	for range 3 {
		h.film(left, right)
	}
	left.Play("h9g7")
	h.film(left, right)
	h.hasRecords(dir, map[string]string{"round-1.pgn": "h2e2 h9g7", "round-2.pgn": "c3c4 g6g5"})
}

func TestHiddenBoardIsNotTakenForItsNeighbour(t *testing.T) {
	left, right, dir := newScene(), newScene(), t.TempDir()
	h := openHall(t, table.Options{Output: dir})
	h.film(left, right)
	h.film(nil, right)
	right.Play("c3c4")
	h.film(nil, right)
	h.film(left, right)
	left.Play("h2e2")
	h.film(left, right)
	h.hasRecords(dir, map[string]string{"board-1/game-001.pgn": "h2e2", "board-2/game-001.pgn": "c3c4"})
}
