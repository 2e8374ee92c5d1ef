package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func readCommand() *cobra.Command {
	var (
		flags  boardFlags
		sizes  measureFlags
		learn  string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "read IMAGE",
		Short: "Read the position in a photo",
		Long: `Read finds the board in a photo and prints the position on it, as a diagram
and as FEN. It names any piece that it is unsure of and any point that it cannot
see. A photo does not show whose turn it is: the FEN gives it to Red, unless
Black is in check.

It needs no set-up. For unusual pieces, --learn takes a photo of the same set in
the start position.

With --pitch it also gives the centre of each piece in millimetres from a0, with
x towards i0. The top of a piece is seen apart from its base, so give its height
too: with --piece-height, or to have it measured, with --depth and --intrinsics.`,
		Example: `  crescent read testdata/after.jpg
  crescent read testdata/after.jpg --learn testdata/before.jpg --json
  crescent read testdata/after.jpg --pitch 40 --piece-height 12
  crescent read testdata/after.jpg --debug stages`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			img, err := frame.Load(args[0])
			if err != nil {
				return err
			}
			options := vision.ReadOptions{Set: flags.rig.Set, Debug: flags.debug()}
			if learn != "" {
				if options.Set, err = learnFrom(learn); err != nil {
					return fmt.Errorf("--learn: %w", err)
				}
			}
			board, err := flags.board(img, nil)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			reading, err := vision.Read(board, img, &options)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			measured, err := sizes.measure(cmd.ErrOrStderr(), board, img, reading, *flags.rig)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), newReadingJSON(board, reading, measured))
			}
			if err := printReading(cmd.OutOrStdout(), reading); err != nil {
				return err
			}
			return printMeasured(cmd.OutOrStdout(), measured)
		},
	}
	flags.register(cmd)
	sizes.register(cmd)
	cmd.Flags().StringVar(&learn, "learn", "", "learn the pieces from `START_IMAGE`, a photo of the start position")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

// learnFrom returns the pieces in a photo of the start position.
func learnFrom(path string) (*vision.PieceSet, error) {
	img, err := frame.Load(path)
	if err != nil {
		return nil, err
	}
	start := xiangqi.Start()
	board, err := vision.Locate(img, &vision.LocateOptions{Position: &start})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	set, err := vision.Learn(board, img, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return set, nil
}

// readingJSON is what read prints with --json.
type readingJSON struct {
	FEN       string           `json:"fen"`
	Corners   [4][2]float64    `json:"corners"`
	Pieces    []seenJSON       `json:"pieces"`
	Covered   []xiangqi.Square `json:"covered,omitempty"`
	Colorless bool             `json:"colorless,omitempty"`
	Invalid   string           `json:"invalid,omitempty"` // why no game can reach the position
}

type seenJSON struct {
	Square     xiangqi.Square `json:"square"`
	Piece      xiangqi.Piece  `json:"piece"`
	Confidence float64        `json:"confidence"`
	Pixel      [2]float64     `json:"pixel"`
	Radius     float64        `json:"radius"`
	measuredJSON
}

func newReadingJSON(board vision.Board, reading vision.Reading, measured []vision.Measured) readingJSON {
	out := readingJSON{FEN: reading.Position.FEN(), Corners: cornersJSON(board), Pieces: []seenJSON{}, Covered: reading.Covered, Colorless: reading.Colorless}
	for _, s := range reading.Pieces {
		out.Pieces = append(out.Pieces, seenJSON{
			Square: s.Square, Piece: s.Piece, Confidence: math.Floor(s.Confidence*1000) / 1000,
			Pixel: pointJSON(s.Pixel), Radius: math.Round(s.Radius*10) / 10,
		})
	}
	for i, m := range measured {
		out.Pieces[i].measuredJSON = newMeasuredJSON(m)
	}
	if err := reading.Position.Validate(); err != nil {
		out.Invalid = err.Error()
	}
	return out
}

func printReading(w io.Writer, reading vision.Reading) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n%s\n", strings.TrimRight(reading.Position.String(), "\n"), reading.Position.FEN())
	for _, s := range reading.Pieces {
		if s.Confidence < 0.9 {
			fmt.Fprintf(&b, "unsure of the %s on %v (%.0f%%)\n", s.Piece.Name(), s.Square, math.Floor(100*s.Confidence))
		}
	}
	if reading.Colorless {
		fmt.Fprintln(&b, "the photo has no colour, so the sides are told by characters, shades and places")
	}
	if len(reading.Covered) > 0 {
		fmt.Fprintf(&b, "cannot see %s\n", strings.Trim(fmt.Sprintf("%v", reading.Covered), "[]"))
	}
	if err := reading.Position.Validate(); err != nil {
		fmt.Fprintln(&b, err)
	}
	_, err := io.WriteString(w, b.String())
	return err
}
