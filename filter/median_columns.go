package filter

import "math/bits"

// The median of a large square of bytes, at a cost that does not depend on its size, after
// Perreault and Hébert (2007). Each column keeps a histogram of its part of the square. It has two
// tiers: of a level's high four bits, and for each of their values, of the low four. The square's
// upper tier slides with every pixel, and a lower one only when the median falls in it.

// maxColumnRadius is the largest radius whose square a tally can count.
const maxColumnRadius = 90

// A tally counts, for each of 16 values, how many are no greater. A word holds four counts of 15 bits.
type tally struct{ a, b, c, d uint64 }

const tallyOnes = 0x0001000100010001

// single holds the tally of each value alone.
var single = func() (all [16]tally) {
	for v := range all {
		from := func(first int) uint64 { return tallyOnes << (16 * max(v-first, 0)) }
		all[v] = tally{from(0), from(4), from(8), from(12)}
	}
	return all
}()

func (t tally) plus(u tally) tally  { return tally{t.a + u.a, t.b + u.b, t.c + u.c, t.d + u.d} }
func (t tally) minus(u tally) tally { return tally{t.a - u.a, t.b - u.b, t.c - u.c, t.d - u.d} }

// find returns the value that has the given rank, from 0.
func (t tally) find(rank uint64) int {
	const high = tallyOnes << 15
	r := rank*tallyOnes | high
	return bits.OnesCount64((r-t.a)&high | (r-t.b)&high>>1 | (r-t.c)&high>>2 | (r-t.d)&high>>3)
}

// below returns how many values are less than v.
func (t tally) below(v int) uint64 {
	var word uint64
	if v > 0 {
		word = t.a
	}
	if v > 4 {
		word = t.b
	}
	if v > 8 {
		word = t.c
	}
	if v > 12 {
		word = t.d
	}
	return word >> (16 * ((v + 3) & 3)) & 0xffff
}

func medianByColumns(dst, src plane[uint8], radius, top, bottom int) {
	// A strip's histograms, of 544 bytes for each column, stay in the second cache.
	strip := min(512, src.w)
	c := columns{radius: radius}
	all := make([]tally, 17*(strip+2*radius+1))
	for left := 0; left < src.w; left += strip {
		right := min(left+strip, src.w)
		clear(all)
		n := right - left + 2*radius + 1
		c.first, c.upper = left-radius-1, all[:n]
		for i := range c.lower {
			c.lower[i] = all[(i+1)*n:][:n]
		}
		for y := top - radius - 1; y < top+radius; y++ {
			c.add(src.row(y))
		}
		for y := top; y < bottom; y++ {
			c.replace(src.row(y-radius-1), src.row(y+radius))
			c.medians(dst.row(y)[left:right])
		}
	}
}

// columns holds the histograms of a strip, and of the columns beside it that its squares cover or have just left.
type columns struct {
	radius, first int
	upper         []tally
	lower         [16][]tally
}

func (c *columns) add(row []uint8) {
	for i := range c.upper {
		v := row[min(max(c.first+i, 0), len(row)-1)]
		c.upper[i] = c.upper[i].plus(single[v>>4])
		c.lower[v>>4][i] = c.lower[v>>4][i].plus(single[v&15])
	}
}

func (c *columns) replace(leaving, entering []uint8) {
	upper, first, last := c.upper, c.first, len(leaving)-1
	for i := range upper {
		x := min(max(first+i, 0), last)
		u, v := leaving[x], entering[x]
		upper[i] = upper[i].plus(single[v>>4]).minus(single[u>>4])
		from, to := &c.lower[u>>4][i], &c.lower[v>>4][i]
		*from = from.minus(single[u&15])
		*to = to.plus(single[v&15])
	}
}

// medians sets a row of the strip. The square of out[x] has the columns from x+1 to x+side.
func (c *columns) medians(out []uint8) {
	side := 2*c.radius + 1
	half, upper := uint64(side*side/2), total(c.upper[:side])
	var lower [16]tally
	var upTo [16]int // the column after the last that each lower tier holds
	for x := range out {
		end := x + side + 1
		upper = upper.plus(c.upper[end-1]).minus(c.upper[x])
		high := upper.find(half) & 15
		t, tier := lower[high], c.lower[high]
		if end-upTo[high] > c.radius {
			t = total(tier[x+1 : end])
		} else {
			for i := upTo[high]; i < end; i++ {
				t = t.plus(tier[i]).minus(tier[i-side])
			}
		}
		lower[high], upTo[high] = t, end
		out[x] = uint8(high<<4 | t.find(half-upper.below(high)))
	}
}

func total(tallies []tally) (sum tally) {
	for _, t := range tallies {
		sum = sum.plus(t)
	}
	return sum
}
