package blob

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// Hull returns the corners of the convex hull of b's pixel centres, clockwise from
// its first pixel. No three lie in a line, so a straight blob has two, or one.
func (b Blob) Hull() []image.Point { return hull(b.Runs(), 0) }

// hull returns the convex hull of the runs, with each pixel taken as the square of
// the given side, 0 or 1, that has its top left corner at the pixel's coordinates.
func hull(runs []Run, side int) []image.Point {
	// Only the ends of each row matter, and they come in raster order.
	var room [2][96]image.Point // enough for most letters, which then take one allocation
	points := room[0][:0]
	for _, run := range runs {
		for y := run.Y; y <= run.Y+side; y++ {
			i := len(points)
			for i > 0 && points[i-2].Y >= y {
				i -= 2
			}
			if i == len(points) {
				points = append(points, image.Pt(run.X0, y), image.Pt(run.X0, y))
			}
			points[i].X = min(points[i].X, run.X0)
			points[i+1].X = max(points[i+1].X, run.X1-1+side)
		}
	}
	if len(points) == 0 {
		return nil
	}
	// Andrew's monotone chain: down the right side, then up the left.
	corners := append(room[1][:0], points[0])
	add := func(p image.Point, keep int) {
		for n := len(corners); n > keep && !clockwise(corners[n-2], corners[n-1], p); n-- {
			corners = corners[:n-1]
		}
		if p != corners[len(corners)-1] {
			corners = append(corners, p)
		}
	}
	for _, p := range points {
		add(p, 1)
	}
	for i, right := len(points)-1, len(corners); i >= 0; i-- {
		add(points[i], right)
	}
	return closed(corners)
}

func clockwise(a, b, c image.Point) bool {
	u, v := b.Sub(a), c.Sub(b)
	return int64(u.X)*int64(v.Y) > int64(u.Y)*int64(v.X)
}

// outline returns the convex hull of b's pixels as whole squares.
func (b Blob) outline() []r2.Vec {
	corners := hull(b.Runs(), 1)
	outline := make([]r2.Vec, len(corners))
	for i, p := range corners {
		outline[i] = r2.Vec{X: float64(p.X) - 0.5, Y: float64(p.Y) - 0.5}
	}
	return outline
}

// Solidity returns the share that b covers of the convex hull of its pixels, taken
// as whole squares. It is 1 for an upright rectangle.
func (b Blob) Solidity() float64 {
	outline := b.outline()
	if len(outline) == 0 {
		return 0
	}
	var twice float64
	for i := 2; i < len(outline); i++ {
		twice += r2.Cross(r2.Sub(outline[i-1], outline[0]), r2.Sub(outline[i], outline[0]))
	}
	return 2 * float64(b.Area) / twice
}

// A RotatedRect is a rectangle at any angle.
type RotatedRect struct {
	Center        r2.Vec
	Length, Width float64 // the longer side, and the shorter
	Angle         float64 // of the longer side: above -π/2, up to π/2
}

// Corners returns the corners of r, clockwise.
func (r RotatedRect) Corners() [4]r2.Vec {
	sin, cos := math.Sincos(r.Angle)
	corner := func(along, across float64) r2.Vec {
		along, across = along*r.Length/2, across*r.Width/2
		return r2.Add(r.Center, r2.Vec{X: along*cos - across*sin, Y: along*sin + across*cos})
	}
	return [4]r2.Vec{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)}
}

// MinRect returns the rectangle of least area that holds b's pixels as whole
// squares, so that a block of 5×3 pixels measures 5 by 3.
func (b Blob) MinRect() RotatedRect {
	outline := b.outline()
	corner := func(i int) r2.Vec { return outline[i%len(outline)] }
	// farthest walks on from corner i for as long as that leads in a direction.
	farthest := func(i int, direction r2.Vec) int {
		for r2.Dot(r2.Sub(corner(i+1), corner(i)), direction) > 0 {
			i++
		}
		return i
	}
	// Rotating calipers: one side of the best rectangle lies along an edge, and
	// the corners that touch the other three only ever move forward.
	var best RotatedRect
	var front, far, back int
	for i, origin := range outline {
		edge := r2.Sub(corner(i+1), origin)
		inward := r2.Vec{X: -edge.Y, Y: edge.X}
		front = farthest(max(front, i), edge)
		far = farthest(max(far, front), inward)
		back = farthest(max(back, far), r2.Scale(-1, edge))

		u, v := r2.Unit(edge), r2.Unit(inward)
		from, to := r2.Dot(r2.Sub(corner(back), origin), u), r2.Dot(r2.Sub(corner(front), origin), u)
		length, width := to-from, r2.Dot(r2.Sub(corner(far), origin), v)
		if i > 0 && length*width >= best.Length*best.Width {
			continue
		}
		center := r2.Add(origin, r2.Add(r2.Scale((from+to)/2, u), r2.Scale(width/2, v)))
		if width > length {
			length, width, u = width, length, v
		}
		if u.X < 0 || u.X == 0 && u.Y < 0 {
			u = r2.Sub(r2.Vec{}, u)
		}
		best = RotatedRect{center, length, width, math.Atan2(u.Y, u.X)}
	}
	return best
}
