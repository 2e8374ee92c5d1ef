package morph

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
)

// An Element is a structuring element: a set of offsets from its origin. The origin
// of an element w wide and h tall is its pixel (w/2, h/2), rounded down. An Element
// is immutable, and its zero value is the origin alone.
type Element struct {
	radius int               // of a disk
	size   image.Point       // of a rectangle or a shape
	boxes  []image.Rectangle // of a shape, in chains
}

// maxRadius keeps the plane on which a disk closes within reach of 32 bits.
const maxRadius = 1 << 13

// Rect returns a solid rectangle, with sides of 1 or more. On masks and on grey levels
// alike, its cost does not grow with its height, and grows with the logarithm of its width.
func Rect(width, height int) Element {
	if width < 1 || height < 1 {
		panic(fmt.Sprintf("morph: a rectangle of %d×%d has no pixels", width, height))
	}
	return Element{size: image.Pt(width, height)}
}

// Disk returns the offsets with dx² + dy² ≤ radius², for a radius from 0 to 8192.
// Its cost is in proportion to the radius, times the area of the mask with that
// much added all round.
func Disk(radius int) Element {
	if radius < 0 || radius > maxRadius {
		panic(fmt.Sprintf("morph: a disk's radius of %d is not from 0 to %d", radius, maxRadius))
	}
	return Element{radius: radius}
}

// Shape returns the element that the foreground of m draws, wherever its bounds
// lie. It need not include its origin, but must have a pixel. Its cost grows with
// its number of horizontal runs.
func Shape(m *Mask) Element {
	var boxes []image.Rectangle
	latest := map[[2]int]int{} // the last box with these left and right edges
	origin := m.rect.Min.Add(m.rect.Size().Div(2))
	for y := m.rect.Min.Y; y < m.rect.Max.Y; y++ {
		for x := m.rect.Min.X; x < m.rect.Max.X; x++ {
			start := x
			for m.Bit(x, y) {
				x++
			}
			if x == start {
				continue
			}
			run := image.Rect(start, y, x, y+1).Sub(origin)
			if i, ok := latest[[2]int{start, x}]; ok && boxes[i].Max.Y == run.Min.Y {
				boxes[i].Max.Y++
			} else {
				latest[[2]int{start, x}] = len(boxes)
				boxes = append(boxes, run)
			}
		}
	}
	if len(boxes) == 0 {
		panic("morph: a shape has no pixels")
	}
	return Element{size: m.rect.Size(), boxes: chained(boxes)}
}

// chained orders boxes into few chains. In a chain, each box lies within the
// columns of the one before it.
func chained(boxes []image.Rectangle) []image.Rectangle {
	slices.SortStableFunc(boxes, func(a, b image.Rectangle) int {
		return cmp.Or(b.Dx()-a.Dx(), a.Min.X-b.Min.X)
	})
	var chains [][]image.Rectangle
	for _, box := range boxes {
		i := slices.IndexFunc(chains, func(c []image.Rectangle) bool { return nests(box, c[len(c)-1]) })
		if i < 0 {
			i, chains = len(chains), append(chains, nil)
		}
		chains[i] = append(chains[i], box)
	}
	return slices.Concat(chains...)
}

// nests reports whether inner lies within the columns of outer.
func nests(inner, outer image.Rectangle) bool {
	return outer.Min.X <= inner.Min.X && inner.Max.X <= outer.Max.X
}

// extent returns the smallest rectangle about the origin that e was made in.
func (e Element) extent() image.Rectangle {
	if e.size == (image.Point{}) {
		return image.Rect(-e.radius, -e.radius, e.radius+1, e.radius+1)
	}
	return image.Rectangle{Max: e.size}.Sub(e.size.Div(2))
}

// core returns a large rectangle within e.
func (e Element) core() image.Rectangle {
	if e.boxes != nil {
		return slices.MaxFunc(e.boxes, func(a, b image.Rectangle) int { return a.Dx()*a.Dy() - b.Dx()*b.Dy() })
	}
	if half := int(float64(e.radius) / math.Sqrt2); e.radius > 0 {
		return image.Rect(-half, -half, half+1, half+1)
	}
	return e.extent()
}

// limit returns an element that acts like e on a mask of the given size. Once a
// rectangle or a disk spans the mask from any of its pixels, more makes no
// difference, except that a larger disk closes shallower bays.
func (e Element) limit(size image.Point, closing bool) Element {
	if e.boxes == nil {
		e.size = image.Pt(min(e.size.X, 2*size.X+1), min(e.size.Y, 2*size.Y+1))
	}
	if !closing {
		e.radius = min(e.radius, size.X+size.Y)
	}
	return e
}

// appendBoxes appends rectangles whose union is e, in chains.
func (e Element) appendBoxes(boxes []image.Rectangle) []image.Rectangle {
	if e.boxes != nil {
		return append(boxes, e.boxes...)
	}
	if e.radius == 0 {
		return append(boxes, e.extent())
	}
	r := e.radius
	boxes = append(boxes, image.Rect(-r, 0, r+1, 1))
	dx, dy := r-1, 1
	// The chords next to the middle one are many and alike. Stacking them as one
	// box is quicker than merging them one by one, unless they are few.
	if last := int(math.Sqrt(float64(2*r - 1))); last > 2 {
		boxes, dy = append(boxes, image.Rect(-dx, -last, dx+1, last+1)), last+1
	}
	for ; dy <= r; dy++ {
		for dx*dx+dy*dy > r*r {
			dx--
		}
		boxes = append(boxes, image.Rect(-dx, -dy, dx+1, 1-dy), image.Rect(-dx, dy, dx+1, dy+1))
	}
	return boxes
}

// String draws e as [Mask.String] would.
func (e Element) String() string {
	m := NewMask(e.extent())
	for _, box := range e.appendBoxes(nil) {
		m.SetRect(box, true)
	}
	return m.String()
}
