package circle

import (
	"image"
	"math"
	"math/bits"

	"github.com/crescent/crescent/internal/kernel"
)

// Fitting a circle is costly, so a centre must first have edges facing it at one distance, from
// most sides. That is counted at every pixel, for a vector of them at once.

// leastOutline is the share of the minimum score that this test asks for. On 16 searches of real
// photos, a lower share found no more coins, pieces or stones, and a higher one lost some.
const leastOutline = 0.9

// A candidate is a pixel that may be the centre of a circle.
type candidate struct {
	bit    int // in a mask of a facingMap
	radius int16
	count  int16 // of the sectors that have an edge
}

// A ring has a pixel in each sector, at one distance from a centre. The first half are spread evenly too.
type ring struct {
	facing  kernel.Stencil // in the masks of the edges that face the centre
	radiant [sectors]int   // in those of the edges that point at it
}

// reset lays r out for the masks of m. Its offsets are from a margin's height above the centre.
func (r *ring) reset(m *facingMap, radius int) {
	var facing [sectors]int
	for i := range facing {
		sector := i%slants*2 + i/slants
		way := directions[sector*mostRays/sectors]
		at := (margin+int(math.Round(float64(radius)*way.Y)))*64*m.stride + int(math.Round(float64(radius)*way.X))
		facing[i], r.radiant[i] = at+sector%slants*64*m.plane, at+(sector+slants/2)%slants*64*m.plane
	}
	r.facing = kernel.NewStencil(facing[:])
}

// candidates returns the pixels that may be centres of circles from inner to outer with at least a score,
// the most promising first. They may lie outside the picture, by up to beyond.
func (m *facingMap) candidates(inner, outer, minScore float64, beyond int) []candidate {
	const (
		pass      = len(kernel.Counts{}) - 1 // the digit that a count reaches from a start so much below it
		shortfall = 1                        // by which half of the sectors may lack their share
	)
	first, last := int(inner+0.5), int(outer+0.5)
	for radius := first; radius <= last; radius++ {
		m.rings[radius].reset(m, radius)
	}
	least, found := int(math.Ceil(leastOutline*minScore*sectors)), m.found[:0]
	var counts kernel.Counts
	var index [64 * kernel.Lanes]int
	passed := &counts[pass]
	for word := (margin - beyond - 1) * m.stride; word < (margin+m.size.Y+beyond)*m.stride; word += kernel.Lanes {
		var seen [kernel.Lanes]uint64
		words := m.words[word:]
		for radius := first; radius <= last; radius++ {
			r := &m.rings[radius].facing
			if r.Count(&counts, words, sectors/2, 1<<pass-least/2+shortfall); passed[0]|passed[1]|passed[2]|passed[3] == 0 {
				continue
			}
			r.Count(&counts, words, sectors, 1<<pass-least)
			for lane, set := range passed {
				for ; set != 0; set &= set - 1 {
					x := 64*lane + bits.TrailingZeros64(set)
					c := candidate{64*word + x, int16(radius), int16(counts.Of(x) - 1<<pass + least)}
					if seen[lane]&set&-set == 0 {
						seen[lane], index[x], found = seen[lane]|set&-set, len(found), append(found, c)
					} else if c.count > found[index[x]].count {
						found[index[x]] = c
					}
				}
			}
		}
	}
	m.found = found
	return byCount(found)
}

// byCount is a counting sort, with the greatest first.
func byCount(found []candidate) []candidate {
	var next [sectors + 2]int
	for _, c := range found {
		next[sectors-c.count+1]++
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	sorted := make([]candidate, len(found))
	for _, c := range found {
		sorted[next[sectors-c.count]] = c
		next[sectors-c.count]++
	}
	return sorted
}

// pixel returns where c lies in the picture.
func (m *facingMap) pixel(c candidate) image.Point {
	bit, width := c.bit+margin/2, 64*m.stride
	return image.Pt(bit%width-margin/2, bit/width-margin)
}

// standsOut reports whether c has enough edges beyond those that texture would give it. Texture has
// as many edges that point at a centre as that face it, while the rings about that centre have none.
func (m *facingMap) standsOut(c candidate, minScore float64) bool {
	chance := 0
	for _, offset := range &m.rings[c.radius].radiant {
		chance += int(m.words[(c.bit+offset)>>6] >> ((c.bit + offset) & 63) & 1)
	}
	return float64(int(c.count)-chance) >= leastOutline*minScore*float64(sectors-chance)
}
