// Package detect finds the pieces and the covered points in one picture of a board,
// and gives each piece its point.
package detect

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Detection is something on a point that may be a piece.
type Detection struct {
	Square xiangqi.Square
	Face   sight.Face
	Base   r2.Vec // where it stands on the plane
	Patch  *sight.Patch
	sight.Description
	Presence float64 // log-odds that it is a piece on the board

	// Rival is a free point that it may stand on instead, and RivalOdds how likely that is beside
	// Square, by the distances alone. They are 0 if there is none.
	Rival     xiangqi.Square
	RivalOdds float64
}

// A Result is everything that may be a piece in one picture.
type Result struct {
	Detections []Detection // in the order of their squares
	Hidden     points.Set  // outside the picture, or more likely hidden than not
	Suspect    points.Set  // those, and all that something may partly cover
	Usual      sight.Face  // the median size
	// Obscured is, for each point, the probability that a piece there would not have been found.
	Obscured [xiangqi.NumSquares]float64
	// Beyond is, for each point on the board's edge, how likely a piece may stand a cell further out:
	// along its rank, and along its file.
	Beyond [xiangqi.NumSquares][2]float64
}

const (
	// scanMargin is how far beyond the outer lines, in cells, the top of a piece may appear.
	scanMargin = 1.25
	// sureScore is the score of a face that is trusted to tell about the others.
	sureScore = 0.7
	// mostBlank is the probability of no character from which a face is plainly without one.
	mostBlank = 0.9
	// spareLooks bounds the looks that one picture's doubtful pieces get beyond their first.
	spareLooks = 36
)

// All finds the faces in img, gives each a point and describes it.
func All(l grid.Lattice, img image.Image) *Result {
	outside := Outside(l, img.Bounds())
	view := sight.View{Image: img, Pixel: l.Pixel}
	scanned := scan(l, view)
	c := &Result{Detections: Assign(l, scanned.Faces)}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		cover := Covered(l, scanned, Plane(l, sq))
		c.Hidden[sq], c.Suspect[sq] = outside[sq] || hiddenBy(cover) > 0.5, outside[sq] || cover > 0.5
	}

	// The pieces of a set are of one size, so the median is surer than any one measure.
	c.describe(view, UsualFace(c.Detections))
	// On a bare board, most faces are marks and ornaments, of some other size.
	lettered := slices.DeleteFunc(slices.Clone(c.Detections), func(d Detection) bool { return d.Blank > mostBlank })
	if usual := UsualFace(lettered); len(lettered) > 0 && math.Abs(math.Log(usual.Radius/c.Usual.Radius)) > sizeSpread {
		c.describe(view, usual)
	}
	studyDoubtful(c.Detections)
	c.Obscured, c.Beyond = c.obscured(l, scanned, img.Bounds()), c.beyond(l, scanned.Faces, img.Bounds())
	excuse := usualBlank(c.Detections)
	for i := range c.Detections {
		d := &c.Detections[i]
		d.Presence = c.presence(l, d, excuse)
	}
	c.Detections = findRivals(l, c.Detections)
	return c
}

// describe reads each face as if it had the usual size.
func (r *Result) describe(view sight.View, usual sight.Face) {
	r.Usual = usual
	for i := range r.Detections {
		d := &r.Detections[i]
		usual.Centre = d.Face.Centre
		d.Patch = sight.Cut(view, usual)
		d.Description = sight.Describe(d.Patch)
	}
}

// The weights in a detection's presence were chosen on real photos.
const (
	mostByNetwork = 4    // bounds the log-odds that either network gives
	blankWeight   = 1.3  // of the classifier's log-odds, beside the detector's
	presenceBias  = -0.7 // the two networks see the same pixels, so their sum is too hopeful
	sizeSpread    = 0.12 // standard deviation of the logarithm of a piece's radius, in one picture
	offsetSpread  = 0.25 // of a piece's distance from its point, in cells
	mostByOddity  = 5    // bounds what an odd size and place take away
	mostByRiver   = 2    // taken away in the middle of the river, where most boards have characters or a seal
	// A plain disc with no character may be a piece that lies face down, so its point stays in doubt.
	plainDisc, blankDisc = 0.99, -1
)

