package kernel

// Counts holds a number under 64 for each bit of a vector: element k has their digits of value 1<<k.
type Counts [6][Lanes]uint64

// Of returns the number of a bit.
func (c *Counts) Of(bit int) (n int) {
	for k := range c {
		n |= int(c[k][bit/64%Lanes]>>(bit%64)&1) << k
	}
	return n
}

// A Stencil is a list of offsets in a string of bits.
type Stencil struct {
	taps []bitTap
	span int // the words that they read
}

// A bitTap is an offset in the form that the assembly reads.
type bitTap struct{ right, left, word, _ uint64 }

// NewStencil returns the stencil of some offsets, none of which is negative. Their number is a multiple of 4.
func NewStencil(offsets []int) Stencil {
	s := Stencil{taps: make([]bitTap, len(offsets)/4*4)}
	for i, offset := range offsets {
		s.taps[i] = bitTap{right: uint64(offset % 64), left: uint64(64 - offset%64), word: uint64(offset / 64)}
		s.span = max(s.span, offset/64+Lanes+1)
	}
	return s
}

// Count sets the number of each bit x of a vector to start, plus how many of the first n offsets
// lead from bit x of words to a bit that is set. n is a positive multiple of 4.
func (s *Stencil) Count(dst *Counts, words []uint64, n, start int) {
	if words = words[:s.span]; HasSIMD {
		countSIMD(dst, &words[0], s.taps[:n], start)
	} else {
		countGo(dst, words, s.taps[:n], start)
	}
}

//go:noescape
func countSIMD(dst *Counts, words *uint64, taps []bitTap, start int)

// countGo adds four bits at a time, with carry-save adders.
func countGo(dst *Counts, words []uint64, taps []bitTap, start int) {
	add := func(a, b, c uint64) (sum, carry uint64) { return a ^ b ^ c, a&b | (a^b)&c }
	digit := func(k int) uint64 { return -uint64(start >> k & 1) }
	for lane := range Lanes {
		words := words[lane:]
		read := func(t *bitTap) uint64 { return words[t.word]>>(t.right%64) | words[t.word+1]<<1<<(^t.right%64) }
		c0, c1, c2, c3, c4, c5 := digit(0), digit(1), digit(2), digit(3), digit(4), digit(5)
		for t := taps; len(t) >= 4; t = t[4:] {
			var a, b, carry uint64
			c0, a = add(c0, read(&t[0]), read(&t[1]))
			c0, b = add(c0, read(&t[2]), read(&t[3]))
			c1, carry = add(c1, a, b)
			c2, carry = c2^carry, c2&carry
			c3, carry = c3^carry, c3&carry
			c4, c5 = c4^carry, c5^c4&carry
		}
		dst[0][lane], dst[1][lane], dst[2][lane], dst[3][lane], dst[4][lane], dst[5][lane] = c0, c1, c2, c3, c4, c5
	}
}
