package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

func TestRead(t *testing.T) {
	const (
		start, photo = "../../testdata/before.jpg", "../../testdata/after.jpg"
		fen          = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR w"
	)
	stages := t.TempDir()
	stdout, stderr, status := call(t, "", "read", photo, "--debug", stages)
	if status != 0 || !strings.Contains(stdout, fen) || strings.Contains(stdout, "unsure") {
		t.Errorf("status %d, output %q, message %q", status, stdout, stderr)
	}
	if drawn, _ := filepath.Glob(filepath.Join(stages, "*-reading.png")); len(drawn) != 1 {
		entries, _ := os.ReadDir(stages)
		t.Errorf("--debug wrote %v", entries)
	}

	stdout, stderr, _ = call(t, "", "read", "--json", photo, "--learn", start)
	var got readingJSON
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatalf("%v; message %q", err, stderr)
	}
	if !strings.HasPrefix(got.FEN, fen) || len(got.Pieces) != 32 || got.Pieces[0].Confidence < 0.9 || got.Invalid != "" {
		t.Errorf("with --learn: %s", stdout)
	}

	if _, stderr, status = call(t, "", "read", start, "--learn", photo); status != 1 || !strings.Contains(stderr, "after.jpg") || !strings.Contains(stderr, "e2") {
		t.Errorf("learning from the wrong position: status %d, message %q", status, stderr)
	}
}

func TestReadMarksWhatItCannotSee(t *testing.T) {
	s := scene.Random(7, &scene.Options{Cell: 36, Upright: true})
	s.Superimpose(scene.PlayButton, s.Board.At(scene.Point(xiangqi.SquareAt(7, 2))))
	photo := filepath.Join(t.TempDir(), "mirrored.png")
	if err := imaging.Save(imaging.FlipH(s.Render()), photo); err != nil {
		t.Fatal(err)
	}

	stdout, stderr, _ := call(t, "", "read", photo)
	if !regexp.MustCompile(`(?m)^2  \. 炮 .* \.\?.\.\??$`).MatchString(stdout) || !strings.Contains(stdout, "cannot see") || !strings.Contains(stderr, "mirrored") {
		t.Errorf("output %s, message %q", stdout, stderr)
	}
	stdout, _, _ = call(t, "", "read", photo, "--json")
	var got readingJSON
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatal(err)
	}
	if h2 := xiangqi.SquareAt(7, 2); !got.Mirrored || !slices.Contains(got.Doubtful, h2) || got.Confidence[h2] > 0.9 || len(got.Confidence) != xiangqi.NumSquares {
		t.Errorf("output %s", stdout)
	}
}

func TestReadSeveralBoards(t *testing.T) {
	const page = "../../testdata/four-diagrams.png"
	want := []string{
		"4rk3/3P5/4bP3/9/9/8P/9/1p2p2C1/3p1p3/4K1RR1", "4kabr1/4a2c1/2n1b1n2/3Rp1C1p/2C6/5rP2/1pP1P3P/8B/9/1cBAKA1R1",
		"3k1a3/4a1N2/9/9/9/4p4/9/rC5R1/3p5/4K4", "2bak4/4a4/4b1R2/9/2n3N2/9/9/4C4/3r1c3/4K4",
	}
	stdout, stderr, _ := call(t, "", "read", page, "--all", "--json")
	var got []string
	for line := range strings.Lines(stdout) {
		var reading readingJSON
		if err := json.Unmarshal([]byte(line), &reading); err != nil || len(reading.Doubtful) > 0 {
			t.Fatalf("%v: %s", err, line)
		}
		got = append(got, strings.Fields(reading.FEN)[0])
	}
	if !slices.Equal(got, want) || stderr != "" {
		t.Errorf("read %q; message %q", got, stderr)
	}

	if _, stderr, _ = call(t, "", "read", page); !strings.Contains(stderr, "4 boards") {
		t.Errorf("without --all: message %q", stderr)
	}
	if stdout, stderr, _ = call(t, "", "read", page, "--near", "800,950"); !strings.Contains(stdout, want[3]) || stderr != "" {
		t.Errorf("with --near: output %q, message %q", stdout, stderr)
	}
}
