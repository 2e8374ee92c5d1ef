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
	top, height int // the rows that the boxes span
	tallest     int // the height of the tallest box
	stride      int
	margin      int // words at each end of a buffer, for smears to read into

	// What the buffers hold beyond a band reaches only the blank words of its rows.
	sum, next, extra []uint64
}

func (s *stage) prepare(e Element, p probe, stride, guard int) {
	s.op, s.stride, s.margin = p.op, stride, (guard+1)*kernel.Lanes
	s.boxes = e.appendBoxes(s.boxes[:0])
	var span image.Rectangle
	s.tallest = 1
	for i, box := range s.boxes {
		if p.reflected {
			box = image.Rect(1-box.Max.X, 1-box.Max.Y, 1-box.Min.X, 1-box.Min.Y)
			s.boxes[i] = box
		}
		span = span.Union(box)
		s.tallest = max(s.tallest, box.Dy())
	}
	s.top, s.height = span.Min.Y, span.Dy()
}

// run computes the rows of dst from those of src, which has height-1 more.
func (s *stage) run(dst, src []uint64) {
	if kernel.IsZero(src) {
		clear(dst)
		return
	}
	s.sum = resize(s.sum, len(dst)+2*s.margin)
	s.next = resize(s.next, len(s.sum))
	s.extra = resize(s.extra, len(dst))
	rest := s.chain(dst, src, s.boxes)
	for len(rest) > 0 {
		// The last smear of a chain may overwrite what its boxes left in extra.
		rest = s.chain(s.extra, src, rest)
		kernel.Merge(s.op, dst, dst, s.extra, s.extra)
	}
}

// chain computes dst for the first chain in boxes, and returns the other boxes.
func (s *stage) chain(dst, src []uint64, boxes []image.Rectangle) []image.Rectangle {
	band := func(buffer []uint64) []uint64 { return buffer[s.margin:][:len(dst)] }
	outer := boxes[0]
	kernel.Stack(s.op, band(s.sum), s.from(src, outer), s.stride, outer.Dy())
	for boxes = boxes[1:]; len(boxes) > 0 && nests(boxes[0], outer); {
		// Take two boxes at a time where they have the same columns.
		box := boxes[0]
		a := s.from(src, box)
		b := a
		boxes = boxes[1:]
		if box.Dy() > 1 {
			kernel.Stack(s.op, s.extra, a, s.stride, box.Dy())
			a, b = s.extra, s.extra
		}
		if len(boxes) > 0 && boxes[0].Dy() == 1 && nests(boxes[0], box) && nests(box, boxes[0]) {
			b, boxes = s.from(src, boxes[0]), boxes[1:]
		}

		left, right := box.Min.X-outer.Min.X, outer.Max.X-box.Max.X
		switch {
		case left == 0 && right == 0:
			kernel.Merge(s.op, band(s.sum), band(s.sum), a, b)
		case left == right && left <= 2:
			kernel.Grow(s.op, band(s.next), s.sum[s.margin-1:], a, b, left)
			s.sum, s.next = s.next, s.sum
		default:
			s.smear(band(s.next), -left, left+right+1)
			kernel.Merge(s.op, band(s.sum), band(s.next), a, b)
		}
		outer = box
	}
	s.smear(dst, outer.Min.X, outer.Dx())
	return boxes
}

// from returns src from the row on that the top of box selects.
func (s *stage) from(src []uint64, box image.Rectangle) []uint64 {
	return src[(box.Min.Y-s.top)*s.stride:]
}

// smear sets bit x of dst to the combination of the width bits of sum from
// x+offset on. It may spoil sum and next.
func (s *stage) smear(dst []uint64, offset, width int) {
	src := s.sum[s.margin+offset>>6:]
	if width <= 64 {
		kernel.Smear(s.op, dst, src, offset&63, width)
		return
	}
	// Smear by a word and the odd bits, then double by whole words.
	wide, sum := s.next[s.margin:], s.sum[s.margin:]
	kernel.Smear(s.op, wide[:len(dst)], src, offset&63, 64)
	kernel.Smear(s.op, sum[:len(dst)], wide, 0, width&63+1)
	for done, words := 1, width>>6; done < words; done *= 2 {
		later := sum[min(done, words-done):]
		kernel.Merge(s.op, sum[:len(dst)], sum, later, later)
	}
	copy(dst, sum)
}
