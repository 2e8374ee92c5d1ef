// Chess writes down a game of Western chess, as PGN, from a video taken from above,
// or a folder with a photo after each move. From the repository's root:
//
//	go -C examples/chess run . -corners 32,288,288,288,288,32,32,32 testdata
//
// It recognises no pieces. It sees which squares changed, and takes the legal move that
// changes just those. A photo that shows a hand, or no such move, is noted on standard
// error and passed over; the next may then show two moves.
//
// The example is a module of its own, so that users of the library do not download
// its rules of chess.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/corentings/chess/v2"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
)

func main() {
	if err := run(os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "chess:", err)
		os.Exit(1)
	}
}

func run(args []string, out, notes io.Writer) error {
	flags := flag.NewFlagSet("chess", flag.ExitOnError)
	corners := flags.String("corners", "", "pixels `x,y,x,y,x,y,x,y` of the outer corners of a1, h1, h8 and a8 in the first photo")
	fen := flags.String("fen", "", "the position in the first photo (default: the start position)")
	promotions := flags.String("promote", "", "what pawns became, in order, as `letters` of qrbn (default: queens)")
	if err := flags.Parse(args); err != nil || flags.NArg() != 1 || *corners == "" {
		return errors.New("usage: chess -corners x,y,x,y,x,y,x,y VIDEO|FOLDER; -h lists the other flags")
	}
	if strings.Trim(*promotions, "qrbn") != "" {
		return fmt.Errorf("-promote: %q is not made of q, r, b and n", *promotions)
	}
	board, err := parseBoard(*corners)
	if err != nil {
		return fmt.Errorf("-corners: %w", err)
	}
	game, err := newGame(*fen)
	if err != nil {
		return fmt.Errorf("-fen: %w", err)
	}

	w := watcher{game: game, board: board, promotions: *promotions}
	var failure error
	for photo, err := range frame.Open(context.Background(), flags.Arg(0), nil) {
		if failure = err; err != nil {
			break // the moves so far are still worth writing
		}
		if photo.Still {
			err = w.see(photo.Image)
		} else {
			err = w.film(photo.Image, photo.Time)
		}
		if err != nil {
			fmt.Fprintf(notes, "chess: %s: %v\n", cmp.Or(photo.Name, photo.Time.String()), err)
		}
	}
	if w.photo != nil {
		game.AddTagPair("Result", game.Outcome().String())
		fmt.Fprintln(out, game)
	}
	return failure
}

// parseBoard returns a lattice with a8 as its first cell, as in a diagram.
func parseBoard(corners string) (grid.Lattice, error) {
	var a1, h1, h8, a8 r2.Vec
	if _, err := fmt.Sscanf(corners, "%g,%g,%g,%g,%g,%g,%g,%g", &a1.X, &a1.Y, &h1.X, &h1.Y, &h8.X, &h8.Y, &a8.X, &a8.Y); err != nil {
		return grid.Lattice{}, errors.New("want eight numbers with commas between them")
	}
	return grid.NewLattice(grid.Layout{Cols: 8, Rows: 8, Cells: true}, [4]r2.Vec{a8, h8, h1, a1}, nil)
}

func newGame(fen string) (*chess.Game, error) {
	game := chess.NewGame()
	if fen != "" {
		start, err := chess.FEN(fen)
		if err != nil {
			return nil, err
		}
		game = chess.NewGame(start)
		game.AddTagPair("SetUp", "1")
		game.AddTagPair("FEN", fen)
	}
	for _, tag := range []string{"Event", "Site", "Round", "White", "Black"} {
		game.AddTagPair(tag, "?")
	}
	game.AddTagPair("Date", "????.??.??")
	return game, nil
}
