package notation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// A Style is a way to write moves.
type Style uint8

// The styles.
const (
	Chinese     Style = iota // 炮二平五 马８进７
	Traditional              // 炮二平五 馬８進７
	WXF                      // C2.5 H8+7
	ICCS                     // h2e2 h9g7
)

var styleNames = [...]string{"chinese", "traditional", "wxf", "iccs"}

// String returns the style's name in lower case.
func (s Style) String() string {
	if int(s) >= len(styleNames) {
		return fmt.Sprintf("Style(%d)", s)
	}
	return styleNames[s]
}

// MarshalText implements [encoding.TextMarshaler].
func (s Style) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText accepts a style's name in either case.
func (s *Style) UnmarshalText(text []byte) error {
	i := slices.Index(styleNames[:], strings.ToLower(string(text)))
	if i < 0 {
		return msg.Errorf("unknown notation %q: want chinese, traditional, wxf or iccs", text)
	}
	*s = Style(i)
	return nil
}

// A script holds the characters of a style that names moves from the mover's
// side. Each list is in the order of the values that index it, from 1.
type script struct {
	pieces, digits     [2][]rune // by side
	places, directions []rune
}

var (
	chineseDigits = [2][]rune{[]rune("一二三四五六七八九"), []rune("１２３４５６７８９")}

	scripts = [...]script{
		Chinese: {
			pieces: [2][]rune{[]rune("帅仕相马车炮兵"), []rune("将士象马车炮卒")},
			digits: chineseDigits, places: []rune("一二三四五前中后"), directions: []rune("进平退"),
		},
		Traditional: {
			pieces: [2][]rune{[]rune("帥仕相馬車炮兵"), []rune("將士象馬車炮卒")},
			digits: chineseDigits, places: []rune("一二三四五前中後"), directions: []rune("進平退"),
		},
		WXF: {
			pieces: [2][]rune{[]rune("KAEHRCP"), []rune("KAEHRCP")},
			digits: [2][]rune{[]rune("123456789"), []rune("123456789")},
			places: []rune("abcde+.-"), directions: []rune("+.-"),
		},
	}
)

// Format returns m, about to be played in pos, in the given style.
//
// The move need not be legal, and is written for the side that owns the piece.
// A move that the style has no words for, such as one from an empty point or a
// chariot's along a diagonal, comes out in ICCS.
func Format(pos xiangqi.Position, m xiangqi.Move, style Style) string {
	if int(style) >= len(scripts) {
		return m.String()
	}
	board := pos.Placement()
	p, ok := describe(&board, m)
	if !ok {
		return m.String()
	}
	s, side := &scripts[style], board[m.From].Side()
	piece := s.pieces[side][p.kind-1]
	text := [4]rune{piece, 0, s.directions[p.direction-1], s.digits[side][p.number-1]}
	switch {
	case p.place == anyPlace:
		text[1] = s.digits[side][p.file-1]
	case style == WXF:
		text[1] = s.places[p.place-1]
	default:
		text[0], text[1] = s.places[p.place-1], piece
	}
	return string(text[:])
}

// describe returns the standard description of m, if it has one.
func describe(board *xiangqi.Placement, m xiangqi.Move) (Pattern, bool) {
	if m.From >= xiangqi.NumSquares || m.To >= xiangqi.NumSquares || board[m.From] == xiangqi.NoPiece {
		return Pattern{}, false
	}
	piece := board[m.From]
	side := piece.Side()
	p := Pattern{form: relative, kind: piece.Kind(), direction: sideways, number: ownFile(side, m.To)}
	if gain := ownRank(side, m.To) - ownRank(side, m.From); gain != 0 {
		p.direction = forward
		if gain < 0 {
			p.direction, gain = backward, -gain
		}
		if movesStraight(p.kind) {
			p.number = gain
		}
	}
	if p.target(side, m.From) != m.To || m.From == m.To {
		return Pattern{}, false
	}

	var buf [xiangqi.NumRanks]xiangqi.Square
	file := ownFile(side, m.From)
	if like := appendFile(buf[:0], board, piece, file); len(like) == 1 || directionDecides(piece, like) {
		p.file = file
		return p, true
	}
	series := appendSeries(buf[:0], board, piece)
	switch i, n := slices.Index(series, m.From), len(series); {
	case n > int(lastOrdinal), n > 3 && p.kind != xiangqi.Soldier:
		return Pattern{}, false
	case n > 3:
		p.place = place(i + 1)
	case i == 0:
		p.place = front
	case i == n-1:
		p.place = rear
	default:
		p.place = middle
	}
	return p, true
}

// directionDecides reports whether two like pieces on one file can never move
// the same way, as holds for advisors and elephants on their proper points.
func directionDecides(piece xiangqi.Piece, on []xiangqi.Square) bool {
	return (piece.Kind() == xiangqi.Advisor || piece.Kind() == xiangqi.Elephant) &&
		len(on) == 2 && piece.CanStand(on[0]) && piece.CanStand(on[1])
}
