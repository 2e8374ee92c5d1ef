package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/ucci"
)

func engineCommand() *cobra.Command {
	var (
		options ucci.ServeOptions
		books   []string
	)
	cmd := &cobra.Command{
		Use:   "engine",
		Short: "Serve the built-in engine over UCCI or UCI",
		Long: `Engine speaks UCCI or UCI on standard input and output, so that a xiangqi
program can load it. The greeting, ucci or uci, chooses the protocol. Times are
in milliseconds. "go movetime" works in both, "go perft N" counts the move tree,
and "d" prints the position.`,
		Example: `  crescent engine --level 4 --book games.pgn
  printf 'ucci\nposition startpos moves h2e2\ngo movetime 500\n' | crescent engine
  echo 'go perft 4' | crescent engine`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			o := &options.Engine
			if o.Level < 1 || o.Level > engine.MaxLevel {
				return usagef("--level must be from 1 to %d, not %d", engine.MaxLevel, o.Level)
			}
			if o.Hash < 1 || o.Hash > engine.MaxHash {
				return usagef("--hash must be from 1 to %d MiB, not %d", engine.MaxHash, o.Hash)
			}
			if !cmd.Flags().Changed("seed") {
				o.Seed = rand.Uint64()
			}
			if o.Book, err = loadBook(cmd, books); err != nil {
				return err
			}
			return ucci.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), &options)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&options.Engine.Level, "level", engine.MaxLevel, fmt.Sprintf("strength, from 1 to %d", engine.MaxLevel))
	flags.StringArrayVar(&books, "book", nil, "take openings from the games in `FILE`, in any format; may be repeated")
	flags.IntVar(&options.Engine.Hash, "hash", engine.DefaultHash, "size of the transposition table in `MiB`")
	flags.Uint64Var(&options.Engine.Seed, "seed", 0, "fix the choice of book moves and the errors of low levels")
	flags.BoolVar(&options.RanksFromOne, "ranks-from-one", false, "number the ranks 1 to 10, as Fairy-Stockfish does under UCI")
	return cmd
}

// loadBook makes an opening book of the games in some files, or nil of no files.
// A game that cannot be used is a warning; a file with no usable game is an error.
func loadBook(cmd *cobra.Command, paths []string) (*engine.Book, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	book := engine.NewBook(nil)
	for _, path := range expandPatterns(paths) {
		if err := addToBook(cmd, book, path); err != nil {
			return nil, err
		}
	}
	return book, nil
}

func addToBook(cmd *cobra.Command, book *engine.Book, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // read only

	results := map[record.Result]xiangqi.Result{
		record.RedWins: xiangqi.RedWins, record.BlackWins: xiangqi.BlackWins, record.Draw: xiangqi.Draw,
	}
	used := false
	for game, err := range record.Read(f, nil) {
		if err == nil {
			// What follows a change of position is no longer the opening.
			if i := slices.IndexFunc(game.Plies, func(p record.Ply) bool { return p.Setup != nil }); i >= 0 {
				game.Plies = game.Plies[:i]
			}
			err = book.Add(game.Start, game.Moves(), results[game.Result])
		} else if !errors.As(err, new(*record.Error)) {
			return msg.Errorf("%s: %w", path, err)
		}
		if err != nil {
			report(cmd, "%s: left out of the book: %v", path, err)
			continue
		}
		used = used || len(game.Plies) > 0
	}
	if !used {
		return msg.Errorf("%s: no game with moves for the book", path)
	}
	return nil
}
