package vision_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func extracted(t *testing.T, board vision.Board, pos xiangqi.Position, before, after image.Image) (r vision.Result, summary string) {
	t.Helper()
	r, err := vision.Extract(board, pos, before, after, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r, fmt.Sprint(r.Outcome, r.Moves)
}

func shifted(t *testing.T, corners [4]r2.Vec, by r2.Vec) vision.Board {
	t.Helper()
	for i := range corners {
		corners[i] = r2.Add(corners[i], by)
	}
	board, err := vision.NewBoard(corners)
	if err != nil {
		t.Fatal(err)
	}
	return board
}

func TestExtractFindsTheBoardNearStaleCorners(t *testing.T) {
	s := scene.Random(4, nil)
	before := s.Render()
	s.Play("h2e2")
	after := s.Render()
	for _, cells := range []float64{0.6, 1} {
		board := shifted(t, s.Corners(), r2.Scale(cells, r2.Sub(s.Pixel(point("e2")), s.Pixel(point("d2")))))
		if r, got := extracted(t, board, xiangqi.Start(), before, after); got != "moved [h2e2]" || r2.Norm(r2.Sub(r.Board.Corners()[0], s.Corners()[0])) > 3 {
			t.Errorf("%v cells off: got %s (%s) with a0 at %v", cells, got, r.Reason, r.Board.Corners()[0])
		}
	}
}

func TestExtractChecksThePosition(t *testing.T) {
	s := scene.Random(5, nil)
	board, start := fitted(t, s)
	s.Play("h2e2")
	first := s.Render()
	s.Play("h9g7", "h0g2", "i9h9")
	fourth := s.Render()
	s.Play("e3e4")
	fifth := s.Render()
	lacking := xiangqi.Start().Placement()
	lacking[point("a6")] = xiangqi.NoPiece
	for _, c := range []struct {
		name          string
		pos           xiangqi.Position
		before, after image.Image
		want, reason  string
		contradicted  string
	}{
		{"wrong order", xiangqi.Start(), first, start, "unclear []", "wrong order", "[e2 h2]"},
		{"forgotten", xiangqi.Start(), fourth, fifth, "unclear []", "does not show the given position", "[h0 e2 g2 h2 g7 i9]"},
		{"forgotten, and no move", xiangqi.Start(), fourth, fourth, "unchanged []", "", "[h0 e2 g2 h2 g7 i9]"},
		{"one piece left out", xiangqi.NewPosition(lacking, xiangqi.Red), start, first, "moved [h2e2]", "", "[a6]"},
	} {
		r, got := extracted(t, board, c.pos, c.before, c.after)
		if got != c.want || !strings.Contains(r.Reason, c.reason) || fmt.Sprintf("%v", r.Contradicted) != c.contradicted {
			t.Errorf("%s: got %s (%s), contradicted at %v", c.name, got, r.Reason, r.Contradicted)
		}
	}
}

func TestExtractTakesNoCapForAPiece(t *testing.T) {
	s := scene.Random(6, &scene.Options{MaxTilt: -1})
	board, before := fitted(t, s)
	s.Take(point("h2"))
	for _, at := range []string{"e2", "h9"} {
		for _, c := range []color.RGBA{{200, 40, 40, 255}, {235, 235, 235, 255}, {215, 180, 130, 255}} {
			after := s.Render()
			paint.Disc(after, s.Pixel(point(at)), 0.35*board.Lattice().CellSize(), c)
			if r, got := extracted(t, board, xiangqi.Start(), before, after); r.Moves != nil || r.Outcome == vision.Unchanged {
				t.Errorf("a cap of %v on %s: got %s", c, at, got)
			}
		}
	}
}

func TestExtractWithOnePhotoOutOfFocus(t *testing.T) {
	s := scene.Random(6, &scene.Options{MaxTilt: -1})
	board, before := fitted(t, s)
	cell := board.Lattice().CellSize()
	expect := func(name string, after image.Image, want ...string) {
		if r, got := extracted(t, board, xiangqi.Start(), before, imaging.Blur(after, cell/10)); !slices.Contains(want, got) {
			t.Errorf("%s: got %s (%s)", name, got, r.Reason)
		}
	}
	expect("no move", s.Render(), "unchanged []")
	s.Play("h2e2")
	expect("a move", s.Render(), "moved [h2e2]")
	s.Take(point("e2"))
	expect("a lifted piece", s.Render(), "unclear []")
	capped := s.Render()
	paint.Disc(capped, s.Pixel(point("e2")), 0.4*cell, color.RGBA{215, 180, 130, 255})
	expect("a cap", capped, "unclear []", "occluded []")
}

func TestExtractSaysWhatItDidNotSee(t *testing.T) {
	s := scene.Random(1, &scene.Options{Upright: true, MaxTilt: -1})
	board, before := fitted(t, s)
	rank := func(name string) image.Rectangle { // the picture down to just above a point
		return image.Rect(0, 0, before.Bounds().Dx(), int(s.Pixel(point(name)).Y-board.Lattice().CellSize()/2))
	}
	s.Play("e3e4")
	r, got := extracted(t, board, xiangqi.Start(), before, s.Render().SubImage(rank("e0")))
	if got != "moved [e3e4]" || !slices.Contains(r.Unseen, point("e0")) || slices.Contains(r.Unseen, point("e2")) {
		t.Errorf("got %s (%s), with %v unseen", got, r.Reason, r.Unseen)
	}
	s.Play("e4e3", "h2e2")
	if r, got := extracted(t, board, xiangqi.Start(), before, s.Render().SubImage(rank("e2"))); got != "unclear []" || !strings.Contains(r.Reason, "outside the picture") {
		t.Errorf("a move out of sight: got %s (%s)", got, r.Reason)
	}
}

func TestExtractFarFromTheOrigin(t *testing.T) {
	const far = 1 << 22
	s := scene.Random(7, nil)
	render := func() *image.RGBA {
		img := s.Render()
		img.Rect = img.Rect.Add(image.Pt(far, far))
		return img
	}
	before := render()
	s.Play("h2e2")
	found, err := vision.Locate(before, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, board := range []vision.Board{found, shifted(t, s.Corners(), r2.Vec{X: far, Y: far})} {
		if r, got := extracted(t, board, xiangqi.Start(), before, render()); got != "moved [h2e2]" {
			t.Errorf("got %s (%s)", got, r.Reason)
		}
	}
}

func TestExtractAndTrackerAgreeOnAPieceOnItsOwn(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	board, before := fitted(t, s.Scene)
	s.photo("a0b0")
	s.expect("unclear")
	if r, got := extracted(t, board, xiangqi.Start(), before, s.Render()); got != "unclear []" {
		t.Errorf("got %s (%s)", got, r.Reason)
	}
}
