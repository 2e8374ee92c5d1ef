package morph

import (
	"cmp"
	"image"
	"math/bits"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// Ends makes dst the pixels of a skeleton from which exactly one branch leaves. A pixel has
// a branch to each neighbour across an edge, and to each neighbour across a corner that it
// does not reach through one of those. A lone pixel has none.
func Ends(dst, skeleton *Mask) *Mask {
	return byBranches(dst, skeleton, func(one, two, _ uint64) uint64 { return one &^ two })
}

// Junctions makes dst the pixels of a skeleton from which three or more branches leave, as
// [Ends] counts them. A fork is one such pixel, but a crossing may be a few that touch, so
// count crossings as components.
func Junctions(dst, skeleton *Mask) *Mask {
	return byBranches(dst, skeleton, func(_, _, three uint64) uint64 { return three })
}

// byBranches makes dst the pixels of src that keep picks from the results of [branches].
func byBranches(dst, src *Mask, keep func(one, two, three uint64) uint64) *Mask {
	s := borrow()
	defer s.release()
	m := withRim(&s.masks[0], src)
	dst = dst.Reset(src.rect)
	for i := range dst.words {
		if at := i + rim*m.stride; m.words[at] != 0 {
			dst.words[i] = keep(branches(m, at))
		}
	}
	return dst
}

// branches returns the pixels of a word of a mask with a rim that have at least one, two
// and three branches.
func branches(m *Mask, i int) (one, two, three uint64) {
	n, s := m.words[i-m.stride], m.words[i+m.stride]
	nw, ne := kernel.Beside(m.words[i-m.stride-1:])
	w, e := kernel.Beside(m.words[i-1:])
	sw, se := kernel.Beside(m.words[i+m.stride-1:])
	for _, branch := range [...]uint64{n, e, s, w, ne &^ (n | e), se &^ (s | e), sw &^ (s | w), nw &^ (n | w)} {
		branch &= m.words[i]
		one, two, three = one|branch, two|one&branch, three|two&branch
	}
	return one, two, three
}

// A pruner takes the spurs from a skeleton with a rim.
type pruner struct {
	spurs []spur
	path  []image.Point
}

type spur struct {
	end    image.Point
	length int
}

// prune removes spurs of up to limit pixels, and reports whether there were any.
func (p *pruner) prune(m *Mask, limit int) bool {
	p.spurs = p.spurs[:0]
	for i, word := range m.words {
		if word == 0 {
			continue
		}
		one, two, _ := branches(m, i)
		for ends := one &^ two; ends != 0; ends &= ends - 1 {
			end := image.Pt(64*(i%m.stride-1)+bits.TrailingZeros64(ends), i/m.stride)
			if p.trace(m, end, limit) {
				p.spurs = append(p.spurs, spur{end, len(p.path)})
			}
		}
	}
	slices.SortStableFunc(p.spurs, func(a, b spur) int { return cmp.Compare(a.length, b.length) })
	for _, s := range p.spurs {
		// One that has grown, since its junction is gone, must wait for its new turn.
		if p.trace(m, s.end, s.length) {
			for _, q := range p.path {
				m.SetBit(q.X, q.Y, false)
			}
		}
	}
	return len(p.spurs) > 0
}

// trace sets p.path to the pixels from an end up to a junction, and reports whether it
// reaches one within limit pixels.
func (p *pruner) trace(m *Mask, end image.Point, limit int) bool {
	p.path = p.path[:0]
	for from, at := end, end; len(p.path) <= limit; {
		next, ways := onward(m, from, at)
		if ways != 1 {
			return ways > 1 && len(p.path) > 0
		}
		p.path, from, at = append(p.path, at), at, next
	}
	return false
}

// onward returns how many branches of the pixel at lead elsewhere than to from, and where
// one of them leads.
func onward(m *Mask, from, at image.Point) (next image.Point, ways int) {
	for y := at.Y - 1; y <= at.Y+1; y++ {
		for x := at.X - 1; x <= at.X+1; x++ {
			q := image.Pt(x, y)
			if q != at && q != from && m.Bit(x, y) && (x == at.X || y == at.Y || !m.Bit(x, at.Y) && !m.Bit(at.X, y)) {
				next, ways = q, ways+1
			}
		}
	}
	return next, ways
}
