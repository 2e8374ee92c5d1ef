package main

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/analysis"
	"github.com/crescent/crescent/xiangqi/diagram"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

func analyzeCommand() *cobra.Command {
	var a analyst
	cmd := &cobra.Command{
		Use:     "analyze IMAGE|FEN|GAME_FILE",
		Aliases: []string{"analyse"},
		Short:   "Find the best move in a position, or the mistakes in a game",
		Long: `Analyze asks an engine about a photo, a screenshot or a FEN, and prints the best
move, its score and the expected line. A picture does not show whose turn it is:
it is Red's unless Black is in check, or --turn says otherwise. With -o it also
draws the position, with the move as an arrow.

Of a file of games, in any format that convert reads, it prints how the score
went and the worst mistakes, each with a better move. With -o it also writes the
games as PGN, with the scores as comments and the better lines as variations.`,
		Example: `  crescent analyze testdata/after.jpg --turn black --depth 4 -o best.png
  crescent analyze "4k4/R8/9/9/9/9/9/9/9/3K3R1 w" --json
  crescent analyze testdata/game.pgn --depth 3 -o annotated.pgn
  crescent analyze evening.pgn --game 2 --engine pikafish --time 2s`,
		Args: withUsage(cobra.ExactArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error { return a.run(args[0]) },
	}
	a.cmd = cmd
	a.board.register(cmd)
	a.engine.registerSearch(cmd)
	flags := cmd.Flags()
	flags.Lookup("time").Usage = fmt.Sprintf("how long the engine may think about a position (default 1s, or %v in a game)", analysis.ReviewTime)
	flags.TextVar(&a.turn, "turn", xiangqi.Red, "the side to move in a position: `red|black`")
	flags.IntVar(&a.game, "game", 0, "of a file's games, take only number `N`")
	flags.TextVar(&a.style, "notation", notation.Chinese, "the `style` of the moves: chinese, traditional, wxf or iccs")
	flags.StringVarP(&a.output, "output", "o", "", "write the diagram as PNG, or the annotated games as PGN, to this `file`")
	flags.BoolVar(&a.force, "force", false, "overwrite the output file")
	flags.BoolVar(&a.asJSON, "json", false, "print one JSON object for a position, or for each game")
	return cmd
}

// An analyst holds the flags of analyze.
type analyst struct {
	cmd           *cobra.Command
	board         boardFlags
	engine        opponent
	turn          xiangqi.Side
	game          int
	style         notation.Style
	output        string
	force, asJSON bool
}

func (a *analyst) run(operand string) error {
	if _, err := os.Lstat(a.output); err == nil && !a.force {
		return msg.Errorf("%s exists: add --force to overwrite it", a.output)
	}
	if _, err := os.Stat(operand); err != nil && looksLikeFEN(operand) {
		pos, err := xiangqi.ParseFEN(operand)
		if err != nil {
			return usageError{err}
		}
		return a.position(vision.Reading{Position: pos})
	}
	data, err := a.load(operand)
	if err != nil {
		return err
	}
	name := frame.SourceName(operand)
	reduced, err := frame.DecodeReduced(bytes.NewReader(data), a.board.reduction())
	if errors.Is(err, frame.ErrFormat) {
		return a.games(name, data, err)
	} else if err != nil {
		return msg.Errorf("%s: %w", name, err)
	}
	reading, err := a.read(&photo{reduced})
	if err != nil {
		return msg.Errorf("%s: %w", name, err)
	}
	return a.position(reading)
}

// looksLikeFEN tells a FEN, even a faulty one, from the path of a missing file.
func looksLikeFEN(operand string) bool {
	return strings.Count(operand, "/") >= 2 && !strings.Contains(operand, ".") && !filepath.IsAbs(operand)
}

// load returns the content of a file or of standard input, up to what a picture may take.
func (a *analyst) load(path string) ([]byte, error) {
	const maxBytes = 256 << 20
	in := a.cmd.InOrStdin()
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close() //nolint:errcheck // read only
		in = f
	}
	return io.ReadAll(io.LimitReader(in, maxBytes+1))
}

func (a *analyst) read(p *photo) (vision.Reading, error) {
	board, err := a.board.boardIn(p, nil)
	if err != nil {
		return vision.Reading{}, err
	}
	return vision.Read(board, p.Image, &vision.ReadOptions{Set: a.board.rig.Set, Debug: a.board.debug()})
}

// position prints the best move in the position of a reading.
func (a *analyst) position(reading vision.Reading) error {
	pos := reading.Position
	if a.cmd.Flags().Changed("turn") {
		pos = pos.WithTurn(a.turn)
	}
	if a.output != "" && !strings.EqualFold(filepath.Ext(a.output), ".png") {
		return usagef("a position is written as a diagram, so -o must end in .png")
	}
	if err := pos.Validate(); err != nil {
		return msg.Errorf("%w; correct this FEN and analyze it: %s", err, pos.FEN())
	}
	if err := a.engine.start(a.cmd); err != nil {
		return err
	}
	defer a.engine.stop()
	v, err := analysis.Evaluate(a.cmd.Context(), a.engine.Engine, pos, &a.engine.limits)
	if err != nil {
		return err
	}
	if err := a.printPosition(v, reading.Doubtful); err != nil || a.output == "" {
		return err
	}
	picture, err := diagram.Draw(pos, &diagram.Options{Arrow: v.Best.Move})
	if err != nil {
		return err
	}
	return atomicfile.Write(a.output, func(w io.Writer) error { return png.Encode(w, picture) })
}

// games reviews the games in data, which is no picture for the given reason.
func (a *analyst) games(name string, data []byte, noPicture error) error {
	var games []*record.Game
	for g, err := range record.Read(bytes.NewReader(data), nil) {
		games = append(games, g)
		switch wanted := a.game == 0 || a.game == len(games); {
		case errors.Is(err, record.ErrFormat):
			return msg.Errorf("%s: %w; %w", name, noPicture, err)
		case err != nil && wanted:
			return msg.Errorf("%s: %w", name, err)
		}
	}
	first := 1
	if a.cmd.Flags().Changed("game") {
		if a.game < 1 || a.game > len(games) {
			return usagef("--game must be from 1 to %d, not %d", len(games), a.game)
		}
		games, first = games[a.game-1:a.game], a.game
	}
	switch {
	case len(games) == 1 && len(games[0].Plies) == 0:
		return a.position(vision.Reading{Position: games[0].Start})
	case a.cmd.Flags().Changed("turn"):
		return usagef("--turn is for a position, not a game")
	case strings.EqualFold(filepath.Ext(a.output), ".png"):
		return usagef("games are written as PGN, so -o must not end in .png")
	}
	if err := a.engine.start(a.cmd); err != nil {
		return err
	}
	defer a.engine.stop()
	for i, g := range games {
		review, err := analysis.ReviewGame(a.cmd.Context(), a.engine.Engine, g, &analysis.ReviewOptions{Search: &a.engine.limits})
		if err != nil {
			return msg.Errorf("game %d: %w", first+i, err)
		}
		if err := a.printReview(first+i, g, review); err != nil {
			return err
		}
		// Each game is saved as it is done, since a file of them takes long.
		if games[i] = review.Annotated(); a.output != "" {
			if err := record.Save(a.output, games, &record.WriteOptions{Notation: a.style}); err != nil {
				return err
			}
		}
	}
	return nil
}
