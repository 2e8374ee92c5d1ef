// Package atomicfile replaces a file so that a crash, a kill or a full disk
// leaves either all of the old content or all of the new.
//
// Its functions are safe for concurrent use. Of two writes to one path, the
// one that finishes last wins.
package atomicfile

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/crescent/crescent/internal/msg"
)

// A temporary file's name begins with tempPrefix. It ends in repeatable if its writer can begin again.
const (
	tempPrefix = ".crescent-"
	repeatable = ".tmp"
	streamed   = ".part"
)

// Sweep deletes the temporary files that killed programs have left in a folder.
// A [WriteFile] or [Swap] that is under way there begins again.
func Sweep(dir string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if name := file.Name(); strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, repeatable) {
			_ = os.Remove(filepath.Join(dir, name)) // another program may have been quicker
		}
	}
}

// WriteFile replaces the file at path with data, as [Write] does.
func WriteFile(path string, data []byte) error {
	_, err := writeData(path, data, func() error { return nil })
	return err
}

// writeData is writeIf, tried again if a [Sweep] takes its temporary file.
func writeData(path string, data []byte, ready func() error) (info fs.FileInfo, err error) {
	const tries = 5
	for range tries {
		if info, err = writeIf(path, repeatable, fillWith(data), ready); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return info, err
}

func fillWith(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Write replaces the file at path with what fill writes: it fills a temporary
// file in the same folder, syncs it and renames it. After any error, that of
// fill included, the old file is untouched and the temporary one is gone.
//
// An existing file keeps its permissions, and a symbolic link is followed.
// A device or a pipe cannot be replaced, so it is written in place.
func Write(path string, fill func(io.Writer) error) error {
	_, err := writeIf(path, streamed, fill, func() error { return nil })
	return err
}

// ErrChanged means that a file no longer holds what the caller expected.
var ErrChanged = msg.New("changed by another program")

// Swap is like [WriteFile] if the file still holds old, and otherwise returns
// [ErrChanged]. A missing file holds nothing. The comparison is the last step
// before the rename, so only a change between those two is missed.
// It describes the file that it wrote, by which a later change can be told.
func Swap(path string, old, data []byte) (fs.FileInfo, error) {
	return writeData(path, data, func() error {
		current, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !bytes.Equal(current, old) {
			return ErrChanged
		}
		return nil
	})
}

// Probe returns the error that would keep [Write] from replacing or creating
// the regular file at path, and leaves that file as it is.
func Probe(path string) error {
	if _, err := writeData(path, nil, func() error { return ErrChanged }); !errors.Is(err, ErrChanged) {
		return err
	}
	return nil
}

// writeIf renames only if ready then returns nil.
func writeIf(path, suffix string, fill func(io.Writer) error, ready func() error) (fs.FileInfo, error) {
	target := followLinks(path)
	old, err := os.Stat(path)
	switch {
	case err == nil && !old.Mode().IsRegular():
		return old, writeInPlace(path, fill)
	case err == nil && old.Mode().Perm()&0o222 == 0:
		return nil, &fs.PathError{Op: "write", Path: path, Err: fs.ErrPermission}
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}

	dir, _ := filepath.Split(target)
	temp := dir + tempPrefix + rand.Text()[:10] + suffix
	var info fs.FileInfo
	err = replace(target, temp, old, fill, func() (err error) {
		if info, err = os.Stat(temp); err != nil {
			return err
		}
		return ready()
	})
	if err != nil {
		// The caller has never heard of the temporary file.
		if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == temp {
			return nil, &fs.PathError{Op: "write", Path: path, Err: e.Err}
		}
		return nil, err
	}
	syncDir(dir + ".")
	return info, nil
}

func replace(target, temp string, old fs.FileInfo, fill func(io.Writer) error, ready func() error) error {
	// Unlike os.CreateTemp, this leaves a new file's permissions to the umask.
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { // both fail harmlessly after the rename
		_ = f.Close()
		_ = os.Remove(temp)
	}()
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := fillBuffered(f, fill); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	if err := ready(); err != nil {
		return err
	}
	return os.Rename(temp, target)
}

func writeInPlace(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(fillBuffered(f, fill), f.Close())
}

func fillBuffered(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriter(f)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// followLinks returns the file that path leads to, which need not exist yet.
func followLinks(path string) string {
	for range 40 { // a loop of links is left for os.Stat to report
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			dir, _ := filepath.Split(path)
			next = dir + next // not cleaned, since dir may itself pass through a link
		}
		path = next
	}
	return path
}

// syncDir makes a rename survive a power cut, on the systems that can.
func syncDir(dir string) {
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync()
		_ = d.Close()
	}
}
