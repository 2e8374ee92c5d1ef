package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
