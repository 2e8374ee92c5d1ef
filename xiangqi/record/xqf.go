package record

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// XQF is the binary format of XQStudio: a header, then the tree of moves in
// depth-first order. From version 11 on it is scrambled with keys in the header.
const (
	xqfHeaderSize = 1024

	xqfPlain   = 10 // the last version that is not scrambled
	xqfRotated = 12 // the first version that rotates the list of pieces
	xqfNewest  = 31 // a byte above this is text, not a version

	// Offsets in the header.
	xqfPiecesAt = 16
	xqfTurnAt   = 50
	xqfResultAt = 51
	xqfKindAt   = 64

	// What a node adds to the points of its move.
	xqfFromBias, xqfToBias = 24, 32
)

// xqfTexts are the header's strings, each a length byte and then text.
var xqfTexts = [...]struct {
	tag          string
	offset, size int
}{
	{"Title", 80, 64}, {"Event", 208, 64}, {"Date", 272, 16}, {"Site", 288, 16},
	{"Red", 304, 16}, {"Black", 320, 16}, {"TimeControl", 336, 64},
	{"RedTime", 400, 16}, {"BlackTime", 416, 16}, {"Annotator", 464, 16}, {"Author", 480, 16},
}

func isXQF(head []byte) bool {
	return len(head) > 2 && string(head[:2]) == "XQ" && head[2] <= xqfNewest && bytes.IndexByte(head, 0) >= 0
}

func openXQF(r io.Reader, o ReadOptions) (parser, error) {
	data, err := io.ReadAll(io.LimitReader(r, o.gameLimit()+1))
	switch {
	case err != nil:
		return nil, err
	case int64(len(data)) > o.gameLimit():
		return nil, errTooLong("one game", o.gameLimit())
	case len(data) < xqfHeaderSize:
		return nil, corruptf("the XQF header ends after %d of its %d bytes", len(data), xqfHeaderSize)
	}
	first := parseXQF(data, o.Encoding)
	stored, segments := first.origin, first.takeSupplement()
	return func() (d *draft, err error) {
		if d, first = first, nil; d != nil {
			return d, nil
		}
		if d, err = segments(); err == nil {
			d.origin = stored
		}
		return d, err
	}, nil
}

// takeSupplement moves the supplement's tags out of the opening comment, and
// returns the parser of the segments after them.
func (d *draft) takeSupplement() parser {
	comment := "\n" + string(d.main.comment)
	i := strings.Index(comment, "\n["+supplementTag+` "`)
	if i < 0 {
		return parseText("")
	}
	next := parseText(comment[i:])
	extra, err := next()
	if err != nil {
		return parseText("")
	}
	if tag, _ := extra.tag(supplementTag); tag.Value != supplementVersion {
		d.fail(0, errVersion(supplementTag, tag.Value))
	}
	d.main.comment = []byte(strings.TrimSpace(comment[:i]))
	d.setTag("Game", "", 0) // so that no tag is taken for one of Western chess
	for _, tag := range extra.tags {
		d.setTag(tag.Name, tag.Value, 0)
	}
	return next
}

// An xqfFile is the part of a file that is still to be read, with its keys.
type xqfFile struct {
	body            []byte
	version         byte
	piece, from, to byte
	comment         uint32
}

// An xqfNode is a move, and says which parts of the tree follow it.
type xqfNode struct {
	move                  xiangqi.Move
	comment               []byte
	continues, alternates bool
}

// parseXQF overwrites data, which is at least a header.
func parseXQF(data []byte, e Encoding) *draft {
	header := data[:xqfHeaderSize]
	f := xqfFile{body: data[xqfHeaderSize:], version: header[2]}
	if f.version > xqfPlain {
		f.unscramble(header)
	}
	d := &draft{fromZero: true, blackFirst: header[xqfTurnAt] == 1}
	if header[xqfResultAt] <= byte(Draw) {
		d.result = Result(header[xqfResultAt])
	}
	var points [32]xiangqi.Square
	for i, b := range header[xqfPiecesAt:][:len(points)] {
		if f.version >= xqfRotated {
			i = (i + int(f.piece) + 1) % len(points)
		}
		points[i] = xqfSquare(b - f.piece)
	}
	d.setUp(&points, 0)

	var values [len(xqfTexts)][]byte
	for i, t := range xqfTexts {
		values[i] = header[t.offset+1:][:min(int(header[t.offset]), t.size-1)]
	}
	if e == Auto {
		e = xqfEncoding(f.appendComments(bytes.Join(values[:], []byte(" "))))
	}
	d.origin = origin{format: formatXQF, encoding: e}
	text := func(raw []byte) string {
		raw, _, _ = bytes.Cut(raw, []byte{0})
		return string(e.decode(unixLines(raw)))
	}
	for i, t := range xqfTexts {
		// A field's end may cut a character in half.
		if value := strings.TrimSpace(strings.TrimRight(text(values[i]), "\ufffd")); value != "" {
			d.setTag(t.tag, value, 0)
		}
	}
	if len(f.body) > 0 {
		f.readTree(d, text)
	}
	return d
}

