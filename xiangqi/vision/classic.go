package vision

import (
	"cmp"
	"image"
	"slices"

	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
)

// ClassicOptions are the options of [ExtractClassic]. Nil and zero fields mean the published values.
type ClassicOptions struct {
	ExtractOptions

	// Steps holds the constants of the nine steps.
	Steps diff.StepOptions
	// RedAbove is the mean green above which a piece is red, and otherwise black: 100.
	RedAbove uint8
	// ColorRadius is the radius, in cells, of the disk over which that mean is taken: 0.3.
	ColorRadius float64
}

// ExtractClassic is like [Extract], by the nine steps of [diff.Steps] on the photos as they
// are. It needs a camera and a light that do not change, and with the published constants
// also a contrast that ordinary photos lack.
//
// Blobs beside the board, such as a taken piece, do not count. No blob is Unchanged, and three
// or more are Unclear. Two are the ends of a move. One is the origin of a capture, whose
// victim is the enemy piece that changed colour. The method weighs no evidence, so the
// confidence is always 1, and it cannot tell a hand from other changes.
//
// Photos that differ in size give a [diff.ErrSize].
func ExtractClassic(board Board, pos xiangqi.Position, before, after image.Image, opts *ClassicOptions) (Result, error) {
	c := classic{board: board, pos: pos, before: before, after: after}
	if opts != nil {
		c.ClassicOptions = *opts
	}
	c.RedAbove, c.ColorRadius = cmp.Or(c.RedAbove, 100), cmp.Or(c.ColorRadius, 0.3)
	if !(c.ColorRadius > 0 && c.ColorRadius <= 1) {
		return Result{}, msg.Errorf("the radius for a piece's colour, %g cells, is not between 0 and 1", c.ColorRadius)
	}
	if err := checkPair(board, before, after); err != nil {
		return Result{}, err
	}
	var steps diff.Steps
	if err := steps.Run(before, after, &c.Steps); err != nil {
		return Result{}, err
	}

	r := Result{Outcome: Unchanged, Confidence: 1, Position: pos, Board: board}
	for _, blob := range steps.Circles {
		if sq, ok := board.Nearest(blob.Center); ok {
			r.Points = append(r.Points, sq)
		}
	}
	if len(r.Points) > 0 {
		if move, err := c.move(r.Points); err != nil {
			r.Outcome, r.Reason = Unclear, err.Error()
		} else {
			r.Position, r.Outcome = c.turnOf(move), Moved
			r.play([]xiangqi.Move{move}, decode.BrokenRule(r.Position, move))
			if r.Rule != 0 && (!c.Casual || !decode.Waivable(r.Rule)) {
				r.Outcome = Illegal
			}
		}
	}
	slices.Sort(r.Points)
	r.Points = slices.Compact(r.Points)
	if r.Outcome != Unclear {
		r.Candidates = []Candidate{{Outcome: r.Outcome, Moves: r.Moves, Confidence: 1}}
	}
	if c.Debug != nil {
		return r, c.draw(&steps, r)
	}
	return r, nil
}

// classic is one call of ExtractClassic.
type classic struct {
	ClassicOptions
	board         Board
	pos           xiangqi.Position
	before, after image.Image
}

// move is step 9. It returns the move that leaves a blob on each of the points, or why there is none.
func (c *classic) move(points []xiangqi.Square) (xiangqi.Move, error) {
	if len(points) > 2 {
		return xiangqi.Move{}, msg.Errorf("%d blobs changed, where a move leaves one or two", len(points))
	}
	var moves []xiangqi.Move
	if len(points) == 1 {
		for to := range xiangqi.Square(xiangqi.NumSquares) {
			moves = append(moves, xiangqi.Move{From: points[0], To: to})
		}
	} else {
		moves = []xiangqi.Move{{From: points[0], To: points[1]}, {From: points[1], To: points[0]}}
	}
	moves = slices.DeleteFunc(moves, func(m xiangqi.Move) bool {
		switch piece, victim := c.pos.At(m.From), c.pos.At(m.To); {
		case piece == xiangqi.NoPiece:
			return true
		case victim == xiangqi.NoPiece:
			return len(points) == 1 // it would have left a second blob
		default:
			return victim.Side() == piece.Side() || !c.turned(m.To, piece.Side())
		}
	})
	if len(moves) > 1 { // the rules may tell them apart
		if legal := slices.DeleteFunc(slices.Clone(moves), func(m xiangqi.Move) bool { return !c.turnOf(m).IsLegal(m) }); len(legal) > 0 {
			moves = legal
		}
	}
	switch {
	case len(moves) == 1:
		return moves[0], nil
	case len(moves) > 1:
		return xiangqi.Move{}, msg.Errorf("the colours fit several captures: %v", moves)
	case len(points) == 2:
		return xiangqi.Move{}, msg.Errorf("no move leaves blobs on %v and %v", points[0], points[1])
	case c.pos.At(points[0]) == xiangqi.NoPiece:
		return xiangqi.Move{}, msg.Errorf("the only blob is on %v, where no piece stood", points[0])
	}
	return xiangqi.Move{}, msg.Errorf("the only blob is on %v, and no enemy piece changed colour", points[0])
}

// turnOf returns the position in which m is judged.
func (c *classic) turnOf(m xiangqi.Move) xiangqi.Position {
	if c.EitherSide {
		return c.pos.WithTurn(c.pos.At(m.From).Side())
	}
	return c.pos
}

// turned reports whether the piece on sq has the colour of side now, and had not before.
func (c *classic) turned(sq xiangqi.Square, side xiangqi.Side) bool {
	face := circle.Circle{Center: c.board.Pixel(sq), Radius: c.ColorRadius * c.board.lattice.CellSize()}
	wasRed := face.Mean(c.before).G > c.RedAbove
	face.Center.X += float64(c.after.Bounds().Min.X - c.before.Bounds().Min.X)
	face.Center.Y += float64(c.after.Bounds().Min.Y - c.before.Bounds().Min.Y)
	isRed := face.Mean(c.after).G > c.RedAbove
	return isRed != wasRed && isRed == (side == xiangqi.Red)
}

// draw hands out a picture of each step.
func (c *classic) draw(steps *diff.Steps, r Result) error {
	difference, err := diff.Difference(c.before, c.after, &c.Steps)
	if err != nil {
		return err
	}
	drawSteps(c.Debug, difference, steps, newOverlay(c.after))
	drawResult(c.Debug, c.after, r)
	return nil
}
