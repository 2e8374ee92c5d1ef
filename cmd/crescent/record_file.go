package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A gameFile is the PGN file that a recording keeps up to date, if there is one.
type gameFile struct {
	path          string
	resume, force bool
	tagFlags      []string
	write         record.WriteOptions

	tags    record.Tags
	earlier []*record.Game // in the file, before the one resumed
	resumed *record.Game
}

func (f *gameFile) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.path, "output", "o", "", "keep the game in this PGN `file`")
	flags.BoolVar(&f.resume, "resume", false, "go on with the last game of the output file, if the file exists")
	flags.BoolVar(&f.force, "force", false, "overwrite the output file")
	flags.StringArrayVar(&f.tagFlags, "tag", nil, "a PGN tag as `NAME=VALUE`; may be repeated")
	cmd.MarkFlagsMutuallyExclusive("resume", "force")
}

// open finds, before the game, whatever would keep it from being saved.
func (f *gameFile) open() error {
	for _, text := range f.tagFlags {
		name, value, ok := strings.Cut(text, "=")
		if !ok {
			return usagef("--tag %q is not NAME=VALUE", text)
		}
		if err := (record.Tag{Name: name, Value: value}).Check(); err != nil {
			return usagef("--tag: %w", err)
		}
		f.tags.Set(name, value)
	}
	switch {
	case f.path == "" && f.resume:
		return usagef("--resume needs the record to go on with: add -o FILE")
	case f.path == "-":
		return usagef("-o needs a file, since the record is rewritten after each move")
	case f.path == "":
		return nil
	}

	switch info, err := os.Stat(f.path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", f.path)
	case f.resume:
		games, err := record.Load(f.path, nil)
		if err != nil {
			first, _, _ := strings.Cut(err.Error(), "\n")
			return fmt.Errorf("cannot resume: %s", first)
		}
		f.earlier, f.resumed = games[:len(games)-1], games[len(games)-1]
	case !f.force:
		return fmt.Errorf("%s exists: add --resume to go on with it, or --force to overwrite it", f.path)
	}
	probe, err := os.CreateTemp(filepath.Dir(f.path), ".crescent-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// games returns the tracker's games with the tags, less a last one that was only set up.
func (f *gameFile) games(t *vision.Tracker) []*record.Game {
	games := t.Records()
	if n := len(games); n > 1 && len(games[n-1].Plies) == 0 {
		games = games[:n-1]
	}
	for _, g := range games {
		for _, tag := range f.tags {
			g.Tags.Set(tag.Name, tag.Value)
		}
	}
	return games
}

func (f *gameFile) save(games []*record.Game) error {
	if f.path == "" {
		return nil
	}
	if err := record.Save(f.path, slices.Concat(f.earlier, games), &f.write); err != nil {
		return fmt.Errorf("the record was not saved: %w", err)
	}
	return nil
}
