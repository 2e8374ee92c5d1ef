package main

import (
	"encoding/json"
	"image"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/crescent/crescent/internal/lab/scene"
)

func TestLocateCommand(t *testing.T) {
	dir := t.TempDir()
	s := scene.Random(1, &scene.Options{Cell: 30})
	photo, blank := filepath.Join(dir, "photo.jpg"), filepath.Join(dir, "blank.png")
	for path, img := range map[string]image.Image{photo: s.Render(), blank: image.NewGray(image.Rect(0, 0, 99, 99))} {
		if err := imaging.Save(img, path); err != nil {
			t.Fatal(err)
		}
	}

	// What it prints for people goes back in as --corners.
	stdout, stderr, status := call(t, "", "locate", photo, "--debug", filepath.Join(dir, "stages"))
	if status != 0 {
		t.Fatalf("status %d: %s", status, stderr)
	}
	if pictures, _ := filepath.Glob(filepath.Join(dir, "stages", "*.png")); len(pictures) < 3 {
		t.Errorf("debug pictures: %v", pictures)
	}
	stdout, _, _ = call(t, "", "locate", "--json", "--corners", strings.Fields(stdout)[1], photo)
	var got struct{ Corners [4][2]float64 }
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatal(err)
	}
	for i, want := range s.Corners() {
		if c := got.Corners[i]; math.Hypot(c[0]-want.X, c[1]-want.Y) > 1 {
			t.Errorf("corner %d is %v, want %.1f", i, c, want)
		}
	}

	for _, c := range []struct {
		status  int
		message string
		args    []string
	}{
		{1, "no xiangqi board", []string{blank}},
		{1, "absent.jpg", []string{filepath.Join(dir, "absent.jpg")}},
		{1, "--debug", []string{photo, "--debug", blank}},
		{2, "want 8 numbers", []string{photo, "--corners", "1,2,3"}},
		{2, "not a finite number", []string{photo, "--corners", "0,9,9,9,9,0,0,NaN"}},
		{2, "cross", []string{photo, "--corners", "0,9,9,9,0,0,9,0"}},
		{2, "in a line", []string{photo, "--corners", "0,0,1,1,2,2,3,3"}},
		{2, "want 2 numbers", []string{photo, "--near", "5"}},
		{2, "near", []string{photo, "--near", "5,5", "--corners", "0,9,9,9,9,0,0,0"}},
		{2, "--fen", []string{photo, "--fen", "9/9"}},
		{0, "mirrored", []string{blank, "--corners", "90,90,0,90,0,0,90,0"}},
	} {
		_, stderr, status := call(t, "", append([]string{"locate"}, c.args...)...)
		if status != c.status || !strings.Contains(stderr, c.message) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%v: status %d, message %q", c.args, status, stderr)
		}
	}
}
