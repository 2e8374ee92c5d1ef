package record

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// A format is a kind of file.
type format uint8

const (
	formatPGN format = iota // or a list of moves, which is PGN without tags
	formatXQF
	formatJSON
	formatOther // read but not written
)

// formatOf returns the format that a new file gets from its name.
func formatOf(path string) format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".xqf":
		return formatXQF
	case ".json", ".jsonl":
		return formatJSON
	}
	return formatPGN
}

// A layout is all that decides the bytes of a game in one file.
type layout struct {
	format   format
	notation notation.Style
	encoding Encoding
	lineEnd  string
}

func (l layout) marshal(g *Game) ([]byte, error) {
	o := WriteOptions{Notation: l.notation, Encoding: l.encoding}
	if l.encoding.isUTF16() {
		o.Encoding = UTF8
	}
	var text bytes.Buffer
	var err error
	switch l.format {
	case formatXQF:
		return formatXQFGame(g, l.encoding)
	case formatJSON:
		if o.Encoding > UTF8 {
			return nil, msg.Errorf("JSON cannot be written in %v", o.Encoding)
		}
		err = WriteJSON(&text, []*Game{g}, nil)
	default:
		err = Write(&text, []*Game{g}, &o)
	}
	return l.finish(text.Bytes()), err
}

// finish gives text the file's line ends, and for UTF-16 its encoding.
func (l layout) finish(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\n"), []byte(cmp.Or(l.lineEnd, "\n")))
	if l.encoding.isUTF16() {
		text, _ = l.encoding.encode(text) // it has every character
	}
	return text
}

// separator returns the line ends that must come between content and a game.
func (l layout) separator(content []byte) []byte {
	lineEnd := l.finish([]byte("\n"))
	const longestBOM = 3
	if l.format == formatXQF || bytes.HasSuffix(content, lineEnd) ||
		len(content) <= longestBOM && trimSpace(string(l.encoding.decode(content))) == "" {
		return nil
	}
	return lineEnd
}

// byteOrderMark returns the one that content begins with, or nil.
func byteOrderMark(content []byte) []byte {
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(content, []byte(mark)) {
			return []byte(mark)
		}
	}
	return nil
}

// lineEndOf returns the last line end in content, or "".
func lineEndOf(content []byte, e Encoding) string {
	if e.isUTF16() {
		content = e.decode(content)
	}
	i := bytes.LastIndexAny(content, "\r\n")
	switch {
	case i < 0:
		return ""
	case bytes.HasSuffix(content[:i+1], []byte("\r\n")):
		return "\r\n"
	}
	return string(content[i : i+1])
}

// notationOf returns the style that is nearest to how the moves were written.
func notationOf(written []draftMove) notation.Style {
	style := notation.WXF
	for _, m := range written {
		_, err := xiangqi.ParseMove(m.text)
		switch {
		case strings.ContainsAny(m.text, "帥將馬傌車俥進後"):
			return notation.Traditional
		case strings.ContainsFunc(m.text, isHan):
			style = notation.Chinese
		case err == nil && style == notation.WXF:
			style = notation.ICCS
		}
	}
	return style
}

// A cursor finds the games of a file in its bytes, in order.
type cursor struct {
	content  []byte
	line, at int // a line, from 1, and the offset of its start

	text   *cursor // over UTF-16 content as UTF-8, or nil
	placed int     // the last offset in that text, which is the offset at of content
}

func newCursor(content []byte) *cursor { return &cursor{content: content, line: 1} }

// span returns the bytes that hold the next game.
func (c *cursor) span(o origin) (from, to int) {
	if o.format == formatXQF {
		return 0, len(c.content)
	}
	return c.offset(o.from, o.encoding), c.offset(o.to, o.encoding)
}

// offset returns the place of a mark that is not before the last.
func (c *cursor) offset(m mark, e Encoding) int {
	if e.isUTF16() {
		if c.text == nil {
			c.text = newCursor(e.decode(c.content))
		}
		next := max(c.placed, c.text.offset(m, UTF8))
		raw, _ := e.encode(c.text.content[c.placed:next])
		c.placed, c.at = next, min(c.at+len(raw), len(c.content))
		return c.at
	}
	for ; c.line < m.line; c.line++ {
		c.at += bytes.IndexAny(c.content[c.at:], "\r\n") + 1
		if c.at > 0 && bytes.HasPrefix(c.content[c.at-1:], []byte("\r\n")) {
			c.at++
		}
	}
	// The decoder stops when it has filled the columns before the mark.
	_, n, _ := e.decoder().Transform(make([]byte, m.column), c.content[c.at:], true)
	return c.at + n
}
