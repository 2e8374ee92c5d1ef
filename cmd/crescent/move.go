package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/vision"
)

// moveFlags are the flags of "crescent move".
type moveFlags struct {
	board  boardFlags
	fen    fenFlag
	method methodFlags
	casual bool
	asJSON bool
}

func moveCommand() *cobra.Command {
	var flags moveFlags
	cmd := &cobra.Command{
		Use:   "move BEFORE AFTER",
		Short: "Tell the move that was made between two photos",
		Long: `Move compares two photos of a board and tells what happened: a move or two,
nothing, a hand over the board, an illegal move, or a change that no move
explains. Each of these is an answer, with status 0.

--method classic runs the published nine steps on the photos as they are. It
needs a fixed camera, steady light and very high contrast; the flags marked
"classic" set its constants.`,
		Example: `  crescent move testdata/before.jpg testdata/after.jpg
  crescent move testdata/before.jpg testdata/after.jpg --fen auto --json`,
		Args: withUsage(cobra.ExactArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error {
			pos, result, err := flags.extract(args[0], args[1])
			if err != nil {
				return err
			}
			if flags.asJSON {
				return printJSON(cmd.OutOrStdout(), newMoveJSON(pos, result))
			}
			printMove(cmd, pos, result)
			return nil
		},
	}
	flags.board.register(cmd)
	flags.fen.register(cmd)
	flags.method.register(cmd)
	cmd.Flags().BoolVar(&flags.casual, "casual", false, "accept a move out of turn or one that ignores a check")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print one JSON object")
	return cmd
}

// extract returns the position in the first photo, and what happened by the second.
func (f *moveFlags) extract(beforePath, afterPath string) (pos xiangqi.Position, result vision.Result, err error) {
	if err := f.method.check(); err != nil {
		return pos, result, err
	}
	f.board.fullSize = f.method.method == "classic" // its constants are in pixels
	before, after, err := f.board.loadPair(beforePath, afterPath)
	if err != nil {
		return pos, result, err
	}
	board, err := f.board.boardIn(before, f.fen.position())
	if err != nil {
		return pos, result, msg.Errorf("%s: %w", beforePath, err)
	}
	if before.Factor == 1 {
		if err := after.restore(); err != nil {
			return pos, result, msg.Errorf("%s: %w", afterPath, err)
		}
	}
	if !f.fen.auto {
		pos = *f.fen.position()
	} else if reading, err := vision.Read(board, before.Image, &vision.ReadOptions{Set: f.board.rig.Set, Debug: f.board.debug()}); err != nil {
		return pos, result, msg.Errorf("%s: %w", beforePath, err)
	} else {
		pos = reading.Position
	}
	result, err = f.method.extract(board, pos, before.Image, after.Image, vision.ExtractOptions{Casual: f.casual, EitherSide: f.fen.auto, Debug: f.board.debug()})
	result.Board = after.fullBoard(result.Board)
	return pos, result, err
}

type moveJSON struct {
	Outcome      vision.Outcome   `json:"outcome"`
	Moves        []xiangqi.Move   `json:"moves"`
	Chinese      []string         `json:"chinese"`
	WXF          []string         `json:"wxf"`
	Confidence   float64          `json:"confidence"`
	FEN          xiangqi.Position `json:"fen"`
	Reason       string           `json:"reason"`
	Points       []xiangqi.Square `json:"points"`
	Unseen       []xiangqi.Square `json:"unseen"`
	Contradicted []xiangqi.Square `json:"contradicted"`
	Corners      [4][2]float64    `json:"corners"`
	Candidates   []candidateJSON  `json:"candidates"`
}

type candidateJSON struct {
	Outcome    vision.Outcome `json:"outcome"`
	Moves      []xiangqi.Move `json:"moves"`
	Confidence float64        `json:"confidence"`
}

// newMoveJSON has an empty list, never null, where there is nothing to list.
func newMoveJSON(pos xiangqi.Position, r vision.Result) moveJSON {
	round := func(confidence float64) float64 { return math.Round(confidence*1e4) / 1e4 }
	out := moveJSON{
		Outcome:      r.Outcome,
		Moves:        append([]xiangqi.Move{}, r.Moves...),
		Chinese:      spellMoves(pos, r.Moves, notation.Chinese),
		WXF:          spellMoves(pos, r.Moves, notation.WXF),
		Confidence:   round(r.Confidence),
		FEN:          r.Position,
		Reason:       r.Reason,
		Points:       append([]xiangqi.Square{}, r.Points...),
		Unseen:       append([]xiangqi.Square{}, r.Unseen...),
		Contradicted: append([]xiangqi.Square{}, r.Contradicted...),
		Corners:      cornersJSON(r.Board),
		Candidates:   []candidateJSON{},
	}
	for _, c := range r.Candidates {
		out.Candidates = append(out.Candidates, candidateJSON{c.Outcome, append([]xiangqi.Move{}, c.Moves...), round(c.Confidence)})
	}
	return out
}

// spellMoves writes moves that follow one another from pos.
func spellMoves(pos xiangqi.Position, moves []xiangqi.Move, style notation.Style) []string {
	texts := make([]string, len(moves))
	for i, m := range moves {
		texts[i], pos = notation.Format(pos, m, style), pos.Force(m)
	}
	return texts
}

func printMove(cmd *cobra.Command, pos xiangqi.Position, r vision.Result) {
	line := func(text msg.Text) { fmt.Fprintln(cmd.OutOrStdout(), language(cmd).Sprint(text)) }
	line(msg.Textf("outcome    %v", r.Outcome))
	chinese, wxf := spellMoves(pos, r.Moves, notation.Chinese), spellMoves(pos, r.Moves, notation.WXF)
	for i, m := range r.Moves {
		line(msg.Textf("move       %s  %s  %v", chinese[i], wxf[i], m))
	}
	if r.Reason != "" {
		line(msg.Textf("reason     %v", msg.Of(r)))
	}
	line(msg.Textf("confidence %.2f", r.Confidence))
	if len(r.Unseen) > 0 {
		line(msg.Textf("unseen     %v", r.Unseen))
	}
	if len(r.Contradicted) > 0 {
		line(msg.Textf("warning    the given position is wrong at %v", r.Contradicted))
	}
	for _, c := range r.Candidates {
		if r.Outcome == vision.Unclear && c.Confidence >= 0.05 {
			line(msg.Textf("perhaps    %v %v (%.2f)", c.Outcome, c.Moves, c.Confidence))
		}
	}
	if len(r.Moves) > 0 {
		line(msg.Textf("fen        %s", r.Position.FEN()))
	}
}
