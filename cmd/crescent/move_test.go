package main

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
)

const (
	sampleBefore = "../../testdata/before.jpg"
	sampleAfter  = "../../testdata/after.jpg"
)

func TestMoveText(t *testing.T) {
	dir := t.TempDir()
	stdout, stderr, status := call(t, "", "move", sampleBefore, sampleAfter, "--debug", dir)
	if status != 0 || !strings.Contains(stdout, "炮二平五  C2.5  h2e2") {
		t.Errorf("status %d, output %q, errors %q", status, stdout, stderr)
	}
	if steps, _ := filepath.Glob(filepath.Join(dir, "*-step?-*.png")); len(steps) != 9 {
		t.Errorf("pictures of the steps: %v", steps)
	}
}

func TestMoveJSON(t *testing.T) {
	const (
		start  = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR"
		played = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR"
	)
	for _, c := range []struct {
		args                []string
		outcome, moves, fen string
	}{
		{[]string{sampleBefore, sampleAfter}, "moved", `["h2e2"]`, played + " b"},
		{[]string{sampleBefore, sampleBefore}, "unchanged", `[]`, start + " w"},
		{[]string{"--fen", start + " b", sampleBefore, sampleAfter}, "illegal", `["h2e2"]`, played + " b"},
		{[]string{"--fen", start + " b", "--casual", sampleBefore, sampleAfter}, "moved", `["h2e2"]`, played + " b"},
		{[]string{"--fen", "auto", sampleAfter, sampleBefore}, "moved", `["e2h2"]`, start + " b"},
	} {
		stdout, stderr, status := call(t, "", append([]string{"move", "--json"}, c.args...)...)
		var got struct {
			Outcome, FEN string
			Moves        json.RawMessage
			Confidence   float64
		}
		if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 0 {
			t.Fatalf("%v: status %d, %v, %s", c.args, status, err, stderr)
		}
		if got.Outcome != c.outcome || string(got.Moves) != c.moves || !strings.HasPrefix(got.FEN, c.fen) || got.Confidence < 0.85 {
			t.Errorf("%v: %s", c.args, stdout)
		}
	}
}

func TestMoveDoubtsWhatItWasGiven(t *testing.T) {
	for flag, cause := range map[string]string{
		"--corners=5000,5900,5800,5900,5800,5000,5000,5000": "outside",
		"--corners=0,9,8,9,8,0,0,0":                         "pixels for a cell",
		"--corners=10,200,170,200,170,20,10,20":             "no board's lines",
		"--fen=4k4/9/9/9/9/9/9/9/9/3K5":                     "does not show the given position at h2",
	} {
		if stdout, stderr, _ := call(t, "", "move", sampleBefore, sampleAfter, flag); !strings.Contains(stdout+stderr, cause) {
			t.Errorf("%s: output %q, message %q; want %q", flag, stdout, stderr, cause)
		}
	}
}

func TestMoveNamesTheCauseOfAFailure(t *testing.T) {
	dir := t.TempDir()
	whole, err := os.ReadFile(sampleAfter)
	if err != nil {
		t.Fatal(err)
	}
	file := func(name string, data []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	small := filepath.Join(dir, "small.png")
	if err := imaging.Save(imaging.New(64, 48, image.White), small); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args   []string
		status int
		cause  string
	}{
		{[]string{filepath.Join(dir, "absent.jpg")}, 1, "absent.jpg"},
		{[]string{file("a.jpg", nil)}, 1, "empty"},
		{[]string{file("b.jpg", whole[:len(whole)/2])}, 1, "cut off"},
		{[]string{file("c.jpg", []byte("some words, and no picture"))}, 1, "not a"},
		{[]string{small}, 1, "64×48"},
		{[]string{small, "--method", "classic"}, 1, "64×48"},
		{[]string{sampleAfter, "--fen", "rnbakabnr/9"}, 2, "ranks"},
		{[]string{sampleAfter, "--corners", "0,0,90,90,90,0,0,90"}, 2, "cross"},
		{[]string{sampleAfter, "--corners", "0,0,10,10,20,20,30,30"}, 2, "line"},
		{nil, 2, "move BEFORE AFTER"},
	} {
		stdout, stderr, status := call(t, "", append([]string{"move", sampleBefore}, c.args...)...)
		if status != c.status || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.cause) {
			t.Errorf("%v: status %d, output %q, message %q; want %d and %q", c.args, status, stdout, stderr, c.status, c.cause)
		}
	}
}
