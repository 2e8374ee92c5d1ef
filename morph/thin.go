package morph

import (
	"image"
	"math/bits"

	"github.com/crescent/crescent/internal/kernel"
)

// ThinOptions adjust [Thin].
type ThinOptions struct {
	// Prune removes each spur of up to this many pixels: a branch from an end to a
	// junction, such as a bump in the outline leaves. The shortest go first, and a
	// junction with two branches left is none, so the main lines keep their full length.
	Prune int
}

// Thin makes dst the skeleton of src: lines one pixel wide along the middle of its
// foreground. Each 8-connected component and each hole stays one, and thinning or pruning
// the result again changes nothing. [Ends] and [Junctions] find its nodes, and [Branches] its lines.
//
// It is the parallel method of Guo and Hall (1989), on 256 pixels at a time. After the first
// layer, the cost is in proportion to the part of the outline that is still moving.
func Thin(dst, src *Mask, opts *ThinOptions) *Mask {
	rule := pruning{measure: steps}
	if opts != nil {
		rule.limit = float64(opts.Prune)
	}
	return thin(dst, src, rule)
}

func thin(dst, src *Mask, rule pruning) *Mask {
	if src.rect.Empty() {
		return dst.Reset(src.rect)
	}
	s := borrow()
	defer s.release()
	m := withRim(&s.masks[0], src)
	s.thinner.thin(m)
	for rule.limit > 0 && s.pruner.prune(m, rule) {
		s.thinner.thin(m) // what was a junction may now be a needless corner
	}
	dst = reshape(dst, src.rect)
	copy(dst.words, m.words[rim*m.stride:])
	return dst
}

// rim is how many blank rows thinning needs above and below: it looks at the neighbours of
// the neighbours of a word, and the word before the first of a row is in the row above.
const rim = 3

// withRim makes dst a copy of src with rim blank rows above and below, and its origin at (0, 0).
func withRim(dst, src *Mask) *Mask {
	dst = reshape(dst, image.Rect(0, 0, src.rect.Dx(), src.rect.Dy()+2*rim))
	margin := rim * dst.stride
	clear(dst.words[:margin])
	clear(dst.words[margin+copy(dst.words[margin:], src.words):])
	return dst
}

// A thinner peels a mask with a rim from two opposite sides in turn.
type thinner struct {
	// due has a bit for each vector of the mask that a pass from each side has yet to see
	// as it and its neighbours now are.
	due     [2][]uint64
	changed []uint64               // likewise, for those in or next to which a pass has taken a pixel
	at      []int                  // where the vectors of a pass start
	peeled  [][kernel.Lanes]uint64 // the pixels that it takes from them
}

func (t *thinner) thin(m *Mask) {
	vectors := len(m.words) / kernel.Lanes
	n := wordsFor(vectors) + 1
	t.due[0], t.due[1], t.changed = kernel.Resize(t.due[0], n), kernel.Resize(t.due[1], n), kernel.Resize(t.changed, n)
	t.at, t.peeled = kernel.Resize(t.at, vectors), kernel.Resize(t.peeled, vectors)
	clear(t.due[0])
	for i := range vectors {
		v := (*[kernel.Lanes]uint64)(m.words[kernel.Lanes*i:])
		t.due[0][i>>6] |= bit(v[0]|v[1]|v[2]|v[3] != 0) << (i & 63)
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
	at, due := t.at[:0], t.due[side]
	for j, word := range due {
		for ; word != 0; word &= word - 1 {
			at = append(at, kernel.Lanes*(64*j+bits.TrailingZeros64(word)))
		}
	}
	// All pixels of a pass go at once, so none goes before all are chosen.
	kernel.Peel(t.peeled, m.words, at, m.stride, side)
	clear(due)
	clear(t.changed)
	remove(m.words, at, t.peeled, t.changed)

	// What has changed is due again, with the vectors above and below it.
	took := false
	other, words, shift := t.due[side^1], m.stride/kernel.Lanes/64, uint(m.stride/kernel.Lanes%64)
	for j, word := range t.changed {
		if word == 0 {
			continue
		}
		took = true
		due[j] |= word
		due[j+words] |= word << shift
		due[j+words+1] |= word >> (64 - shift)
		due[j-words] |= word >> shift
		due[max(j-words-1, 0)] |= word << (64 - shift)
	}
	for j, word := range due {
		other[j] |= word
	}
	return took
}

// remove takes pixels from vectors of words. It marks each vector that has changed, and
// those to its left and right if the pixel next to them has.
func remove(words []uint64, at []int, pixels [][kernel.Lanes]uint64, marks []uint64) {
	for i, first := range at {
		v, p := (*[kernel.Lanes]uint64)(words[first:first+kernel.Lanes]), &pixels[i]
		v[0], v[1], v[2], v[3] = v[0]&^p[0], v[1]&^p[1], v[2]&^p[2], v[3]&^p[3]
		three, left := p[0]&1|bit(p[0]|p[1]|p[2]|p[3] != 0)<<1|p[3]>>63<<2, uint(first)/kernel.Lanes-1
		marks[left>>6] |= three << (left & 63)
		if left&63 > 61 {
			marks[left>>6+1] |= three >> (-left & 63)
		}
	}
}
