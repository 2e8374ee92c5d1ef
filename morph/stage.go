package morph

import (
	"image"

	"github.com/crescent/crescent/internal/kernel"
)

// A stage is one dilation or erosion of a band of rows: each pixel of the result
// combines the source's pixels at the offsets in boxes.
//
// A box is separable into stacking rows and smearing along them. The boxes of a
// chain share their smearing, as the terms of a polynomial share multiplications
// in Horner's rule: take the rows of the widest box, smear them by what it is
// wider than the next, merge in the rows of that one, and so on. A disk is one
// chain, so it costs one short smear for each length of chord, and is exact.
type stage struct {
	op          kernel.Op
	boxes       []image.Rectangle
	core        image.Rectangle // lies within the boxes
	top, height int             // the rows that the boxes span
	tallest     int             // the height of the tallest box
	stride      int
	guard       int // blank words before each row
	width       int // of the mask, or 0 if a later stage needs the pixels beside it too
	group       int // how many rows to settle at once
	unsettled   int // bands since the core last settled a row
	margin      int // words at each end of a buffer, for smears to read into

	// terms are the bands that wait to be combined: sum, temp, or rows of the source.
	// The kernels take three at a time, or five if the first is to be widened.
	terms [5][]uint64
	count int
	reach int // how far the first term has yet to be smeared each way

	// These hold a band between two margins, whose content can reach only the
	// blank ends of its rows.
	sum, temp []uint64
	other     []uint64 // the result of a chain after the first
	row       []uint64 // the result for the overlap of some cores
}

func (s *stage) prepare(e Element, p probe, stride, guard int) {
	s.op, s.stride, s.guard, s.width, s.margin = p.op, stride, guard, 0, (guard+1)*kernel.Lanes
	s.boxes = e.appendBoxes(s.boxes[:0])
	var span image.Rectangle
	s.tallest = 1
	for i, box := range s.boxes {
		s.boxes[i] = p.place(box)
		span = span.Union(s.boxes[i])
		s.tallest = max(s.tallest, box.Dy())
	}
	s.top, s.height, s.core = span.Min.Y, span.Dy(), p.place(e.core())
	s.group, s.unsettled = s.core.Dy(), 0
}

// run computes the rows of dst from those of src, which has height-1 more. It may
// instead find that they are all background, and report that without writing them.
func (s *stage) run(dst, src []uint64) (blank bool) {
	known := s.settled(src, len(dst)/s.stride) * s.stride
	if known == len(dst) && s.op == kernel.And {
		return true
	}
	s.settle(dst[:known])
	if known == len(dst) {
		return false
	}
	if blank = s.compute(dst[known:], src[known:]); blank && known > 0 && s.op == kernel.Or {
		clear(dst[known:])
		return false
	}
	return blank
}

// compute is like run, but goes through all the boxes.
func (s *stage) compute(dst, src []uint64) (blank bool) {
	if kernel.IsZero(src) {
		return true
	}
	s.reserve(len(dst))
	rest, blank := s.chain(dst, src, s.boxes)
	for len(rest) > 0 && !blank {
		s.other = kernel.Resize(s.other, len(dst))
		rest, blank = s.chain(s.other, src, rest)
		kernel.Merge(s.op, dst, dst, s.other, s.other)
	}
	return blank
}

// reserve sizes the buffers for a band of n words.
func (s *stage) reserve(n int) {
	s.sum = kernel.Resize(s.sum, n+2*s.margin)
	s.temp = kernel.Resize(s.temp, len(s.sum))
}

// band returns a buffer without its margins.
func (s *stage) band(buffer []uint64) []uint64 {
	return buffer[s.margin : len(buffer)-s.margin]
}

// chain computes dst for the first chain in boxes, and returns the other boxes. It
// stops early when the rest can change nothing.
func (s *stage) chain(dst, src []uint64, boxes []image.Rectangle) (rest []image.Rectangle, blank bool) {
	s.count, s.reach = 0, 0
	for i := 0; ; i++ {
		box, rest := boxes[i], boxes[i+1:]
		s.addRows(src[(box.Min.Y-s.top)*s.stride:], box.Dy())
		last := len(rest) == 0 || !nests(rest[0], box)
		switch {
		case !last && rest[0].Dx() == box.Dx():
			// The next box shares this one's smear.
		case s.op == kernel.And && s.exhausted(len(dst), box):
			return nil, true
		case last:
			s.spread(dst, box.Min.X, box.Max.X-1)
			return rest, false
		default:
			s.advance(box.Min.X-rest[0].Min.X, box.Max.X-rest[0].Max.X)
		}
	}
}

