package vision

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
)

// farthestStray is how far from its point, in cells, a piece may stand.
const farthestStray = 0.68

// seatFaces gives each face a point of its own, and drops those that are near none.
//
// The top of a tall piece seen aslant may be nearer to the next point than to its own. The
// board's perspective tells which way the pieces lean, but not how far. People aim for the
// points, so once the faces have theirs, the mean miss tells that.
func seatFaces(board Board, faces []sight.Face) []suspect {
	faces = faces[:min(len(faces), xiangqi.NumSquares)]
	pose, corners := guessPose(board), r2.Box{Max: board.lattice.At(boardCols-1, boardRows-1)}.Vertices()
	var best []suspect
	least := math.Inf(1)
	for _, height := range []float64{usualHeight, 0, 2 * usualHeight, 3 * usualHeight} {
		var guess leanFit
		for _, corner := range corners {
			guess.add(corner, r2.Sub(pose.Below(corner, height), corner), 0.25)
		}
		seated, cost := seatLeaning(board, faces, guess.solve())
		for range 3 {
			fit := guess
			for _, s := range seated {
				miss := r2.Norm(r2.Sub(s.base, board.Plane(s.square))) / 0.2
				fit.add(s.face.Centre, r2.Sub(board.Plane(s.square), s.face.Centre), s.face.Score/(1+miss*miss))
			}
			seated, cost = seatLeaning(board, faces, fit.solve())
		}
		if cost += math.Abs(height - usualHeight); !(cost >= least) {
			best, least = seated, cost
		}
	}
	return best
}

// guessPose returns where a camera that is aimed at the middle of the board is likely to be, in cells.
func guessPose(board Board) grid.Pose {
	box := r2.Box{Max: board.lattice.At(boardCols-1, boardRows-1)}
	middle, reach := board.lattice.Pixel(box.Center()), int(8*board.lattice.CellSize())
	above := grid.Pose{Camera: r3.Vec{X: box.Center().X, Y: box.Center().Y, Z: 16}}
	corners := board.lattice.Corners()
	view, err := grid.FitHomography(box.Vertices(), corners[:])
	if err != nil {
		return above
	}
	bounds := image.Rect(-reach, -reach, reach, reach).Add(image.Pt(int(middle.X), int(middle.Y)))
	pose, err := grid.FitPose(view, grid.GuessIntrinsics(view, bounds))
	if err != nil {
		return above
	}
	return pose
}

// seatLeaning is seatFaces under a given parallax. The cost is lower the nearer the pieces are to their points.
func seatLeaning(board Board, faces []sight.Face, l lean) (seated []suspect, cost float64) {
	costs := newCostTable(len(faces), xiangqi.NumSquares)
	for i, f := range faces {
		base := l.base(f.Centre)
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			if d := r2.Norm2(r2.Sub(base, board.Plane(sq))); d < farthestStray*farthestStray {
				costs.set(i, int(sq), f.Score*(d-1.2*farthestStray*farthestStray))
			}
		}
	}
	columns, cost := costs.match()
	for i, sq := range columns {
		if sq != unmatched {
			seated = append(seated, suspect{square: xiangqi.Square(sq), face: faces[i], base: l.base(faces[i].Centre)})
		}
	}
	slices.SortFunc(seated, func(a, b suspect) int { return cmp.Compare(a.square, b.square) })
	return seated, cost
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
	top, foot := r2.Scale(1/f.weight, f.top), r2.Scale(1/f.weight, f.foot)
	shrink := max(0, (f.weight*r2.Dot(top, foot)-f.topFoot)/(f.topTop-f.weight*r2.Norm2(top)))
	return lean{shift: r2.Add(foot, r2.Scale(shrink, top)), shrink: shrink}
}
