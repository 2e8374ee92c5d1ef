package notation

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// A Pattern is a written move before it is held against a position. It is a
// small comparable value, and the zero Pattern matches no move.
type Pattern struct {
	form   form
	kind   xiangqi.Kind
	accent accent

	// The relative form. Files count from 1 at the mover's right; 0 is any.
	place     place
	file      int8
	direction direction
	number    int8
	// Without a letter, the first two characters may also be the place and the
	// file of a soldier.
	soldierPlace place
	soldierFile  int8
	// What the same text means in Vietnamese, if anything.
	vietnameseKind      xiangqi.Kind
	vietnameseDirection direction

	// The other forms. Ranks are as written.
	from, to point
}

type form uint8

const (
	relative    form = iota + 1 // Chinese and WXF
	coordinates                 // h2e2
	algebraic                   // Che2
	bareSoldier                 // c4, cxd5
	capitalised                 // C3c4: algebraic, or else coordinates
	vietnamese                  // M8.7, which is no move in WXF
)

// An accent is the side whose habit a spelling follows.
type accent uint8

const (
	neutral accent = iota
	redAccent
	blackAccent
)

// A place picks one of several like pieces on a file. The values up to
// lastOrdinal count from the front.
type place uint8

const (
	anyPlace    place = 0
	lastOrdinal place = 5
	front       place = 6
	middle      place = 7
	rear        place = 8
)

type direction uint8

const (
	forward direction = iota + 1
	sideways
	backward
)

// A point is a file from 0 and a written rank. Either may be unstated.
type point struct{ file, rank int8 }

const unstated = -1

// Side returns the side that the spelling suggests: in Chinese, Red writes
// Chinese numerals and Black digits, and in WXF Black may write lower case.
// People stray from both habits, so matching takes no notice of it.
func (p Pattern) Side() (side xiangqi.Side, ok bool) {
	if p.accent == blackAccent {
		return xiangqi.Black, true
	}
	return xiangqi.Red, p.accent == redAccent
}

// AppendMatches appends the legal moves of pos that fit the pattern. None
// means that the move is illegal, and several that it is ambiguous.
func (p Pattern) AppendMatches(dst []xiangqi.Move, pos xiangqi.Position, opts *ParseOptions) []xiangqi.Move {
	n := len(dst)
	all := p.appendCandidates(dst, &pos, opts)
	dst = all[:n]
	for _, m := range all[n:] {
		if pos.IsLegal(m) && !slices.Contains(dst[n:], m) {
			dst = append(dst, m)
		}
	}
	switch {
	case p.form == capitalised && len(dst) == n:
		p.form = coordinates
		return p.AppendMatches(dst, pos, opts)
	case p.form == bareSoldier && len(dst) > n+1:
		// As in chess, a soldier that names no origin stays on its file.
		if i := slices.IndexFunc(dst[n:], func(m xiangqi.Move) bool { return m.From.File() == m.To.File() }); i >= 0 {
			dst = append(dst[:n], dst[n+i])
		}
	}
	return dst
}

// appendCandidates appends the moves that the pattern could mean, legal or not.
func (p Pattern) appendCandidates(dst []xiangqi.Move, pos *xiangqi.Position, opts *ParseOptions) []xiangqi.Move {
	board, side := pos.Placement(), pos.Turn()
	if opts != nil && opts.Vietnamese && (p.form == relative || p.form == vietnamese) {
		p = p.inVietnamese()
	}
	if p.form == vietnamese {
		return dst
	}
	if p.form != relative {
		return p.appendAbsolute(dst, &board, side, opts != nil && opts.RanksFromOne)
	}
	dst = p.appendRelative(dst, &board, side)
	if p.soldierPlace != anyPlace {
		p.kind, p.place, p.file = xiangqi.Soldier, p.soldierPlace, p.soldierFile
		dst = p.appendRelative(dst, &board, side)
	}
	return dst
}

func (p Pattern) appendAbsolute(dst []xiangqi.Move, board *xiangqi.Placement, side xiangqi.Side, fromOne bool) []xiangqi.Move {
	base := 0
	if fromOne || p.from.rank == xiangqi.NumRanks || p.to.rank == xiangqi.NumRanks {
		base = 1
	}
	to := xiangqi.SquareAt(int(p.to.file), int(p.to.rank)-base)
	if p.form == coordinates {
		return append(dst, xiangqi.Move{From: xiangqi.SquareAt(int(p.from.file), int(p.from.rank)-base), To: to})
	}
	piece := xiangqi.NewPiece(side, p.kind)
	for i, there := range board {
		from := xiangqi.Square(i)
		if there == piece && there != xiangqi.NoPiece &&
			(p.from.file == unstated || p.form == capitalised || int(p.from.file) == from.File()) &&
			(p.from.rank == unstated || int(p.from.rank)-base == from.Rank()) {
			dst = append(dst, xiangqi.Move{From: from, To: to})
		}
	}
	return dst
}

