package decode

import (
	"cmp"
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// revisions returns the best hypotheses with other moves in place of those that were made out of view, where that mends
// what has come into view since. A beam cannot hold all that may be played among many hidden points, so the true moves may have dropped out.
func (d *Decoder) revisions() (branches []branch) {
	const rounds, width = 6, 6 // of moves that are replaced, and of the hypotheses that go on
	var level []hypothesis
	for _, h := range d.beam[:min(len(d.beam), width)] {
		if !h.astray && !d.frame.Busy && h.open > d.noise+plainlyWrong {
			level = append(level, h)
		}
	}
	seen := make(map[uint64]bool)
	for round := 0; round < rounds && level != nil; round++ {
		var next []hypothesis
		for _, h := range level {
			next = d.appendRevised(next, h, seen)
		}
		slices.SortStableFunc(next, func(a, b hypothesis) int { return cmp.Compare(a.cost(), b.cost()) })
		for _, h := range next[:min(len(next), breadth)] {
			branches = append(branches, branch{hypothesis: h})
		}
		level = next[:min(len(next), width)]
	}
	return branches
}

// appendRevised appends what h comes to with one move replaced, if that fits better and has not been seen yet.
func (d *Decoder) appendRevised(dst []hypothesis, h hypothesis, seen map[uint64]bool) []hypothesis {
	const costRevised = 0.5 // so that the beam's own hypothesis comes first, with what it has paid
	v := d.board.view(h.turned)
	wrong := v.charge.AtLeast(h.last.Step.Placement(), plainlyWrong)
	for a := h.last; a.Verb == Play && !d.Pinned(a) && a.Depth > h.last.Depth-lag+1; a = a.Prev {
		if a.hidden == nil {
			continue
		}
		old, before := a.Step.Move, a.Step.Before()
		// No sighting but its last has shown such a point since the move, and that one is still being charged.
		free := func(sq xiangqi.Square) bool { return a.hidden[sq] && v.points[sq].formerly < a.Time }
		for _, m := range before.LegalMoves() {
			origin := m.From == old.From || free(m.From) && free(old.From)
			destination := m.To == old.To && before.At(m.From) == before.At(old.From) || free(m.To) && free(old.To)
			if m == old || !origin || !destination || !wrong[m.From] && !wrong[m.To] {
				continue
			}
			other, instead := h, a.Prev.Play(a.Prev.Step.Play(m), a.Time)
			instead.unseen, instead.hidden = a.unseen, a.hidden
			if other.last = h.last.Rebased(a, instead); other.last == nil || seen[other.last.key] || !other.last.lawfulAs(h.last, a.Depth) {
				continue
			}
			for sq, piece := range other.last.Step.Placement() {
				if h.last.Step.After.At(xiangqi.Square(sq)) != piece {
					other.shown[sq] = piece
				}
			}
			if other.paid, other.open = h.paid+costRevised, d.open(&other); other.cost() < h.cost() {
				seen[other.last.key], dst = true, append(dst, other)
			}
		}
	}
	return dst
}

// lawfulAs reports whether a's moves beyond a depth break no other rules than those of other, which has as many.
func (a *Action) lawfulAs(other *Action, depth int) bool {
	for ; a.Depth > depth; a, other = a.Prev, other.Prev {
		if a.Step.Rule != other.Step.Rule {
			return false
		}
	}
	return true
}
