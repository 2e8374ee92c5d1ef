package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
)

// A converter carries out one call of convert.
type converter struct {
	cmd    *cobra.Command
	read   record.ReadOptions
	write  record.WriteOptions
	asJSON bool

	converted, failed int
	fault             error // the latest, which is not yet reported
}

func convertCommand() *cobra.Command {
	var c converter
	var to, output string
	cmd := &cobra.Command{
		Use:   "convert FILE...",
		Short: "Turn game records into PGN or JSON",
		Long: `Convert reads PGN, WXF files, bare move lists, DhtmlXQ and XQF, checks every
move, and writes the games as PGN or as one JSON object a line. The format, the
notation and the encoding are found from the content. A FILE of "-" is standard
input.

A game with a fault is reported and left out. The others are still converted,
and the exit status is then 1.`,
		Example: `  crescent convert testdata/game.pgn --notation wxf
  crescent convert testdata/game.pgn --to json
  crescent convert *.xqf --notation chinese --encoding gbk -o all.pgn
  echo "1. C2.5 H8+7" | crescent convert - --notation iccs`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			c.cmd = cmd
			switch {
			case to != "pgn" && to != "json":
				return usagef("--to is %q, not pgn or json", to)
			case c.asJSON && to == "pgn" && cmd.Flags().Changed("to"):
				return usagef("--json contradicts --to pgn")
			}
			if c.asJSON = c.asJSON || to == "json"; c.asJSON && c.write.Encoding > record.UTF8 {
				return usagef("JSON is always UTF-8, so --encoding goes with --to pgn only")
			}
			return c.run(files, output)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&to, "to", "pgn", "the `format` to write: pgn or json")
	flags.BoolVar(&c.asJSON, "json", false, "the same as --to json")
	flags.TextVar(&c.write.Notation, "notation", notation.Chinese, "the `style` of the moves: chinese, traditional, wxf or iccs")
	flags.TextVar(&c.write.Encoding, "encoding", record.UTF8, "the `name` of the PGN's encoding: utf-8, gbk or big5")
	flags.TextVar(&c.read.Encoding, "from-encoding", record.Auto, "the `name` of the input's encoding: auto, utf-8, gbk, big5 or windows-1252")
	flags.StringVarP(&output, "output", "o", "", "write to this `file` instead of standard output")
	return cmd
}

func (c *converter) run(files []string, output string) error {
	convertAll := func(w io.Writer) error {
		for _, file := range files {
			if err := c.convertFile(w, file); err != nil {
				return err
			}
		}
		if c.converted == 0 {
			return c.outcome() // which keeps an existing output file
		}
		return nil
	}
	var err error
	if output == "" || output == "-" {
		w := bufio.NewWriter(c.cmd.OutOrStdout())
		err = convertAll(w)
		if flushErr := w.Flush(); err == nil {
			err = flushErr
		}
	} else if err = refuseInput(output, files); err == nil {
		err = atomicfile.Write(output, convertAll)
	}
	if err != nil {
		return err
	}
	return c.outcome()
}

// refuseInput guards the only copy of a game that turns out to be unreadable.
func refuseInput(output string, files []string) error {
	out, err := os.Stat(output)
	for _, file := range files {
		if in, inErr := os.Stat(file); err == nil && inErr == nil && os.SameFile(in, out) {
			return usagef("%s is also an input: write to another file", output)
		}
	}
	return nil
}

// convertFile returns an error only if the whole call must stop.
func (c *converter) convertFile(w io.Writer, file string) error {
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
			return errors.New("interrupted")
		}
		if err != nil {
			c.fail(fmt.Errorf("%s: %w", name, err))
			continue
		}
		for _, warning := range g.Warnings {
			c.flushFault()
			c.cmd.PrintErrf("crescent: warning: %s: %v\n", name, warning)
		}
		if c.asJSON {
			err = printJSON(w, c.gameJSON(g))
		} else {
			err = record.Write(w, []*record.Game{g}, &c.write)
		}
		if err != nil {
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
		c.cmd.PrintErrln("crescent:", c.fault)
		c.fault = nil
	}
}

func (c *converter) outcome() error {
	if c.failed == 0 || c.failed == 1 && c.fault != nil {
		return c.fault
	}
	c.flushFault()
	return fmt.Errorf("games converted: %d, not read: %d", c.converted, c.failed)
}

type convertedGame struct {
	StartFEN xiangqi.Position `json:"start_fen"`
	convertedLine
	FinalFEN xiangqi.Position  `json:"final_fen"`
	Tags     map[string]string `json:"tags"`
	Warnings []string          `json:"warnings,omitempty"`
}

type convertedLine struct {
	Moves   []xiangqi.Move  `json:"moves"`
	Written []string        `json:"written,omitempty"` // the moves in --notation
	Notes   []convertedNote `json:"notes,omitempty"`
}

// A convertedNote is what follows a number of a line's moves.
type convertedNote struct {
	After      int               `json:"after"`
	Setup      *xiangqi.Position `json:"setup_fen,omitempty"`
	Comment    string            `json:"comment,omitempty"`
	Marks      []int             `json:"marks,omitempty"`
	Variations []convertedLine   `json:"variations,omitempty"`
}

func (c *converter) gameJSON(g *record.Game) convertedGame {
	out := convertedGame{
		StartFEN: g.Start, convertedLine: c.lineJSON(g.Start, g.Line), FinalFEN: g.Final(),
		Tags: map[string]string{"Result": g.Result.String()},
	}
	for _, tag := range g.Tags {
		out.Tags[tag.Name] = tag.Value
	}
	for _, warning := range g.Warnings {
		out.Warnings = append(out.Warnings, warning.Err.Error())
	}
	return out
}

func (c *converter) lineJSON(pos xiangqi.Position, line record.Line) convertedLine {
	out := convertedLine{Moves: line.Moves()}
	if line.Comment != "" {
		out.Notes = append(out.Notes, convertedNote{Comment: line.Comment})
	}
	spell := c.cmd.Flags().Changed("notation")
	moves := 0
	for _, ply := range line.Plies {
		if ply.Setup == nil {
			if moves++; spell {
				out.Written = append(out.Written, notation.Format(pos, ply.Move, c.write.Notation))
			}
		}
		note := convertedNote{After: moves, Setup: ply.Setup, Comment: ply.Comment}
		for _, mark := range ply.Marks {
			note.Marks = append(note.Marks, int(mark))
		}
		for _, variation := range ply.Variations {
			note.Variations = append(note.Variations, c.lineJSON(pos, variation))
		}
		if note.Setup != nil || note.Comment != "" || note.Marks != nil || note.Variations != nil {
			out.Notes = append(out.Notes, note)
		}
		pos = ply.Apply(pos)
	}
	return out
}
