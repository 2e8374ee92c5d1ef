package jpeg

import (
	"math/bits"

	"github.com/crescent/crescent/internal/kernel"
)

// progressive is [bitReader.sequential] for what a scan adds to each block (T.81, G.1.2). The
// first scan of a band of coefficients brings their high bits, and each later one a bit more.
func (s *scan) progressive(places []place, x, stop, last int) (int, int) {
	r := &s.bits
	if s.first > 0 { // there is one place
		h, blocks, nonzero := &places[0].part.ac.huffman, places[0].blocks, places[0].part.nonzero[places[0].first:]
		for ; x < stop && int(r.at) <= last; x++ {
			switch {
			case s.emptyBlocks > 0 && (!s.refines || nonzero[x]&s.band == 0):
				s.emptyBlocks--
			case s.refines:
				nonzero[x] |= s.refineBand(h, &blocks[x], nonzero[x]&s.band)
			default:
				nonzero[x] |= s.startBand(h, &blocks[x])
			}
		}
		return x, 0
	}
	for ; x < stop; x++ {
		for i := range places {
			p := places[i].part
			switch dc := &places[i].blocks[x*p.unit.X][0]; {
			case int(r.at) > last:
				return x, i
			case s.refines:
				*dc |= int16(r.read(1)) << (s.shift % 16)
			default:
				word := r.peek(r.at)
				c := r.dcCode(p.dc, word)
				r.at += uint(c.length + c.symbol)
				p.predictor += signed(word<<(c.length%64), uint(c.symbol))
				*dc = p.predictor << (s.shift % 16)
			}
		}
	}
	return x, 0
}

// endBand reads how many blocks have no new coefficient, from this one on.
func (s *scan) endBand(symbol byte) {
	size := uint(symbol >> 4)
	s.emptyBlocks = 1<<size + s.bits.read(size)
}

// startBand returns a bit for each coefficient that it has read.
func (s *scan) startBand(h *huffman, b *kernel.Block) (begun uint64) {
	r, at := &s.bits, s.bits.at
	word := r.peek(at)
	c := h.short[word>>(64-shortBits)]
	for k := s.first; k <= s.last; k++ {
		if c.length == 0 {
			c = r.longCode(h, word)
		}
		size := c.symbol & 0x0f
		if size == 0 && c.symbol != sixteenZeros {
			r.at = at + uint(c.length)
			s.endBand(c.symbol)
			s.emptyBlocks--
			return begun
		}
		k += c.symbol >> 4
		value := word << (c.length % 64)
		at += uint(c.length + size)
		c, word = h.short[value<<size>>(64-shortBits)], r.peek(at)
		if size != 0 {
			if k > s.last {
				r.damaged = true
				break
			}
			b[zigzag[k]%64] = signed(value, uint(size)) << (s.shift % 16)
			begun |= 1 << (k % 64)
		}
	}
	r.at = at
	return begun
}

// refineBand reads the coefficients that become 1 or -1 in this scan's bit, and returns a bit
// for each. Their runs count only those that are still zero. For each old one that a run passes,
// a bit of its magnitude follows; those are collected, and added at the end.
func (s *scan) refineBand(h *huffman, b *kernel.Block, old uint64) (begun uint64) {
	r, at, unit := &s.bits, s.bits.at, int16(1)<<(s.shift%16)
	var corrections uint64 // from the highest bit down
	var passed uint
	collect := func(before uint64) {
		upTo := uint(bits.OnesCount64(old & before))
		corrections |= r.peekAll(at) >> (passed % 64) &^ (^uint64(0) >> (upTo % 64))
		at, passed = at+upTo-passed, upTo
	}
	word := r.peek(at)
	c := h.short[word>>(64-shortBits)]
	for ahead := s.band; ahead != 0 && s.emptyBlocks == 0; {
		start := at
		if c.length == 0 {
			c = r.longCode(h, word)
		}
		size := c.symbol & 0x0f
		if at += uint(c.length + size); size == 0 && c.symbol != sixteenZeros {
			r.at = at
			s.endBand(c.symbol)
			at = r.at
			break
		}
		zeros := skip(ahead&^old, c.symbol>>4)
		if size > 1 || zeros == 0 {
			r.damaged = r.damaged || size != 0
			break
		}
		before := zeros ^ (zeros - 1)
		collect(before)
		if ahead &^= before; size != 0 {
			b[zigzag[uint8(bits.TrailingZeros64(zeros))]%64] = (int16(^int64(word<<(c.length%64))>>63) | 1) * unit
			begun |= zeros & before
		}
		// Mostly the next code is in this word, and its look-up need not wait for the next.
		c, word = h.short[word<<((at-start)%64)>>(64-shortBits)], r.peek(at)
		if at-start > peekBits-shortBits {
			c = h.short[word>>(64-shortBits)]
		}
	}
	collect(s.band)
	r.at, s.emptyBlocks = at, max(s.emptyBlocks-1, 0)
	for ; corrections != 0; corrections, old = corrections<<1, old&(old-1) {
		c := &b[zigzag[uint8(bits.TrailingZeros64(old))]%64]
		*c += (*c>>15 | 1) * unit & int16(int64(corrections)>>63)
	}
	return begun
}

// skip clears the n lowest bits that are set. Runs are short and of any length, so the first
// three take no branch.
func skip(set uint64, n uint8) uint64 {
	one, two := uint64(n&1), uint64(n>>1&1)
	set &= set - one
	set &= set - two
	set &= set - two
	for range n &^ 3 {
		set &= set - 1
	}
	return set
}
