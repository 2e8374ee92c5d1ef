package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
)

// A converter carries out one call of convert.
type converter struct {
	cmd        *cobra.Command
	read       record.ReadOptions
	write      record.WriteOptions
	json       record.JSONOptions
	to, output string

	converted, failed int
	fault             error // the latest, which is not yet reported
}

func convertCommand() *cobra.Command {
	var c converter
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "convert FILE...",
		Short: "Turn game records into PGN, XQF or JSON",
		Long: `Convert reads PGN, WXF files, bare move lists, DhtmlXQ, XQF and its own JSON,
checks every move, and writes the games as PGN, as XQF or as one JSON object a
line. The format, the notation and the encoding are found from the content. A
FILE of "-" is standard input.

The output's extension chooses the format, unless --to does. A folder gets a
file for each game, which XQF needs for more than one.

A game with a fault is reported and left out. The others are still converted,
and the exit status is then 1.`,
		Example: `  crescent convert testdata/game.pgn --notation wxf
  crescent convert testdata/game.pgn --to json
  crescent convert *.xqf --notation chinese --encoding gbk -o all.pgn
  crescent convert club.pgn --to xqf -o games/
  echo "1. C2.5 H8+7" | crescent convert - --notation iccs`,
		Args: withUsage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, files []string) error {
			c.cmd = cmd
			if err := c.chooseFormat(asJSON); err != nil {
				return err
			}
			if err := c.run(expandPatterns(files)); err != nil {
				c.flushFault()
				return err
			}
			return c.outcome()
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.to, "to", "pgn", "the `format` to write: pgn, xqf or json")
	flags.BoolVar(&asJSON, "json", false, "the same as --to json")
	flags.TextVar(&c.write.Notation, "notation", notation.Chinese, "the `style` of the moves: chinese, traditional, wxf or iccs")
	flags.TextVar(&c.write.Encoding, "encoding", record.UTF8, "the `name` of the output's encoding: utf-8, gbk or big5; XQF is in gbk unless this is given")
	flags.TextVar(&c.read.Encoding, "from-encoding", record.Auto, "the `name` of the input's encoding, such as gbk, big5 or windows-1258")
	flags.StringVarP(&c.output, "output", "o", "", "write to this `file` or folder instead of standard output")
	return cmd
}

func (c *converter) chooseFormat(asJSON bool) error {
	given := c.cmd.Flags().Changed
	switch extension := strings.ToLower(filepath.Ext(c.output)); {
	case c.to != "pgn" && c.to != "xqf" && c.to != "json":
		return usagef("--to is %q, not pgn, xqf or json", c.to)
	case asJSON && c.to != "json" && given("to"):
		return usagef("--json contradicts --to %s", c.to)
	case given("to"):
	case asJSON, extension == ".json", extension == ".jsonl":
		c.to = "json"
	case extension == ".xqf":
		c.to = "xqf"
	}
	switch {
	case c.to == "json" && c.write.Encoding > record.UTF8:
		return usagef("JSON is always UTF-8, so --encoding does not go with it")
	case c.write.Encoding > record.Windows1252:
		return usagef("--encoding is %v, not utf-8, gbk, big5 or windows-1252", c.write.Encoding)
	case !given("encoding"):
		c.write.Encoding = record.Auto
	}
	if given("notation") {
		c.json.Notation = &c.write.Notation
	}
	return nil
}

// errNoGames keeps an existing output file.
var errNoGames = msg.New("no game was read")

func (c *converter) run(files []string) error {
	convertAll := func(put func(*record.Game) error) error {
		for _, file := range files {
			if err := c.convertFile(file, put); err != nil {
				return err
			}
		}
		if c.converted == 0 {
			return errNoGames
		}
		return nil
	}
	stream := func(w io.Writer) error {
		return convertAll(func(g *record.Game) error { return c.writeGame(w, g) })
	}
	var err error
	switch {
	case c.output == "" || c.output == "-":
		w := bufio.NewWriter(c.cmd.OutOrStdout())
		err = cmp.Or(stream(w), w.Flush())
	case record.IsFolder(c.output):
		var games []*record.Game
		if err = convertAll(func(g *record.Game) error { games = append(games, g); return nil }); err == nil {
			err = c.saveInFolder(games)
		}
	default:
		err = atomicfile.Write(c.output, stream)
	}
	if errors.Is(err, errNoGames) {
		return nil
	}
	return err
}

func (c *converter) writeGame(w io.Writer, g *record.Game) error {
	switch {
	case c.to == "json":
		return record.WriteJSON(w, []*record.Game{g}, &c.json)
	case c.to == "pgn":
		return record.Write(w, []*record.Game{g}, &c.write)
	case c.converted > 0:
		return msg.New("an XQF file holds one game: for several, give a folder, as in --to xqf -o games/")
	}
	return record.WriteXQF(w, g, &c.write)
}

func (c *converter) saveInFolder(games []*record.Game) error {
	folder, err := record.OpenFile(c.output, &record.FileOptions{Notation: &c.write.Notation, Encoding: c.write.Encoding, Extension: "." + c.to})
	if err != nil {
		return err
	}
	return folder.Save(games)
}

// convertFile returns an error only if the whole call must stop.
func (c *converter) convertFile(file string, put func(*record.Game) error) error {
	in, name, err := c.open(file)
	if err != nil {
		c.fail(err)
		return nil
	}
	closeInput := func() { _ = in.Close() }
	defer closeInput()
	defer context.AfterFunc(c.cmd.Context(), closeInput)()
	for g, err := range record.Read(in, &c.read) {
		if c.cmd.Context().Err() != nil {
			return msg.New("interrupted")
		}
		if err != nil {
			c.fail(msg.Errorf("%s: %w", name, err))
			continue
		}
		for _, warning := range g.Warnings {
			c.flushFault()
			warn(c.cmd, msg.Errorf("%s: %w", name, warning))
		}
		for _, tag := range record.Respelled(g, "."+c.to, &c.write) {
			c.flushFault()
			note(c.cmd, "%s: other programs will see %q as %q", name, g.Tags.Get(tag.Name), tag.Value)
		}
		if err := put(g); err != nil {
			return err
		}
		c.converted++
	}
	return nil
}

// open passes standard input through a pipe, since closing a pipe ends a read
// that is waiting, as an interrupt must.
func (c *converter) open(file string) (in io.ReadCloser, name string, err error) {
	if file != "-" {
		in, err = os.Open(file)
		return in, file, err
	}
	r, w := io.Pipe()
	go func() {
		_, err := io.Copy(w, c.cmd.InOrStdin())
		w.CloseWithError(err)
	}()
	return r, "standard input", nil
}

// fail holds a fault back, so that a single one is the call's own error.
func (c *converter) fail(err error) {
	c.flushFault()
	c.failed, c.fault = c.failed+1, err
}

func (c *converter) flushFault() {
	if c.fault != nil {
		report(c.cmd, "%v", c.fault)
		c.fault = nil
	}
}

func (c *converter) outcome() error {
	if c.failed == 0 || c.failed == 1 && c.fault != nil {
		return c.fault
	}
	c.flushFault()
	return msg.Errorf("games converted: %d, not read: %d", c.converted, c.failed)
}
