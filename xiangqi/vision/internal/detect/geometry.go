package detect

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// UsualHeight is the height of most pieces, in file pitches.
const UsualHeight = 0.3

// Plane returns the place of sq on the plane of a board's lattice, which has Black on top.
func Plane(l grid.Lattice, sq xiangqi.Square) r2.Vec {
	return l.At(sq.File(), xiangqi.NumRanks-1-sq.Rank())
}

// Extent returns the box of a board's outer lines on its plane.
func Extent(l grid.Lattice) r2.Box {
	return r2.Box{Max: l.At(xiangqi.NumFiles-1, xiangqi.NumRanks-1)}
}

// Outside returns the points that lie outside a picture.
func Outside(l grid.Lattice, bounds image.Rectangle) (outside points.Set) {
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		outside[sq] = !inside(l.Pixel(Plane(l, sq)), bounds)
	}
	return outside
}

// inside reports whether a picture has a pixel at p, whose centre is a whole number.
func inside(p r2.Vec, bounds image.Rectangle) bool {
	x, y := p.X+0.5, p.Y+0.5
	return x >= float64(bounds.Min.X) && x < float64(bounds.Max.X) && y >= float64(bounds.Min.Y) && y < float64(bounds.Max.Y)
}

// GuessPose returns where a camera that is aimed at the middle of the board is likely to be, in cells.
func GuessPose(l grid.Lattice) grid.Pose {
	box := Extent(l)
	middle, reach := l.Pixel(box.Center()), int(8*l.CellSize())
	above := grid.Pose{Camera: r3.Vec{X: box.Center().X, Y: box.Center().Y, Z: 16}}
	corners := l.Corners()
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
