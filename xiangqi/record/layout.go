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

// span returns the bytes of content that hold the game.
func (o origin) span(content []byte) (from, to int) {
	if o.format == formatXQF {
		return 0, len(content)
	}
	return o.from.offset(content, o.encoding), o.to.offset(content, o.encoding)
}

// offset returns the place of the mark in content, from which its text was decoded.
func (m mark) offset(content []byte, e Encoding) int {
	if e.isUTF16() {
		text := e.decode(content)
		raw, _ := e.encode(text[:m.offset(text, UTF8)])
		return min(len(raw), len(content))
	}
	at := 0
	for range m.line - 1 {
		at += bytes.IndexAny(content[at:], "\r\n") + 1
		if at > 0 && bytes.HasPrefix(content[at-1:], []byte("\r\n")) {
			at++
		}
	}
	// The decoder stops when it has filled the columns before the mark.
	_, n, _ := e.decoder().Transform(make([]byte, m.column), content[at:], true)
	return at + n
}
