package blob

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// Polygon returns those points of [Blob.Contour], in its order, that keep all the
// others within tolerance pixels of the closed polygon through them. It is the method
// of Douglas and Peucker, started from two points that are far apart. Pixels make steps of
// slanting edges and blunt their corners, which a tolerance of 3 passes over.
func (b Blob) Polygon(tolerance float64) []image.Point {
	contour := b.Contour()
	n := len(contour)
	if n < 3 {
		return contour
	}
	// Indices run on past the end of the contour, into a second lap.
	at := func(i int) r2.Vec { return vec(contour[i%n]) }
	farthest := func(from, to int) (index int, distance float64) {
		for i := from + 1; i < to; i++ {
			if d := distanceToSegment(at(i), at(from), at(to)); d > distance {
				index, distance = i, d
			}
		}
		return index, distance
	}
	// The first pixel may lie along a side, but the farthest from any point is a corner.
	first, _ := farthest(0, n)
	second, _ := farthest(first, first+n)
	kept := []int{first, second % n}
	for spans := [][2]int{{first, second}, {second, first + n}}; len(spans) > 0; {
		from, to := spans[len(spans)-1][0], spans[len(spans)-1][1]
		spans = spans[:len(spans)-1]
		if i, d := farthest(from, to); d > max(tolerance, 0) {
			kept, spans = append(kept, i%n), append(spans, [2]int{from, i}, [2]int{i, to})
		}
	}
	slices.Sort(kept)
	polygon := make([]image.Point, len(kept))
	for i, index := range kept {
		polygon[i] = contour[index]
	}
	return polygon
}

func vec(p image.Point) r2.Vec { return r2.Vec{X: float64(p.X), Y: float64(p.Y)} }

func distanceToSegment(p, a, b r2.Vec) float64 {
	side, offset := r2.Sub(b, a), r2.Sub(p, a)
	along, length := r2.Dot(offset, side), r2.Norm2(side)
	switch {
	case along <= 0:
		return math.Sqrt(r2.Norm2(offset))
	case along >= length:
		return math.Sqrt(r2.Norm2(r2.Sub(p, b)))
	}
	return math.Abs(r2.Cross(side, offset)) / math.Sqrt(length)
}

// Quad returns the four corners that fit b best, such as those of a sheet seen at an
// angle. They make the largest quadrilateral within the convex hull of its pixels,
// taken as whole squares, so gaps and dents in the sides do not move them. They go
// clockwise from the top left: the first two are the ends of the side that runs most
// nearly to the right.
func (b Blob) Quad() [4]r2.Vec {
	outline := b.outline()
	n := len(outline)
	corner := func(i int) r2.Vec { return outline[i%n] }
	triangle := func(i, j, k int) float64 {
		return r2.Cross(r2.Sub(corner(j), corner(i)), r2.Sub(corner(k), corner(i)))
	}
	// As a diagonal from corner i to k turns, the farthest corner on each side of it
	// only ever moves forward.
	var quad [4]r2.Vec
	var largest float64
	for i := range n {
		for j, k, l := i+1, i+2, i+3; k < n-1; k++ {
			for j+1 < k && triangle(i, j+1, k) >= triangle(i, j, k) {
				j++
			}
			for l = max(l, k+1); l+1 < n && triangle(i, k, l+1) >= triangle(i, k, l); {
				l++
			}
			if area := triangle(i, j, k) + triangle(i, k, l); area > largest {
				quad, largest = [4]r2.Vec{corner(i), corner(j), corner(k), corner(l)}, area
			}
		}
	}
	rightward := func(i int) float64 { return r2.Unit(r2.Sub(quad[(i+1)%4], quad[i])).X }
	top := 0
	for i := range quad {
		if rightward(i) > rightward(top) {
			top = i
		}
	}
	return [4]r2.Vec{quad[top], quad[(top+1)%4], quad[(top+2)%4], quad[(top+3)%4]}
}
