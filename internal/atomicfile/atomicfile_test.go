package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := WriteFile(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

// check wants text at path, and the given number of files in its folder.
func check(t *testing.T, path, text string, files int) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != text {
		t.Errorf("the file holds %q, %v; want %q", got, err, text)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != files {
		t.Errorf("the folder holds %v, want %d files", entries, files)
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.pgn")
	write(t, path, "first")
	write(t, path, "second")
	full := errors.New("no space left")
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<16))
		check(t, path, "second", 2)
		return full
	})
	if !errors.Is(err, full) {
		t.Errorf("error %v", err)
	}
	check(t, path, "second", 1)
}

func TestErrorNamesTheCallersPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "game.pgn")
	if err := WriteFile(path, nil); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("error %v", err)
	}
	if err := WriteFile(t.TempDir(), nil); err == nil {
		t.Error("a folder was replaced")
	}
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" || runtime.GOOS == "js" {
		t.Skip("needs Unix links and permissions")
	}
	dir := t.TempDir()
	path, link := filepath.Join(dir, "game.pgn"), filepath.Join(dir, "latest.pgn")
	if err := os.Symlink("game.pgn", link); err != nil {
		t.Fatal(err)
	}
	write(t, link, "first")
	if err := os.Chmod(path, 0o600); err != nil {
		t.Fatal(err)
	}
	write(t, link, "second")
	check(t, path, "second", 2)
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	if err := os.Chmod(path, 0o400); err != nil {
		t.Fatal(err)
	}
	if err := WriteFile(path, nil); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a read-only file: %v", err)
	}
}

func TestSwapAndProbeKeepAChangedFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	swap := func(old, data string) error {
		_, err := Swap(path, []byte(old), []byte(data))
		return err
	}
	if err := errors.Join(Probe(path), swap("", "first"), swap("first", "second"), Probe(path)); err != nil {
		t.Fatal(err)
	}
	if err := swap("first", "third"); !errors.Is(err, ErrChanged) {
		t.Errorf("over a changed file: %v", err)
	}
	if err := Probe(filepath.Join(dir, "missing", "file")); err == nil {
		t.Error("a missing folder passed the probe")
	}
	files, _ := os.ReadDir(dir)
	if data, _ := os.ReadFile(path); string(data) != "second" || len(files) != 1 {
		t.Errorf("%q among %d files", data, len(files))
	}
}
