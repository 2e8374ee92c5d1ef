package main

import (
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// camera serves the photos as an MJPEG stream at 20 frames a second, and then the last of them for ever.
func camera(t *testing.T, photos ...[]byte) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		parts := multipart.NewWriter(w)
		w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary="+parts.Boundary())
		for i := 0; r.Context().Err() == nil; i++ {
			if part, err := parts.CreatePart(textproto.MIMEHeader{"Content-Type": {"image/jpeg"}}); err == nil {
				_, _ = part.Write(photos[min(i, len(photos)-1)])
			}
			_ = http.NewResponseController(w).Flush()
			time.Sleep(50 * time.Millisecond)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// answers returns the command and the code of each done or refused event.
func answers(t *testing.T, stdout string) (list []string) {
	for line := range strings.Lines(stdout) {
		var e struct{ Event, Command, Code string }
		if err := json.Unmarshal([]byte(line), &e); err != nil || e.Code == "" {
			t.Fatalf("%s: %v", line, err)
		} else if e.Event == "done" || e.Event == "refused" {
			list = append(list, e.Command+":"+e.Code)
		}
	}
	return list
}

func TestEachLineOfInputGetsOneAnswerAndItsEndEndsNothing(t *testing.T) {
	photos, corners := gamePhotos("h2e2")
	pgn := filepath.Join(t.TempDir(), "game.pgn")
	input := "tag Red 林\r\n\n" + strings.Repeat("x", 1<<20) + "\njuggle\n" + `{"command":"tag","name":"Black","value":"Chen"}` + "\nstate"
	stdout, stderr, status := call(t, input, "record", photoFolder(t, photos...), corners, "-o", pgn, "--json")
	want := []string{"tag:done", ":bad_command", "juggle:unknown_command", "tag:done", "state:done"}
	if got := answers(t, stdout); status != 0 || !slices.Equal(got, want) {
		t.Fatalf("status %d, answers %q: %s", status, got, stderr)
	}
	if g := recordedGame(t, pgn); len(g.Plies) != 1 || g.Tags.Get("Red") != "林" || g.Tags.Get("Black") != "Chen" {
		t.Errorf("saved %+v", g)
	}
}

func TestCommandsSteerALiveRecordingAndQuitEndsIt(t *testing.T) {
	photos, corners := gamePhotos()
	stdin, keyboard := io.Pipe()
	t.Cleanup(func() { _ = keyboard.Close() })
	var stdout strings.Builder
	status := run(t.Context(), []string{"record", camera(t, photos...), corners, "--json"}, stdin, lineWatcher(func(line string) {
		if stdout.WriteString(line); strings.Contains(line, `"event":"start"`) {
			go func() { _, _ = io.WriteString(keyboard, "move h2e2\nresult 1-0\nquit\n") }()
		}
	}), io.Discard)
	_, end, _ := strings.Cut(stdout.String(), `{"event":"end"`)
	if got := answers(t, stdout.String()); status != 0 || len(got) != 3 || !strings.Contains(end, `"moves":["h2e2"]`) || !strings.Contains(end, `"result":"1-0"`) {
		t.Errorf("status %d\n%s", status, &stdout)
	}
}

func TestFramesOnStandardInputAreNoCommands(t *testing.T) {
	photos, corners := gamePhotos("h2e2")
	path := writePicture(t, "film.mjpeg", slices.Concat(photos...))
	stdin, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stdin.Close() })
	var stdout strings.Builder
	// The source is the file that is also standard input, as /dev/stdin is.
	if status := run(t.Context(), []string{"record", path, corners, "--photos", "--json"}, stdin, &stdout, io.Discard); status != 0 || answers(t, stdout.String()) != nil {
		t.Errorf("status %d\n%.500s", status, &stdout)
	}
}

func TestQuitBeforeAnyGameStillEnds(t *testing.T) {
	photos, _ := gamePhotos()
	pgn := filepath.Join(t.TempDir(), "game.pgn")
	stdout, stderr, status := call(t, "quit\n", "record", photoFolder(t, photos...), "--fen", "auto", "-o", pgn, "--json")
	if _, err := os.Stat(pgn); status != 0 || err == nil || !strings.Contains(stdout, `"event":"end"`) || !strings.Contains(stdout, `"started":false`) {
		t.Errorf("status %d, file: %v\n%s%s", status, err, stdout, stderr)
	}
}
