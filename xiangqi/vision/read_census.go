package vision

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
)

// A suspect is something on a point that may be a piece.
type suspect struct {
	square xiangqi.Square
	face   sight.Face
	base   r2.Vec // where it stands on the plane
	patch  *sight.Patch
	sight.Description
	presence float64 // log-odds that it is a piece
}

// A census is everything that may be a piece in one picture.
type census struct {
	suspects []suspect // in the order of their squares
	hidden   [xiangqi.NumSquares]bool
	usual    sight.Face // the median size
}

const (
	// scanMargin is how far beyond the outer lines, in cells, the top of a piece may appear.
	scanMargin = 1.25
	// sureScore is the score of a face that is trusted to tell about the others.
	sureScore = 0.7
	// spareLooks bounds the looks that one picture's doubtful pieces get beyond their first.
	spareLooks = 36
)

// takeCensus finds the faces in img, gives each a point and describes it.
func takeCensus(board Board, img image.Image) (*census, error) {
	outside, err := squaresOutside(board, img)
	if err != nil {
		return nil, err
	}
	view, margin := sight.View{Image: img, Pixel: board.lattice.Pixel}, r2.Vec{X: scanMargin, Y: scanMargin}
	survey := sight.Scan(view, r2.Box{Min: r2.Scale(-1, margin), Max: r2.Add(board.lattice.At(boardCols-1, boardRows-1), margin)})
	c := &census{suspects: seatFaces(board, survey.Faces)}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		c.hidden[sq] = outside[sq] || survey.Covered(board.Plane(sq)) > 0.5
	}

	// The pieces of a set are of one size, so the median is surer than any one measure.
	c.usual = usualFace(c.suspects)
	for i := range c.suspects {
		s := &c.suspects[i]
		cut := c.usual
		cut.Centre = s.face.Centre
		s.patch = sight.Cut(view, cut)
		s.Description = sight.Describe(s.patch)
	}
	studyDoubtful(c.suspects)
	for i := range c.suspects {
		s := &c.suspects[i]
		// Print on the board is seldom of the pieces' size, and pays no heed to the points.
		oddSize, oddPlace := math.Log(s.face.Radius/c.usual.Radius)/0.12, r2.Norm(r2.Sub(s.base, board.Plane(s.square)))/0.25
		s.presence = logOdds(s.face.Score, 4) + 1.3*logOdds(1-s.Blank, 4) - 0.7 - min((oddSize*oddSize+oddPlace*oddPlace)/2, 5)
	}
	return c, nil
}

// logOdds returns the log-odds of a probability, kept within ±limit.
func logOdds(p, limit float64) float64 { return max(-limit, min(limit, math.Log(p/(1-p)))) }

// usualFace returns the median size of the sure faces, or of all if none is sure.
func usualFace(suspects []suspect) sight.Face {
	sure := slices.DeleteFunc(slices.Clone(suspects), func(s suspect) bool { return s.face.Score < sureScore })
	if len(sure) > 0 {
		suspects = sure
	}
	if len(suspects) == 0 {
		return sight.Face{}
	}
	middle := func(measure func(sight.Face) float64) float64 {
		values := make([]float64, len(suspects))
		for i := range suspects {
			values[i] = measure(suspects[i].face)
		}
		return field.Median(values)
	}
	return sight.Face{
		Radius: middle(func(f sight.Face) float64 { return f.Radius }),
		Print:  middle(func(f sight.Face) float64 { return f.Print }),
	}
}

// studyDoubtful looks again at the pieces whose kind is least sure.
func studyDoubtful(suspects []suspect) {
	sureness := func(s *suspect) float64 { return slices.Max(s.Kinds[:]) }
	var doubtful []*suspect
	for i := range suspects {
		if s := &suspects[i]; sureness(s) < math.Log(0.95) && (s.Blank < 0.9 || s.face.Score > 0.5) {
			doubtful = append(doubtful, s)
		}
	}
	slices.SortStableFunc(doubtful, func(a, b *suspect) int { return cmp.Compare(sureness(a), sureness(b)) })
	const fewest = 3
	doubtful = doubtful[:min(len(doubtful), spareLooks/fewest)]
	for _, s := range doubtful {
		s.Description = sight.Study(s.patch, min(sight.MaxLooks, spareLooks/len(doubtful)))
	}
}
