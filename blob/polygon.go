package blob

import (
	"image"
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
	laps := slices.Concat(contour, contour)
	// farthest returns the point between lo and hi that is farthest from the side of a span.
	farthest := func(s span, lo, hi int) (index int, square float64) {
		a, b := vec(laps[s.from]), vec(laps[s.to])
		for i := lo + 1; i < hi; i++ {
			if d := squareToSegment(vec(laps[i]), a, b); d > square {
				index, square = i, d
			}
		}
		return index, square
	}
	// The first pixel may lie along a side, but the farthest from any point is a corner.
	first, _ := farthest(span{}, 0, n)
	second, _ := farthest(span{from: first, to: first}, first, first+n)
	kept, limit := []int{first, second % n}, max(tolerance, 0)*max(tolerance, 0)
	for spans := []span{{first, second, 0}, {second, first + n, 0}}; len(spans) > 0; {
		s := spans[len(spans)-1]
		spans = spans[:len(spans)-1]
		i, square := farthest(s, s.from, s.to)
		if !(square > limit) {
			continue
		}
		if s.depth >= deepest {
			quarter := (s.to - s.from) / 4
			lo, hi := s.from+quarter, s.to-quarter
			// At either limit, the farthest point need be no corner.
			if middle, square := farthest(s, lo, hi); square > limit && lo+1 < middle && middle < hi-1 {
				i = middle
			}
		}
		kept, spans = append(kept, i%n), append(spans, span{s.from, i, s.depth + 1}, span{i, s.to, s.depth + 1})
	}
	slices.Sort(kept)
	polygon := make([]image.Point, len(kept))
	for i, index := range kept {
		polygon[i] = contour[index]
	}
	return polygon
}

// A span is the part of a contour between two corners, and how many splits led to it.
type span struct{ from, to, depth int }

// deepest is the depth from which a span is split in its middle half. Douglas and Peucker take
// one tooth of a comb at a time, in quadratic time; even splits of any contour end sooner than this.
const deepest = 24

func vec(p image.Point) r2.Vec { return r2.Vec{X: float64(p.X), Y: float64(p.Y)} }

// squareToSegment returns the square of the distance from p to the segment from a to b.
func squareToSegment(p, a, b r2.Vec) float64 {
	side, offset := r2.Sub(b, a), r2.Sub(p, a)
	along, length := r2.Dot(offset, side), r2.Norm2(side)
	switch {
	case along <= 0:
		return r2.Norm2(offset)
	case along >= length:
		return r2.Norm2(r2.Sub(p, b))
	}
	across := r2.Cross(side, offset)
	return across * across / length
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
