package main

import (
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

// A gameFile holds the flags that say where and how a record is kept.
type gameFile struct {
	cmd      *cobra.Command
	path     string
	options  record.FileOptions
	notation notation.Style
	tagFlags []string

	tags     record.Tags
	gameTags map[int]record.Tags
}

func (f *gameFile) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.StringVarP(&f.path, "output", "o", "", "keep the record at this `path`: a PGN or XQF file, or a folder for a file a game")
	flags.BoolVar(&f.options.Resume, "resume", false, "go on with the output if it exists: with its last game, if that is unfinished")
	flags.BoolVar(&f.options.Overwrite, "force", false, "overwrite the output file")
	flags.StringArrayVar(&f.tagFlags, "tag", nil, "a PGN tag as `NAME=VALUE`, or GAME:NAME=VALUE for the game of that number; may be repeated")
	flags.TextVar(&f.notation, "notation", notation.Chinese, "the `style` of the moves: chinese, traditional, wxf or iccs; a resumed file keeps its own")
	flags.TextVar(&f.options.Encoding, "encoding", record.Auto, "the output's `encoding`: utf-8, gbk, big5 or windows-1252; auto is a resumed file's own, GBK for XQF, or else UTF-8")
	cmd.MarkFlagsMutuallyExclusive("resume", "force")
}

// configure gives a table its output and tags.
func (f *gameFile) configure(o *table.Options) error {
	err := f.parse()
	o.Output, o.File, o.Tags, o.GameTags = f.path, f.options, f.tags, f.gameTags
	return err
}

// explainOpen names the flags that would let an output be opened.
func explainOpen(err error) error {
	if path := new(fs.PathError); errors.Is(err, fs.ErrExist) && errors.As(err, &path) {
		return msg.Errorf("%s exists: add --resume to go on with it, or --force to overwrite it", path.Path)
	}
	return err
}

// parse reads the tags, and refuses flags that do not go together.
func (f *gameFile) parse() error {
	if f.cmd.Flags().Changed("notation") {
		f.options.Notation = &f.notation
	}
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
	case f.path == "" && f.options.Resume:
		return usagef("--resume needs the record to go on with: add -o FILE")
	case f.path == "-":
		return usagef("-o needs a file, since the record is rewritten after each move")
	}
	return nil
}
