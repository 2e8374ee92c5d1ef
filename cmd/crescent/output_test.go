package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutputThatIsAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	const content = "1. h2e2 *\n"
	input := filepath.Join("in", "a.png")
	if err := errors.Join(os.Mkdir("in", 0o700), os.WriteFile(input, []byte(content), 0o600), os.Link(input, "hard")); err != nil {
		t.Fatal(err)
	}
	lines := []string{
		"convert hard -o in/a.png", "convert in/*.png -o hard", "convert - -o hard <", "convert hard >", "convert - < >",
		"record hard -o in/a.png --force", "record in -o hard --force", "record - -o hard --force <", "record x.mp4 --rig hard -o hard --force",
		"record x.mp4 -o hard --resume >", "play --book hard -o hard --force", "play -o hard --force <",
		"calibrate hard -o hard", "analyze hard -o hard", "move hard hard >", "read hard >", "engine --book hard >",
	}
	if os.Symlink(input, "soft") == nil {
		lines = append(lines, "convert soft -o hard", "record hard -o soft --force")
	}
	for _, line := range lines {
		file, err := os.OpenFile(input, os.O_RDWR|os.O_APPEND, 0)
		if err != nil {
			t.Fatal(err)
		}
		stdin, stdout, stderr := io.Reader(strings.NewReader("")), io.Discard, new(strings.Builder)
		if strings.Contains(line, "<") {
			stdin = file
		}
		if strings.Contains(line, ">") {
			stdout = file
		}
		status := run(t.Context(), strings.Fields(strings.TrimRight(line, "<> ")), stdin, stdout, stderr)
		_ = file.Close()
		if data, _ := os.ReadFile("hard"); status != 2 || !strings.Contains(stderr.String(), "also an input") || string(data) != content {
			t.Errorf("%s: status %d, %s; the file holds %q", line, status, stderr, data)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestFailedWriteIsAFailure(t *testing.T) {
	const before, after = "../../testdata/before.jpg", "../../testdata/after.jpg"
	for _, args := range [][]string{
		{"move", before, after}, {"locate", before}, {"convert", sampleGame}, {"play"}, {"engine"}, {"--version"}, {"help"},
	} {
		var stderr strings.Builder
		if status := run(t.Context(), args, strings.NewReader("ucci\n"), fullDisk{}, &stderr); status != 1 || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%s: status %d, %s", args[0], status, &stderr)
		}
	}
}
