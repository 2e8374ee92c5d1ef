package record

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crescent/crescent/xiangqi/notation"
)

// plain undoes the widths and look-alikes that input methods and word
// processors put in.
func plain(r rune) rune {
	switch {
	case ' ' <= r && r < 0x7f:
		return r
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	case isSpace(r):
		return ' '
	}
	switch r {
	case '‐', '‑', '–', '—', '−':
		return '-'
	case '。', '、', '…':
		return '.'
	case '“', '”', '„':
		return '"'
	}
	return r
}

// isSpace includes what editors leave behind unseen: control characters, byte
// order marks and spaces of no width.
func isSpace(r rune) bool {
	return r <= ' ' || r >= 0x7f && (r == 0x7f || r == '\ufeff' || r == '\u200b' || unicode.IsSpace(r))
}

func trimSpace(s string) string { return strings.TrimFunc(s, isSpace) }
func skipSpace(s string) string { return strings.TrimLeftFunc(s, isSpace) }

// first returns the plain form of the first character and its length, which is
// 0 at the end of the text.
func first(s string) (rune, int) {
	if s == "" {
		return ' ', 0
	}
	r, n := utf8.DecodeRuneInString(s)
	return plain(r), n
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// firstWord returns s up to a space or a bracket, with at least one character.
func firstWord(s string) string {
	for i, r := range s {
		if r = plain(r); i > 0 && (r == ' ' || strings.ContainsRune("{}()[];", r)) {
			return s[:i]
		}
	}
	return s
}

// scanMove is [notation.Scan], but for text that only begins like a move.
func scanMove(s string) (notation.Pattern, int) {
	if !mayBeMove(s) {
		return notation.Pattern{}, 0
	}
	p, n := notation.Scan(s)
	if n == 0 {
		return p, 0
	}
	next, size := first(s[n:])
	if next == ' ' {
		return p, n
	}
	// A move on a keypad is all digits, like the "12.6" of "12.62.5".
	if lead, _ := first(s); isDigit(lead) {
		if after, _ := first(s[n+size:]); isAlphanumeric(next) || strings.ContainsRune(".+-=/", next) && isDigit(after) {
			return p, 0
		}
	}
	if next < utf8.RuneSelf && isAlphanumeric(next) {
		if _, move := notation.Scan(s[n:]); move > 0 {
			return p, n
		}
		// A number may touch a Chinese move, whose end is never in doubt.
		if _, result := scanResult(s[n:]); s[0] < utf8.RuneSelf || result == 0 && !scanNumber(s[n:]).dotted {
			return p, 0
		}
	}
	return p, n
}

// mayBeMove spares [notation.Scan] the comments and move numbers, which are most of the words of a recorded game.
func mayBeMove(s string) bool {
	i := 0
	for i < len(s) && isDigit(rune(s[i])) {
		i++
	}
	return !strings.HasPrefix(s, "{") && !strings.HasPrefix(s[i:], ". ")
}

func startsWithMove(s string) bool {
	_, n := scanMove(s)
	return n > 0
}

// A moveNumber is the "12." or "12. ..." before a move.
type moveNumber struct {
	size     int // in bytes; 0 if there is none
	value    int
	dotted   bool
	ellipsis bool
}

func scanNumber(s string) (m moveNumber) {
	digits := 0
	for r, n := first(s); isDigit(r); r, n = first(s[m.size:]) {
		if digits++; digits > 10 {
			return moveNumber{}
		}
		m.value, m.size = min(m.value*10+int(r-'0'), 1e8), m.size+n
	}
	if digits == 0 {
		return m
	}
	r, n := first(s[m.size:])
	if r != '.' && r != ':' {
		return m
	}
	m.ellipsis = strings.HasPrefix(s[m.size:], "…")
	m.dotted, m.size = true, m.size+n
	for {
		rest := strings.TrimLeft(s[m.size:], " \t")
		if r, n = first(rest); r != '.' {
			return m
		}
		m.ellipsis, m.size = true, len(s)-len(rest)+n
	}
}

// scanResult reads the result that ends a game's moves.
func scanResult(s string) (Result, int) {
	r, _ := first(s)
	if r != '*' && r != '½' && r != '0' && r != '1' && r != '2' {
		return Unknown, 0
	}
	word := firstWord(s[:min(len(s), 32)])
	if i := strings.IndexFunc(word, isHan); i > 0 {
		word = word[:i]
	}
	if result, ok := parseResult(strings.TrimRight(word, ".。")); ok {
		return result, len(word)
	}
	return Unknown, 0
}

// holdsMoves reports whether a line is a list of moves rather than prose.
func holdsMoves(line string) bool {
	const enough = 4
	moves, others := 0, 0
	for line = skipSpace(line); line != "" && others <= moves+2 && moves < enough; line = skipSpace(line) {
		r, size := first(line)
		_, n := scanMove(line)
		number := scanNumber(line)
		switch {
		case n > 0 && !runsOn(line[n:]):
			// Digits alone are as likely a rating or a version.
			if moves > 0 || !isDigit(r) || others == 0 {
				moves++
			}
		case number.size > 0:
			n = number.size
		case strings.ContainsRune("{(;", r) && moves > 0:
			return moves >= others
		case !isAlphanumeric(r):
			n = size
		default:
			n = len(firstWord(line))
			if _, ok := parseResult(line[:n]); !ok {
				others++
			}
		}
		line = line[n:]
	}
	return moves > 0 && moves >= others
}

// runsOn reports whether rest, which follows a move, makes it part of a sentence.
func runsOn(rest string) bool {
	if r, _ := first(rest); !unicode.IsLetter(r) || startsWithMove(rest) {
		return false
	}
	_, isResult := parseResult(firstWord(rest))
	return !isResult
}

// isDamagedMove reports whether a word that is not a move was meant as one.
// Passing over such a word would shift every later move to the other side.
func isDamagedMove(word string) bool {
	if _, n := notation.Scan(word); n > 0 && runsOn(word[n:]) && word[n] >= utf8.RuneSelf {
		return false
	}
	runes := []rune(strings.Map(plain, word[:min(len(word), 32)]))
	if runes[0] < utf8.RuneSelf {
		return len(runes) <= 7 && strings.ContainsRune("abcdefghiknpr", unicode.ToLower(runes[0])) &&
			strings.ContainsAny(string(runes), "0123456789")
	}
	fitting := 0
	for _, r := range runes[:min(len(runes), 4)] {
		if isDigit(r) || strings.ContainsRune("帅帥将將仕士相象马馬傌车車俥炮砲包兵卒进進退平前后後一二三四五六七八九\ufffd", r) {
			fitting++
		}
	}
	return fitting >= 3 || fitting == 2 && len(runes) <= 4 || fitting == len(runes)
}
