package jpeg

import (
	"bytes"
	"image"
	"image/jpeg"
	"sync"
)

const maxCodeLength = 16

// A huffmanSpec is a table as a file has it: the number of codes of each length,
// and then their symbols.
type huffmanSpec []byte

// huffmanSpecs holds the tables for DC and for AC coefficients.
type huffmanSpecs [2][maxTables]huffmanSpec

var errBadTable = jpeg.FormatError("bad Huffman table")

// read takes in a segment of tables.
func (s *huffmanSpecs) read(b []byte) error {
	for len(b) > 0 {
		class, id := b[0]>>4, b[0]&0x0f
		if b = b[1:]; class > 1 || id >= maxTables || len(b) < maxCodeLength {
			return errBadTable
		}
		symbols := 0
		for _, count := range b[:maxCodeLength] {
			symbols += int(count)
		}
		if symbols > 256 || len(b) < maxCodeLength+symbols {
			return errBadTable
		}
		s[class][id], b = b[:maxCodeLength+symbols], b[maxCodeLength+symbols:]
	}
	return nil
}

// standardCodes returns the tables of T.81 annex K, which Motion JPEG implies.
// They are the ones that package image/jpeg writes.
var standardCodes = sync.OnceValue(func() (specs huffmanSpecs) {
	var sample bytes.Buffer
	_ = jpeg.Encode(&sample, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // a buffer takes every write
	for s, rest, ok := nextSegment(sample.Bytes()); ok; s, rest, ok = nextSegment(rest) {
		if s.marker == markerDHT {
			_ = specs.read(s.body)
		}
	}
	return specs
})

// A code is a symbol and the number of bits that stand for it, which is 0 for no code.
type code struct{ symbol, length uint8 }

// shortBits is the length up to which a code takes one look-up.
const shortBits = 10

// A huffman decodes a canonical code (T.81, annex C). Padded to 16 bits, its codes of
// each length fill a range, and the ranges follow one another.
type huffman struct {
	short   [1 << shortBits]code
	end     [maxCodeLength + 1]int32 // of the range, for each length
	offset  [maxCodeLength + 1]int32 // from a code of that length to its place in symbols
	symbols []byte
}

func (h *huffman) build(spec huffmanSpec) error {
	if spec == nil {
		return jpeg.FormatError("missing Huffman table")
	}
	h.symbols = spec[maxCodeLength:]
	short, index := h.short[:0], int32(0)
	for length := 1; length <= maxCodeLength; length++ {
		count, padding := int32(spec[length-1]), maxCodeLength-length
		h.offset[length] = index - h.end[length-1]>>padding
		h.end[length] = h.end[length-1] + count<<padding
		if h.end[length] > 1<<maxCodeLength {
			return errBadTable
		}
		if length <= shortBits {
			for _, symbol := range h.symbols[index:][:count] {
				for range 1 << (shortBits - length) {
					short = append(short, code{symbol, uint8(length)})
				}
			}
		}
		index += count
	}
	clear(h.short[len(short):])
	return nil
}

// lookup returns the code that word starts with.
func (h *huffman) lookup(word uint64) code {
	if c := h.short[word>>(64-shortBits)]; c.length != 0 {
		return c
	}
	return h.long(word)
}

// long is lookup for a code that is not short. It counts the ranges that end before it, as
// a search would stop at a place that no processor could guess.
func (h *huffman) long(word uint64) code {
	top, end := int32(word>>(64-maxCodeLength)), (*[maxCodeLength - shortBits]int32)(h.end[shortBits+1:])
	if top >= end[5] {
		return code{}
	}
	length := maxCodeLength + (top-end[0])>>31 + (top-end[1])>>31 + (top-end[2])>>31 + (top-end[3])>>31 + (top-end[4])>>31
	return code{h.symbols[top>>((maxCodeLength-length)&31)+h.offset[length]], uint8(length)}
}
