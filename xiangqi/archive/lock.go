package archive

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
)

// A lock makes its holder the one writer of a file or a folder. It is on a file of its own,
// since saving replaces the other. The system ends it with the program.
type lock struct {
	guards string
	file   *flock.Flock
}

// sidecar returns the hidden file that belongs to a file or a folder.
func sidecar(path, extension string) string {
	if record.IsFolder(path) {
		return filepath.Join(path, ".crescent"+extension)
	}
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+extension)
}

var (
	inFolder = regexp.MustCompile(`^game-\d+[ab]*\.\w+$`)
	inSeries = regexp.MustCompile(`(?i)^(.+)(?:\.\d+[ab]*(\.xqf)|\.continued(?:-\d+)?(\.\w+))$`)
)

// writersOf returns the file, and the output that it is part of by its name.
func writersOf(path string) []string {
	switch dir, name := filepath.Split(path); {
	case inFolder.MatchString(name):
		return []string{path, filepath.Clean(dir)}
	case inSeries.MatchString(name):
		return []string{path, dir + inSeries.ReplaceAllString(name, "$1$2$3")}
	}
	return []string{path}
}

// tryLock fails with [ErrBusy] if another holds the lock. Where no lock can be had, as
// on some network drives, it holds nothing; saving then still merges what others write.
func tryLock(path string) (*lock, error) {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	l := &lock{guards: path, file: flock.New(sidecar(target, ".lock"), flock.SetPermissions(0o666))}
	for {
		switch locked, err := l.file.TryLock(); {
		case err == nil && !locked:
			return nil, msg.Errorf("%s %w", path, ErrBusy)
		case err != nil || !l.lapsed():
			return l, nil //nolint:nilerr // see above
		}
		_ = l.file.Unlock() // its last holder has deleted the file in between
	}
}

// lapsed reports whether the lock's file is no longer the one of its name.
func (l *lock) lapsed() bool {
	held, err := l.file.Stat()
	named, namedErr := os.Stat(l.file.Path())
	return errors.Is(namedErr, fs.ErrNotExist) || err == nil && namedErr == nil && !os.SameFile(held, named)
}

// renew takes the lock again if its file was deleted, as with its folder.
func (l *lock) renew() {
	if l.lapsed() {
		_ = l.file.Unlock()
		_, _ = l.file.TryLock()
	}
}

func (l *lock) unlock() {
	if !l.file.Locked() {
		return
	}
	// Elsewhere the file must go while it is held, and Windows lets it go only if nobody holds it.
	if runtime.GOOS == "windows" {
		_ = l.file.Unlock()
	}
	_ = os.Remove(l.file.Path())
	_ = l.file.Unlock()
}
