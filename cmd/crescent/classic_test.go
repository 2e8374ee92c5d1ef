package main

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/crescent/crescent/internal/lab/scene"
)

// savePicture writes img to a temporary file, in the format of the name's extension.
func savePicture(t *testing.T, name string, img image.Image) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := imaging.Save(img, path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestMoveClassic(t *testing.T) {
	s := scene.Stark()
	before := savePicture(t, "before.bmp", s.Render())
	s.Play("e3e4")
	args := []string{"move", before, savePicture(t, "after.bmp", s.Render()), "--corners", formatCorners(s.Corners())}
	stages := t.TempDir()
	for flags, want := range map[string]string{
		"--debug " + stages:              "e3e4",
		"--gain 0.5 --low 100":           "e3e4",
		"--close 0":                      "unchanged", // the lines of the board cut the rings
		"--channel red":                  "unchanged",
		"--tall 2x70":                    "unchanged",
		"--wide 9x1 --parallel --area 0": "e3e4",
	} {
		if out, errs, status := call(t, "", append(args, strings.Fields("--method classic "+flags)...)...); status != 0 || !strings.Contains(out, want) {
			t.Errorf("%s: status %d, want %s in\n%s%s", flags, status, want, out, errs)
		}
	}
	if files, err := os.ReadDir(stages); err != nil || len(files) < 10 {
		t.Errorf("--debug wrote %d pictures, %v", len(files), err)
	}
	for flags, want := range map[string]string{
		"--method modern": "modern", "--gain 2": "needs --method classic", "--method classic --low 0": "--low", "--method classic --high 9": "above the greatest",
		"--method classic --tall 20": "2x20", "--method classic --channel pink": "pink", "--method classic --close -1": "--close", "--method classic --gain -1": "gain",
	} {
		if _, errs, status := call(t, "", append(args, strings.Fields(flags)...)...); status != 2 || !strings.Contains(errs, want) {
			t.Errorf("%s: status %d, message %q", flags, status, errs)
		}
	}
}
