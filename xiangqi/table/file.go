package table

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
)

// FileOptions adjust a table's output.
type FileOptions struct {
	Resume, Overwrite bool
	Notation          *notation.Style
	Encoding          record.Encoding
	Warn              func(error)
}

type file struct {
	path       string
	write      record.WriteOptions
	earlier    []*record.Game
	unfinished *record.Game
}

func openFile(path string, o *FileOptions) (*file, error) {
	f := &file{path: path, write: record.WriteOptions{Encoding: o.Encoding}}
	if o.Notation != nil {
		f.write.Notation = *o.Notation
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case o.Resume:
		if f.earlier, err = record.Load(path, nil); err != nil {
			return nil, fmt.Errorf("cannot resume: %w", err)
		}
		if n := len(f.earlier) - 1; f.earlier[n].Result == record.Unknown {
			f.earlier, f.unfinished = f.earlier[:n], f.earlier[n]
		}
	case !o.Overwrite:
		return nil, fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".crescent-*")
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return f, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (f *file) Path() string             { return f.path }
func (f *file) Notation() notation.Style { return f.write.Notation }
func (f *file) Earlier() []*record.Game  { return f.earlier }
func (f *file) Unfinished() *record.Game { return f.unfinished }
func (f *file) Save(games []*record.Game) error {
	return record.Save(f.path, slices.Concat(f.earlier, games), &f.write)
}
