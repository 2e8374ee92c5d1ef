package main

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/disintegration/imaging"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// boardFlags are the flags of every command that looks at a board.
type boardFlags struct {
	cmd      *cobra.Command
	corners  cornersFlag
	near     pointFlag
	rigPath  string
	rig      *vision.Rig // without --rig, one that knows nothing
	debugDir string
	pictures int  // written to debugDir so far
	fullSize bool // the command's other flags need a photo as it is
}

// register adds the flags to cmd.
func (f *boardFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().Var(&f.corners, "corners", "pixels of the points a0, i0, i9 and a9 (default: find the board)")
	cmd.Flags().Var(&f.near, "near", "of several boards in view, take the one nearest to this pixel")
	cmd.MarkFlagsMutuallyExclusive("corners", "near")
	cmd.Flags().StringVar(&f.rigPath, "rig", "", "load the board, the pieces and the sizes that calibrate saved in `FILE`")
	cmd.Flags().StringVar(&f.debugDir, "debug", "", "write a picture of each stage into `DIR`")
	cmd.PreRunE = f.loadRig
}

func (f *boardFlags) loadRig(cmd *cobra.Command, _ []string) (err error) {
	if f.rig = new(vision.Rig); !cmd.Flags().Changed("rig") {
		return nil
	}
	if f.rig, err = vision.LoadRig(f.rigPath); err != nil {
		return msg.Errorf("--rig: %w", err)
	}
	return nil
}

// board returns the board in img: refined from --corners, or else found with the help of --rig.
// known is the position in img, or nil.
func (f *boardFlags) board(img image.Image, known *xiangqi.Position) (vision.Board, error) {
	board, err := f.locate(img, f.corners.points, known)
	if err == nil {
		f.remark(img, board)
	}
	return board, err
}

func (f *boardFlags) locate(img image.Image, corners *[4]r2.Vec, known *xiangqi.Position) (vision.Board, error) {
	if f.debugDir != "" {
		if err := os.MkdirAll(f.debugDir, 0o777); err != nil {
			return vision.Board{}, msg.Errorf("--debug: %w", err)
		}
	}
	return f.rig.Locate(img, &vision.LocateOptions{Corners: corners, Near: f.near.point, Position: known, Debug: f.debug()})
}

// remark tells the user what is unusual about a board.
func (f *boardFlags) remark(img image.Image, board vision.Board) {
	if board.Lattice().Mirrored() {
		note(f.cmd, "the picture is mirrored, by its characters or by corners that run clockwise; that is corrected for")
	} else if f.corners.points != nil && grid.Refine(img, board.Lattice(), nil).Coverage == 0 {
		note(f.cmd, "no board's lines were seen at the given corners")
	}
}

// debug returns the function that writes a stage's picture as DIR/NN-stage.png,
// or nil without --debug. A picture that cannot be written costs only a warning.
func (f *boardFlags) debug() func(stage string, picture image.Image) {
	if f.debugDir == "" {
		return nil
	}
	return func(stage string, picture image.Image) {
		f.pictures++
		err := os.MkdirAll(f.debugDir, 0o777)
		if err == nil {
			err = imaging.Save(picture, filepath.Join(f.debugDir, fmt.Sprintf("%02d-%s.png", f.pictures, stage)))
		}
		if err != nil {
			report(f.cmd, "--debug: %v", err)
		}
	}
}

// A cornersFlag is the value of --corners.
type cornersFlag struct{ points *[4]r2.Vec }

func (c *cornersFlag) Type() string { return "x,y,x,y,x,y,x,y" }

func (c *cornersFlag) String() string {
	if c.points == nil {
		return ""
	}
	return formatCorners(*c.points)
}

func (c *cornersFlag) Set(text string) error {
	v, err := parseNumbers(text, 8, 8)
	if err != nil {
		return err
	}
	var points [4]r2.Vec
	for i := range points {
		points[i] = r2.Vec{X: v[2*i], Y: v[2*i+1]}
	}
	if _, err := vision.NewBoard(points); err != nil {
		return err
	}
	c.points = &points
	return nil
}

// A pointFlag is the value of --near.
type pointFlag struct{ point *r2.Vec }

func (p *pointFlag) Type() string { return "x,y" }

func (p *pointFlag) String() string {
	if p.point == nil {
		return ""
	}
	return fmt.Sprintf("%g,%g", p.point.X, p.point.Y)
}

func (p *pointFlag) Set(text string) error {
	v, err := parseNumbers(text, 2, 2)
	if err == nil {
		p.point = &r2.Vec{X: v[0], Y: v[1]}
	}
	return err
}

// A fenFlag is the value of --fen: a position, or "auto".
type fenFlag struct {
	given *xiangqi.Position
	auto  bool // the position is to be read from the first picture
}

// register adds --fen to cmd.
func (f *fenFlag) register(cmd *cobra.Command) {
	cmd.Flags().Var(f, "fen", `the position in the first picture, or "auto" to read it there (default: the start position)`)
}

// position returns the position that the flag names, or nil for "auto".
func (f *fenFlag) position() *xiangqi.Position {
	if f.auto || f.given != nil {
		return f.given
	}
	start := xiangqi.Start()
	return &start
}

func (f *fenFlag) Type() string { return "FEN" }

func (f *fenFlag) String() string {
	switch {
	case f.auto:
		return "auto"
	case f.given != nil:
		return f.given.FEN()
	}
	return ""
}

func (f *fenFlag) Set(text string) error {
	if strings.EqualFold(strings.TrimSpace(text), "auto") {
		*f = fenFlag{auto: true}
		return nil
	}
	pos, err := xiangqi.ParseFEN(text)
	if err != nil {
		return err
	}
	*f = fenFlag{given: &pos}
	return nil
}

// parseNumbers reads from least to most finite numbers with commas between them.
func parseNumbers(text string, least, most int) ([]float64, error) {
	fields := strings.Split(text, ",")
	if n := len(fields); n < least || n > most {
		want := strconv.Itoa(least)
		if most > least {
			want += " to " + strconv.Itoa(most)
		}
		return nil, msg.Errorf("want %s numbers with commas between them, got %d", want, n)
	}
	numbers := make([]float64, len(fields))
	for i, field := range fields {
		v, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, msg.Errorf("%q is not a finite number", field)
		}
		numbers[i] = v
	}
	return numbers, nil
}

// pointJSON is a point as the commands print it: [x, y], to two decimals.
func pointJSON(p r2.Vec) [2]float64 {
	return [2]float64{math.Round(p.X*100) / 100, math.Round(p.Y*100) / 100}
}

// cornersJSON is a0, i0, i9 and a9 as the commands print them.
func cornersJSON(b vision.Board) (corners [4][2]float64) {
	for i, c := range b.Corners() {
		corners[i] = pointJSON(c)
	}
	return corners
}

// formatCorners writes corners as --corners takes them.
func formatCorners(corners [4]r2.Vec) string {
	var fields []string
	for _, c := range corners {
		fields = append(fields, fmt.Sprintf("%.1f,%.1f", c.X, c.Y))
	}
	return strings.Join(fields, ",")
}