// advance makes the only term what [stage.spread] would yield. A short smear is left
// to the pass that merges the next terms.
func (s *stage) advance(first, last int) {
	if !kernel.CanWiden(-first, last) {
		s.spread(s.band(s.sum), first, last)
		s.restart()
		return
	}
	if s.count > 1 {
		s.collect()
	}
	s.reach = last
}

// exhausted reports whether n words of the terms are sure to erode to nothing, when
// the smears to come are as wide as box.
func (s *stage) exhausted(n int, box image.Rectangle) bool {
	if box.Dx() >= kernel.HoldsByte {
		return !kernel.ShareByte(s.terms[0][:n], s.term(1), s.term(2))
	}
	return kernel.IsZero(s.terms[0][:n])
}

// term returns the i-th term, or the last if there are fewer.
func (s *stage) term(i int) []uint64 { return s.terms[min(i, s.count-1)] }

// restart makes sum the only term.
func (s *stage) restart() {
	s.terms[0], s.count, s.reach = s.band(s.sum), 1, 0
}

// combine combines the terms into dst.
func (s *stage) combine(dst []uint64) {
	switch {
	case s.reach > 0:
		kernel.Widen(s.op, dst, s.reach, s.terms[:s.count])
	case s.count > 1 || &s.terms[0][0] != &dst[0]:
		kernel.Merge(s.op, dst, s.terms[0], s.term(1), s.term(2))
	}
}

// collect combines the terms into sum.
func (s *stage) collect() {
	s.combine(s.band(s.sum))
	s.restart()
}

// add makes a band a term.
func (s *stage) add(band []uint64) {
	if s.count == len(s.terms) || s.count == 3 && s.reach == 0 {
		s.collect()
	}
	s.terms[s.count] = band
	s.count++
}

// addRows adds the bands that start at each of the first n rows of src.
func (s *stage) addRows(src []uint64, n int) {
	switch {
	case n <= 3:
		for y := range n {
			s.add(src[y*s.stride:])
		}
	case s.count == 0:
		kernel.Stack(s.op, s.band(s.sum), src, s.stride, n)
		s.restart()
	default:
		if s.count > 1 {
			s.collect() // temp may be a term already
		}
		kernel.Stack(s.op, s.band(s.temp), src, s.stride, n)
		s.add(s.band(s.temp))
	}
}

// spread sets bit x of dst, which may be sum, to the combination of the bits from
// x+first to x+last of all terms.
func (s *stage) spread(dst []uint64, first, last int) {
	if first == 0 && last == 0 {
		s.combine(dst)
		return
	}
	if kernel.CanGrow(-first, last) {
		if s.reach > 0 {
			s.collect()
		}
		kernel.Grow(s.op, dst, s.terms[0], s.term(1), s.term(2), -first, last)
		return
	}
	s.collect()
	width := last - first + 1
	src, temp := s.sum[s.margin+first>>6:], s.temp[s.margin:]
	switch {
	case width > 64:
		// Smear by a word and the odd bits, and then double by whole words.
		sum, wide := s.band(s.sum), s.sum[s.margin:]
		kernel.Smear(s.op, s.band(s.temp), src, first&63, 64)
		kernel.Smear(s.op, sum, temp, 0, width&63+1)
		for done, words := 1, width>>6; done < words; done *= 2 {
			kernel.Merge(s.op, sum, sum, sum, wide[min(done, words-done):])
		}
		copy(dst, sum)
	case &dst[0] == &s.sum[s.margin]:
		kernel.Smear(s.op, s.band(s.temp), src, first&63, width)
		s.sum, s.temp = s.temp, s.sum
	default:
		kernel.Smear(s.op, dst, src, first&63, width)
	}
}
