package record

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// PGN cannot hold a brace in a comment or a line break in a tag. A game that
// needs one has such characters written as decimal references (&#125;), and
// says so with this tag. Without the tag, a reference is ordinary text.
const (
	escapesTag     = "CrescentEscapes"
	escapesVersion = "1"
)

// An escaper makes text safe for one game's tags and comments.
type escaper struct {
	encoding Encoding
	active   bool // the game carries the tag
	needed   bool // a reference has been written
}

func (e *escaper) appendTagValue(dst []byte, s string) []byte {
	for i, r := range s {
		if r == '"' || r == '\\' {
			dst = append(dst, '\\')
		}
		dst = e.appendRune(dst, r, unicode.IsControl(r) || r == '\u00a0' || e.looksEscaped(s[i:]))
	}
	return dst
}

func (e *escaper) appendComment(dst []byte, s string, oneLine bool) []byte {
	lineStart := false
	for i, r := range s {
		// Readers trim a comment, and take a line that starts with '[' for a tag.
		edge := i == 0 || i+utf8.RuneLen(r) == len(s)
		dst = e.appendRune(dst, r, r == '{' || r == '}' || r == '[' && lineStart ||
			edge && unicode.IsSpace(r) ||
			unicode.IsControl(r) && (r != '\n' || oneLine) && r != '\t' ||
			e.looksEscaped(s[i:]))
		lineStart = r == '\n' || lineStart && isSpace(r)
	}
	return dst
}

func (e *escaper) looksEscaped(s string) bool { return e.active && strings.HasPrefix(s, "&#") }

func (e *escaper) appendRune(dst []byte, r rune, escape bool) []byte {
	if !escape && e.canEncode(r) {
		return utf8.AppendRune(dst, r)
	}
	e.needed = true
	return append(strconv.AppendInt(append(dst, "&#"...), int64(r), 10), ';')
}

func (e *escaper) canEncode(r rune) bool {
	if r < utf8.RuneSelf || e.encoding.charset() == nil {
		return true
	}
	raw, err := e.encoding.encode([]byte(string(r)))
	return err == nil && string(e.encoding.decode(raw)) == string(r)
}

func unescape(s string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, "&#")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		digits, _, closed := strings.Cut(after[:min(len(after), 8)], ";")
		if n, err := strconv.ParseUint(digits, 10, 21); closed && err == nil {
			out.WriteRune(rune(n))
			s = after[len(digits)+1:]
		} else {
			out.WriteString("&#")
			s = after
		}
	}
}
