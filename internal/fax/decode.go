// Package fax reads the codings of ITU-T T.4 and T.6 that TIFF uses for black and white, and
// writes Group 4.
//
// Both directions see a row as the list of columns at which its colour changes, starting from
// white, so their cost follows the detail of a page rather than its size. Packed rows hold
// column x in bit x%64 of word x/64, as a mask does.
package fax

import (
	"encoding/binary"
	"image"
	"io"
	"math/bits"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/msg"
)

// A Coding is a way to put rows together.
type Coding uint8

// The codings.
const (
	Huffman    Coding = iota // run lengths, with each row starting on a byte
	Group3                   // run lengths, with each row after an end-of-line code
	Group3TwoD               // the same, but a bit then says whether the row is coded as in Group 4
	Group4                   // each row by how it differs from the one above
)

var errDamaged = msg.New("the fax data has a wrong code")

// Decode fills dst from rows that are width pixels wide, which is at least the width of dst.
// Their white runs become 255, unless inverted is set.
func Decode(dst *image.Gray, data []byte, coding Coding, width int, inverted bool) error {
	// A change takes a bit or more.
	most := int(min(int64(width), 8*int64(len(data)))) + 1 + ends
	d := decoder{codeTables: tables(), data: data, width: width}
	changes := make([]int, 2*most)
	above, row := closed(changes[:0:most], width), changes[most:]
	packed := make([]uint64, (dst.Rect.Dx()+63)/64)
	for y := range dst.Rect.Dy() {
		relative := coding == Group4
		if coding == Huffman {
			d.at = (d.at + 7) &^ 7
		} else if !relative {
			d.skipEndOfLine()
		}
		if coding == Group3TwoD {
			relative = d.peek()>>63 == 0
			d.at++
		}
		n, ok := 0, false
		if relative {
			n, ok = d.differences(row, above)
		} else {
			n, ok = d.runLengths(row)
		}
		if left := 8*int64(len(data)) - d.at; left < 0 || !ok && left < 2*endOfLine+8 {
			return io.ErrUnexpectedEOF
		} else if !ok {
			return errDamaged
		}
		pack(packed, row[:n], inverted)
		kernel.Unpack(dst.Pix[y*dst.Stride:][:dst.Rect.Dx()], packed)
		above, row = closed(row[:n], width), above[:most]
	}
	return nil
}

// ends is how many changes stand for the end of a row: a search stops at one of
// either colour, and looks at the next.
const ends = 3

func closed(changes []int, width int) []int {
	for range ends {
		changes = append(changes, width)
	}
	return changes
}

// pack sets the bits of the white runs of a row, or of the black ones.
func pack(dst []uint64, changes []int, black bool) {
	clear(dst)
	for _, x := range changes {
		if i := uint(x) / 64; i < uint(len(dst)) {
			dst[i] ^= ^uint64(0) << (x & 63)
		}
	}
	carry := ^uint64(0)
	if black {
		carry = 0
	}
	for i, word := range dst {
		dst[i] = word ^ carry
		carry ^= uint64(int64(word) >> 63)
	}
}

type decoder struct {
	*codeTables
	data  []byte
	at    int64 // in bits
	width int
}

// peek returns at least the next 57 bits, from the top. Zeros, which are no code, follow the data.
func (d *decoder) peek() uint64 {
	if i := d.at >> 3; i+8 <= int64(len(d.data)) {
		return binary.BigEndian.Uint64(d.data[i:]) << (d.at & 7)
	}
	var last [8]byte
	copy(last[:], d.data[min(d.at>>3, int64(len(d.data))):])
	return binary.BigEndian.Uint64(last[:]) << (d.at & 7)
}

// skipEndOfLine passes an end-of-line code, if one comes, and any zeros that pad it.
func (d *decoder) skipEndOfLine() {
	if bits.LeadingZeros64(d.peek()) < endOfLine-1 {
		return
	}
	for d.peek()>>32 == 0 && d.at < 8*int64(len(d.data)) {
		d.at += 32
	}
	d.at += int64(bits.LeadingZeros64(d.peek())) + 1
}

// run reads the run that starts at x after n changes, and enters the change at its end. A run
// of no pixels takes the last change back. The new x is negative if the run is none, or too long.
func (d *decoder) run(row []int, n, x int) (newN, newX int) {
	for table := &d.runOf[n&1]; ; {
		c := table[d.peek()>>(64-longestRunCode)]
		if c.length == 0 || int(c.value) > d.width-x {
			return n, -1
		}
		d.at += int64(c.length)
		if x += int(c.value); c.value < 64 {
			break
		}
	}
	if n > 0 && row[n-1] == x {
		return n - 1, x
	}
	row[n] = x
	return n + 1, x
}

// runLengths reads a row that stands alone, and returns how many changes it has.
func (d *decoder) runLengths(row []int) (n int, ok bool) {
	for x := 0; x < d.width; {
		if n, x = d.run(row, n, x); x < 0 {
			return 0, false
		}
	}
	return n, true
}

// differences is runLengths for a row that refers to the one above. In the standard's terms, x
// is a0, and above[b] is b1: the first change beyond it that is to the other colour.
func (d *decoder) differences(row, above []int) (n int, ok bool) {
	var next uint64
	for x, b, have := -1, 0, 0; x < d.width; {
		for above[b] <= x {
			b += 2
		}
		if have < longestMode {
			next, have = d.peek(), 57
		}
		mode := d.modeOf[next>>(64-longestMode)]
		next, have, d.at = next<<(mode.length&63), have-int(mode.length), d.at+int64(mode.length)
		switch {
		case mode.length == 0:
			return 0, false
		case mode.value < pass:
			to := above[b] + int(mode.value) - maxShift
			if to < max(x, 0) || to > d.width {
				return 0, false
			}
			if x = to; n > 0 && row[n-1] == x {
				n--
			} else {
				row[n] = x
				n++
			}
			b = max(b-1, 1-b)
		case mode.value == pass:
			x = above[b+1]
		default:
			if n, x = d.run(row, n, max(x, 0)); x < 0 {
				return 0, false
			}
			if n, x = d.run(row, n, x); x < 0 {
				return 0, false
			}
			have = 0
		}
	}
	return n, true
}
