package record

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/notation"
)

// A textParser reads PGN, WXF files, move lists and text with a header in
// prose. Real files mix their habits, so one grammar covers them all: each line
// is a header, prose or moves.
type textParser struct {
	src       *source
	lineStart bool // nothing but space has been read on this line
	gameALine bool // the games so far have stood one to a line, without numbers
	gameState
}

// gameState is what the parser knows about the game in hand.
type gameState struct {
	*draft
	solid    bool   // it is a game, and not just text between games
	tagged   bool   // it has PGN tags
	firstKey string // of a header that is not PGN
	gap      bool   // a blank line has passed since the last tag
	done     bool

	nest     []opened // the variations around the next word
	number   int      // the latest move number of the main line
	numbered int      // how many moves came before that number
	paired   bool     // the number before it covered two moves
	wantMove bool     // a move number has just passed
	ellipsis bool     // and it was that of a move of Black
}

// maxRemark bounds, in bytes, the remarks that are not set off as comments.
const maxRemark = 256

type opened struct {
	*draftLine
	line int
}

func newTextParser(src *source) parser { return (&textParser{src: src, lineStart: true}).next }

// parseText returns the parser of PGN that another format holds or has become.
func parseText(text string) parser {
	return newTextParser(newSource(strings.NewReader(text), defaultMaxBytes))
}

func (p *textParser) next() (*draft, error) {
	p.gameState = gameState{draft: new(draft)}
	for p.skipSpace() {
		if !p.solid && p.number == 0 && len(p.tags) == 0 && len(p.main.comment) == 0 {
			p.from = p.src.mark
		}
		if !p.lineStart || !p.wholeLine() {
			p.lineStart = false
			p.word()
		}
		if p.done && p.solid {
			break
		}
		p.done = false
	}
	if len(p.nest) > 0 {
		p.fail(p.nest[0].line, corruptf("the variation that opens here is never closed"))
	}
	if !p.solid {
		return p.src.finish(nil)
	}
	return p.src.finish(p.draft)
}

// skipSpace is that of the source, and notes the line ends that pass.
func (p *textParser) skipSpace() bool {
	before := p.src.line
	more := p.src.skipSpace()
	p.gap = p.gap || p.src.line > before+1
	p.lineStart = p.lineStart || p.src.line > before
	return more
}

// current returns the line of play that the next move belongs to.
func (p *textParser) current() *draftLine {
	if len(p.nest) > 0 {
		return p.nest[len(p.nest)-1].draftLine
	}
	return &p.main
}

func (p *textParser) comment(text string) {
	line := p.current()
	line.commentAfter(len(line.moves), text)
}

// word reads one element of movetext.
func (p *textParser) word() {
	s := p.src.peek(lookahead)
	if p.pass(s) {
		return
	}
	if pattern, n := scanMove(s); n > 0 {
		p.move(pattern, n)
		return
	}
	if result, n := scanResult(s); n > 0 {
		p.src.take(n)
		p.endWith(result)
		return
	}
	if number := scanNumber(s); p.figure(s, number) || number.size > 0 && p.moveNumber(number, s[number.size:]) {
		return
	}
	switch r, size := first(s); {
	case r == '{':
		p.braceComment(size)
	case r == '}':
		p.src.take(size)
		if rest := skipSpace(s[size:]); hasPrefixFold(rest, "END") {
			p.src.take(len(s) - size - len(rest) + len("END"))
			p.done, p.lineStart = true, true
		}
	case r == '(':
		p.openParenthesis(s, size)
	case r == ')':
		p.closeParenthesis(size)
	case r == '[' || r == '【':
		p.bracket(s, size)
	case r == ';' && (p.tagged || !startsWithMove(skipNumber(s[size:]))):
		p.comment(p.src.takeLine()[size:])
	case strings.HasPrefix(s, "//"):
		p.comment(p.src.takeLine()[2:])
	case strings.HasPrefix(s, "/*"):
		p.slashComment()
	case r == '!' || r == '?' || r == '$':
		p.mark(s)
	case isAlphanumeric(r) || r == utf8.RuneError:
		p.strangeWord(s)
	default: // a check sign, a comma, a ruled line
		if (r == '.' || r == '-') && p.wantMove && len(p.main.moves) == 0 {
			p.blackFirst = true
		}
		p.src.take(size)
	}
}

// move takes n bytes as a move.
func (p *textParser) move(pattern notation.Pattern, n int) {
	if !p.grow(1, p.src.line) {
		p.skipToNextGame()
		return
	}
	line := p.current()
	if line.moves == nil && len(p.nest) == 0 {
		line.moves = make([]draftMove, 0, 128)
	}
	line.moves = append(line.moves, draftMove{line: p.src.line, text: p.src.take(n), pattern: pattern})
	p.solid, p.wantMove = true, false
}

// moveNumber reads a number, unless rest shows it to be part of a word.
func (p *textParser) moveNumber(number moveNumber, rest string) bool {
	r, size := first(rest)
	switch {
	case r == ')' && len(p.nest) == 0:
		number.size += size
	case !number.dotted && isAlphanumeric(r) && !startsWithMove(rest):
		return false
	}
	p.src.take(number.size)
	p.wantMove, p.ellipsis = number.dotted, number.ellipsis
	if len(p.nest) == 0 {
		p.blackFirst = p.blackFirst || number.ellipsis && len(p.main.moves) == 0
		p.count(number.value)
	}
	return true
}

// count holds the main line's moves against their numbers. Files number too
// loosely for a mismatch to be more than a warning.
func (p *textParser) count(number int) {
	if number == p.number {
		return
	}
	covered := len(p.main.moves) - p.numbered
	if p.paired && covered == 1 && number == p.number+1 {
		p.warn(p.src.line, msg.Errorf("move %d has only one side's move, so the other may be missing", p.number))
	}
	p.number, p.numbered, p.paired = number, len(p.main.moves), covered == 2
}

// skipNumber passes over space and a move number.
func skipNumber(s string) string {
	if s = skipSpace(s); startsWithMove(s) {
		return s
	}
	return skipSpace(s[scanNumber(s).size:])
}

// endWith ends the game at its result, with any comment on the same line.
func (p *textParser) endWith(result Result) {
	if len(p.nest) > 0 {
		return
	}
	p.result = result
	for line := p.src.line; p.skipSpace() && p.src.line == line && p.src.text[0] == '{'; {
		p.braceComment(1)
	}
	p.done, p.lineStart = true, true
}

func (p *textParser) mark(s string) {
	var mark Mark
	var n int
	if s[0] == '$' {
		n = len(s) - len(strings.TrimLeftFunc(s[1:], isDigit))
		value, err := strconv.ParseUint(s[1:n], 10, 8)
		if err != nil {
			p.src.take(n)
			return
		}
		mark = Mark(value)
	} else {
		_, size := first(s)
		n = len(s) - len(strings.TrimLeft(s[size:], "!?！？"))
		mark = markOf(strings.Map(plain, s[:n]))
	}
	p.src.take(n)
	if m := p.current().last(); m != nil {
		m.annotate().marks = append(m.annotate().marks, mark)
	}
}

// skipToNextGame gives up on the game in hand.
func (p *textParser) skipToNextGame() {
	for p.src.takeLine(); p.skipSpace() && !startsWithTag(p.src.text); {
		p.src.takeLine()
	}
	p.solid, p.done = true, true
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