func (p Pattern) appendRelative(dst []xiangqi.Move, board *xiangqi.Placement, side xiangqi.Side) []xiangqi.Move {
	piece := xiangqi.NewPiece(side, p.kind)
	if piece == xiangqi.NoPiece {
		return dst
	}
	var buf [xiangqi.NumRanks]xiangqi.Square
	pick := func(group []xiangqi.Square) {
		for i, from := range group {
			if p.place.fits(i, len(group)) {
				dst = append(dst, xiangqi.Move{From: from, To: p.target(side, from)})
			}
		}
	}
	switch {
	case p.file != 0:
		pick(appendFile(buf[:0], board, piece, p.file))
	case p.place != anyPlace && p.place <= lastOrdinal:
		pick(appendSeries(buf[:0], board, piece))
	default:
		for file := int8(1); file <= xiangqi.NumFiles; file++ {
			pick(appendFile(buf[:0], board, piece, file))
		}
	}
	return dst
}

// fits reports whether the place can mean piece i of n, counted from the front.
func (p place) fits(i, n int) bool {
	switch p {
	case anyPlace:
		return true
	case front:
		return n > 1 && i == 0
	case middle:
		return i > 0 && i < n-1
	case rear:
		return n > 1 && i == n-1
	}
	return n > 1 && i == int(p)-1
}

// target returns where a relative pattern takes the piece on from. That is off
// the board if the piece has no such move.
func (p Pattern) target(side xiangqi.Side, from xiangqi.Square) xiangqi.Square {
	file, rank := ownFile(side, from), ownRank(side, from)
	gain := p.number
	switch {
	case movesStraight(p.kind) && p.direction == sideways:
		return ownSquare(side, p.number, rank)
	case !movesStraight(p.kind):
		across := max(p.number-file, file-p.number)
		switch {
		case p.direction == sideways:
			return xiangqi.NumSquares
		case p.kind == xiangqi.Horse && (across == 1 || across == 2):
			gain = 3 - across
		case p.kind == xiangqi.Elephant && across == 2, p.kind == xiangqi.Advisor && across == 1:
			gain = across
		default:
			return xiangqi.NumSquares
		}
		file = p.number
	}
	if p.direction == backward {
		gain = -gain
	}
	return ownSquare(side, file, rank+gain)
}

// movesStraight reports whether the number after "forward" or "backward" is a
// distance. For the other kinds it is a file.
func movesStraight(k xiangqi.Kind) bool {
	return k != xiangqi.Advisor && k != xiangqi.Elephant && k != xiangqi.Horse
}

// appendFile appends the points of one file that hold piece, from the front.
func appendFile(dst []xiangqi.Square, board *xiangqi.Placement, piece xiangqi.Piece, file int8) []xiangqi.Square {
	sq, step := int(ownSquare(piece.Side(), file, xiangqi.NumRanks-1)), -xiangqi.NumFiles
	if piece.Side() == xiangqi.Black {
		step = -step
	}
	for ; sq >= 0 && sq < xiangqi.NumSquares; sq += step {
		if board[sq] == piece {
			dst = append(dst, xiangqi.Square(sq))
		}
	}
	return dst
}

// appendSeries appends the points on which piece shares a file with its like:
// the right-hand file first, and each from the front.
func appendSeries(dst []xiangqi.Square, board *xiangqi.Placement, piece xiangqi.Piece) []xiangqi.Square {
	for file := int8(1); file <= xiangqi.NumFiles; file++ {
		if longer := appendFile(dst, board, piece, file); len(longer) > len(dst)+1 {
			dst = longer
		}
	}
	return dst
}

// ownFile counts from 1 at the side's right.
func ownFile(side xiangqi.Side, sq xiangqi.Square) int8 {
	if side == xiangqi.Red {
		return int8(xiangqi.NumFiles - sq.File())
	}
	return int8(sq.File() + 1)
}

// ownRank counts from 0 at the side's back rank.
func ownRank(side xiangqi.Side, sq xiangqi.Square) int8 {
	if side == xiangqi.Red {
		return int8(sq.Rank())
	}
	return int8(xiangqi.NumRanks - 1 - sq.Rank())
}

// ownSquare is the inverse of ownFile and ownRank.
func ownSquare(side xiangqi.Side, file, rank int8) xiangqi.Square {
	if side == xiangqi.Red {
		return xiangqi.SquareAt(xiangqi.NumFiles-int(file), int(rank))
	}
	return xiangqi.SquareAt(int(file)-1, xiangqi.NumRanks-1-int(rank))
}
