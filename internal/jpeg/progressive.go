package jpeg

import "github.com/crescent/crescent/internal/kernel"

// progressive reads what a scan adds to a block (T.81, G.1.2). The first scan of a band
// of coefficients brings their high bits, and each later one a bit more.
func (s *scan) progressive(p *part, b *kernel.Block) {
	switch r := s.bits; {
	case s.first == 0 && s.refines:
		b[0] |= int16(r.read(1)) << s.shift
	case s.first == 0:
		c := r.dcCode(p.dc, r.peek(r.at))
		r.at += uint(c.length)
		p.predictor += r.number(uint(c.symbol))
		b[0] = p.predictor << s.shift
	case s.refines:
		s.refineBand(&p.ac.huffman, b)
	case s.emptyBlocks > 0:
		s.emptyBlocks--
	default:
		s.startBand(&p.ac.huffman, b)
	}
}

// endBand reads how many blocks after this one have no new coefficient either.
func (s *scan) endBand(symbol byte) {
	size := uint(symbol >> 4)
	s.emptyBlocks = 1<<size + s.bits.read(size) - 1
}

func (s *scan) startBand(h *huffman, b *kernel.Block) {
	for r, k := s.bits, s.first; k <= s.last; k++ {
		symbol := r.symbol(h)
		k += symbol >> 4
		switch size := uint(symbol & 0x0f); {
		case symbol == sixteenZeros:
		case size == 0:
			s.endBand(symbol)
			return
		case k > s.last:
			r.damaged = true
		default:
			b[zigzag[k]] = r.number(size) << s.shift
		}
	}
}

// refineBand reads the coefficients that become 1 or -1 in this scan's bit. Their
// runs count only those that are still zero.
func (s *scan) refineBand(h *huffman, b *kernel.Block) {
	if s.emptyBlocks > 0 {
		s.emptyBlocks--
		s.correct(b, s.first, endOfBlock)
		return
	}
	for r, k := s.bits, s.first; k <= s.last; k++ {
		switch symbol := r.symbol(h); {
		case symbol == sixteenZeros:
			k = s.correct(b, k, symbol>>4)
		case symbol&0x0f == 0:
			s.endBand(symbol)
			k = s.correct(b, k, endOfBlock)
		default:
			value := r.number(1) << s.shift
			if k = s.correct(b, k, symbol>>4); k > s.last || symbol&0x0f != 1 {
				r.damaged = true
				return
			}
			b[zigzag[k]] = value
		}
	}
}

// correct goes from coefficient k past so many zeros, and returns where the next one is.
// For each coefficient on the way that is not zero, it reads one more bit of its magnitude.
func (s *scan) correct(b *kernel.Block, k, zeros uint8) uint8 {
	for ; k <= s.last; k++ {
		switch c := &b[zigzag[k]%64]; {
		case *c != 0:
			*c += (*c>>15 | 1) * int16(s.bits.read(1)) << s.shift
		case zeros == 0:
			return k
		default:
			zeros--
		}
	}
	return k
}
