package record

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// What XQF has no place for ends the opening comment, as PGN that begins with
// this tag: the other tags, then the later segments of a casual game.
const (
	supplementTag     = "CrescentSupplement"
	supplementVersion = "1"
)

// WriteXQF writes one game to w in version 10 of XQStudio's format. It refuses
// what [Write] refuses, and ignores the option Notation.
//
// Marks, and a comment before a variation's first move, become part of the
// nearest move's comment. All else reads back the same: a tag that the header
// cannot hold whole, and a casual game from its first break on, stand as PGN in
// the opening comment, where other programs show them as text.
func WriteXQF(w io.Writer, g *Game, opts *WriteOptions) error {
	var e Encoding
	if opts != nil {
		e = opts.Encoding
	}
	data, err := formatXQFGame(g, e)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

func formatXQFGame(g *Game, e Encoding) ([]byte, error) {
	if err := e.checkWritable(); err != nil {
		return nil, err
	}
	tags, parts, err := split(g.withReply().withCommands())
	if err != nil {
		return nil, err
	}
	if err := new(printer).segment(nil, parts[0]); err != nil { // which checks the variations
		return nil, err
	}
	w := xqfWriter{escaper: escaper{encoding: cmp.Or(e, GBK)}}
	if w.game(tags, parts); w.needed {
		w.active = true
		w.game(tags, parts)
	}
	if parseXQF(slices.Clone(w.out), Auto).encoding != w.encoding {
		w.declare = true
		w.game(tags, parts)
	}
	return w.out, w.err
}

type xqfWriter struct {
	out     []byte
	err     error
	declare bool // the text alone does not show its encoding
	escaper
}

func (w *xqfWriter) game(tags Tags, parts []part) {
	main := parts[0]
	w.out = make([]byte, xqfHeaderSize)
	copy(w.out, []byte{'X', 'Q', xqfPlain})
	w.out[xqfResultAt] = byte(parts[len(parts)-1].result)

	extra := printer{style: notation.ICCS, escaper: w.escaper}
	if w.declare { // in UTF-8 the Chinese word is evidence enough
		extra.tag(encodingTag, cmp.Or(encodingSamples[w.encoding], encodingSamples[GBK]))
	}
	for _, tag := range tags {
		if !w.tag(tag) {
			extra.tag(tag.Name, tag.Value)
		}
	}
	if !w.setUp(main.start) {
		extra.tag("FEN", main.start.FEN())
	}
	if w.active {
		extra.tag(escapesTag, escapesVersion)
	}
	comment := w.escape(main.line.Comment)
	if len(extra.out) > 0 || len(parts) > 1 {
		extra.out = append(extra.out, "*\n\n"...)
		w.err = cmp.Or(w.err, extra.segments(tags, parts[1:]))
		w.needed = w.needed || extra.needed
		comment = paragraphs(comment, "["+supplementTag+` "`+supplementVersion+"\"]\n"+strings.TrimSpace(string(extra.out)))
	}
	w.node(xiangqi.Move{}, len(main.line.Plies) > 0, false, comment)
	w.out[xqfHeaderSize+3] = 0xff // marks the root
	w.alternatives([]Line{{Plies: main.line.Plies}})
}

// tag puts as much of a tag as fits into the header, and reports whether that is all of it.
func (w *xqfWriter) tag(tag Tag) bool {
	i := xqfTextOf(tag.Name)
	if i < 0 {
		return false
	}
	t := xqfTexts[i]
	text := w.xqfText(tag, t.size-1)
	raw, _ := w.encoding.encode([]byte(text)) // it has only what can be encoded
	w.out[t.offset] = byte(copy(w.out[t.offset+1:t.offset+t.size], raw))
	return text == tag.Value && text != "" && text == strings.TrimSpace(strings.Trim(text, "\ufffd")) &&
		!strings.Contains(text, "\u00a0") && (!w.active || !strings.Contains(text, "&#"))
}

// xqfTextOf returns the index of a tag in xqfTexts, or -1.
func xqfTextOf(name string) int {
	for i, t := range xqfTexts {
		if t.tag == name {
			return i
		}
	}
	return -1
}

// setUp writes the start, and reports whether the header holds all of it.
func (w *xqfWriter) setUp(start xiangqi.Position) bool {
	const absent, middlegame = 0xff, 2
	if start != xiangqi.Start() {
		w.out[xqfKindAt] = middlegame // for a lower kind, readers ignore the pieces
	}
	if start.Turn() == xiangqi.Black {
		w.out[xqfTurnAt] = 1
	}
	board := start.Placement()
	for slot := range 2 * len(setupOrder) {
		side := xiangqi.Side(slot / len(setupOrder))
		piece := xiangqi.NewPiece(side, setupOrder[slot%len(setupOrder)])
		w.out[xqfPiecesAt+slot] = absent
		for point := range byte(xiangqi.NumSquares) {
			if side == xiangqi.Red { // each side lists its pieces from its own right
				point = xiangqi.NumSquares - 1 - point
			}
			if sq := xqfSquare(point); board[sq] == piece {
				w.out[xqfPiecesAt+slot], board[sq] = point, xiangqi.NoPiece
				break
			}
		}
	}
	return board == xiangqi.Placement{} && start == xiangqi.NewPosition(start.Placement(), start.Turn())
}

// alternatives writes lines that begin in one position. After each move comes
// all that follows from it, and then its next alternative.
func (w *xqfWriter) alternatives(lines []Line) {
	lines = appendSiblings(nil, lines)
	for k, line := range lines {
		for i, ply := range line.Plies {
			alternates, comment := slices.ContainsFunc(ply.Variations, hasMoves), xqfComment(ply)
			if i == 0 {
				alternates, comment = k+1 < len(lines), paragraphs(line.Comment, comment)
			}
			w.node(ply.Move, i+1 < len(line.Plies), alternates, w.escape(comment))
		}
		for _, ply := range slices.Backward(line.Plies[1:]) {
			w.alternatives(ply.Variations)
		}
	}
}

func hasMoves(l Line) bool { return len(l.Plies) > 0 }

// appendSiblings appends the lines that have moves, each with the variations of its first.
func appendSiblings(dst, lines []Line) []Line {
	for _, line := range lines {
		if hasMoves(line) {
			dst = appendSiblings(append(dst, line), line.Plies[0].Variations)
		}
	}
	return dst
}

// xqfComment returns the ply's marks, its comment, and its variations that are only words.
func xqfComment(ply Ply) string {
	marks := make([]string, len(ply.Marks))
	for i, m := range ply.Marks {
		marks[i] = m.text()
	}
	texts := []string{strings.Join(marks, " "), ply.Comment}
	for _, v := range ply.Variations {
		if !hasMoves(v) {
			texts = append(texts, v.Comment)
		}
	}
	return strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n")
}

func (w *xqfWriter) escape(comment string) string {
	var text []byte
	for i, r := range comment {
		edge := i == 0 || i+utf8.RuneLen(r) == len(comment)
		text = w.appendRune(text, r, edge && unicode.IsSpace(r) || r == 0 || r == '\r' ||
			w.looksEscaped(comment[i:]) || strings.HasPrefix(comment[i:], "["+supplementTag))
	}
	return string(text)
}

func (w *xqfWriter) node(m xiangqi.Move, continues, alternates bool, comment string) {
	var flags byte
	if continues {
		flags |= 0xf0
	}
	if alternates {
		flags |= 0x0f
	}
	text, err := w.encoding.encode(bytes.ReplaceAll([]byte(comment), []byte("\n"), []byte("\r\n")))
	if err != nil {
		w.err = errTagName(w.encoding)
	}
	w.out = append(w.out, xqfPoint(m.From)+xqfFromBias, xqfPoint(m.To)+xqfToBias, flags, 0)
	w.out = append(binary.LittleEndian.AppendUint32(w.out, uint32(len(text))), text...)
}

func xqfPoint(sq xiangqi.Square) byte { return byte(sq.File()*10 + sq.Rank()) }
