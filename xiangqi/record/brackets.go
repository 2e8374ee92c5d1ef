package record

import (
	"strings"
	"unicode/utf8"
)

var errOpenComment = corruptf("the comment that opens here is never closed")

// braceComment reads a comment whose opening brace is size bytes long.
func (p *textParser) braceComment(size int) {
	src, line := p.src, p.src.line
	if size > 1 { // full-width
		text, _, closed := strings.Cut(src.peek(lookahead)[size:], "｝")
		if closed {
			p.comment(text)
			src.take(len(text) + 2*size)
			return
		}
	}
	// closesNext reports whether the first brace from i on is a closing one.
	closesNext := func(i int) (int, bool) {
		ahead := src.peek(i + lookahead)[i:]
		j := strings.IndexAny(ahead, "{}")
		return i + j, j >= 0 && ahead[j] == '}'
	}
	inner := 0 // PGN does not nest comments, but people do
	i := src.indexAny(size, "{}\n")
	for ; i >= 0; i = src.indexAny(i+1, "{}\n") {
		switch src.text[i] {
		case '{':
			inner++
			continue
		case '\n':
			if !startsWithTag(src.peek(i + lookahead)[i+1:]) {
				continue
			}
			// Either the comment quotes a tag, or the next game has begun.
			if j, ok := closesNext(i); ok {
				i = j - 1
				continue
			}
		case '}':
			if inner > 0 {
				if _, ok := closesNext(i + 1); ok {
					inner--
					continue
				}
			}
			p.comment(src.take(i + 1)[size:i])
			return
		}
		break
	}
	src.take(i)
	p.fail(line, errOpenComment)
}

// slashComment reads a comment between /* and */.
func (p *textParser) slashComment() {
	src := p.src
	i := src.indexAny(len("/*"), "*\n")
	for ; i >= 0; i = src.indexAny(i+1, "*\n") {
		rest := src.peek(i + lookahead)[i:]
		if strings.HasPrefix(rest, "*/") {
			p.comment(src.take(i + len("*/"))[len("/*"):i])
			return
		}
		if startsWithTag(rest[1:]) {
			break
		}
	}
	p.fail(src.line, errOpenComment)
	src.take(i)
}

// openParenthesis begins a variation, or reads a remark in parentheses.
func (p *textParser) openParenthesis(s string, size int) {
	inside := skipSpace(s[size:])
	number := scanNumber(inside)
	if r, n := first(inside[number.size:]); number.size > 0 && r == ')' { // a move number: (12)
		p.src.take(len(s) - len(inside) + number.size + n)
		return
	}
	parent := p.current().last()
	r, _ := first(inside)
	if parent == nil || !number.dotted && !startsWithMove(skipNumber(inside)) && !strings.ContainsRune("{(.$;)", r) {
		if remark, n := enclosed(s); n > 0 {
			p.remark(remark)
			p.src.take(n)
			return
		}
	}
	line := new(draftLine)
	switch {
	case len(p.nest) >= maxDepth:
		p.fail(p.src.line, errTooDeep)
		p.skipToNextGame()
		return
	case !p.grow(1, p.src.line):
		p.skipToNextGame()
		return
	case parent == nil:
		p.fail(p.src.line, corruptf("a variation comes before any move"))
	default:
		parent.annotate().variations = append(parent.annotate().variations, line)
	}
	p.nest = append(p.nest, opened{line, p.src.line})
	p.src.take(size)
}

// enclosed returns what stands in the parentheses that s starts with, and the
// length with them. That is 0 if they do not close before the next tag.
func enclosed(s string) (inside string, n int) {
	_, size := first(s)
	depth := 0
	for i, r := range s {
		switch plain(r) {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return s[size:i], i + utf8.RuneLen(r)
			}
		case '[':
			if startsWithTag(s[i:]) {
				return "", 0
			}
		}
	}
	return "", 0
}

// remark keeps text that is not marked as a comment. It may give the result.
func (p *textParser) remark(text string) {
	result, ok := parseResult(strings.Trim(text, " ()（）。."))
	if ok && result != Unknown && len(p.nest) == 0 {
		p.result = result
		return
	}
	p.comment(text)
}

func (p *textParser) closeParenthesis(size int) {
	if len(p.nest) == 0 {
		p.fail(p.src.line, corruptf("a variation closes that was never opened"))
	} else {
		p.nest = p.nest[:len(p.nest)-1]
	}
	p.wantMove = false
	p.src.take(size)
}

// bracket reads a tag that shares its line, or a remark in square brackets.
func (p *textParser) bracket(s string, size int) {
	if startsWithTag(s) {
		p.tagPair()
		return
	}
	line, _, _ := strings.Cut(p.src.peek(maxRemark), "\n")
	end := strings.IndexByte(line, ']')
	if size > 1 {
		end = strings.IndexAny(line, "］】")
	}
	if end < 0 || startsWithMove(strings.TrimLeft(line[size:], ` "'`)) { // a list, as a program prints it
		p.src.take(size)
		return
	}
	p.remark(line[size:end])
	p.src.take(end)
}
