// Package analysis asks an engine about a position or a whole game: the best
// move, how the score went, and which moves were mistakes.
//
// The functions are safe for concurrent use, each call with an engine of its own.
package analysis

import (
	"context"
	"math"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// An Evaluation is an engine's opinion of one position.
type Evaluation struct {
	Position xiangqi.Position
	// Best has the move, its line and the score for the side to move. It is zero
	// if there is no legal move, which loses.
	Best engine.Result
}

// Evaluate searches one position, with no opening book. One that no game can reach is refused with an
// [xiangqi.ErrUnreachable], since outside engines crash on those. If ctx ends
// before the search does, the error is that of ctx.
func Evaluate(ctx context.Context, e engine.Engine, pos xiangqi.Position, opts *engine.SearchOptions) (Evaluation, error) {
	return evaluate(ctx, e, xiangqi.NewGame(pos, nil), opts)
}

func evaluate(ctx context.Context, e engine.Engine, game *xiangqi.Game, opts *engine.SearchOptions) (Evaluation, error) {
	v := Evaluation{Position: game.Position()}
	if err := v.Position.Validate(); err != nil {
		return Evaluation{}, err
	}
	var err error
	if len(v.Position.LegalMoves()) > 0 {
		search := opts.WithDefaults()
		search.NoBook = true
		v.Best, err = e.Search(ctx, game, &search)
	}
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return Evaluation{}, err
	}
	if len(v.Best.Line) == 0 && !v.Over() {
		v.Best.Line = []xiangqi.Move{v.Best.Move}
	}
	return v, nil
}

// Over reports whether the side to move has no legal move.
func (v Evaluation) Over() bool { return v.Best.Move == xiangqi.Move{} }

// mateScore stands for a mate on the board. It is far above all the material.
const mateScore = 30000

// Score returns the position's worth to a side, in the engine's points. A mate
// in n moves counts 30000 - n.
func (v Evaluation) Score(side xiangqi.Side) int {
	score := v.Best.Score.Points
	switch mate := v.Best.Score.Mate; {
	case mate > 0:
		score = mateScore - mate
	case mate < 0 || v.Over():
		score = -mateScore - mate
	}
	if side != v.Position.Turn() {
		return -score
	}
	return score
}

// logisticScale is chosen so that the built-in engine's extra horse or cannon
// counts as about three chances in four, and a chariot as over nine in ten.
const logisticScale = 350

// Expectation returns a side's expected result, from 0 for a loss to 1 for a
// win. It is a logistic curve of the score, which is not fitted to real games.
func (v Evaluation) Expectation(side xiangqi.Side) float64 {
	return 1 / (1 + math.Exp(-float64(v.Score(side))/logisticScale))
}
