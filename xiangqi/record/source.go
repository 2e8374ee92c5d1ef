package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const (
	blockSize = 64 << 10
	// lookahead bounds every look at text that is not then consumed, which keeps
	// the cost linear however long a line is.
	lookahead = 4 << 10
)

// A source is a window that slides over decoded text, whose lines end in '\n'.
type source struct {
	text string // not yet consumed
	line int    // of the start of text
	err  error  // what ended the input: io.EOF, if all went well

	r      io.Reader
	budget *budget
	raw    []byte // read, but perhaps part of a character
	detector
}

// newSource reads from r, whose first bytes are head.
func newSource(r io.Reader, head []byte, b *budget, e Encoding) (*source, error) {
	var zeros [2]int
	for i, c := range bytes.TrimRight(head, "\x00") {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}), zeros[1] > len(head)/32+2*zeros[0]:
		r, e = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(r), UTF8
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}), zeros[0] > len(head)/32+2*zeros[1]:
		r, e = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(r), UTF8
	case head[0] == 0, zeros[0]+zeros[1] > 2:
		return nil, fmt.Errorf("%w: it is binary, and not XQF", ErrFormat)
	}
	return &source{line: 1, r: r, budget: b, detector: detector{forced: e}}, nil
}

// fill makes the window longer, and reports whether it could.
func (s *source) fill() bool {
	for s.err == nil {
		// Doubling keeps the copying linear.
		have := len(s.raw)
		want := max(blockSize, len(s.text), have)
		s.raw = slices.Grow(s.raw, want)[:have+want]
		for have < len(s.raw) && s.err == nil {
			var n int
			n, s.err = s.r.Read(s.raw[have:])
			have += n
		}
		s.raw = s.raw[:have]
		n := have
		if s.err == nil {
			n = safeCut(s.raw)
		}
		if n > 0 {
			s.text += string(s.appendText(make([]byte, 0, n+n/2), unixLines(s.raw[:n])))
			s.raw = s.raw[:copy(s.raw, s.raw[n:])]
			return true
		}
	}
	return false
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

// peek returns the next n bytes, to the end of a character, or all that are left.
func (s *source) peek(n int) string {
	for len(s.text) < n {
		if !s.fill() {
			return s.text
		}
	}
	for n < len(s.text) && !utf8.RuneStart(s.text[n]) {
		n++
	}
	return s.text[:n]
}

// peekLine returns the rest of the line, as far as the lookahead goes.
func (s *source) peekLine() string {
	line, _, _ := strings.Cut(s.peek(lookahead), "\n")
	return line
}

// index returns the offset of the first sep at or after from, or -1.
func (s *source) index(from int, sep string) int {
	for {
		if i := strings.Index(s.text[from:], sep); i >= 0 {
			return from + i
		}
		from = max(from, len(s.text)-len(sep))
		if !s.fill() {
			return -1
		}
	}
}

// indexAny is like index, for any one of some ASCII characters.
func (s *source) indexAny(from int, chars string) int {
	for {
		if i := strings.IndexAny(s.text[from:], chars); i >= 0 {
			return from + i
		}
		from = len(s.text)
		if !s.fill() {
			return -1
		}
	}
}

// take consumes n bytes, or with a negative n the whole window.
func (s *source) take(n int) string {
	if n < 0 {
		n = len(s.text)
	}
	taken := s.text[:n]
	s.text = s.text[n:]
	s.line += strings.Count(taken, "\n")
	return taken
}

// takeLine consumes the rest of the line, but not its end.
func (s *source) takeLine() string { return s.take(s.index(0, "\n")) }

// finish hands over a game that has been parsed, unless the input failed
// before the game's end.
func (s *source) finish(d *draft) (*draft, error) {
	s.budget.used = 0
	if s.text == "" && s.err != nil && !errors.Is(s.err, io.EOF) {
		return nil, s.err
	}
	if d == nil {
		return nil, errEnd
	}
	return d, nil
}
