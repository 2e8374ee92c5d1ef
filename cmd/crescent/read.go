package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A photoReader holds the flags of read.
type photoReader struct {
	flags       boardFlags
	sizes       measureFlags
	learn       string
	style       notation.Style
	all, asJSON bool
}

func readCommand() *cobra.Command {
	var r photoReader
	cmd := &cobra.Command{
		Use:   "read IMAGE",
		Short: "Read the position in a photo",
		Long: `Read finds the board in a photo and prints the position on it, as a diagram
and as FEN. A question mark follows each point that you should check, empty ones
too. A photo does not show whose turn it is: the FEN gives it to Red, unless
Black is in check. IMAGE may also be a camera, a URL, or - for standard input.

It needs no set-up. For unusual pieces, --learn takes a photo of the same set in
the start position.

With --pitch it also gives the centre of each piece in millimetres from a0, with
x towards i0. The top of a piece is seen apart from its base, so give its height
too: with --piece-height, or to have it measured, with --depth and --intrinsics.`,
		Example: `  crescent read testdata/after.jpg
  crescent read testdata/after.jpg --learn testdata/before.jpg --json
  crescent read testdata/after.jpg --pitch 40 --piece-height 12
  crescent read testdata/after.jpg --debug stages
  crescent read testdata/four-diagrams.png --all`,
		Args: withUsage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error { return r.run(cmd, args[0]) },
	}
	r.flags.register(cmd)
	r.sizes.register(cmd)
	cmd.Flags().StringVar(&r.learn, "learn", "", "learn the pieces from `START_IMAGE`, a photo of the start position")
	cmd.Flags().TextVar(&r.style, "notation", notation.Chinese, "the `style` of the diagram: characters for chinese and traditional, letters for wxf and iccs")
	cmd.Flags().BoolVar(&r.all, "all", false, "read every board in view")
	cmd.Flags().BoolVar(&r.asJSON, "json", false, "print one JSON object for each board")
	cmd.MarkFlagsMutuallyExclusive("all", "corners")
	cmd.MarkFlagsMutuallyExclusive("all", "near")
	return cmd
}

func (r *photoReader) run(cmd *cobra.Command, source string) error {
	// Millimetres need every pixel, and some of several boards may be small.
	r.flags.fullSize = r.all || r.sizes.pitch.values != nil
	photo, err := r.flags.loadStill(source)
	if err != nil {
		return err
	}
	options := vision.ReadOptions{Set: r.flags.rig.Set, Debug: r.flags.debug()}
	if r.learn != "" {
		if options.Set, err = learnFrom(r.learn); err != nil {
			return msg.Errorf("--learn: %w", err)
		}
	}
	boards, err := r.boards(cmd, photo)
	if err != nil {
		return msg.Errorf("%s: %w", frame.SourceName(source), err)
	}
	for i, board := range boards {
		found := boardReading{board: photo.fullBoard(board)}
		if found.Reading, err = vision.Read(board, photo.Image, &options); err != nil {
			return msg.Errorf("%s: %w", frame.SourceName(source), err)
		}
		if found.measured, err = r.sizes.measure(cmd, board, photo.Image, found.Reading, *r.flags.rig); err != nil {
			return err
		}
		found.Pieces = photo.fullPieces(found.Pieces)
		if r.asJSON {
			err = printJSON(cmd.OutOrStdout(), found.json())
		} else {
			err = found.print(cmd.OutOrStdout(), language(cmd), r.heading(language(cmd), i, boards), r.style)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// boards returns the boards to read. If the flags choose none of several, it takes one and says so.
func (r *photoReader) boards(cmd *cobra.Command, p *photo) ([]vision.Board, error) {
	if r.all {
		return vision.LocateAll(p.Image, &vision.LocateOptions{Debug: r.flags.debug()})
	}
	board, err := r.flags.boardIn(p, nil)
	if err != nil {
		return nil, err
	}
	if r.flags.corners.points == nil && r.flags.near.point == nil && r.flags.rig.Board.IsZero() {
		if all, _ := vision.LocateAll(p.Image, nil); len(all) > 1 {
			note(cmd, "%d boards are in view, and this is the one at %s; --all reads them all, and --near chooses one",
				len(all), middleOf(p.fullBoard(board)))
		}
	}
	return []vision.Board{board}, nil
}

// heading returns the text that goes before board i.
func (r *photoReader) heading(p msg.Printer, i int, boards []vision.Board) string {
	if !r.all {
		return ""
	}
	heading := p.Sprintf("board %d of %d, at %s", i+1, len(boards), middleOf(boards[i]))
	if boards[i].Lattice().Mirrored() {
		heading = p.Sprintf("%s; it is mirrored, which is corrected for", heading)
	}
	if i > 0 {
		heading = "\n" + heading
	}
	return heading + "\n\n"
}

// middleOf returns a pixel in the middle of a board, as --near takes it.
func middleOf(board vision.Board) string {
	p := board.Pixel(xiangqi.SquareAt(xiangqi.NumFiles/2, xiangqi.NumRanks/2))
	return fmt.Sprintf("%.0f,%.0f", p.X, p.Y)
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
		return nil, msg.Errorf("%s: %w", path, err)
	}
	set, err := vision.Learn(board, img, nil)
	if err != nil {
		return nil, msg.Errorf("%s: %w", path, err)
	}
	return set, nil
}
