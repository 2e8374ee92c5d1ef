package vision

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/xiangqi"
)

// ExtractOptions are the options of [Extract]. Nil means the defaults.
type ExtractOptions struct {
	// Casual accepts a move out of turn, or one that leaves the general exposed,
	// and flags it in [Result.Rule].
	Casual bool

	// EitherSide says that nobody knows whose turn it is, as when the position
	// was read from the photo. The side that is seen to move had the turn.
	EitherSide bool

	// Debug, if set, is given a picture of each stage.
	Debug func(stage string, picture image.Image)
}

// Extract tells what happened between two photos. board is where the board
// lies in before, and pos is what stands on it there.
//
// The camera, the board and the light may have changed, and pieces may have
// been nudged or turned. No move, a hand, an illegal move and a change that no
// move explains are outcomes, not errors. An error means that there is nothing
// to compare: no board, an empty picture, or photos that differ in size and do
// not show the same board, which is a [diff.ErrSize].
func Extract(board Board, pos xiangqi.Position, before, after image.Image, opts *ExtractOptions) (Result, error) {
	var o ExtractOptions
	if opts != nil {
		o = *opts
	}
	if err := checkPair(board, before, after); err != nil {
		return Result{}, err
	}
	first := newShot(board, before)
	second, err := first.follow(after)
	if a, b := before.Bounds().Size(), after.Bounds().Size(); err != nil && a != b {
		return Result{}, fmt.Errorf("%w (%d×%d and %d×%d), and the second does not show the board of the first", diff.ErrSize, a.X, a.Y, b.X, b.Y)
	} else if err != nil {
		return Result{Outcome: Unclear, Confidence: 1, Position: pos, Board: board, Reason: err.Error()}, nil
	}
	ev := weigh(first, pos.Placement(), second)
	result := explain(ev, pos, o)
	// The lines of a board that has been turned round fit as before, but every piece seems changed.
	if result.Outcome == Unclear && len(result.Points) > 4 && !ev.change.Aligned {
		turned := newShot(second.board.HalfTurn(), after)
		other := weigh(first, pos.Placement(), turned)
		if r := explain(other, pos, o); r.Outcome != Unclear && r.Outcome != Occluded {
			second, ev, result = turned, other, r
		}
	}
	result.Board = second.board
	if o.Debug != nil {
		drawStages(o.Debug, first, second, ev, result)
	}
	return result, nil
}

// checkPair returns an error if two photos cannot show a move on the board.
func checkPair(board Board, before, after image.Image) error {
	if before == nil || after == nil || before.Bounds().Empty() || after.Bounds().Empty() {
		return errors.New("a picture is empty")
	}
	outside, err := squaresOutside(board, before)
	if err == nil && len(slices.DeleteFunc(outside[:], func(out bool) bool { return out })) < xiangqi.NumSquares/2 {
		return fmt.Errorf("%w: most of the given board lies outside the picture", ErrNoBoard)
	}
	return err
}