// presence returns the log-odds that a detection is a piece on the board.
func (r *Result) presence(l grid.Lattice, d *Detection, usualBlank float64) float64 {
	// Print on the board is seldom of the pieces' size, and pays no heed to the points.
	size, offset := math.Log(d.Face.Radius/r.Usual.Radius)/sizeSpread, r2.Norm(r2.Sub(d.Base, Plane(l, d.Square)))/offsetSpread
	oddity := min((size*size+offset*offset)/2, mostByOddity)
	// That the detector makes little of a face says nothing where it would have missed a piece.
	face := LogOdds(d.Face.Score, mostByNetwork)
	piece := max(face, face*(1-r.Obscured[d.Square])) + blankWeight*LogOdds(1-max(0, d.Blank-usualBlank), mostByNetwork) + presenceBias
	if d.Face.Score > plainDisc {
		piece = max(piece, blankDisc)
	}
	return min(piece-oddity-mostByRiver*riverDepth(l, d.Face.Centre), boardLead(l, d))
}

// usualBlank returns how likely the classifier takes most plain discs to bear no character. Where they bear
// pictures, or a script that it does not know, that much speaks against none of them.
func usualBlank(found []Detection) float64 {
	const fewest = 8
	var blanks []float64
	for i := range found {
		if found[i].Face.Score > plainDisc {
			blanks = append(blanks, found[i].Blank)
		}
	}
	if len(blanks) < fewest {
		return 0
	}
	return field.Median(blanks)
}

// riverDepth returns how far into the river a place on the plane is: 0 on and beyond its banks, and 1 midway.
func riverDepth(l grid.Lattice, at r2.Vec) float64 {
	north, south := Plane(l, xiangqi.SquareAt(0, 5)).Y, Plane(l, xiangqi.SquareAt(0, 4)).Y
	return max(0, 2*min(at.Y-north, south-at.Y)/(south-north))
}

// scan runs the detector over the board and its margin.
func scan(l grid.Lattice, view sight.View) *sight.ScanResult {
	margin := r2.Vec{X: scanMargin, Y: scanMargin}
	return sight.Scan(view, r2.Box{Min: r2.Scale(-1, margin), Max: r2.Add(Extent(l).Max, margin)})
}

// LogOdds returns the log-odds of a probability, kept within ±limit.
func LogOdds(p, limit float64) float64 { return max(-limit, min(limit, math.Log(p/(1-p)))) }

// UsualFace returns the median size of the sure faces, or of all if none is sure.
func UsualFace(found []Detection) sight.Face {
	sure := slices.DeleteFunc(slices.Clone(found), func(s Detection) bool { return s.Face.Score < sureScore })
	if len(sure) > 0 {
		found = sure
	}
	if len(found) == 0 {
		return sight.Face{}
	}
	middle := func(measure func(sight.Face) float64) float64 {
		values := make([]float64, len(found))
		for i := range found {
			values[i] = measure(found[i].Face)
		}
		return field.Median(values)
	}
	return sight.Face{
		Radius: middle(func(f sight.Face) float64 { return f.Radius }),
		Print:  middle(func(f sight.Face) float64 { return f.Print }),
	}
}

// studyDoubtful looks again at the pieces whose kind is least sure.
func studyDoubtful(found []Detection) {
	const (
		sureKind    = 0.95 // the probability of a kind that needs no second look
		fewestLooks = 3
	)
	sureness := func(s *Detection) float64 { return slices.Max(s.Kinds[:]) }
	var doubtful []*Detection
	for i := range found {
		if s := &found[i]; sureness(s) < math.Log(sureKind) && (s.Blank < mostBlank || s.Face.Score > 0.5) {
			doubtful = append(doubtful, s)
		}
	}
	slices.SortStableFunc(doubtful, func(a, b *Detection) int { return cmp.Compare(sureness(a), sureness(b)) })
	doubtful = doubtful[:min(len(doubtful), spareLooks/fewestLooks)]
	for _, s := range doubtful {
		s.Description = sight.Study(s.Patch, min(sight.MaxLooks, spareLooks/len(doubtful)))
	}
}
