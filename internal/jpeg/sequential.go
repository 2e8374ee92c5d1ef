package jpeg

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

// These steps leave the block from any coefficient: for a place that is negative as an int8,
// and for one that is not.
const (
	endOfBlock = 128
	noPair     = 64
)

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
// the lengths are 0, the first step is noPair, and the values are the first code if that is short.
// It is one word, so that one load fetches it.
type pair uint64

func newPair(length, firstLength uint8, steps [2]uint8, values [2]int16) pair {
	return pair(length) | pair(steps[0])<<8 | pair(steps[0]+steps[1])<<16 | pair(firstLength)<<24 | pair(uint16(values[0]))<<32 | pair(uint16(values[1]))<<48
}

func (p pair) length() uint8      { return uint8(p) }
func (p pair) firstStep() uint8   { return uint8(p >> 8) }
func (p pair) bothSteps() uint8   { return uint8(p >> 16) }
func (p pair) firstLength() uint8 { return uint8(p >> 24) }
func (p pair) first() int16       { return int16(p >> 32) }
func (p pair) second() int16      { return int16(p >> 48) }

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
	for i := 0; i < len(h.pairs); {
		p, decisive := h.pairAt(uint64(i) << (64 - pairBits))
		for end := i + 1<<(pairBits-decisive); i < end; i++ {
			h.pairs[i] = p
		}
	}
}

// pairAt returns the pair that word starts with, and how many of its bits decide that.
func (h *acHuffman) pairAt(word uint64) (p pair, decisive uint8) {
	c := h.short[word>>(64-shortBits)]
	step, value, length := coefficient(c, word)
	if c.length == 0 || length > pairBits {
		return newPair(0, 0, [2]uint8{noPair}, [2]int16{int16(c.symbol), int16(c.length)}), pairBits
	}
	one := newPair(length, length, [2]uint8{step}, [2]int16{value, value})
	if step == endOfBlock {
		return one, length
	}
	word <<= length
	c = h.short[word>>(64-shortBits)]
	secondStep, second, more := coefficient(c, word)
	if c.length == 0 || length+more > pairBits {
		return one, pairBits
	}
	return newPair(length+more, length, [2]uint8{step, secondStep}, [2]int16{value, second}), length + more
}

// dcCode returns the code that word starts with. Its symbol is the size in bits of the
// difference from the last DC coefficient.
func (r *bitReader) dcCode(h *huffman, word uint64) code {
	c := h.lookup(word)
	if c.length == 0 || c.symbol > 15 {
		r.damaged, c = true, code{length: maxCodeLength}
	}
	return c
}

// sequential reads the blocks at the places of the MCUs from x up to stop, which must be clear,
// for as long as they start by the last position. It returns the MCU and the place that come next.
func (r *bitReader) sequential(places []place, x, stop, last int) (int, int) {
	// The next bits are fetched before each test for the end of a block, which processors often
	// guess wrongly. That end counts as a zero far beyond, which lands on the last coefficient.
	at := r.at
	word := r.peek(at)
	for ; x < stop; x++ {
		for i := range places {
			if int(at) > last {
				r.at = at
				return x, i
			}
			of := places[i].part
			dc := of.dc.short[word>>(64-shortBits)]
			if dc.length == 0 || dc.symbol > 15 {
				dc = r.dcCode(of.dc, word)
			}
			word <<= dc.length % 64
			b, pairs, k := &places[i].blocks[x*of.unit.X], of.ac.pairs, uint8(0)
			p := pairs[word<<(dc.symbol%64)>>(64-pairBits)]
			of.predictor += signed(word, uint(dc.symbol))
			b[0] = of.predictor
			at += uint(dc.length + dc.symbol)
			word = r.peek(at)
			for {
				first := k + p.firstStep()
				if int8(first) >= lastCoefficient {
					step, value, length := p.firstStep(), p.first(), p.firstLength() // the second belongs to another block
					if length == 0 {
						c := code{uint8(p.first()), uint8(p.second())}
						if c.length == 0 {
							c = r.longCode(&of.ac.huffman, word)
						}
						step, value, length = coefficient(c, word)
					}
					p, at, k = pairs[word<<(length%64)>>(64-pairBits)], at+uint(length), k+step
					b[zigzag[k]%64] = value
				} else {
					// The next look-up goes before the stores, which some processors would make it wait for.
					next := pairs[word<<(p%64)>>(64-pairBits)]
					at, k = at+uint(p.length()), k+p.bothSteps()
					b[zigzag[first]%64], b[zigzag[k]%64] = p.first(), p.second()
					p = next
				}
				if word = r.peek(at); k >= lastCoefficient {
					break
				}
			}
			if k > lastCoefficient && b[lastCoefficient] != 0 {
				r.damaged = true
			}
		}
	}
	r.at = at
	return x, 0
}
