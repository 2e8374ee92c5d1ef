package vision

import (
	"errors"
	"fmt"
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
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
// Both are checked against the first photo. A board that has been moved since it was
// measured is found again; for a wrong position see [Result.Contradicted].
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
	first, contradicted := verify(board, before, pos, locateNear(new(board.middle())))
	second, err := first.Realign(first.Retake(after), locateNear(nil))
	if a, b := before.Bounds().Size(), after.Bounds().Size(); err != nil && a != b {
		return Result{}, fmt.Errorf("%w (%d×%d and %d×%d), and the second does not show the board of the first", diff.ErrSize, a.X, a.Y, b.X, b.Y)
	} else if err != nil {
		return Result{Outcome: Unclear, Confidence: 1, Position: pos, Board: Board{first.Lattice}, Reason: err.Error(), why: msg.Textf("%v", err)}, nil
	}
	p := newPair(first, second, pos, contradicted)
	result := p.explain(o)
	// The lines of a board that has been turned round fit as before, but every piece seems changed.
	if result.Outcome == Unclear && len(result.Points) > pointsOfTwoPlies && !p.Pixels.Aligned {
		turned := newPair(first, evidence.NewShot(second.Lattice.HalfTurn(), after), pos, contradicted)
		if r := turned.explain(o); r.definite() {
			p, result = turned, r
		}
	}
	// So does every piece if only one of the photos is blurred.
	if !result.definite() {
		if a, b, ok := evidence.MatchBlur(first, second, pos.Placement()); ok {
			matched := newPair(a, b, pos, contradicted)
			if r := matched.explain(o); r.definite() || len(r.Points) <= len(result.Points) {
				first, p, result = a, matched, r
			}
		}
	}
	if o.Debug != nil {
		drawStages(o.Debug, first, p.second, p.Comparison, result)
	}
	return result, nil
}

// definite reports whether the result says what stands on the board now.
func (r Result) definite() bool { return r.Outcome != Unclear && r.Outcome != Occluded }

// pointsOfTwoPlies is the most points that a move and its reply change.
const pointsOfTwoPlies = 4

// verify returns the shot of a photo, and the points at which it plainly does not show pos. If there
// are many, the board may have been moved since it was measured, and is sought near where it was.
func verify(board Board, img image.Image, pos xiangqi.Position, locate evidence.Locator) (*evidence.Shot, points.Set) {
	shot := evidence.NewShot(board.lattice, img)
	wrong := shot.Contradictions(pos.Placement())
	if wrong.Len() <= 1 {
		return shot, wrong
	}
	if found, ok := locate(img); ok {
		// The caller knows which end is Red's, and whether the picture is mirrored.
		other := evidence.NewShot(shot.Nearest(found), img)
		if fewer := other.Contradictions(pos.Placement()); 2*fewer.Len() < wrong.Len() {
			return other, fewer
		}
	}
	return shot, wrong
}

// locateNear returns a search for the board that is nearest to a pixel, or with nil for the most prominent.
func locateNear(pixel *r2.Vec) evidence.Locator {
	return func(img image.Image) (grid.Lattice, bool) {
		board, err := Locate(img, &LocateOptions{Near: pixel})
		return board.lattice, err == nil
	}
}

// checkPair returns an error if two photos cannot show a move on the board.
func checkPair(board Board, before, after image.Image) error {
	if before == nil || after == nil || before.Bounds().Empty() || after.Bounds().Empty() {
		return errors.New("a picture is empty")
	}
	outside, err := squaresOutside(board, before)
	if err == nil && outside.Len() > xiangqi.NumSquares/2 {
		return fmt.Errorf("%w: most of the given board lies outside the picture", ErrNoBoard)
	}
	return err
}
