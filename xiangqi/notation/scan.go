package notation

import (
	"unicode"
	"unicode/utf8"

	"github.com/crescent/crescent/xiangqi"
)

// Scan reads the move that text starts with, in any notation that [Parse]
// accepts, and returns it with its length in bytes. The length is 0 if text
// starts with no move. What follows the move is not examined, and marks such
// as "+" and "!" are not part of it.
func Scan(text string) (p Pattern, n int) {
	v, afterV, isVietnamese := scanVietnamese(cursor{rest: text})
	if p, rest, ok := scanRelative(cursor{rest: text}); ok {
		p.vietnameseKind, p.vietnameseDirection = v.vietnameseKind, v.vietnameseDirection
		return p, len(text) - len(rest)
	}
	if isVietnamese {
		return v, len(text) - len(afterV)
	}
	if p, rest, ok := scanAbsolute(cursor{rest: text}); ok {
		return p, len(text) - len(rest)
	}
	return Pattern{}, 0
}

// A cursor reads characters in their plainest spelling. A copy is a bookmark.
type cursor struct {
	rest   string
	spaced bool // spaces between characters do not count
}

// next consumes a character. At the end of the text it is utf8.RuneError.
func (c *cursor) next() rune {
	for {
		r, n := utf8.DecodeRuneInString(c.rest)
		c.rest = c.rest[n:]
		if r = plain(r); r != ' ' || !c.spaced {
			return r
		}
	}
}

func (c cursor) peek() rune { return c.next() }

// plain undoes the widths and look-alikes that input methods and word
// processors put in.
func plain(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	}
	switch r {
	case '\u00a0', '\u3000':
		return ' '
	case '‐', '‑', '–', '—', '−':
		return '-'
	case '。', '·':
		return '.'
	case '×':
		return 'x'
	}
	return r
}

func kindOf(r rune) xiangqi.Kind {
	switch r {
	case 'K', 'k', '帅', '帥', '将', '將':
		return xiangqi.General
	case 'A', 'a', '仕', '士':
		return xiangqi.Advisor
	case 'E', 'e', 'B', 'b', '相', '象':
		return xiangqi.Elephant
	case 'H', 'h', 'N', 'n', '马', '馬', '傌', '㐷', '码', '碼':
		return xiangqi.Horse
	case 'R', 'r', '车', '車', '俥', '伡', '硨', '砗', '\uf902':
		return xiangqi.Chariot
	case 'C', 'c', '炮', '砲', '包', '炰', '礮':
		return xiangqi.Cannon
	case 'P', 'p', '兵', '卒':
		return xiangqi.Soldier
	}
	return 0
}

// digitOf returns 1 to 9, or 0.
func digitOf(r rune) int8 {
	switch r {
	case '1', '一':
		return 1
	case '2', '二':
		return 2
	case '3', '三':
		return 3
	case '4', '四':
		return 4
	case '5', '五':
		return 5
	case '6', '六', '\uf9d1':
		return 6
	case '7', '七':
		return 7
	case '8', '八':
		return 8
	case '9', '九':
		return 9
	}
	return 0
}

func directionOf(r rune) direction {
	switch r {
	case '+', '进', '進', '上':
		return forward
	case '.', '=', '平':
		return sideways
	case '-', '退', '下':
		return backward
	}
	return 0
}

func placeOf(r rune) place {
	switch r {
	case '+', '前':
		return front
	case '.', '=', '中':
		return middle
	case '-', '后', '後':
		return rear
	}
	return anyPlace
}

func ordinalOf(r rune) place {
	if d := place(digitOf(r)); d <= lastOrdinal {
		return d
	}
	return anyPlace
}

