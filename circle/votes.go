package circle

import (
	"image"
	"math"

	"github.com/crescent/crescent/morph"
)

// An accumulator holds the edges of a picture and their votes for centres, as in the
// gradient Hough transform of Kimme, Ballard and Sklansky (1975).
type accumulator struct {
	size   image.Point
	margin int // around the picture, so that no vote or ring needs clipping
	stride int
	inner  float64 // the least radius

	votes     []uint16
	facing    []sectors // for an edge pixel, the directions from which it is seen head on
	rings     []ring
	dismissed *morph.Mask
}

func (a *accumulator) index(x, y int) int { return (y+a.margin)*a.stride + x + a.margin }

// A gradient is Sobel's, in the channel where it is steepest.
type gradient struct {
	dx, dy   int16
	strength int32 // the square of its length
}

// castVotes lets each edge pixel vote at every distance from inner to outer, and a pixel more
// each way. The picture must be at least 3×3.
func castVotes(p planes, inner, outer, contrast float64) *accumulator {
	size, margin := p.size(), int(outer)+4
	a := &accumulator{size: size, margin: margin, stride: size.X + 2*margin, inner: inner}
	cells := a.stride * (size.Y + 2*margin)
	a.votes, a.facing = make([]uint16, cells), make([]sectors, cells)
	a.rings, a.dismissed = ringsBetween(inner, outer, a.stride), morph.NewMask(image.Rectangle{Max: size})
	least := int32(min(max(math.Ceil(16*contrast*contrast), 1), math.MaxInt32)) // Sobel's kernel multiplies a step by 4
	rows := [3][]gradient{make([]gradient, size.X), make([]gradient, size.X), make([]gradient, size.X)}
	sobel(rows[2], p, 1)
	for y := 1; y < size.Y-1; y++ {
		rows = [3][]gradient{rows[1], rows[2], rows[0]}
		sobel(rows[2], p, y+1)
		for x, g := range rows[1] {
			if g.strength < least {
				continue
			}
			// An edge pixel is the steepest of its neighbours along the gradient.
			dx, dy := int32(g.dx), int32(g.dy)
			across, down := nearestStep(dx, g.strength), nearestStep(dy, g.strength)
			if g.strength > rows[1-down][x-across].strength && g.strength >= rows[1+down][x+across].strength {
				a.vote(x, y, g, inner-1, int(outer-inner)+3)
				a.facing[a.index(x, y)] = facing(dx, dy)
			}
		}
	}
	return a
}

// nearestStep rounds a component of a vector, whose squared length is given, as if that were 1.
func nearestStep(d, square int32) int {
	if 4*d*d < square {
		return 0
	}
	return int(d>>31 | 1)
}

// sobel sets the gradients of row y, which are zero at the picture's border.
func sobel(dst []gradient, p planes, y int) {
	clear(dst)
	if y == p.size().Y-1 {
		return
	}
	for _, plane := range p {
		above, here, below := row(plane, y-1)[:len(dst)], row(plane, y)[:len(dst)], row(plane, y+1)[:len(dst)]
		column := func(x int) (sum, difference int32) {
			return int32(above[x]) + 2*int32(here[x]) + int32(below[x]), int32(below[x]) - int32(above[x])
		}
		sum0, difference0 := column(0)
		sum1, difference1 := column(1)
		for x := 2; x < len(dst); x++ {
			sum2, difference2 := column(x)
			dx, dy := sum2-sum0, difference0+2*difference1+difference2
			if strength := dx*dx + dy*dy; strength > dst[x-1].strength {
				dst[x-1] = gradient{int16(dx), int16(dy), strength}
			}
			sum0, sum1, difference0, difference1 = sum1, sum2, difference1, difference2
		}
	}
}

// vote casts n votes each way along a gradient, a pixel apart and starting at a distance.
func (a *accumulator) vote(x, y int, g gradient, distance float64, n int) {
	const fraction = 16 // bits
	scale := (1 << fraction) / math.Sqrt(float64(g.strength))
	ux, uy := scale*float64(g.dx), scale*float64(g.dy)
	stepX, stepY := int(ux), int(uy)
	atX, atY := int(distance*ux)+1<<(fraction-1), int(distance*uy)+1<<(fraction-1)
	votes, stride, from := a.votes, a.stride, a.index(x, y)
	for range n {
		offset := atY>>fraction*stride + atX>>fraction
		votes[from+offset]++
		votes[from-offset]++
		atX, atY = atX+stepX, atY+stepY
	}
}

// peaks returns the pixels whose 3×3 squares have more votes than their neighbours', and at least
// so many.
func (a *accumulator) peaks(leastVotes int) []image.Point {
	var peaks []image.Point
	w := a.size.X
	above, here, below := make([]int32, w), make([]int32, w), make([]int32, w)
	a.sumSquares(here, 0)
	a.sumSquares(below, 1)
	for y := 1; y < a.size.Y-1; y++ {
		above, here, below = here, below, above
		a.sumSquares(below, y+1)
		for x := 1; x < w-1; x++ {
			if v := here[x]; int(v) >= leastVotes &&
				v > max(above[x-1], above[x], above[x+1], here[x-1]) && v >= max(here[x+1], below[x-1], below[x], below[x+1]) {
				peaks = append(peaks, image.Pt(x, y))
			}
		}
	}
	return peaks
}

// sumSquares sets sums to the votes in the 3×3 squares along row y.
func (a *accumulator) sumSquares(sums []int32, y int) {
	n := len(sums) + 2
	above, here, below := a.votes[a.index(-1, y-1):][:n], a.votes[a.index(-1, y):][:n], a.votes[a.index(-1, y+1):][:n]
	column := func(x int) int32 { return int32(above[x]) + int32(here[x]) + int32(below[x]) }
	left, middle := column(0), column(1)
	for x := 2; x < n; x++ {
		right := column(x)
		sums[x-2], left, middle = left+middle+right, middle, right
	}
}
