package kernel

import "encoding/binary"

// The twins work on all levels in a word at once: eight of a byte, or four of two.

// A level is the type of a word's lanes. In memory, those of 16 bits are big-endian.
type level interface{ uint8 | uint16 }

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// signs returns the highest bit of each lane. Loops take it as an argument, which
// stays in a register where the compiler would build a literal afresh for each use.
func signs[T level]() uint64 {
	if ^T(0) == 0xff {
		return highBits
	}
	return laneOnes << 15
}

// load returns the levels in eight bytes, in an order that store undoes.
func load[T level](src []byte) uint64 {
	if ^T(0) == 0xff {
		return binary.LittleEndian.Uint64(src)
	}
	return binary.BigEndian.Uint64(src)
}

func store[T level](dst []byte, word uint64) {
	if ^T(0) == 0xff {
		binary.LittleEndian.PutUint64(dst, word)
	} else {
		binary.BigEndian.PutUint64(dst, word)
	}
}

// loadRest and storeRest also take fewer than eight bytes.

func loadRest[T level](src []byte) uint64 {
	var padded [8]byte
	copy(padded[:], src)
	return load[T](padded[:])
}

func storeRest[T level](dst []byte, word uint64) {
	var padded [8]byte
	store[T](padded[:], word)
	copy(dst, padded[:])
}

// swap8 returns a^b in the bytes where a is at least b, and 0 in the others. Those are the
// bytes in which b holds no more than half of the value of the bits that differ.
func swap8(a, b, high uint64) uint64 {
	differ := a ^ b
	atLeast := ((differ>>1 | high) - differ&b) & high
	return differ & (atLeast<<1 - atLeast>>7)
}

// swap is swap8 for either level, at the cost of a few instructions.
func swap[T level](a, b, high uint64) uint64 {
	differ, shift := a^b, 15
	if ^T(0) == 0xff {
		shift = 7
	}
	atLeast := ((differ>>1 | high) - differ&b) & high
	return differ & (atLeast<<1 - atLeast>>shift)
}
