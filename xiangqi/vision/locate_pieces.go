package vision

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/naming"
)

// mostFaces bounds the work on a board whose studs or ornaments pass for pieces.
const mostFaces = 40

// likelyFace is the score from which a face is likelier to be a piece than not.
const likelyFace = 0.5

// findFaces returns the best faces on l and up to a cell around it.
func findFaces(l grid.Lattice, img image.Image) (sight.View, []sight.Face) {
	view, margin := sight.View{Image: img, Pixel: l.Pixel}, r2.Vec{X: 1, Y: 1}
	faces := sight.Scan(view, r2.Box{Min: r2.Scale(-1, margin), Max: r2.Add(l.At(boardCols-1, boardRows-1), margin)}).Faces
	return view, faces[:min(len(faces), mostFaces)]
}

// findPieces returns the likely faces on b, each with its point.
func findPieces(b Board, img image.Image) (sight.View, []detect.Detection) {
	view, faces := findFaces(b.lattice, img)
	return view, slices.DeleteFunc(detect.Assign(b.lattice, faces), func(s detect.Detection) bool { return s.Face.Score < likelyFace })
}

// isBlank reports whether the classifier overrules the detector, and takes a face for no piece.
func isBlank(f sight.Face, d *sight.Description) bool {
	const sureFace = 0.9
	return d.Blank > likelyFace && f.Score < sureFace
}

// piecesNear reads the pieces on and around a lattice that may be misplaced, so that the
// search can lay the board where they belong: the generals in the palaces, say.
func piecesNear(l grid.Lattice, img image.Image) (pieces []grid.Piece) {
	view, faces := findFaces(l, img)
	for _, f := range faces {
		if f.Score < likelyFace {
			break
		}
		d := sight.Describe(sight.Cut(view, f))
		if isBlank(f, &d) {
			continue
		}
		var priors [xiangqi.NumSquares]float64
		for name := range naming.NumNames {
			p := naming.PieceNamed(name)
			// Which end is whose is not known yet, so either side's piece will do, at either end.
			chance := math.Exp(d.Kinds[p.Kind()-xiangqi.General]) / 4
			for sq := range xiangqi.Square(xiangqi.NumSquares) {
				if p.CanStand(sq) {
					share := chance * math.Exp(naming.Prior()[name][sq])
					priors[sq] += share
					priors[opposite(sq)] += share
				}
			}
		}
		pieces = append(pieces, grid.Piece{Pixel: l.Pixel(f.Centre), Prior: func(col, row int) float64 {
			return math.Log(priors[xiangqi.SquareAt(col, boardRows-1-row)])
		}})
	}
	return pieces
}
