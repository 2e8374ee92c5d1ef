package frame

import (
	"encoding/binary"
	"image/jpeg"
	"math/bits"
)

// A huffmanTable is as a file gives it: how many codes have each length, and their symbols in order.
type huffmanTable struct{ counts, symbols []byte }

// huffmanTables holds the four tables for DC, and the four for AC.
type huffmanTables [2][4]huffmanTable

func (t *huffmanTables) define(body []byte) error {
	for len(body) > 0 {
		end := 17
		for _, n := range body[1:min(17, len(body))] {
			end += int(n)
		}
		if end > len(body) || body[0]&^0x13 != 0 {
			return jpeg.FormatError("bad Huffman table")
		}
		t[body[0]>>4][body[0]&0x0f], body = huffmanTable{body[1:17], body[17:end]}, body[end:]
	}
	return nil
}

// plainDCTable defines the table of [bitWriter.difference], in which each symbol is its own code of five bits.
func plainDCTable(id byte) []byte {
	table := []byte{0: id, 5: 16, 16: 0}
	for symbol := range byte(16) {
		table = append(table, symbol)
	}
	return table
}

// A bitReader reads a scan's coded data. Past the end it reads zeros.
type bitReader struct {
	data     []byte // without stuffing and markers, and with padding
	restarts []int  // the bits at which the intervals still to come begin
	at       int
	damaged  bool
}

const bitPadding = 4

func newBitReader(coded []byte) *bitReader {
	r := &bitReader{data: make([]byte, 0, len(coded)+bitPadding)}
	escaped := false
	for _, b := range coded {
		switch {
		case b == 0xff:
		case !escaped:
			r.data = append(r.data, b)
		case b == 0:
			r.data = append(r.data, 0xff)
		default:
			r.restarts = append(r.restarts, 8*len(r.data))
		}
		escaped = b == 0xff
	}
	r.data = append(r.data, make([]byte, bitPadding)...)
	return r
}

func (r *bitReader) overrun() bool { return r.at > 8*(len(r.data)-bitPadding) }

// restart goes on to the next interval, and reports whether that was still ahead.
func (r *bitReader) restart() bool {
	if len(r.restarts) == 0 || r.restarts[0] < r.at {
		return false
	}
	r.at, r.restarts = r.restarts[0], r.restarts[1:]
	return true
}

// peek returns n bits, at most 16, from a given place.
func (r *bitReader) peek(at, n int) uint32 {
	return binary.BigEndian.Uint32(r.data[min(at/8, len(r.data)-bitPadding):]) << (at % 8) >> (32 - n)
}

func (r *bitReader) symbol(t *huffmanTable) int {
	next, first, index := int(r.peek(r.at, 16)), 0, 0
	for i, count := range t.counts {
		if offset := next>>(15-i) - first; offset < int(count) {
			r.at += i + 1
			return int(t.symbols[index+offset])
		}
		first, index = (first+int(count))<<1, index+int(count)
	}
	r.damaged = true
	return 0
}

func (r *bitReader) difference(t *huffmanTable) int32 {
	n := r.symbol(t)
	if n == 0 || n > 15 {
		r.damaged = r.damaged || n > 15
		return 0
	}
	v := int32(r.peek(r.at, n))
	if r.at += n; v < 1<<(n-1) {
		v -= 1<<n - 1
	}
	return v
}

// skipAC steps over the rest of a block in a sequential scan.
func (r *bitReader) skipAC(t *huffmanTable) {
	const sixteenZeros = 0xf0
	for k := 1; k < 64; k++ {
		s := r.symbol(t)
		if s&0x0f == 0 && s != sixteenZeros {
			return
		}
		k, r.at = k+s>>4, r.at+s&0x0f
	}
}

// A bitWriter builds a scan's coded data.
type bitWriter struct {
	data    []byte
	pending uint32
	n       int // bits pending
}

// write appends the n bits of v, at most 16.
func (w *bitWriter) write(v uint32, n int) {
	w.pending, w.n = w.pending<<n|v, w.n+n
	for ; w.n >= 8; w.n -= 8 {
		b := byte(w.pending >> (w.n - 8))
		if w.data = append(w.data, b); b == 0xff {
			w.data = append(w.data, 0)
		}
	}
}

func (w *bitWriter) difference(v int32) {
	n := bits.Len32(uint32(max(v, -v)))
	if v < 0 {
		v += 1<<n - 1
	}
	w.write(uint32(n), 5)
	w.write(uint32(v), n)
}

// finish pads the last byte with ones.
func (w *bitWriter) finish() []byte {
	w.write(0x7f, 7)
	return w.data
}
