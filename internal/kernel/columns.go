package kernel

import "math/bits"

// The median of a large square of bytes, at a cost that does not depend on its size, after
// Perreault and Hébert (2007). Each column keeps a histogram of its part of the square. It has two
// tiers: of a level's high four bits, and for each of their values, of the low four. The square's
// upper tier slides with every pixel, and a lower one only when the median falls in it.

// MaxColumnsSide is the side of the largest square that [Columns] can count.
const MaxColumnsSide = 181

// A tally counts, for each of 16 values, how many are no greater. A word holds four counts of 15 bits.
type tally struct{ a, b, c, d uint64 }

const tallyOnes = 0x0001000100010001

// singles holds the tally of each value alone.
var singles = func() (all [16]tally) {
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

// Columns holds the histograms of some columns of a band of rows.
type Columns struct {
	// all holds a tally for each column: first of each lower tier in turn, and then of the upper.
	all     []tally
	n, side int
}

// Reset makes c n columns of zeros, which are as tall as a square's odd side, from 3 to MaxColumnsSide.
func (c *Columns) Reset(n, side int) {
	if side < 3 || side > MaxColumnsSide {
		panic("kernel: Columns of a wrong height")
	}
	*c = Columns{Zeros(c.all, 17*n), n, side}
	all := uint64(side) * tallyOnes
	for i := range n {
		c.all[i], c.all[16*n+i] = tally{all, all, all, all}, tally{all, all, all, all}
	}
}

// Replace takes a row that c holds out of it, and puts another in.
func (c *Columns) Replace(leaving, entering []uint8) {
	if HasSIMD && c.n > 0 {
		replaceLevelsSIMD(&c.all[0], &singles, leaving[:c.n], entering[:c.n])
	} else {
		replaceLevelsGo(c.all, leaving[:c.n], entering[:c.n])
	}
}

//go:noescape
func replaceLevelsSIMD(all *tally, singles *[16]tally, leaving, entering []uint8)

func replaceLevelsGo(all []tally, leaving, entering []uint8) {
	n := len(leaving)
	upper := all[16*n:][:n]
	for i, u := range leaving {
		v := entering[i]
		upper[i] = upper[i].plus(singles[v>>4]).minus(singles[u>>4])
		from, to := &all[int(u>>4)*n+i], &all[int(v>>4)*n+i]
		*from = from.minus(singles[u&15])
		*to = to.plus(singles[v&15])
	}
}

// Medians sets dst[x] to the median of the square whose first column is x+1, for as many as there are.
func (c *Columns) Medians(dst []uint8) {
	if dst = dst[:c.n-c.side]; HasSIMD && len(dst) > 0 {
		columnMediansSIMD(dst, &c.all[0], c.side)
	} else {
		columnMediansGo(dst, c.all, c.side)
	}
}

//go:noescape
func columnMediansSIMD(dst []uint8, all *tally, side int)

func columnMediansGo(dst []uint8, all []tally, side int) {
	n := len(dst) + side
	total := func(tallies []tally) (sum tally) {
		for _, t := range tallies {
			sum = sum.plus(t)
		}
		return sum
	}
	uppers := all[16*n:]
	half, upper := uint64(side*side/2), total(uppers[:side])
	var lower [16]tally
	var upTo [16]int // the column after the last that each lower tier holds
	for x := range dst {
		end := x + side + 1
		upper = upper.plus(uppers[end-1]).minus(uppers[x])
		high := upper.find(half) & 15
		t, tier := lower[high], all[high*n:]
		if end-upTo[high] > side/2 {
			t = total(tier[x+1 : end])
		} else {
			for i := upTo[high]; i < end; i++ {
				t = t.plus(tier[i]).minus(tier[i-side])
			}
		}
		lower[high], upTo[high] = t, end
		dst[x] = uint8(high<<4 | t.find(half-upper.below(high)))
	}
}
