package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A calibrator carries out one call of calibrate.
type calibrator struct {
	board   boardFlags
	fen     fenFlag
	sizes   sizeFlags
	camera  intrinsicsFlag
	lens    numbersFlag
	limit   numbersFlag
	touches touchesFlag
	tray    trayFlag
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
or give --intrinsics. A wide lens is fitted to the board's lines. What is left of
their misses is printed, and a fit that is too poor for a gripper is refused.

For a robot arm, move its tip to three or more points that lie far apart, and give
its coordinates there with --touch. A fourth touch shows how well they agree. Each
--tray is a row of places for captured pieces, in the same coordinates.

With --rig, the sizes, the arm and the tray come from an earlier rig, as suits a new set of
pieces or a camera that was moved.`,
		Example: `  crescent calibrate testdata/before.jpg -o table.rig
  crescent calibrate testdata/before.jpg -o arm.rig --pitch 40 --piece-height 14 \
    --touch a0=120,160,-40 --touch i0=120,-160,-40 --touch i9=480,-160,-40 --touch a9=480,160,-40 \
    --tray 160,220:480,220:8 --tray 160,-220:480,-220:8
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
	flags.Var(&c.tray, "tray", "a row of places for captured pieces: the arm's coordinates at its first and last, and their number")
	c.lens = numbersFlag{form: "k1,k2,p1,p2[,k3]", least: 4, most: 5}
	flags.Var(&c.lens, "distortion", "the lens, in OpenCV's terms; it needs --intrinsics (default: fitted to the board)")
	c.limit = numbersFlag{form: "MM", least: 1, most: 1, positive: 1}
	flags.Var(&c.limit, "max-residual", "refuse a fit whose lines miss by more (default: 0.03 of the file pitch)")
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
	case size.IsZero() && (c.tray != nil || c.lens.values != nil || c.limit.values != nil):
		return nil, usagef("--tray, --distortion and --max-residual need --pitch")
	case c.lens.values != nil && c.camera.values == nil:
		return nil, usagef("--distortion needs the --intrinsics that it was measured with")
	case c.touches != nil && len(c.touches) < 3:
		return nil, usagef("an arm needs three or more --touch points, not %d", len(c.touches))
	case keepArm && c.sizes.pitch.values != nil:
		return nil, usagef("a new --pitch needs new --touch points, since the rig's arm was fitted to the old one")
	}
	arm := old.Arm
	if c.touches != nil {
		if arm, err = vision.FitArm(size, c.touches); err != nil {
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
	if rig.Tray = old.Tray; c.tray != nil {
		rig.Tray = vision.NewTray(c.tray.places(arm.Surface)...)
	}
	if err := rig.CheckTray(); err != nil {
		return nil, usagef("--tray: %w", err)
	}
	return rig, rig.Save(c.output)
}

func (c *calibrator) calibrate(img image.Image, size vision.Size) (*vision.Rig, error) {
	board, err := c.board.board(img, c.fen.position())
	if err != nil {
		return nil, err
	}
	opts := vision.CalibrateOptions{Board: board, Position: c.fen.position(), Size: size, Touches: c.touches, Intrinsics: c.camera.value()}
	if c.lens.values != nil {
		v := append(c.lens.values, 0)
		opts.Distortion = &grid.Distortion{K1: v[0], K2: v[1], P1: v[2], P2: v[3], K3: v[4]}
	}
	if c.limit.values != nil {
		opts.MaxResidual = c.limit.values[0]
	}
	return vision.Calibrate(img, &opts)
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
	if d := rig.Distortion; d != (grid.Distortion{}) {
		k := rig.Intrinsics
		fmt.Fprintf(&b, "lens     --intrinsics %.1f,%.1f,%.1f,%.1f --distortion %.4f,%.4f,%.4f,%.4f,%.4f\n", k.Fx, k.Fy, k.Cx, k.Cy, d.K1, d.K2, d.P1, d.P2, d.K3)
	}
	if rig.Residual > 0 {
		fmt.Fprintf(&b, "residual %.2f mm\n", rig.Residual)
	}
	if rig.Tray.Len() > 0 {
		fmt.Fprintf(&b, "tray     %d places\n", rig.Tray.Len())
	}
	if !rig.Arm.IsZero() {
		fmt.Fprintf(&b, "arm      touches fit within %.4f of its units\n", rig.Arm.Residual)
	}
	fmt.Fprintf(&b, "saved    %s\n", path)
	_, err := io.WriteString(w, b.String())
	return err
}
