package fax

import (
	"encoding/binary"
	"math/bits"
)

// Encode returns a picture in Group 4. row returns each of its rows in turn, packed, with white
// set. The bits past the width are ignored.
func Encode(width, height int, row func(y int) []uint64) []byte {
	e := encoder{codeTables: tables()}
	above, changes := closed(nil, width), []int(nil)
	for y := range height {
		changes = closed(appendChanges(changes[:0], row(y), width), width)
		e.differences(changes, above, width)
		above, changes = changes, above
	}
	e.put(code{1, endOfLine})
	e.put(code{1, endOfLine})
	return binary.BigEndian.AppendUint64(e.data, e.pending<<(64-e.n))[:len(e.data)+int(e.n+7)/8]
}

func appendChanges(changes []int, row []uint64, width int) []int {
	before := uint64(1)
	for i, word := range row[:(width+63)/64] {
		for edges := word ^ (word<<1 | before); edges != 0; edges &= edges - 1 {
			if x := 64*i + bits.TrailingZeros64(edges); x < width {
				changes = append(changes, x)
			}
		}
		before = word >> 63
	}
	return changes
}

type encoder struct {
	*codeTables
	data    []byte
	pending uint64 // its lowest n bits
	n       uint8
}

func (e *encoder) put(c code) {
	e.pending, e.n = e.pending<<(c.length&63)|uint64(c.value), e.n+c.length
	if e.n >= 32 {
		e.n -= 32
		e.data = binary.BigEndian.AppendUint32(e.data, uint32(e.pending>>e.n))
	}
}

func (e *encoder) run(colour, length int) {
	for length >= 64 {
		part := min(length&^63, longestRun)
		e.put(e.runs[colour][63+part/64])
		length -= part
	}
	e.put(e.runs[colour][length])
}

// differences is the reverse of the decoder's. row[a] is the standard's a1.
func (e *encoder) differences(row, above []int, width int) {
	for x, a, b := -1, 0, 0; x < width; {
		for above[b] <= x {
			b += 2
		}
		switch shift := row[a] - above[b]; {
		case above[b+1] < row[a]:
			e.put(e.modes[pass])
			x = above[b+1]
		case -maxShift <= shift && shift <= maxShift:
			e.put(e.modes[maxShift+shift])
			x, a, b = row[a], a+1, max(b-1, 1-b)
		default:
			e.put(e.modes[horizontal])
			e.run(a&1, row[a]-max(x, 0))
			e.run(a&1^1, row[a+1]-row[a])
			x, a = row[a+1], a+2
		}
	}
}
