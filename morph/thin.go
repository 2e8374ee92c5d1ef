package morph

import "math/bits"

// ThinOptions adjust [Thin].
type ThinOptions struct {
	// Prune removes each spur of up to this many pixels: a branch from an end to a
	// junction, such as a bump in the outline leaves. The shortest go first, and a
	// junction with two branches left is none, so the main lines keep their full length.
	Prune int
}

// Thin makes dst the skeleton of src: lines one pixel wide along the middle of its
// foreground. Each 8-connected component and each hole stays one, and thinning or pruning
// the result again changes nothing. [Ends] and [Junctions] find its nodes.
//
// It is the parallel method of Guo and Hall (1989), on 64 pixels at a time. After the first
// layer, the cost is in proportion to the part of the outline that is still moving.
func Thin(dst, src *Mask, opts *ThinOptions) *Mask {
	if src.rect.Empty() {
		return dst.Reset(src.rect)
	}
	s := borrow()
	defer s.release()
	m := withRim(&s.masks[0], src)
	s.thinner.thin(m)
	for opts != nil && opts.Prune > 0 && s.pruner.prune(m, opts.Prune) {
		s.thinner.thin(m) // what was a junction may now be a needless corner
	}
	dst = reshape(dst, src.rect)
	copy(dst.words, m.words[m.stride:])
	return dst
}

// withRim makes dst a copy of src with a blank row above and below, so that each word of
// pixels has a word on every side.
func withRim(dst, src *Mask) *Mask {
	r := src.rect.Sub(src.rect.Min)
	r.Max.Y += 2
	dst = reshape(dst, r)
	clear(dst.words[:dst.stride])
	clear(dst.words[dst.stride+copy(dst.words[dst.stride:], src.words):])
	return dst
}

// beside returns the pixels to the left and to the right of those of words[1].
func beside(words []uint64) (west, east uint64) {
	return words[1]<<1 | words[0]>>63, words[1]>>1 | words[2]<<63
}

// A thinner peels a mask with a rim from two opposite sides in turn.
type thinner struct {
	// due has a bit for each word of the mask that a pass from each side has yet to see
	// as it and its neighbours now are.
	due     [2][]uint64
	changes []change
}

// A change takes some pixels from a word.
type change struct {
	index  int
	pixels uint64
}

func (t *thinner) thin(m *Mask) {
	n := wordsFor(len(m.words)) + 1
	t.due[0], t.due[1] = resize(t.due[0], n), resize(t.due[1], n)
	clear(t.due[0])
	for i, word := range m.words {
		t.due[0][i>>6] |= bit(word != 0) << (i & 63)
	}
	copy(t.due[1], t.due[0])
	for side, idle := 0, 0; idle < 2; side ^= 1 {
		if idle++; t.pass(m, side) {
			idle = 0
		}
	}
}

// pass peels one layer from one side, and reports whether it took anything.
func (t *thinner) pass(m *Mask, side int) bool {
	words, stride, changes := m.words, m.stride, t.changes[:0]
	for j, due := range t.due[side] {
		for ; due != 0; due &= due - 1 {
			if i := 64*j + bits.TrailingZeros64(due); words[i] != 0 {
				if pixels := removable(words, i, stride, side); pixels != 0 {
					changes = append(changes, change{i, pixels})
				}
			}
		}
	}
	// All pixels of a pass go at once, so none goes before all are chosen.
	touched := t.due[side]
	clear(touched)
	for _, c := range changes {
		words[c.index] &^= c.pixels
		// The words to the left and right see only the first and the last pixel.
		three := c.pixels&1 | 2 | c.pixels>>63<<2
		for i := c.index - stride - 1; i < c.index+stride; i += stride {
			touched[i>>6] |= three << (i & 63)
			touched[i>>6+1] |= three >> 1 >> (^i & 63)
		}
	}
	for j, due := range touched {
		t.due[side^1][j] |= due
	}
	t.changes = changes
	return len(changes) > 0
}

// removable returns the pixels of words[i] that a pass from one side takes.
func removable(words []uint64, i, stride, side int) uint64 {
	above, row, below := words[i-stride-1:i-stride+2], words[i-1:i+2], words[i+stride-1:i+stride+2]
	n, s := above[1], below[1]
	nw, ne := beside(above)
	w, e := beside(row)
	sw, se := beside(below)

	// It must lie on that side,
	pixels := row[1] &^ (e & (ne | n | ^se))
	if side == 1 {
		pixels = row[1] &^ (w & (sw | s | ^nw))
	}
	// its neighbours must be joined without it, so only one run of them starts,
	a, b, c, d := ne|n, nw|w, sw|s, se|e
	pixels &= atLeastOne(a&^e, b&^n, c&^w, d&^s) &^ atLeastTwo(a&^e, b&^n, c&^w, d&^s)
	// and it must be neither the end of a line nor in a notch. Of the two ways to pair
	// its neighbours, the one with fewer pairs that hold any must have two or three.
	pixels &= atLeastTwo(a, b, c, d)
	all := a & b & c & d
	a, b, c, d = e|ne, n|nw, w|sw, s|se
	return pixels & atLeastTwo(a, b, c, d) &^ (all & a & b & c & d)
}

func atLeastOne(a, b, c, d uint64) uint64 { return a | b | c | d }

func atLeastTwo(a, b, c, d uint64) uint64 { return a&b | c&d | (a|b)&(c|d) }
