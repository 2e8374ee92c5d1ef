package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi/record"
)

// typeGame plays lines in the terminal, and returns the names of the events and the last of them.
func typeGame(t *testing.T, lines string, args ...string) (names string, end playEvent) {
	t.Helper()
	stdout, stderr, status := call(t, lines, append([]string{"play", "--depth", "2", "--json"}, args...)...)
	if status != 0 {
		t.Fatalf("status %d: %s", status, stderr)
	}
	for line := range strings.Lines(stdout) {
		end = playEvent{}
		if err := json.Unmarshal([]byte(line), &end); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		names += " " + end.Event
	}
	return names[1:], end
}

func TestPlayInTerminal(t *testing.T) {
	const mateInOne = "3k5/9/9/9/9/9/9/9/R8/4K4 w"
	for _, tt := range []struct {
		lines, flag, value string
		want               string
		plies              int
	}{
		{"炮二平五\nH2+3\r\n\n a0a1 \n", "--side", "red", "start move reply move move reply move move reply move end", 6},
		{"hint\nh2e2\nundo\nundo\n", "--side", "red", "start hint move reply move takeback takeback refused end", 0},
		{"undo\nh9g7\nundo\nquit\nh9g7\n", "--side", "black", "start reply move refused move reply move takeback takeback end", 1},
		{"juggle\na0a9\nh9g7\nhelp\nboard\nmoves\nsave\n", "--side", "red", "start refused refused refused refused end", 0},
		{"resign\nh2e2\nhint\n", "--side", "red", "start game_over refused refused end", 0},
		{"a1d1\ne0e1\nundo\nhint\n", "--fen", mateInOne, "start move game_over refused takeback hint end", 0},
	} {
		if got, end := typeGame(t, tt.lines, tt.flag, tt.value); got != tt.want || len(end.Moves) != tt.plies {
			t.Errorf("%q: %s with %v, want %s with %d plies", tt.lines, got, end.Moves, tt.want, tt.plies)
		}
	}

	stdout, _, _ := call(t, "", "play", "--side", "black", "--notation", "wxf", "--fen", "3k5/9/9/9/9/9/9/9/3R5/4K4 b")
	for _, want := range []string{"0  .  .  .  .  K  .  .  .  .\n1  .  .  .  .  .  R", "   i  h  g", "Game over: red wins by checkmate."} {
		if !strings.Contains(stdout, want) {
			t.Errorf("no %q in\n%s", want, stdout)
		}
	}
}

func TestPlaySavesAndResumes(t *testing.T) {
	dir := t.TempDir()
	path, other := filepath.Join(dir, "my game.pgn"), filepath.Join(dir, "other")
	if err := os.WriteFile(other, []byte("precious"), 0o600); err != nil {
		t.Fatal(err)
	}
	typeGame(t, "h2e2\nsave "+other+"\nsave "+path+"\nh0g2\n", "--tag", "Red=Lin")
	if kept, _ := os.ReadFile(other); string(kept) != "precious" {
		t.Errorf("save overwrote a file with %q", kept)
	}
	if _, stderr, status := call(t, "", "play", "-o", path); status != 1 || !strings.Contains(stderr, "--resume") {
		t.Errorf("an existing file: status %d, %s", status, stderr)
	}
	typeGame(t, "a0a1\nresign\n", "-o", path, "--resume")
	games, err := record.Load(path, nil)
	if err != nil || len(games) != 1 || len(games[0].Plies) != 6 || games[0].Result != record.BlackWins || games[0].Tags.Get("Red") != "Lin" {
		t.Errorf("saved %+v, %v", games, err)
	}
}

func TestPlayEndsOnInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	keyboard, fingers := io.Pipe()
	go func() {
		_, _ = io.WriteString(fingers, "\n") // returns once play is reading
		interrupt()
	}()
	if status := run(ctx, []string{"play"}, keyboard, io.Discard, io.Discard); status != 0 {
		t.Errorf("status %d", status)
	}
	_ = fingers.Close()
}

func TestPlayAgainstFairyStockfish(t *testing.T) {
	path, err := exec.LookPath("fairy-stockfish")
	if err != nil {
		if path, err = exec.LookPath("/usr/games/fairy-stockfish"); err != nil {
			t.Skip("fairy-stockfish is not installed")
		}
	}
	if got, _ := typeGame(t, "h2e2\nhint\n", "--engine", path, "--option", "Threads=1"); got != "start move reply move hint end" {
		t.Error(got)
	}
}

func TestPlayRefuses(t *testing.T) {
	for _, tt := range []struct {
		args, words string
		status      int
	}{
		{"--side green", "green", 2},
		{"--level 0", "--level", 2},
		{"--time 0s", "--time", 2},
		{"--depth -1", "--depth", 2},
		{"--option Hash=1", "needs --engine", 2},
		{"--engine x --level 2", "built-in", 2},
		{"--engine x --option Hash", "NAME=VALUE", 2},
		{"--fen auto", "SOURCE", 2},
		{"--live", "SOURCE", 2},
		{"photos --piece-height 12", "--pitch", 2},
		{"--engine ./no-such-engine", "no-such-engine", 1},
		{"no-such-video", "no-such-video", 1},
	} {
		_, stderr, status := call(t, "", strings.Fields("play "+tt.args)...)
		if status != tt.status || !strings.Contains(stderr, tt.words) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s: status %d, %q", tt.args, status, stderr)
		}
	}
}

func TestPlayRefusesAVeryLongLine(t *testing.T) {
	stdout, stderr, status := call(t, "c3c4"+strings.Repeat(" ", 1<<20)+"x\nh2e2", "play", "--depth", "1")
	if status != 0 || !strings.Contains(stderr, "longer than") || !strings.Contains(stdout, "1. red   h2e2") || len(stderr) > 200 {
		t.Errorf("status %d, %.300s\n%s", status, stderr, stdout)
	}
}

func TestPlayAddsNoEmptyGame(t *testing.T) {
	const finished = "1. h2e2 1-0\n"
	path := filepath.Join(t.TempDir(), "games.pgn")
	if err := os.WriteFile(path, []byte(finished), 0o600); err != nil {
		t.Fatal(err)
	}
	_, stderr, _ := call(t, "quit\n", "play", "-o", path, "--resume")
	if data, _ := os.ReadFile(path); string(data) != finished {
		t.Errorf("%s%s", stderr, data)
	}
}
