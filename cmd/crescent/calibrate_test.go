package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi/vision"
)

// enterRigFolder goes to a folder with photos/1.jpg of a bare table, 2.jpg of the start position and 3.jpg after h2e2.
func enterRigFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	s := scene.Random(4, &scene.Options{Cell: 36})
	bare := s.Clone()
	bare.Board.Pattern, bare.Pieces = scene.NoBoard, nil
	moved := s.Clone()
	moved.Play("h2e2")
	if err := os.Mkdir("photos", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, s := range map[string]*scene.Scene{"1.jpg": bare, "2.jpg": s, "3.jpg": moved} {
		if err := os.WriteFile(filepath.Join("photos", name), s.JPEG(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCalibrateAndRig(t *testing.T) {
	enterRigFolder(t)
	const (
		calibrate = "calibrate photos/2.jpg "
		touches   = " --touch a0=0,0 i0=320,0 --touch a9=0,360"
	)
	// The calls run in order, and each must print the words.
	for _, tt := range []struct {
		args, words string
		status      int
	}{
		{calibrate + "-o a.rig --pitch 40,40,40 --piece-height 12" + touches, "32 learned", 0},
		{"locate photos/3.jpg --rig a.rig", "corners", 0},
		{"read photos/3.jpg --rig a.rig --json", `"height_mm":12`, 0},
		{"move photos/2.jpg photos/3.jpg --rig a.rig --fen auto", "h2e2", 0},
		{"record photos --rig a.rig", "h2e2", 0},
		{"play photos --rig a.rig --depth 1", "mm; arm", 0},
		{"record photos/1.jpg --rig a.rig", "no game was seen: the board is not in view", 1},
		{"locate photos/1.jpg --rig a.rig", "no xiangqi board", 1},
		{"read photos/3.jpg --rig photos/2.jpg", "--rig: photos/2.jpg: not a rig file", 1},
		{"record photos --rig missing.rig", "missing.rig", 1},
		{"play photos --rig a.rig --pitch 30", "calibrate again", 2},

		{calibrate + "-o a.rig", "--force", 1},
		{calibrate + "-o a.rig --rig a.rig", "touches fit", 0},
		{calibrate + "-o a.rig --rig a.rig --pitch 30", "new --touch", 2},
		{calibrate + "-o b.rig --pitch 40,50" + touches, "stretch the board", 0},
		{calibrate + "-o b.rig --force --pitch 40" + touches + " i9=320,390", "disagree", 0},
		{calibrate + "-o d.rig --rig a.rig --tray -60,0:-60,360:10", "10 places", 0},
		{calibrate + "-o d.rig --rig d.rig", "10 places", 0},
		{calibrate + "-o c.rig --rig a.rig --tray -60,0:-60,360:20", "less than a piece apart", 2},
		{calibrate + "-o c.rig --pitch 40 --tray -60,0", "their number", 2},
		{calibrate + "-o c.rig --pitch 40 --touch a0=0,0,1 i0=320,0 a9=0,360", "height", 2},
		{calibrate + "-o c.rig --pitch 40 --distortion -0.3,0,0,0", "--intrinsics", 2},
		{calibrate + "-o c.rig --pitch 40,40,60", "too poor", 1},
		{calibrate, "output", 2},
		{calibrate + "-o c.rig" + touches, "needs --pitch", 2},
		{calibrate + "-o c.rig --pitch 40 --touch a0=0,0", "three", 2},
		{calibrate + "-o c.rig --pitch 40 --touch a0=0,0 b0=1,0 c0=2,0", "line", 2},
		{calibrate + "-o c.rig --pitch 40 --touch a0=0,0 a0=1,1", "twice", 2},
		{calibrate + "-o c.rig --pitch 40 --touch z0=0,0", "z0", 2},
		{calibrate + "-o c.rig --fen auto", "auto", 2},
		{calibrate + "-o nowhere/c.rig", "nowhere", 1},
		{"calibrate photos/3.jpg -o c.rig", "e2", 1},
	} {
		if stdout, stderr, status := call(t, "", strings.Fields(tt.args)...); status != tt.status || !strings.Contains(stdout+stderr, tt.words) {
			t.Errorf("%s: status %d, want %d and %q:\n%s%s", tt.args, status, tt.status, tt.words, stdout, stderr)
		}
	}
	if _, err := os.Stat("c.rig"); err == nil {
		t.Error("a failed call left a rig")
	}

	var rig vision.Rig
	stdout, _, _ := call(t, "", strings.Fields(calibrate+"-o c.rig --rig a.rig --json")...)
	if err := json.Unmarshal([]byte(stdout), &rig); err != nil || rig.Arm.IsZero() || rig.Size.PieceHeight != 12 || strings.Count(stdout, "\n") != 1 {
		t.Errorf("--json: %+v, %v", rig, err)
	}
}