// scanRelative reads Chinese and WXF, which share a grammar: words that pick a
// piece, a direction and a number.
func scanRelative(c cursor) (p Pattern, rest string, ok bool) {
	first := c.next()
	chinese := first >= utf8.RuneSelf
	c.spaced = chinese
	afterFirst := c
	second := c.next()
	p = Pattern{form: relative, kind: kindOf(first)}
	letter := first

	switch {
	case p.kind != 0 && digitOf(second) != 0: // 炮二 C2
		p.file = digitOf(second)
	case p.kind != 0 && placeOf(second) != anyPlace: // 炮前 C+
		p.place = placeOf(second)
	case p.kind == xiangqi.Soldier && 'a' <= second|0x20 && second|0x20 <= 'e': // Pa
		p.place = place(second | 0x20 - 'a' + 1)
	case p.kind != 0 && chinese: // 帅进一
		c = afterFirst
	case placeOf(first) != anyPlace && kindOf(second) != 0, // 前炮 +C
		ordinalOf(first) != anyPlace && kindOf(second) == xiangqi.Soldier: // 二兵
		p.kind, p.place, letter = kindOf(second), max(placeOf(first), ordinalOf(first)), second
		// In ASCII, "1P7+1" and ".P7+1" are the end of a move number and a move.
		if chinese && digitOf(c.peek()) != 0 { // 前兵九
			p.file = digitOf(c.next())
		}
	case !p.scanWithoutPiece(first, second):
		return Pattern{}, "", false
	}

	p.direction = directionOf(c.next())
	last := c.next()
	p.number = digitOf(last)
	switch {
	case p.direction == 0 || p.number == 0:
		return Pattern{}, "", false
	case last >= utf8.RuneSelf:
		p.accent = redAccent
	case chinese, 'a' <= letter && letter <= 'z':
		p.accent = blackAccent
	}
	return p, c.rest, true
}

// scanWithoutPiece reads two characters of which neither is a piece's name. On
// a keypad a digit stands for the piece (62, 6+, +6); elsewhere they are a
// soldier's place and file (前九, +7, 25). It keeps both readings.
func (p *Pattern) scanWithoutPiece(first, second rune) bool {
	keypad := func(r rune) xiangqi.Kind {
		if r < '1' || r > '7' {
			return 0
		}
		return xiangqi.Kind(r - '0')
	}
	if file := digitOf(second); file != 0 && first != '.' {
		p.soldierPlace, p.soldierFile = max(placeOf(first), ordinalOf(first)), file
	}
	switch {
	case keypad(first) != 0 && (digitOf(second) != 0 || placeOf(second) != anyPlace):
		p.kind, p.file, p.place = keypad(first), digitOf(second), placeOf(second)
	case (first == '+' || first == '-') && keypad(second) != 0:
		p.kind, p.place = keypad(second), placeOf(first)
	}
	return p.kind != 0 || p.soldierPlace != anyPlace
}

// scanAbsolute reads the notations that name points: ICCS and algebraic.
func scanAbsolute(c cursor) (p Pattern, rest string, ok bool) {
	first := c.peek()
	if p, rest, ok := scanCoordinates(c); ok {
		return p, rest, true
	}
	p = Pattern{form: bareSoldier, kind: xiangqi.Soldier}
	if fileOf(first) == unstated || unicode.IsUpper(first) {
		p.form, p.kind = algebraic, kindOf(c.next())
	}
	if p.kind == 0 || first >= utf8.RuneSelf {
		return Pattern{}, "", false
	}
	p.from = c.point(false)
	afterOne := c
	c.skipJoint()
	if p.to = c.point(false); !p.to.whole() {
		p.from, p.to, c = point{unstated, unstated}, p.from, afterOne
	}
	return p, c.rest, p.to.whole()
}

func scanCoordinates(c cursor) (p Pattern, rest string, ok bool) {
	first := c.peek()
	p = Pattern{form: coordinates, from: c.point(true)}
	c.skipJoint()
	if unicode.IsUpper(first) && unicode.IsLower(c.peek()) && kindOf(first) != 0 {
		p.form, p.kind = capitalised, kindOf(first)
	}
	p.to = c.point(true)
	return p, c.rest, p.from.whole() && p.to.whole()
}

func fileOf(r rune) int8 {
	if r |= 0x20; 'a' <= r && r <= 'i' {
		return int8(r - 'a')
	}
	return unstated
}

// point consumes a file and a rank, as far as they are there.
func (c *cursor) point(eitherCase bool) point {
	p := point{unstated, unstated}
	if r := c.peek(); fileOf(r) != unstated && (eitherCase || unicode.IsLower(r)) {
		p.file = fileOf(c.next())
	}
	if r := c.peek(); '0' <= r && r <= '9' {
		p.rank = int8(c.next() - '0')
		if p.rank == 1 && c.peek() == '0' {
			c.next()
			p.rank = 10
		}
	}
	return p
}

func (p point) whole() bool { return p.file != unstated && p.rank != unstated }

// skipJoint consumes what may stand between an origin and a destination.
func (c *cursor) skipJoint() {
	switch c.peek() {
	case '-', 'x', 'X', ':':
		c.next()
	}
}
