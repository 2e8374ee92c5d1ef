package record

import (
	"cmp"
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// A reading is the moves of a line, as far as they can be played.
type reading struct {
	moves []xiangqi.Move
	guess int // the index of a move for which another choice does as well, or -1
}

// readLine plays the written moves from pos.
func readLine(pos xiangqi.Position, written []draftMove, opts *notation.ParseOptions) reading {
	r := reading{moves: make([]xiangqi.Move, 0, len(written)), guess: -1}
	var choices []*choice
	var buf [8]xiangqi.Move
	for i := range written {
		matches := written[i].pattern.AppendMatches(buf[:0], pos, opts)
		if len(matches) > 1 && choices == nil {
			choices, r.guess = settle(pos, written, i, opts)
		}
		switch {
		case len(matches) > 1 && len(choices) > 0:
			matches[0], choices = choices[0].move, choices[1:]
		case len(matches) != 1:
			return r
		}
		r.moves = append(r.moves, matches[0])
		pos = pos.Force(matches[0])
	}
	return r
}

// maxBranches bounds the readings that are followed at once. Past it, the first
// ambiguous move is refused.
const maxBranches = 64

// A choice is one way to read an ambiguous move.
type choice struct {
	before *choice
	index  int
	move   xiangqi.Move
}

// A branch is one way to read the moves so far.
type branch struct {
	pos   xiangqi.Position
	last  *choice
	guess *choice // one that a branch with the same outcome made otherwise
}

// settle follows every reading of written[from:] side by side, and returns in
// order the choices of the one that lasts longest, and a reading's guess.
// Unlike backtracking, this takes time in proportion to the line's length.
func settle(pos xiangqi.Position, written []draftMove, from int, opts *notation.ParseOptions) (choices []*choice, guess int) {
	live, next := []branch{{pos: pos}}, []branch(nil)
	var buf [8]xiangqi.Move
	for i := from; i < len(written); i++ {
		next = next[:0]
		for _, b := range live {
			matches := written[i].pattern.AppendMatches(buf[:0], b.pos, opts)
			for _, m := range matches {
				grown := branch{b.pos.Force(m), b.last, b.guess}
				if len(matches) > 1 {
					grown.last = &choice{b.last, i, m}
				}
				if j := slices.IndexFunc(next, func(o branch) bool { return o.pos == grown.pos }); j >= 0 {
					next[j].tieWith(grown)
				} else {
					next = append(next, grown)
				}
			}
		}
		if len(next) > maxBranches {
			return nil, -1
		}
		if len(next) == 0 {
			break
		}
		live, next = next, live
	}
	best := live[0]
	if len(live) > 1 {
		best.tieWith(live[1])
	}
	for c := best.last; c != nil; c = c.before {
		choices = append(choices, c)
	}
	slices.Reverse(choices)
	if best.guess == nil {
		return choices, -1
	}
	return choices, best.guess.index
}

// tieWith notes the choice at which b parted from a branch that does as well.
func (b *branch) tieWith(other branch) {
	var parting *choice
	for mine, theirs := b.last, other.last; b.guess == nil && mine != theirs; {
		if theirs == nil || mine != nil && mine.index >= theirs.index {
			parting, mine = mine, mine.before
		} else {
			theirs = theirs.before
		}
	}
	b.guess = cmp.Or(b.guess, parting)
}
