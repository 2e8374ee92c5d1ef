package record

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	blockSize = 64 << 10
	// lookahead bounds every look at text that is not then consumed, which keeps
	// the cost linear however long a line is.
	lookahead = 4 << 10
)

// A source is a window that slides over text in UTF-8, whose lines end in '\n'.
type source struct {
	text string // not yet consumed
	mark        // of the start of text
	err  error  // what ended the input: io.EOF, if all went well

	r           io.Reader
	block       int   // how many bytes to read next
	limit, used int64 // bytes for one game, and those consumed for the one in hand
}

// A mark is a place in decoded text.
type mark struct {
	line   int // from 1
	column int // bytes from the line's start
}

func newSource(r io.Reader, limit int64) *source {
	return &source{mark: mark{line: 1}, r: r, block: blockSize, limit: limit}
}

// fill makes the window longer, and reports whether it could.
func (s *source) fill() bool {
	// No parser looks further than a block past the end of its game.
	if s.err == nil && s.used+int64(len(s.text)) > s.limit+2*blockSize {
		s.err = errTooLong("one game", s.limit)
	}
	if s.err != nil {
		return false
	}
	want := max(s.block, len(s.text)) // doubling keeps the copying linear
	s.block = blockSize
	var window strings.Builder
	window.Grow(len(s.text) + want)
	window.WriteString(s.text)
	var n int64
	n, s.err = io.CopyN(&window, s.r, int64(want))
	s.text = window.String()
	return n > 0
}

// peek returns the next n bytes, to the end of a character, or all that are left.
func (s *source) peek(n int) string {
	for len(s.text) < n+utf8.UTFMax {
		if !s.fill() {
			n = min(n, len(s.text))
			break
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
	s.used += int64(n)
	s.column += n
	if lines := strings.Count(taken, "\n"); lines > 0 {
		s.mark = mark{s.line + lines, n - 1 - strings.LastIndexByte(taken, '\n')}
	}
	return taken
}

// skipSpace reports whether there is more to read, and fills the lookahead.
func (s *source) skipSpace() bool {
	for {
		ahead := s.peek(lookahead)
		n := len(ahead) - len(skipSpace(ahead))
		if n == 0 {
			return ahead != ""
		}
		s.take(n)
	}
}

// takeLine consumes the rest of the line, but not its end.
func (s *source) takeLine() string { return s.take(s.index(0, "\n")) }

// finish hands over a game that has been parsed, unless the input failed
// before the game's end.
func (s *source) finish(d *draft) (*draft, error) {
	switch {
	case s.used > s.limit:
		return nil, errTooLong("one game", s.limit)
	case s.text == "" && s.err != nil && !errors.Is(s.err, io.EOF):
		return nil, s.err
	case d == nil:
		return nil, errEnd
	}
	d.to, d.size, s.used = s.mark, s.used, 0
	return d, nil
}
