package morph

import (
	"image"
	"math"
	"math/bits"
)

// A Branch is a line of a skeleton from one end or junction to the next, or a loop.
type Branch struct {
	// Points are its pixels in order, with the end or junction at either side. A loop's first is also its last.
	Points []image.Point
	// Length is that of the smooth line through them. It is right to 1% for a long line at any angle,
	// where a count of pixels is up to 29% short, and a sum of steps up to 8% long.
	Length float64
	// Ends is how many of its two sides are free: 1 for a spur, and 2 for a line that touches no other.
	Ends int
}

// Branches returns the branches of a skeleton, such as [Thin] and [Prune] make, in raster order
// of their first points; the loops without a junction come last. [Junctions] that touch are one
// crossing, with no branch between them, and a lone pixel has no branch.
func Branches(skeleton *Mask) []Branch {
	ends, junctions := Ends(nil, skeleton), Junctions(nil, skeleton)
	nodes := Or(nil, ends, junctions)
	left := AndNot(nil, skeleton, junctions) // what no branch has taken yet
	var all []Branch
	follow := func(from, at image.Point) {
		b := Branch{Points: []image.Point{from, at}}
		for ; !nodes.Bit(at.X, at.Y) && at != b.Points[0]; b.Points = append(b.Points, at) {
			next, _ := onward(skeleton, from, at)
			from, at = at, next
		}
		for _, p := range b.Points {
			left.SetBit(p.X, p.Y, false)
		}
		b.Length, b.Ends = pathLength(b.Points), int(bit(ends.Bit(b.Points[0].X, b.Points[0].Y))+bit(ends.Bit(at.X, at.Y)))
		all = append(all, b)
	}
	for _, starts := range []*Mask{nodes, left} {
		for y := starts.rect.Min.Y; y < starts.rect.Max.Y; y++ {
			for i, word := range starts.Row(y) {
				for ; word != 0; word &= word - 1 {
					p := image.Pt(starts.rect.Min.X+64*i+bits.TrailingZeros64(word), y)
					for _, step := range around {
						q := p.Add(step)
						if linked(skeleton, p, q) && (left.Bit(q.X, q.Y) || left.Bit(p.X, p.Y) && junctions.Bit(q.X, q.Y)) {
							follow(p, q)
						}
					}
				}
			}
		}
	}
	return all
}

// pathLength returns the length of a path of pixels once their steps are smoothed away. Its ends stay.
func pathLength(path []image.Point) (length float64) {
	last := len(path) - 1
	// Beyond an end, the path goes on as its own image through that end.
	at := func(i int) image.Point {
		switch {
		case i < 0:
			return path[0].Mul(2).Sub(path[min(-i, last)])
		case i > last:
			return path[last].Mul(2).Sub(path[max(2*last-i, 0)])
		}
		return path[i]
	}
	for i := range last {
		// This is the step between two means of five points, with the weights 1, 2, 3, 2, 1.
		step := at(i + 1).Add(at(i + 2)).Add(at(i + 3)).Sub(at(i)).Sub(at(i - 1)).Sub(at(i - 2))
		length += math.Sqrt(float64(step.X*step.X+step.Y*step.Y)) / 9
	}
	if last == 1 { // too short to mirror
		return math.Hypot(float64(path[1].X-path[0].X), float64(path[1].Y-path[0].Y))
	}
	return length
}

// Prune makes dst a skeleton without its branches that have a free end and a [Branch.Length]
// of up to length: spurs, and short lines and dots that touch nothing. The shortest go first, and a
// junction with two branches left is none, so the main lines keep their full length.
func Prune(dst, skeleton *Mask, length float64) *Mask {
	return thin(dst, skeleton, pruning{limit: length, measure: pathLength, loose: true})
}
