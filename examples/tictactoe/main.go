// Tictactoe is the eyes and the mind of a robot that plays tic-tac-toe with black
// and white counters. For each photo it prints the cells, the spare pieces beside the
// board, and what to pick up and where to put it. From the repository's root:
//
//	go run ./examples/tictactoe examples/tictactoe/testdata/*.jpg
//
// Cells are numbered 1 to 9 from the top left, on a board that is turned by up to 45°
// either way. Photos are taken for one game in order, so a piece that has wandered to
// another cell is put back. Places are given in pixels, and in millimetres from the
// middle of the board with x towards cell 6 and y towards cell 8.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "tictactoe:", err)
		os.Exit(1)
	}
}

var layout = grid.Layout{Cols: 3, Rows: 3, Cells: true}

// A robot follows one game.
type robot struct {
	out     io.Writer
	first   mark
	pitch   float64
	palette palette
	fixed   bool // the corners were given
	board   grid.Lattice
	known   state // the last state in which nothing was out of place
}

func run(args []string, out io.Writer) error {
	r := robot{out: out, first: black, palette: usualPalette(), known: state(slices.Repeat([]mark{empty}, 9))}
	flags := flag.NewFlagSet("tictactoe", flag.ExitOnError)
	corners := flags.String("corners", "", "pixels `x,y,x,y,x,y,x,y` of the outer corners of cells 1, 3, 9 and 7 (default: find the board)")
	sample := flags.String("calibrate", "", "learn the pieces' colours from a photo of a known state, as `PHOTO=b...w....`")
	whiteFirst := flags.Bool("white-first", false, "White made the first move")
	flags.Float64Var(&r.pitch, "pitch", 32, "`millimetres` from one cell to the next")
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return errors.New("usage: tictactoe [flags] PHOTO...; -h lists the flags")
	}
	if *whiteFirst {
		r.first = white
	}
	if r.fixed = *corners != ""; r.fixed {
		var c [4]r2.Vec
		_, err := fmt.Sscanf(*corners, "%g,%g,%g,%g,%g,%g,%g,%g", &c[0].X, &c[0].Y, &c[1].X, &c[1].Y, &c[2].X, &c[2].Y, &c[3].X, &c[3].Y)
		if err == nil {
			r.board, err = grid.NewLattice(layout, c, nil)
		}
		if err != nil {
			return fmt.Errorf("-corners: %w", err)
		}
	}
	if *sample != "" {
		path, cells, _ := strings.Cut(*sample, "=")
		known, err := parseState(cells)
		if err != nil {
			return fmt.Errorf("-calibrate: %w", err)
		}
		v, err := r.look(path)
		if err != nil {
			return err
		}
		r.palette.calibrate(v, known)
	}
	for _, path := range flags.Args() {
		v, err := r.look(path)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, path)
		r.answer(v)
	}
	return nil
}

// look opens a photo and finds the board in it.
func (r *robot) look(path string) (view, error) {
	photo, err := frame.Load(path)
	if err != nil {
		return view{}, err
	}
	if !r.fixed {
		found, err := grid.Find(photo, layout, nil)
		if err != nil {
			return view{}, fmt.Errorf("%s: %w", path, err)
		}
		// Near 45° either of two corners may pass for the top left. Stay with the first choice.
		if !r.board.IsZero() {
			found.Lattice = found.Lattice.NumberedLike(r.board)
		}
		r.board = found.Lattice
	}
	return newView(r.board, photo), nil
}

// answer prints what is in view, and what to do about it.
func (r *robot) answer(v view) {
	now := v.cells(r.palette)
	centres, spares := v.pieces(r.palette)
	fmt.Fprintf(r.out, "  %s\n  %s\n  %s\n", now.String()[:3], now.String()[3:6], now.String()[6:])
	for _, p := range spares {
		fmt.Fprintf(r.out, "  spare %v at %s\n", p.mark, r.place(p.at))
	}
	if lies, belongs, ok := now.displaced(r.known); ok {
		fmt.Fprintf(r.out, "  the %v piece in cell %d belongs in cell %d\n", now[lies], lies+1, belongs+1)
		if now[belongs] == empty {
			fmt.Fprintf(r.out, "  pick %s, place %s\n", r.place(centres[lies]), r.place(centre(belongs)))
		}
		return
	}
	r.known = now
	switch side := now.turn(r.first); {
	case now.winner() != empty:
		fmt.Fprintf(r.out, "  %v has won\n", now.winner())
	case now.count(empty) == 0:
		fmt.Fprintln(r.out, "  a draw")
	case side == empty:
		fmt.Fprintf(r.out, "  no game that %v began has these pieces\n", r.first)
	default:
		cell := now.bestMove(side)
		fmt.Fprintf(r.out, "  %v plays cell %d\n", side, cell+1)
		if i := slices.IndexFunc(spares, func(p piece) bool { return p.mark == side }); i >= 0 {
			fmt.Fprintf(r.out, "  pick %s, place %s\n", r.place(spares[i].at), r.place(centre(cell)))
		} else {
			fmt.Fprintf(r.out, "  no spare piece in view, place %s\n", r.place(centre(cell)))
		}
	}
}

// place describes a point of the board's plane.
func (r *robot) place(at r2.Vec) string {
	pixel, mm := r.board.Pixel(at), r2.Scale(r.pitch, r2.Sub(at, centre(4)))
	return fmt.Sprintf("%.0f,%.0f px (%+.1f,%+.1f mm)", pixel.X, pixel.Y, mm.X, mm.Y)
}
