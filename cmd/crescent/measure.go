package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/vision"
)

// sizeFlags are --pitch and --piece-height.
type sizeFlags struct{ pitch, height numbersFlag }

// register adds the flags to cmd.
func (f *sizeFlags) register(cmd *cobra.Command) {
	f.pitch = numbersFlag{form: "FILE[,RANK[,RIVER]]", least: 1, most: 3, positive: 3}
	f.height = numbersFlag{form: "MM", least: 1, most: 1, positive: 1}
	cmd.Flags().Var(&f.pitch, "pitch", "millimetres between files, between ranks (default: as files) and across the river (default: as seen)")
	cmd.Flags().Var(&f.height, "piece-height", "height of a piece in millimetres")
}

// size returns saved, which may be the zero Size, with what the flags override.
func (f *sizeFlags) size(saved vision.Size) (vision.Size, error) {
	if f.pitch.values != nil {
		var v [3]float64
		copy(v[:], f.pitch.values)
		saved.File, saved.Rank, saved.River = v[0], v[1], v[2]
	}
	if f.height.values != nil {
		if saved.PieceHeight = f.height.values[0]; saved.File == 0 {
			return vision.Size{}, usagef("--piece-height needs --pitch")
		}
	}
	return saved, nil
}

// An intrinsicsFlag is --intrinsics.
type intrinsicsFlag struct{ numbersFlag }

// register adds the flag to cmd.
func (f *intrinsicsFlag) register(cmd *cobra.Command) {
	f.numbersFlag = numbersFlag{form: "fx,fy,cx,cy", least: 4, most: 4, positive: 2}
	cmd.Flags().Var(f, "intrinsics", "the camera's focal lengths and principal point, in pixels (default: a guess)")
}

// value returns nil without the flag.
func (f *intrinsicsFlag) value() *grid.Intrinsics {
	if v := f.values; v != nil {
		return &grid.Intrinsics{Fx: v[0], Fy: v[1], Cx: v[2], Cy: v[3]}
	}
	return nil
}

// measureFlags are the flags with which read gives millimetres.
type measureFlags struct {
	sizeFlags
	intrinsics intrinsicsFlag
	depth      string
}

// register adds the flags to cmd.
func (f *measureFlags) register(cmd *cobra.Command) {
	f.sizeFlags.register(cmd)
	f.intrinsics.register(cmd)
	cmd.Flags().StringVar(&f.depth, "depth", "", "measure heights in this 16-bit `PNG` of millimetres, registered to the photo")
}

// measure returns where the pieces stand, or nil if neither the flags nor the rig give a size.
func (f *measureFlags) measure(cmd *cobra.Command, board vision.Board, img image.Image, reading vision.Reading, rig vision.Rig) ([]vision.Measured, error) {
	size, err := f.size(rig.Size)
	if err != nil {
		return nil, err
	}
	if size.File == 0 {
		if f.depth != "" || f.intrinsics.values != nil {
			return nil, usagef("--depth and --intrinsics need --pitch")
		}
		return nil, nil
	}
	options := vision.MeasureOptions{Intrinsics: f.intrinsics.value()}
	if f.depth != "" {
		if options.Depth, err = frame.Load(f.depth); err != nil {
			return nil, msg.Errorf("--depth: %w", err)
		}
	} else if size.PieceHeight == 0 {
		note(cmd, "without --piece-height or --depth, parallax is corrected for pieces of a usual height")
	}
	rig.Size = size
	measured, err := rig.Measure(board, img, reading, &options)
	if errors.Is(err, vision.ErrDepth) {
		err = msg.Errorf("%s: %w", f.depth, err)
	}
	return measured, err
}

// measuredJSON is what measuring adds to a piece.
type measuredJSON struct {
	MM     *[2]float64 `json:"mm,omitempty"`
	Height *float64    `json:"height_mm,omitempty"`
}

func newMeasuredJSON(m vision.Measured) measuredJSON {
	out := measuredJSON{MM: new(pointJSON(m.Center))}
	if m.HasDepth || m.Height > 0 {
		out.Height = new(math.Round(m.Height*100) / 100)
	}
	return out
}

// printMeasured writes a table of the pieces' places, if there are any.
func printMeasured(w io.Writer, measured []vision.Measured) error {
	if len(measured) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\npiece\tx mm\ty mm\theight\t\n")
	for _, m := range measured {
		height := "?"
		if h := newMeasuredJSON(m).Height; h != nil {
			height = fmt.Sprintf("%.1f", *h)
		}
		fmt.Fprintf(table, "%v %v\t%.1f\t%.1f\t%s\t\n", m.Piece, m.Square, m.Center.X, m.Center.Y, height)
	}
	return table.Flush()
}

// A numbersFlag is a list of numbers, of which the first few must be positive.
type numbersFlag struct {
	form                  string
	least, most, positive int
	text                  string
	values                []float64
}

func (f *numbersFlag) Type() string   { return f.form }
func (f *numbersFlag) String() string { return f.text }

func (f *numbersFlag) Set(text string) error {
	values, err := parseNumbers(text, f.least, f.most)
	if err != nil {
		return err
	}
	for _, v := range values[:min(f.positive, len(values))] {
		if v <= 0 {
			return msg.Errorf("%g is not positive", v)
		}
	}
	f.text, f.values = text, values
	return nil
}
