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

// A pruning says which branches with a free end are to go.
type pruning struct {
	limit   float64
	measure func(path []image.Point) float64 // at least half the number of its steps
	loose   bool                             // whether those with two free ends go too
}

// steps is the measure of a spur by its pixels.
func steps(path []image.Point) float64 { return float64(len(path) - 1) }

// A pruner takes the spurs from a skeleton with a rim.
type pruner struct {
	spurs []spur
	path  []image.Point
}

type spur struct {
	end    image.Point
	length float64
}

// prune removes spurs, and reports whether there were any.
func (p *pruner) prune(m *Mask, rule pruning) bool {
	p.spurs = p.spurs[:0]
	for i, word := range m.words {
		if word == 0 {
			continue
		}
		_, two, _ := branches(m, i)
		for ends := word &^ two; ends != 0; ends &= ends - 1 {
			end := image.Pt(64*(i%m.stride-1)+bits.TrailingZeros64(ends), i/m.stride)
			if length, ok := p.trace(m, end, rule); ok {
				p.spurs = append(p.spurs, spur{end, length})
			}
		}
	}
	slices.SortStableFunc(p.spurs, func(a, b spur) int { return cmp.Compare(a.length, b.length) })
	for _, s := range p.spurs {
		// One that has grown, since its junction is gone, must wait for its new turn.
		rule.limit = s.length
		if _, ok := p.trace(m, s.end, rule); ok {
			for _, q := range p.path {
				m.SetBit(q.X, q.Y, false)
			}
		}
	}
	return len(p.spurs) > 0
}

// trace sets p.path to the pixels from an end up to a junction or through another end. It
// returns the length of that branch, and whether it is to go.
func (p *pruner) trace(m *Mask, end image.Point, rule pruning) (length float64, ok bool) {
	p.path = p.path[:0]
	for from, at := end, end; float64(len(p.path)) <= 2*rule.limit; {
		next, ways := onward(m, from, at)
		p.path, from, at = append(p.path, at), at, next
		if ways == 1 {
			continue
		}
		length = rule.measure(p.path)
		if ways > 1 {
			p.path = p.path[:len(p.path)-1]
		}
		return length, length <= rule.limit && (ways > 1 || rule.loose)
	}
	return 0, false
}

// around holds the steps to a pixel's neighbours, in raster order.
var around = [8]image.Point{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}

// linked reports whether a branch leads from p to its neighbour q, as [Ends] defines it.
func linked(m *Mask, p, q image.Point) bool {
	return m.Bit(q.X, q.Y) && (p.X == q.X || p.Y == q.Y || !m.Bit(q.X, p.Y) && !m.Bit(p.X, q.Y))
}

// onward returns how many branches of the pixel at lead elsewhere than to from, and where
// one of them leads.
func onward(m *Mask, from, at image.Point) (next image.Point, ways int) {
	for _, step := range around {
		if q := at.Add(step); q != from && linked(m, at, q) {
			next, ways = q, ways+1
		}
	}
	return next, ways
}
