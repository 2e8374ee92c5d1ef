package main

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// methodFlags are --method and the constants of the classic method.
type methodFlags struct {
	cmd     *cobra.Command
	method  string
	channel string
	classic vision.ClassicOptions
}

var classicFlags = []string{"channel", "gain", "low", "high", "close", "tall", "wide", "parallel", "area", "red-above", "color-radius"}

// register adds the flags to cmd.
func (f *methodFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags, steps := cmd.Flags(), &f.classic.Steps
	steps.Tall, steps.Wide = image.Pt(2, 20), image.Pt(20, 2)
	flags.StringVar(&f.method, "method", "default", "`NAME` of the method: default or classic")
	flags.StringVar(&f.channel, "channel", "green", "classic: `NAME` of what is subtracted: green, red, blue or luma")
	flags.Float64Var(&steps.Gain, "gain", 1, "classic: `FACTOR` on the difference")
	flags.Uint8Var(&steps.Low, "low", 200, "classic: least `LEVEL` of difference that is kept")
	flags.Uint8Var(&steps.High, "high", 255, "classic: greatest `LEVEL` of difference that is kept")
	flags.IntVar(&steps.CloseRadius, "close", 4, "classic: `RADIUS` of the closing's disk")
	flags.Var((*rectangleFlag)(&steps.Tall), "tall", "classic: rectangle of the first opening")
	flags.Var((*rectangleFlag)(&steps.Wide), "wide", "classic: rectangle of the second opening")
	flags.BoolVar(&steps.Parallel, "parallel", false, "classic: make both openings of the filled mask, not one of the other")
	flags.IntVar(&steps.AreaOver, "area", 150, "classic: `PIXELS` that a blob must exceed")
	flags.Uint8Var(&f.classic.RedAbove, "red-above", 100, "classic: mean green `LEVEL` above which a piece is red")
	flags.Float64Var(&f.classic.ColorRadius, "color-radius", 0.3, "classic: radius in `CELLS` over which that mean is taken")
}

// check refuses a wrong call, and turns the flags into options. In those 0 means the
// default, whereas a 0 that was typed must mean 0 or be refused.
func (f *methodFlags) check() error {
	if f.method == "default" {
		if i := slices.IndexFunc(classicFlags, f.cmd.Flags().Changed); i >= 0 {
			return usagef("--%s needs --method classic", classicFlags[i])
		}
		return nil
	}
	steps := &f.classic.Steps
	channel, known := map[string]diff.Channel{"green": diff.Green, "red": diff.Red, "blue": diff.Blue, "luma": diff.Luma}[f.channel]
	switch {
	case f.method != "classic":
		return usagef("--method is default or classic, not %q", f.method)
	case !known:
		return usagef("--channel is green, red, blue or luma, not %q", f.channel)
	case steps.Gain == 0 || steps.Low == 0 || steps.High == 0 || f.classic.RedAbove == 0:
		return usagef("--gain, --low, --high and --red-above must be above 0")
	case steps.CloseRadius < 0 || steps.AreaOver < 0:
		return usagef("--close and --area cannot be negative")
	case !(f.classic.ColorRadius > 0 && f.classic.ColorRadius <= 1):
		return usagef("--color-radius must be above 0, and 1 at most")
	}
	steps.Channel = channel
	for _, v := range []*int{&steps.CloseRadius, &steps.AreaOver} {
		if *v == 0 {
			*v = -1
		}
	}
	if err := steps.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

// extract runs the chosen method.
func (f *methodFlags) extract(board vision.Board, pos xiangqi.Position, before, after image.Image, opts vision.ExtractOptions) (vision.Result, error) {
	if f.method == "default" {
		return vision.Extract(board, pos, before, after, &opts)
	}
	f.classic.ExtractOptions = opts
	return vision.ExtractClassic(board, pos, before, after, &f.classic)
}

// A rectangleFlag is a width and a height.
type rectangleFlag image.Point

func (r *rectangleFlag) Type() string   { return "WxH" }
func (r *rectangleFlag) String() string { return fmt.Sprintf("%dx%d", r.X, r.Y) }

func (r *rectangleFlag) Set(text string) error {
	width, height, _ := strings.Cut(text, "x")
	w, errW := strconv.Atoi(width)
	h, errH := strconv.Atoi(height)
	if errW != nil || errH != nil || w < 1 || h < 1 {
		return msg.New("want a width and a height of 1 or more, such as 2x20")
	}
	r.X, r.Y = w, h
	return nil
}