// xqfEncoding judges by a sample of the text. The format says GBK, but the
// program wrote whatever its Windows used.
func xqfEncoding(sample []byte) Encoding {
	for line := range bytes.Lines(sample) {
		if e := declaredBy(line); e != Auto {
			return e
		}
	}
	if !slices.ContainsFunc(sample, notASCII) {
		return GBK
	}
	return (&detector{last: GBK}).detect(sample)
}

// unscramble derives the keys and restores the body in place.
func (f *xqfFile) unscramble(header []byte) {
	mask, or, seed := header[3], header[8:12], header[12:16]
	mix := func(x byte) byte { return 54*x*x + 221 }
	f.piece = mix(seed[1]) * seed[1]
	f.from = mix(seed[2]) * f.piece
	f.to = mix(seed[3]) * f.from
	f.comment = uint32(binary.BigEndian.Uint16(seed))%32000 + 767
	const pad = "[(C) Copyright Mr. Dong Shiwei.]"
	for i := range f.body {
		f.body[i] -= pad[i%len(pad)] & (or[i%4] | seed[i%4]&mask)
	}
}

func xqfSquare(b byte) xiangqi.Square { return xiangqi.SquareAt(int(b/10), int(b%10)) }

var errXQFShort = corruptf("the XQF file ends in the middle of its moves")

func (f *xqfFile) node() (n xqfNode, err error) {
	if len(f.body) < 4 {
		return n, errXQFShort
	}
	n.move = xiangqi.Move{From: xqfSquare(f.body[0] - xqfFromBias - f.from), To: xqfSquare(f.body[1] - xqfToBias - f.to)}
	flags := f.body[2]
	f.body = f.body[4:]
	if f.version <= xqfPlain {
		n.continues, n.alternates = flags&0xf0 != 0, flags&0x0f != 0
	} else if n.continues, n.alternates = flags&0x80 != 0, flags&0x40 != 0; flags&0x20 == 0 {
		return n, nil
	}
	if len(f.body) < 4 {
		return n, errXQFShort
	}
	size := binary.LittleEndian.Uint32(f.body) - f.comment
	if f.body = f.body[4:]; uint64(size) > uint64(len(f.body)) {
		return n, errXQFShort
	}
	n.comment, f.body = f.body[:size], f.body[size:]
	return n, nil
}

// appendComments appends a sample of the comments, and consumes nothing.
func (f xqfFile) appendComments(dst []byte) []byte {
	for pending := 1; pending > 0 && len(dst) < blockSize; pending-- {
		n, err := f.node()
		if err != nil {
			break
		}
		if len(n.comment) > 0 {
			dst = append(append(dst, ' '), n.comment[:min(len(n.comment), blockSize)]...)
		}
		if n.continues {
			pending++
		}
		if n.alternates {
			pending++
		}
	}
	return dst
}

func (f *xqfFile) readTree(d *draft, text func([]byte) string) {
	// A fork is a move whose alternative is still to come.
	type fork struct {
		notes *notes
		depth int // of its variations
	}
	var forks []fork
	var sibling *fork // where the line in hand hangs, until its first move is read
	line, depth := &d.main, 0
	for root := true; ; root = false {
		n, err := f.node()
		if err != nil && depth > 0 {
			d.warn(0, msg.Errorf("%w; the last variations are missing", err))
			return
		}
		if err != nil {
			d.fail(0, err)
			return
		}
		if !d.grow(1, 0) {
			return
		}
		if !root { // the first node only carries the opening comment
			line.moves = append(line.moves, moveAt(n.move, 0))
			if sibling != nil {
				sibling.notes.variations = append(sibling.notes.variations, line)
			}
			if n.alternates && sibling != nil {
				forks = append(forks, *sibling)
			} else if n.alternates {
				forks = append(forks, fork{line.last().annotate(), depth + 1})
			}
			sibling = nil
		}
		if len(n.comment) > 0 {
			line.commentAfter(len(line.moves), text(n.comment))
		}
		// Some programs save a bare position with a root that promises a move.
		if n.continues && (!root || len(f.body) > 0) {
			continue
		}
		if len(forks) == 0 {
			return
		}
		next := forks[len(forks)-1]
		if next.depth > maxDepth {
			d.fail(0, errTooDeep)
			return
		}
		forks, sibling, line, depth = forks[:len(forks)-1], &next, new(draftLine), next.depth
	}
}
