package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/crescent/crescent/internal/lab/scene"
)

func TestReadMillimetres(t *testing.T) {
	s := scene.Stark()
	s.Board.Millimetres = 40
	black := &s.Set.Looks[1] // without a ring, its top does not show apart from its side
	black.Ring, black.RingWidth, black.RingInk = 0.85, 0.05, black.Ink
	photo, depth, k := savePicture(t, "photo.bmp", s.Render()), savePicture(t, "depth.png", s.Depth(0.5, 0.1)), s.Camera.Intrinsics()
	read := func(flags ...string) (string, string, int) {
		return call(t, "", append([]string{"read", photo, "--corners", formatCorners(s.Corners())}, flags...)...)
	}
	pitch := fmt.Sprintf("--pitch=40,%g,%g", 40*s.Board.RankPitch, 40*s.Board.River)

	out, errs, _ := read(pitch, "--json", "--depth", depth, "--intrinsics", fmt.Sprintf("%g,%g,%g,%g", k[0], k[1], k[2], k[3]))
	var got readingJSON
	if err := json.Unmarshal([]byte(out), &got); err != nil || len(got.Pieces) != 32 || errs != "" {
		t.Fatalf("%v\n%s%s", err, out, errs)
	}
	for _, p := range got.Pieces {
		want := s.Millimetres(s.Label(s.At(p.Square)).Centre)
		if math.Hypot(p.MM[0]-want.X, p.MM[1]-want.Y) > 1 || math.Abs(*p.Height-40*s.Set.Height) > 1 {
			t.Errorf("%v: got %v, height %v; want %.2f", p.Square, *p.MM, *p.Height, want)
		}
	}
	if out, errs, _ := read(pitch, "--json"); !strings.Contains(out, `"mm"`) || strings.Contains(out, "height_mm") || !strings.Contains(errs, "usual height") {
		t.Errorf("with no height:\n%s%s", out, errs)
	}
	if out, _, _ := read(pitch, "--piece-height", "8"); !strings.Contains(out, "x mm") || strings.Count(out, " 8.0\n") != 32 {
		t.Errorf("as text:\n%s", out)
	}

	for _, c := range []struct {
		flags  []string
		status int
		want   string
	}{
		{[]string{"--pitch", "40,0"}, 2, "not positive"},
		{[]string{pitch, "--intrinsics", "1,2,3"}, 2, "4 numbers"},
		{[]string{"--depth", depth}, 2, "need --pitch"},
		{[]string{"--piece-height", "9"}, 2, "needs --pitch"},
		{[]string{pitch, "--depth", photo}, 1, "16-bit"},
		{[]string{pitch, "--depth", "none.png"}, 1, "none.png"},
	} {
		if out, errs, status := read(c.flags...); status != c.status || out != "" || !strings.Contains(errs, c.want) {
			t.Errorf("%v: status %d, message %q", c.flags, status, errs)
		}
	}
}
