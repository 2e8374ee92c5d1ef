package record

import (
	"strings"
	"unicode"

	"github.com/crescent/crescent/xiangqi/notation"
)

// strangeWord reads a word that is no move: a remark, or else a fault.
func (p *textParser) strangeWord(s string) {
	word := firstWord(s)
	phrase, _, _ := strings.Cut(s[:min(len(s), 24)], "\n")
	for _, text := range []string{phrase, word} {
		// A lone W, L or D is more likely what is left of a move.
		if result, ok := parseResult(strings.TrimRight(text, ".。!！ ")); ok && len(trimSpace(text)) > 1 {
			p.src.take(len(text))
			if len(p.nest) == 0 {
				p.result = result
			} else {
				p.comment(text)
			}
			return
		}
	}
	// A sentence that runs into a move may only be speaking of it.
	r, _ := first(word)
	switch run := scanProse(p.src.peek(maxRemark)); {
	case isEnding(word):
		p.comment(p.src.take(len(word)))
	case !p.wantMove && isHan(r) && !isDamagedMove(word), run.words > 1 && !run.beforeMove:
		p.comment(p.src.take(max(run.size, len(word))))
	default:
		p.move(notation.Pattern{}, len(word))
	}
}

// figure reads a remark that starts with a number or a symbol, such as "49 ℃"
// or "0:35", and reports whether s is one.
func (p *textParser) figure(s string, number moveNumber) bool {
	r, _ := first(s)
	next, _ := first(strings.TrimLeft(s[number.size:], " \t"))
	switch direct, _ := first(s[number.size:]); {
	case number.size == 0 && !isSign(r):
		return false
	case number.dotted && !isDigit(direct): // a move's
		return false
	case number.size > 0 && !isAlphanumeric(next) && !isSign(next) && next != '%':
		return false
	}
	run := scanProse(p.src.peek(maxRemark))
	// What follows a bare number may be a mistyped move, and the number that move's.
	if run.size == 0 || number.size > 0 && !number.dotted && (run.words < 2 && run.size == number.size || number.value == p.number+1 && run.beforeMove) {
		return false
	}
	p.comment(p.src.take(run.size))
	return true
}

// isSign reports whether r says something, as ℃, ± and emoji do. Arrows, boxes
// and bullets only lay the moves out.
func isSign(r rune) bool {
	return r > unicode.MaxASCII && unicode.IsSymbol(r) && r != unicode.ReplacementChar &&
		(r < '←' || r > '⇿') && (r < '─' || r > '◿')
}

// A proseRun is words among the moves that are not set off as a comment.
type proseRun struct {
	size, words int
	beforeMove  bool // it ends at a move, a mistyped one, or a move's number
}

// scanProse reads up to a move, the end of the line, a bracket or the result.
func scanProse(s string) (run proseRun) {
	line, _, _ := strings.Cut(s, "\n")
	for rest := skipSpace(line); rest != ""; rest = skipSpace(rest) {
		r, _ := first(rest)
		word, number := firstWord(rest), scanNumber(rest)
		_, result := scanResult(rest)
		if _, said := parseResult(word); result > 0 || said && isHan(r) || strings.ContainsRune("{}()[];【$", r) || hasPrefixFold(rest, "/*") {
			break
		}
		after, _ := first(rest[number.size:])
		if holdsMove(word) || startsWithMove(skipNumber(rest)) || number.dotted && !isDigit(after) ||
			!isDigit(r) && isDamagedMove(word) {
			run.beforeMove = true
			break
		}
		rest = rest[len(word):]
		run.size, run.words = len(line)-len(rest), run.words+1
	}
	return run
}

// holdsMove reports whether a word is a move after its signs and its number, as ",2.h0g2" is.
func holdsMove(word string) bool {
	return startsWithMove(skipNumber(strings.TrimLeftFunc(word, func(r rune) bool { return !isAlphanumeric(r) })))
}

func isEnding(word string) bool {
	switch strings.ToLower(strings.TrimRight(word, ".!。！")) {
	case "resign", "resigns", "resigned", "mate", "checkmate", "stalemate", "check", "end", "认输", "認輸", "绝杀", "絕殺":
		return true
	}
	return false
}
