package record

import (
	"bytes"
	"io"
	"slices"
)

// A decoder reads text in any encoding as UTF-8 whose lines end in '\n'.
type decoder struct {
	r     io.Reader
	block int    // how many bytes to read next
	limit int64  // on the bytes that may wait in raw
	raw   []byte // read, but perhaps part of a character
	text  bytes.Buffer
	err   error
	detector
}

// newDecoder reads from r, whose first bytes are head. It reports false if they are not text.
func newDecoder(r io.Reader, head []byte, e Encoding, block int, limit int64) (*decoder, bool) {
	var zeros [2]int
	for i, c := range bytes.TrimRight(head, "\x00") {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}):
		e = utf16LE
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}), zeros[0] > len(head)/32+2*zeros[1]:
		e = utf16BE
	case zeros[1] > len(head)/32+2*zeros[0]:
		e = utf16LE
	case !e.isUTF16() && (head[0] == 0 || zeros[0]+zeros[1] > 2):
		return nil, false
	}
	d := &decoder{r: r, block: block, limit: limit, detector: detector{forced: e, shown: e}}
	if e.isUTF16() {
		d.r, d.forced = e.decoder().Reader(r), UTF8
	}
	return d, true
}

func (d *decoder) Read(p []byte) (int, error) {
	for d.text.Len() == 0 {
		if d.err != nil {
			return 0, d.err
		}
		d.decodeBlock()
	}
	return d.text.Read(p)
}

func (d *decoder) decodeBlock() {
	have := len(d.raw)
	if int64(have) > d.limit {
		d.err = errTooLong("one game", d.limit)
		return
	}
	want := max(d.block, have) // doubling keeps the copying linear
	d.block = blockSize
	d.raw = slices.Grow(d.raw, want)[:have+want]
	for have < len(d.raw) && d.err == nil {
		var n int
		n, d.err = d.r.Read(d.raw[have:])
		have += n
	}
	d.raw = d.raw[:have]
	n := have
	if d.err == nil {
		n = safeCut(d.raw)
	}
	d.text.Write(d.appendText(d.text.AvailableBuffer(), unixLines(d.raw[:n])))
	d.raw = d.raw[:copy(d.raw, d.raw[n:])]
}

// safeCut returns a length that splits neither a character, in any encoding,
// nor a CR from its LF.
func safeCut(raw []byte) int {
	if i := bytes.LastIndexByte(raw, '\n'); i >= 0 {
		return i + 1
	}
	for i := len(raw) - 2; i >= 0; i-- {
		if raw[i] < '0' {
			return i + 1
		}
	}
	return 0
}

// unixLines turns CRLF and CR into LF, in place.
func unixLines(raw []byte) []byte {
	if bytes.IndexByte(raw, '\r') < 0 {
		return raw
	}
	out := raw[:0]
	for i, c := range raw {
		switch {
		case c != '\r':
			out = append(out, c)
		case i+1 == len(raw) || raw[i+1] != '\n':
			out = append(out, '\n')
		}
	}
	return out
}
