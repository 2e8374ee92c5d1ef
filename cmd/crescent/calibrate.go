package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A calibrator carries out one call of calibrate.
type calibrator struct {
	board   boardFlags
	fen     fenFlag
	sizes   sizeFlags
	camera  intrinsicsFlag
	touches touchesFlag
	output  string
	force   bool
	asJSON  bool
}

func calibrateCommand() *cobra.Command {
	var c calibrator
	cmd := &cobra.Command{
		Use:   "calibrate START_IMAGE -o RIG",
		Short: "Save the board, the pieces and an arm's coordinates as a rig",
		Long: `Calibrate takes a photo of the start position and saves where the board lies and
what its pieces look like. Every command that looks at a board loads that with
--rig. START_IMAGE may also be a camera, a URL, or "-" for standard input.

With --pitch the rig knows millimetres; stand the pieces squarely on their points,
or give --intrinsics. For a robot arm, move its tip to three or more points that
lie far apart, and give its coordinates there with --touch. A fourth touch shows
how well they agree.

With --rig, the sizes and the arm come from an earlier rig, as suits a new set of
pieces or a camera that was moved.`,
		Example: `  crescent calibrate testdata/before.jpg -o table.rig
  crescent calibrate testdata/before.jpg -o arm.rig --pitch 40 --piece-height 14 \
    --touch a0=120,160 --touch i0=120,-160 --touch i9=480,-160 --touch a9=480,160
  crescent calibrate testdata/before.jpg --rig arm.rig -o arm.rig`,
		Args: func(cmd *cobra.Command, args []string) error {
			// Several touches may follow one --touch.
			for len(args) > 1 && c.touches != nil && strings.Contains(args[1], "=") {
				if err := c.touches.Set(args[1]); err != nil {
					return msg.Errorf("--touch %s: %w", args[1], err)
				}
				args = args[1:]
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			rig, err := c.run(args[0])
			if err != nil {
				return err
			}
			if err := robot.CheckArm(rig); err != nil {
				warn(cmd, err)
			}
			if c.asJSON {
				return printJSON(cmd.OutOrStdout(), rig)
			}
			return printRig(cmd.OutOrStdout(), rig, c.output)
		},
	}
	c.board.register(cmd)
	c.sizes.register(cmd)
	c.camera.register(cmd)
	flags := cmd.Flags()
	flags.Var(&c.fen, "fen", "the position in the photo (default: the start position)")
	flags.Var(&c.touches, "touch", "the arm's coordinates at a point of the board; give three or more")
	flags.StringVarP(&c.output, "output", "o", "", "save the rig in this `file`")
	flags.BoolVar(&c.force, "force", false, "overwrite the output file")
	flags.BoolVar(&c.asJSON, "json", false, "print the rig as one JSON object")
	_ = cmd.MarkFlagRequired("output") // fails only for a flag that does not exist
	return cmd
}

func (c *calibrator) run(path string) (*vision.Rig, error) {
	old := c.board.rig
	size, err := c.sizes.size(old.Size)
	if err != nil {
		return nil, err
	}
	keepArm := c.touches == nil && !old.Arm.IsZero()
	switch {
	case c.fen.auto:
		return nil, usagef("--fen auto cannot teach the pieces: give the position")
	case c.output == "" || c.output == "-":
		return nil, usagef("-o needs a file; --json prints the rig")
	case c.touches != nil && size.IsZero():
		return nil, usagef("--touch needs --pitch")
	case c.touches != nil && len(c.touches) < 3:
		return nil, usagef("an arm needs three or more --touch points, not %d", len(c.touches))
	case keepArm && c.sizes.pitch.values != nil:
		return nil, usagef("a new --pitch needs new --touch points, since the rig's arm was fitted to the old one")
	}
	if c.touches != nil {
		if _, err := vision.FitArm(size, c.touches); err != nil {
			return nil, usagef("--touch: %w", err)
		}
	}
	if err := c.checkOutput(); err != nil {
		return nil, err
	}

	img, err := loadStill(c.board.cmd, path)
	if err != nil {
		return nil, err
	}
	path = frame.SourceName(path)
	rig, err := c.calibrate(img, size)
	if err != nil {
		return nil, msg.Errorf("%s: %w", path, err)
	}
	if keepArm {
		if old.Drift(rig.Board, img.Bounds()).Turned {
			return nil, msg.Errorf("%s: Red is at the other end than in %s, so its arm cannot be kept: give --touch again", path, c.board.rigPath)
		}
		rig.Arm = old.Arm
	}
	return rig, rig.Save(c.output)
}

func (c *calibrator) calibrate(img image.Image, size vision.Size) (*vision.Rig, error) {
	board, err := c.board.board(img, c.fen.position())
	if err != nil {
		return nil, err
	}
	return vision.Calibrate(img, &vision.CalibrateOptions{
		Board: board, Position: c.fen.position(), Size: size, Touches: c.touches, Intrinsics: c.camera.value(),
	})
}

// checkOutput refuses to overwrite anything unasked but the rig that is being renewed.
func (c *calibrator) checkOutput() error {
	out, err := os.Stat(c.output)
	if errors.Is(err, fs.ErrNotExist) || c.force {
		return nil
	} else if err != nil {
		return err
	}
	if old, err := os.Stat(c.board.rigPath); err == nil && os.SameFile(old, out) {
		return nil
	}
	return msg.Errorf("%s exists: add --force to overwrite it", c.output)
}

func printRig(w io.Writer, rig *vision.Rig, path string) error {
	var b strings.Builder
	fmt.Fprintf(&b, "corners  %s\npieces   %d learned\n", formatCorners(rig.Board.Corners()), rig.Set.Len())
	if s := rig.Size; !s.IsZero() {
		fmt.Fprintf(&b, "pitch    files %.1f mm, ranks %.1f mm, river %.1f mm\n", s.File, s.Rank, s.River)
		if s.PieceHeight > 0 {
			fmt.Fprintf(&b, "height   %.1f mm\n", s.PieceHeight)
		}
	}
	if !rig.Arm.IsZero() {
		fmt.Fprintf(&b, "arm      touches fit within %.4f of its units\n", rig.Arm.Residual)
	}
	fmt.Fprintf(&b, "saved    %s\n", path)
	_, err := io.WriteString(w, b.String())
	return err
}

// A touchesFlag collects the values of --touch.
type touchesFlag []vision.Touch

func (f *touchesFlag) Type() string   { return "POINT=X,Y" }
func (f *touchesFlag) String() string { return "" }

func (f *touchesFlag) Set(text string) error {
	name, numbers, ok := strings.Cut(text, "=")
	if !ok {
		return msg.New("want a point and the arm's coordinates, such as e0=120.5,-3")
	}
	sq, err := xiangqi.ParseSquare(strings.TrimSpace(name))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(*f, func(t vision.Touch) bool { return t.Square == sq }) {
		return msg.Errorf("%v is touched twice", sq)
	}
	v, err := parseNumbers(numbers, 2, 2)
	if err != nil {
		return err
	}
	*f = append(*f, vision.Touch{Square: sq, At: r2.Vec{X: v[0], Y: v[1]}})
	return nil
}
