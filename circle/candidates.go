package circle

import (
	"cmp"
	"image"
	"iter"
	"math"
	"math/bits"
	"slices"
)

// Lines and texture make many peaks of votes, and fitting a circle to one is costly. So a peak
// must first have edges facing it at one distance, from most sides. The three limits of that test
// were chosen on 28 searches of real photos, in which it passes under a third of the peaks and
// costs 1% of the circles that score clearly above the minimum.
const (
	// leastOutline is the share of the minimum score that the test asks for.
	leastOutline = 0.9
	// facingSpread is how far an edge's gradient may be from the radius, in radians.
	facingSpread = 0.3
	// pixelSpan is how much of a circle a pixel stands for, in pixels each way.
	pixelSpan = 0.3
)

// candidates yields the peaks that may be centres of circles with at least a score, the most
// promising first. It passes over those that have been dismissed meanwhile.
func (a *accumulator) candidates(minScore float64) iter.Seq[image.Point] {
	type candidate struct {
		at      image.Point
		outline float64
	}
	var found []candidate
	// A circle has about 2πr edge pixels, and a line through a 3×3 square votes in it three
	// times. Asking for half of the share wanted allows for stray votes.
	for _, p := range a.peaks(int(math.Ceil(3 * minScore * math.Pi * a.inner))) {
		if outline := a.outline(p); outline >= leastOutline*minScore {
			found = append(found, candidate{p, outline})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.outline, a.outline) })
	return func(yield func(image.Point) bool) {
		for _, c := range found {
			if !a.dismissed.Bit(c.at.X, c.at.Y) && !yield(c.at) {
				return
			}
		}
	}
}

// dismiss rules out the candidates in an area.
func (a *accumulator) dismiss(area Circle) { area.Draw(a.dismissed) }

// sectors is a set of directions: bit k stands for k/32 of a turn.
type sectors uint32

const sectorCount = 32

// sectorsAround returns the sectors within spread of the direction of (x, y), in radians.
func sectorsAround(x, y int, spread float64) sectors {
	const perRadian = sectorCount / (2 * math.Pi)
	angle := math.Atan2(float64(y), float64(x))
	first, last := int(math.Round((angle-spread)*perRadian)), int(math.Round((angle+spread)*perRadian))
	return sectors(bits.RotateLeft32(1<<(last-first+1)-1, first))
}

// slopeSteps is the resolution of a gradient's direction, in steps to a right angle.
const slopeSteps = 32

var facingBySlope = func() (table [2*slopeSteps + 1]sectors) {
	for i := range table {
		dy := i - slopeSteps
		dx := slopeSteps - max(dy, -dy)
		table[i] = sectorsAround(dx, dy, facingSpread) | sectorsAround(-dx, -dy, facingSpread)
	}
	return table
}()

// facing returns the sectors along a gradient that is not zero, both ways.
func facing(dx, dy int32) sectors {
	if dx < 0 {
		dx, dy = -dx, -dy
	}
	return facingBySlope[slopeSteps+slopeSteps*dy/(dx+max(dy, -dy))]
}

// A ring lists the pixels at one whole distance from a centre.
type ring []ringPixel

type ringPixel struct {
	offset int
	spans  sectors // as seen from the centre
}

// ringsBetween returns those from inner to outer, and one more each way.
func ringsBetween(inner, outer float64, stride int) []ring {
	first, last := int(inner+0.5)-1, int(outer+0.5)+1
	rings := make([]ring, last-first+1)
	for y := -last; y <= last; y++ {
		for x := -last; x <= last; x++ {
			distance := math.Hypot(float64(x), float64(y))
			if r := int(distance + 0.5); first <= r && r <= last {
				rings[r-first] = append(rings[r-first], ringPixel{y*stride + x, sectorsAround(x, y, pixelSpan/distance)})
			}
		}
	}
	return rings
}

// outline returns the greatest share of a circle about p that has edges facing p. It takes
// three neighbouring rings as one, since p may be a pixel off.
func (a *accumulator) outline(p image.Point) float64 {
	var last, beforeLast sectors
	most, edges, centre := 0, a.facing, a.index(p.X, p.Y)
	for _, r := range a.rings {
		var seen sectors
		for _, pixel := range r {
			seen |= edges[centre+pixel.offset] & pixel.spans
		}
		most = max(most, bits.OnesCount32(uint32(seen|last|beforeLast)))
		last, beforeLast = seen, last
	}
	return float64(most) / sectorCount
}
