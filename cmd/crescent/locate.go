package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/internal/msg"
)

func locateCommand() *cobra.Command {
	var (
		flags  boardFlags
		fen    fenFlag
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "locate IMAGE",
		Short: "Find the board in a photo",
		Long: `Locate finds the board in a photo and prints the pixels of its points a0, i0,
i9 and a9, in the form that --corners takes. a0 is at Red's left hand. Given
--corners, it fits them to the lines. Where there is no board, the status is 1.`,
		Example: `  crescent locate testdata/before.jpg
  crescent locate testdata/before.jpg --json --debug stages`,
		Args: withUsage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			photo, err := flags.load(args[0])
			if err != nil {
				return err
			}
			board, err := flags.boardIn(photo, fen.given)
			if err != nil {
				return msg.Errorf("%s: %w", args[0], err)
			}
			board = photo.fullBoard(board)
			cell := board.Lattice().CellSize()
			if asJSON {
				return printJSON(cmd.OutOrStdout(), struct {
					Corners [4][2]float64 `json:"corners"`
					Cell    float64       `json:"cell"`
					River   float64       `json:"river"`
				}{cornersJSON(board), math.Round(cell*100) / 100, math.Round(board.River()*1000) / 1000})
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "corners  %s\ncell     %.1f pixels\nriver    %.2f cells\n",
				formatCorners(board.Corners()), cell, board.River())
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().Var(&fen, "fen", "the position in the photo, if it is known; it tells which side is Red's")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}
