package kernel

// Peel finds what one pass of Guo and Hall's thinning takes from a plane of bits, whose
// rows are stride words apart. It sets dst[i] to those pixels of the vector that starts at
// word at[i]. Side is 0 or 1, for the two passes that take turns. The indices ascend, and
// each vector has words on every side.
func Peel(dst [][Lanes]uint64, words []uint64, at []int, stride, side int) {
	if len(at) == 0 {
		return
	}
	dst = dst[:len(at)]
	_, _ = words[at[0]-stride-1], words[at[len(at)-1]+stride+Lanes]
	if HasSIMD {
		peelSIMD(dst, words, at, stride, side)
	} else {
		peelGo(dst, words, at, stride, side)
	}
}

//go:noescape
func peelSIMD(dst [][Lanes]uint64, words []uint64, at []int, stride, side int)

func peelGo(dst [][Lanes]uint64, words []uint64, at []int, stride, side int) {
	for i, first := range at {
		for lane, word := range words[first : first+Lanes] {
			if dst[i][lane] = 0; word != 0 {
				dst[i][lane] = peelWord(words, first+lane, stride, side)
			}
		}
	}
}

// Beside returns the pixels to the left and to the right of those of words[1].
func Beside(words []uint64) (west, east uint64) {
	return words[1]<<1 | words[0]>>63, words[1]>>1 | words[2]<<63
}

func peelWord(words []uint64, i, stride, side int) uint64 {
	above, row, below := words[i-stride-1:i-stride+2], words[i-1:i+2], words[i+stride-1:i+stride+2]
	n, s := above[1], below[1]
	nw, ne := Beside(above)
	w, e := Beside(row)
	sw, se := Beside(below)
	a, b, c, d := ne|n, nw|w, sw|s, se|e

	// A pixel must lie on that side,
	pixels := row[1] &^ (e & (a | ^se))
	if side == 1 {
		pixels = row[1] &^ (w & (c | ^nw))
	}
	// its neighbours must be joined without it, so that just one run of them starts,
	p, q, r, t := a&^e, b&^n, c&^w, d&^s
	pixels &= (p | q | r | t) &^ atLeastTwo(p, q, r, t)
	// and it must be neither the end of a line nor in a notch: of the two ways to pair
	// its neighbours, the one with fewer pairs that hold any must have two or three.
	p, q, r, t = e|ne, n|nw, w|sw, s|se
	return pixels & atLeastTwo(a, b, c, d) & atLeastTwo(p, q, r, t) &^ (a & b & c & d & p & q & r & t)
}

func atLeastTwo(a, b, c, d uint64) uint64 { return a&b | c&d | (a|b)&(c|d) }
