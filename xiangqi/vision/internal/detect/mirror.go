package detect

import (
	"image"
	"math"
	"slices"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
)

// The classifier has never seen a character in a mirror, and is less sure of one. The test for a mirror
// adds up, piece by piece, how much surer it is of the flipped patch, in nats.
const (
	// mostMirrorEvidence bounds what one piece adds, so that one or two odd characters cannot decide.
	mostMirrorEvidence = 3
	// mirrorLead is the sum above which a board is mirrored: three pieces' worth, nearly.
	mirrorLead = 8
	// mirrorSettled is how far from mirrorLead the sum ends the test early, as in a sequential test (Wald, 1945).
	mirrorSettled = 14
)

// Mirror returns the lattice with its files in the opposite order.
func Mirror(l grid.Lattice) grid.Lattice {
	return l.MovePlane(grid.Homography{-1, 0, xiangqi.NumFiles - 1, 0, 1, 0, 0, 0, 1})
}

// Mirrored reports whether the characters are mirror images as l shows them, so that the true lattice
// is [Mirror] of it. A board with few legible pieces, or only symmetric ones, is not called mirrored.
// It costs one scan of the board, and reads a few pieces twice.
func Mirrored(l grid.Lattice, img image.Image) bool {
	view := sight.View{Image: img, Pixel: l.Pixel}
	return MirroredAmong(view, Assign(l, scan(l, view).Faces))
}

// MirroredAmong is [Mirrored] for faces that have been found already.
func MirroredAmong(view sight.View, found []Detection) bool {
	doubt := func(p *sight.Patch) float64 {
		const least = 0.01 // the classifier is trained never to be surer than this
		d := sight.Describe(p)
		return math.Log(1 + least - (1-d.Blank)*math.Exp(slices.Max(d.Kinds[:])))
	}
	cut, sum := UsualFace(found), 0.0
	for i := 0; i < len(found) && math.Abs(sum-mirrorLead) < mirrorSettled; i++ {
		if face := found[i].Face; face.Score >= sureScore {
			cut.Centre = face.Centre
			patch := sight.Cut(view, cut)
			sum += max(-mostMirrorEvidence, min(mostMirrorEvidence, doubt(patch)-doubt(patch.Mirror())))
		}
	}
	return sum > mirrorLead
}
