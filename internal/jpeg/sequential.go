package jpeg

import "github.com/crescent/crescent/internal/kernel"

// zigzag holds the place in a block of each coefficient, in the order of the file.
// All beyond the end have the place of the last.
var zigzag = func() (places [256]uint8) {
	order := places[:0]
	for diagonal := range uint8(15) {
		for i := range diagonal + 1 {
			u, v := i, diagonal-i
			if diagonal%2 == 1 {
				u, v = v, u
			}
			if u < 8 && v < 8 {
				order = append(order, 8*u+v)
			}
		}
	}
	for len(order) < len(places) {
		order = append(order, lastCoefficient)
	}
	return places
}()

const lastCoefficient = 63

// An AC symbol has a run of zeros in its high half, and in its low half the size in bits
// of the value that follows. Of size 0 there are sixteen zeros, and the end of the block.
const sixteenZeros = 0xf0

// endOfBlock is a step that leaves the block from any coefficient.
const endOfBlock = 64

// coefficient returns what the AC code c at the top of word says: how far on the next
// coefficient lies, its value, and how many bits all that takes.
func coefficient(c code, word uint64) (step uint8, value int16, length uint8) {
	size := c.symbol & 0x0f
	if size == 0 && c.symbol != sixteenZeros {
		return endOfBlock, 0, c.length
	}
	return c.symbol>>4 + 1, signed(word<<(c.length%64), uint(size)), c.length + size
}

// pairBits is how many bits index the table of pairs. With one more, the tables for luma
// and chroma no longer share a level 1 cache of 32 KiB.
const pairBits = 11

// A pair is the two coefficients, values and all, that pairBits bits start with. Where
// there is only one, the second repeats it with a step of 0. Where there is none,
// the lengths are 0 and the first step is endOfBlock.
type pair struct {
	length, firstLength uint8
	steps               [2]uint8
	values              [2]int16
}

// An acHuffman decodes the AC coefficients of a sequential scan two at a time. Each look-up
// waits for the one before, so it is their number that decides the speed.
type acHuffman struct {
	huffman
	pairs *[1 << pairBits]pair
}

func (h *acHuffman) buildPairs() {
	if h.pairs == nil {
		h.pairs = new([1 << pairBits]pair)
	}
	for i := range h.pairs {
		p, word := pair{steps: [2]uint8{endOfBlock}}, uint64(i)<<(64-pairBits)
		for j := range p.steps {
			c := h.lookup(word)
			step, value, length := coefficient(c, word)
			if c.length == 0 || p.length+length > pairBits {
				break
			}
			if p.length += length; j == 0 {
				p.firstLength = length
			}
			p.steps[j], p.values[j], p.values[1] = step, value, value
			word <<= length
		}
		h.pairs[i] = p
	}
}

// difference returns how far a DC coefficient is from the one before.
func (r *bitReader) difference(h *huffman) int16 {
	word := r.peek(r.at)
	c := h.short[word>>(64-shortBits)]
	if c.length == 0 {
		c = h.lookup(word)
	}
	if c.length == 0 || c.symbol > 15 {
		r.damaged, c = true, code{length: maxCodeLength}
	}
	r.at += uint(c.length + c.symbol)
	return signed(word<<(c.length%64), uint(c.symbol))
}

// sequential reads the AC coefficients of a block, which must be clear. The end of the
// block counts as a zero far beyond it, which lands on the last coefficient.
func (r *bitReader) sequential(b *kernel.Block, h *acHuffman) {
	pairs, at, k := h.pairs, r.at, uint8(0)
	for word := r.peek(at); k < lastCoefficient; {
		p := &pairs[word>>(64-pairBits)]
		word = r.peek(at) // afresh, while the look-up is under way
		length := p.length
		if next := k + p.steps[0]; next < lastCoefficient {
			k = next + p.steps[1]
			b[zigzag[next]%64], b[zigzag[k]%64] = p.values[0], p.values[1]
		} else if length != 0 { // the second belongs to another block
			k, length = next, p.firstLength
			b[lastCoefficient] = p.values[0]
		} else {
			c := h.lookup(word)
			if c.length == 0 {
				r.damaged, c.length = true, maxCodeLength
			}
			step, value, n := coefficient(c, word)
			k, length = k+step, n
			b[zigzag[k]%64] = value
		}
		word <<= length % 64
		at += uint(length)
	}
	if b[lastCoefficient] != 0 && k > lastCoefficient {
		r.damaged = true
	}
	r.at = at
}
