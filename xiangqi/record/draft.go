package record

import (
	"strings"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// A draft is a game as its file has it, before any move meets a position.
// Every format is parsed into one.
type draft struct {
	tags  []draftTag
	index map[string]int // of tags, by name
	main  draftLine
	// start is the set-up of a format that has no FEN. Like a FEN without a
	// second field, it leaves open who moves first.
	start      *xiangqi.Position
	blackFirst bool   // the file hints that Black begins
	fromZero   bool   // ranks are known to count from 0
	result     Result // as given after the moves

	nodes    int    // moves and variations so far
	fault    *Error // of the structure; the first one found
	warnings []*Error
	origin
}

// An origin says where and how a game is stored, so that a [File] can replace it.
type origin struct {
	format   format
	encoding Encoding // Auto if the file has been ASCII so far
	from, to mark
	size     int64
}

type draftTag struct {
	Tag
	line int
}

type draftLine struct {
	comment []byte
	moves   []draftMove
	// mayOpenWithBlank says that it starts like "1. -- H8+7", where if Black is to move the dash is no pass.
	mayOpenWithBlank bool
}

// A draftMove with the zero pattern is a word that should have been a move.
type draftMove struct {
	text    string
	line    int
	pattern notation.Pattern
	notes   *notes // nil for most moves
}

type notes struct {
	comment    []byte
	marks      []Mark
	variations []*draftLine
}

// moveAt returns the draft of a move that a file gives as two points.
func moveAt(m xiangqi.Move, line int) draftMove {
	text := m.String()
	pattern, _ := notation.Scan(text)
	return draftMove{text: text, line: line, pattern: pattern}
}

func (m *draftMove) annotate() *notes {
	if m.notes == nil {
		m.notes = new(notes)
	}
	return m.notes
}

// last returns the line's latest move, or nil.
func (l *draftLine) last() *draftMove {
	if len(l.moves) == 0 {
		return nil
	}
	return &l.moves[len(l.moves)-1]
}

// commentAfter adds a paragraph to the comment that follows n moves.
func (l *draftLine) commentAfter(n int, text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	comment := &l.comment
	if n > 0 {
		comment = &l.moves[n-1].annotate().comment
	}
	if len(*comment) > 0 {
		*comment = append(*comment, '\n')
	}
	*comment = append(*comment, text...)
}

// setTag keeps a tag. Of two with one name the later stands, unless it is empty.
func (d *draft) setTag(name, value string, line int) {
	if isReserved(name) {
		name = strings.ToLower(name)
	}
	// The copies let go of the window that the text was cut from.
	tag := draftTag{Tag{strings.Clone(name), strings.Clone(value)}, line}
	if i, ok := d.index[name]; ok {
		if value != "" {
			d.tags[i] = tag
		}
		return
	}
	if d.index == nil {
		d.index = make(map[string]int)
	}
	d.index[tag.Name] = len(d.tags)
	d.tags = append(d.tags, tag)
}

func (d *draft) tag(name string) (draftTag, bool) {
	if isReserved(name) {
		name = strings.ToLower(name)
	}
	if i, ok := d.index[name]; ok {
		return d.tags[i], true
	}
	return draftTag{}, false
}

func (d *draft) fail(line int, err error) {
	if d.fault == nil {
		d.fault = &Error{Line: line, Err: err}
	}
}

// grow counts n moves or variations, and fails the draft if that is too many.
func (d *draft) grow(n, line int) bool {
	if d.nodes += n; d.nodes > maxNodes {
		d.fail(line, errTooMany)
	}
	return d.nodes <= maxNodes
}

func (d *draft) warn(line int, err error) {
	d.warnings = append(d.warnings, &Error{Line: line, Err: err})
}

// setupOrder lists a side's pieces as XQF and DhtmlXQ do, Red's then Black's.
var setupOrder = [16]xiangqi.Kind{
	xiangqi.Chariot, xiangqi.Horse, xiangqi.Elephant, xiangqi.Advisor, xiangqi.General,
	xiangqi.Advisor, xiangqi.Elephant, xiangqi.Horse, xiangqi.Chariot, xiangqi.Cannon, xiangqi.Cannon,
	xiangqi.Soldier, xiangqi.Soldier, xiangqi.Soldier, xiangqi.Soldier, xiangqi.Soldier,
}

// setUp takes the start from each piece's point, which is off the board for a
// piece that is absent.
func (d *draft) setUp(points *[32]xiangqi.Square, line int) {
	var board xiangqi.Placement
	for i, sq := range points {
		if sq >= xiangqi.NumSquares {
			continue
		}
		if board[sq] != xiangqi.NoPiece {
			d.fail(line, corruptf("the set-up has two pieces on %v", sq))
		}
		board[sq] = xiangqi.NewPiece(xiangqi.Side(i/16), setupOrder[i%16])
	}
	start := xiangqi.NewPosition(board, xiangqi.Red)
	d.start = &start
}
