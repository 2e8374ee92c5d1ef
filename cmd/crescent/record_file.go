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

	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

// A gameFile is the PGN file that a recording keeps up to date, if there is one.
type gameFile struct {
	path          string
	resume, force bool
	tagFlags      []string
	write         record.WriteOptions

	tags     record.Tags
	gameTags map[int]record.Tags
	earlier  []*record.Game // in the file, before the one resumed
	resumed  *record.Game
}

func (f *gameFile) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.path, "output", "o", "", "keep the game in this PGN `file`")
	flags.BoolVar(&f.resume, "resume", false, "go on with the last game of the output file, if the file exists")
	flags.BoolVar(&f.force, "force", false, "overwrite the output file")
	flags.StringArrayVar(&f.tagFlags, "tag", nil, "a PGN tag as `NAME=VALUE`, or GAME:NAME=VALUE for the game of that number; may be repeated")
	flags.TextVar(&f.write.Notation, "notation", notation.Chinese, "the `style` of the moves: chinese, traditional, wxf or iccs")
	flags.TextVar(&f.write.Encoding, "encoding", record.UTF8, "the `encoding` of the output: utf-8, gbk, big5 or windows-1252")
	cmd.MarkFlagsMutuallyExclusive("resume", "force")
}

// configure gives a table its output and tags.
func (f *gameFile) configure(o *table.Options) error {
	err := f.parse()
	o.Output, o.Tags, o.GameTags = f.path, f.tags, f.gameTags
	o.File = table.FileOptions{Resume: f.resume, Overwrite: f.force, Notation: &f.write.Notation, Encoding: f.write.Encoding}
	return err
}

// explainOpen names the flags that would let the output be opened.
func explainOpen(err error, path string) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists: add --resume to go on with it, or --force to overwrite it", path)
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(first)
}

// parse reads the tags, and refuses flags that do not go together.
func (f *gameFile) parse() error {
	f.gameTags = map[int]record.Tags{}
	for _, text := range f.tagFlags {
		game, tag, err := table.ParseTag(text)
		if err != nil {
			return usagef("--tag: %w", err)
		}
		tags := f.gameTags[game]
		tags.Set(tag.Name, tag.Value)
		f.gameTags[game] = tags
	}
	f.tags = f.gameTags[0]
	delete(f.gameTags, 0)
	switch {
	case f.path == "" && f.resume:
		return usagef("--resume needs the record to go on with: add -o FILE")
	case f.path == "-":
		return usagef("-o needs a file, since the record is rewritten after each move")
	}
	return nil
}

// open finds, before the game, whatever would keep it from being saved.
func (f *gameFile) open() error {
	if err := f.parse(); err != nil || f.path == "" {
		return err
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

func (f *gameFile) save(games []*record.Game) error {
	if f.path == "" {
		return nil
	}
	if err := record.Save(f.path, slices.Concat(f.earlier, games), &f.write); err != nil {
		return fmt.Errorf("the record was not saved: %w", err)
	}
	return nil
}
