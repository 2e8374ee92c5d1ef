package notation

import "github.com/crescent/crescent/xiangqi"

// Vietnamese notation has WXF's four parts, with other letters and signs: P2-5
// is C2.5. Some texts, such as P5.4, are a move in both, but not the same one.

// scanVietnamese reads a piece, its file or place, a direction and a number.
func scanVietnamese(c cursor) (p Pattern, rest string, ok bool) {
	p.form = vietnamese
	switch c.next() {
	case 'T':
		if p.vietnameseKind = xiangqi.Elephant; c.peek()|0x20 == 'g' {
			c.next()
			p.vietnameseKind = xiangqi.General
		}
	case 'S':
		p.vietnameseKind = xiangqi.Advisor
	case 'M':
		p.vietnameseKind = xiangqi.Horse
	case 'X':
		p.vietnameseKind = xiangqi.Chariot
	case 'P':
		p.vietnameseKind = xiangqi.Cannon
	case 'B':
		p.vietnameseKind = xiangqi.Soldier
	default:
		return Pattern{}, "", false
	}
	switch r := c.next(); r {
	case 't': // trước
		p.place = front
	case 'g': // giữa
		p.place = middle
	case 's': // sau
		p.place = rear
	default:
		p.file = digitOf(r)
	}
	switch c.next() {
	case '.':
		p.vietnameseDirection = forward
	case '-':
		p.vietnameseDirection = sideways
	case '/':
		p.vietnameseDirection = backward
	}
	p.number = digitOf(c.next())
	if p.file == 0 && p.place == anyPlace || p.vietnameseDirection == 0 || p.number == 0 {
		return Pattern{}, "", false
	}
	return p, c.rest, true
}

// inVietnamese returns the pattern's Vietnamese reading, which may match nothing.
func (p Pattern) inVietnamese() Pattern {
	return Pattern{
		form: relative, kind: p.vietnameseKind, direction: p.vietnameseDirection,
		place: p.place, file: p.file, number: p.number,
	}
}
