package vision

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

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
	usual    sight.Face // the median size and shape
}

const (
	// scanMargin is how far beyond the outer lines, in cells, the top of a piece may appear.
	scanMargin = 1.25
	// sureScore is the score of a face that is trusted to tell about the others.
	sureScore = 0.7
	// farthestStray is how far from its point, in cells, a piece may stand.
	farthestStray = 0.68
	// spareLooks bounds the looks that one picture's doubtful pieces get beyond their first.
	spareLooks = 48
)

// takeCensus finds the faces in img, gives each a point and describes it. The set may be nil.
func takeCensus(board Board, img image.Image, set *PieceSet) (*census, error) {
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
		oddSize := math.Log(s.face.Radius/c.usual.Radius) / 0.12
		s.presence = logOdds(s.face.Score, 7) + 0.7*logOdds(1-s.Blank, 5) - min(oddSize*oddSize/2, 4)
	}
	return c, nil
}

// logOdds returns the log-odds of a probability, kept within ±limit.
func logOdds(p, limit float64) float64 { return max(-limit, min(limit, math.Log(p/(1-p)))) }

// usualFace returns the median size and shape of the sure faces, or of all if none is sure.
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
		slices.Sort(values)
		return values[len(values)/2]
	}
	return sight.Face{
		Radius:  middle(func(f sight.Face) float64 { return f.Radius }),
		Print:   middle(func(f sight.Face) float64 { return f.Print }),
		Stretch: middle(func(f sight.Face) float64 { return f.Stretch }),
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

// seatFaces gives each face a point of its own, and drops those that are near none.
func seatFaces(board Board, faces []sight.Face) []suspect {
	faces = faces[:min(len(faces), xiangqi.NumSquares)]
	var feet leanFit
	for _, f := range faces {
		if f.Score >= sureScore {
			feet.add(f.Centre, f.Foot, 1)
		}
	}
	// The sides of the pieces give a first idea of the parallax. People aim for the
	// points, so once the faces have theirs, the mean miss gives a better one.
	var seated []suspect
	fit := feet
	for range 3 {
		seated, fit = seatLeaning(board, faces, fit.solve()), feet
		for _, s := range seated {
			if s.face.Score >= sureScore {
				miss := r2.Norm(r2.Sub(s.base, board.Plane(s.square))) / 0.15
				fit.add(s.face.Centre, r2.Sub(board.Plane(s.square), s.face.Centre), float64(len(seated))/16/(1+miss*miss))
			}
		}
	}
	return seated
}

func seatLeaning(board Board, faces []sight.Face, l lean) []suspect {
	costs := newCostTable(len(faces), xiangqi.NumSquares)
	for i, f := range faces {
		base := l.base(f.Centre)
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			if d := r2.Norm2(r2.Sub(base, board.Plane(sq))); d < farthestStray*farthestStray {
				costs.set(i, int(sq), f.Score*(d-1))
			}
		}
	}
	var seated []suspect
	columns, _ := costs.match()
	for i, sq := range columns {
		if sq != unmatched {
			seated = append(seated, suspect{square: xiangqi.Square(sq), face: faces[i], base: l.base(faces[i].Centre)})
		}
	}
	slices.SortFunc(seated, func(a, b suspect) int { return cmp.Compare(a.square, b.square) })
	return seated
}

// A lean is the parallax of pieces of one height. The plane of their tops appears
// as the board's own, enlarged about the place below the camera.
type lean struct {
	shift  r2.Vec
	shrink float64
}

// base returns where a piece stands whose top appears at a place on the plane.
func (l lean) base(top r2.Vec) r2.Vec { return r2.Add(r2.Scale(1-l.shrink, top), l.shift) }

// A leanFit gathers the sums for a least-squares lean.
type leanFit struct {
	weight, topTop, topFoot float64
	top, foot               r2.Vec
}

// add notes that foot leads from a top to its base.
func (f *leanFit) add(top, foot r2.Vec, weight float64) {
	f.weight += weight
	f.top, f.foot = r2.Add(f.top, r2.Scale(weight, top)), r2.Add(f.foot, r2.Scale(weight, foot))
	f.topTop += weight * r2.Norm2(top)
	f.topFoot += weight * r2.Dot(top, foot)
}

func (f *leanFit) solve() lean {
	if f.weight == 0 {
		return lean{}
	}
	const stiffness = 10 // keeps a few pieces close together from setting the enlargement
	top, foot := r2.Scale(1/f.weight, f.top), r2.Scale(1/f.weight, f.foot)
	shrink := max(0, (f.weight*r2.Dot(top, foot)-f.topFoot)/(f.topTop-f.weight*r2.Norm2(top)+stiffness))
	return lean{shift: r2.Add(foot, r2.Scale(shrink, top)), shrink: shrink}
}
