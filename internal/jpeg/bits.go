package jpeg

import (
	"bytes"
	"encoding/binary"
)

const (
	windowSize = 4096
	// blockBytes is the most that one block can take: for each coefficient a code
	// of 16 bits, and 15 more.
	blockBytes = 256
)

// A bitReader reads coded data through a window, into which it copies them without their
// stuffed zeros. Reading is then a load and a shift, with no test: the caller makes sure
// before each block that the window holds it, or asks afterwards whether it overran.
type bitReader struct {
	at      uint   // in the window, in bits
	length  uint   // of the data in the window, in bytes
	rest    []byte // what has not entered the window
	stopped bool   // rest is empty, or starts with a marker
	damaged bool   // something was read that no encoder writes
	window  [windowSize + 8]byte
}

func (r *bitReader) start(data []byte) {
	r.at, r.length, r.rest, r.stopped, r.damaged = 0, 0, data, false, false
}

// lastSafe returns the last position from which the window holds the longest block.
func (r *bitReader) lastSafe() int { return 8*(int(r.length)-blockBytes) - 1 }

// overran reports whether more has been read than there was.
func (r *bitReader) overran() bool { return r.at > 8*r.length }

// slide drops what has been read from the window, and fills it up to the next marker.
func (r *bitReader) slide() {
	if r.stopped {
		return
	}
	window, rest := r.window[:windowSize-blockBytes], r.rest
	n := copy(window, window[r.at/8:r.length])
	for n < len(window) && !r.stopped {
		plain := rest[:min(len(rest), len(window)-n)]
		if i := bytes.IndexByte(plain, 0xff); i >= 0 {
			plain = plain[:i]
		}
		n += copy(window[n:], plain)
		switch rest = rest[len(plain):]; {
		case n == len(window):
		case len(rest) > 1 && rest[1] == 0:
			window[n], rest = 0xff, rest[2:]
			n++
		case len(rest) > 1 && rest[1] == 0xff: // a fill byte
			rest = rest[1:]
		default:
			r.stopped = true
		}
	}
	r.at, r.length, r.rest = r.at%8, uint(n), rest
}

const peekBits = 57

// peek returns a word whose top peekBits bits or more are those from a position on.
func (r *bitReader) peek(at uint) uint64 {
	i := at / 8 % windowSize
	return binary.BigEndian.Uint64(r.window[i:i+8]) << (at % 8)
}

// read returns the next n bits, up to 16.
func (r *bitReader) read(n uint) int {
	word := r.peek(r.at)
	r.at += n
	return int(word >> 32 >> ((32 - n) % 64))
}

// peekAll is peek with all 64 bits.
func (r *bitReader) peekAll(at uint) uint64 {
	return r.peek(at) | uint64(r.window[at/8%windowSize+8])<<(at%8)>>8
}

// longCode returns the code that word starts with, which is not among the short ones.
func (r *bitReader) longCode(h *huffman, word uint64) code {
	c := h.long(word)
	if c.length == 0 {
		r.damaged, c.length = true, maxCodeLength
	}
	return c
}

// signed returns the number in the top size bits of word, up to 15. Those that
// start with a zero are negative (T.81, F.2.2.1).
func signed(word uint64, size uint) int16 {
	negative := uint64(^int64(word) >> 63)
	magnitude := (word ^ negative) >> 32 >> ((32 - size) % 64)
	return int16(magnitude ^ negative - negative)
}
