package xiangqi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/crescent/crescent/internal/msg"
)

// ParseFEN reads a position in Forsyth-Edwards notation. It accepts H and E for
// horse and elephant, "r" for Red, a move number of 0, the empty brackets that
// pychess and XBoard put after the board, and the lack of the dashes or of any
// fields after the board. It checks the syntax only; see [Position.Validate].
// Its errors wrap [ErrSyntax].
func ParseFEN(s string) (Position, error) {
	var fields []string
	for field := range strings.FieldsSeq(s) {
		if len(fields) == 6 {
			return Position{}, badFEN("%.20q follows the sixth field", field)
		}
		fields = append(fields, field)
	}
	if len(fields) == 0 {
		return Position{}, badFEN("it is empty")
	}
	var p Position
	if err := p.parseBoard(strings.TrimSuffix(strings.TrimSuffix(fields[0], "[]"), "[-]")); err != nil {
		return Position{}, err
	}
	if len(fields) == 1 {
		return p, nil
	}
	switch strings.ToLower(fields[1]) {
	case "w", "r":
	case "b":
		p.setTurn(Black)
	default:
		return Position{}, badFEN("the side to move is %.20q, not w, r or b", fields[1])
	}
	if err := p.parseCounters(fields[2:]); err != nil {
		return Position{}, err
	}
	return p, nil
}

func badFEN(format string, args ...any) error {
	return msg.Errorf("%w FEN: %s", ErrSyntax, msg.Textf(format, args...))
}

func (p *Position) parseBoard(s string) error {
	if n := strings.Count(s, "/") + 1; n != NumRanks {
		return badFEN("want %d ranks, not %d", NumRanks, n)
	}
	rank := NumRanks
	for row := range strings.SplitSeq(s, "/") {
		rank--
		file := 0
		for _, c := range row {
			if c >= '1' && c <= '9' {
				file += int(c - '0')
				continue
			}
			piece := pieceOfLetter(byte(c))
			if c >= utf8.RuneSelf || piece == NoPiece {
				return badFEN("%q on rank %d is not a piece", c, rank)
			}
			if sq := SquareAt(file, rank); sq.valid() {
				p.put(sq, piece)
			}
			file++
		}
		if file != NumFiles {
			return badFEN("want %d points on rank %d, not %d", NumFiles, rank, file)
		}
	}
	return nil
}

// parseCounters reads the fields after the side to move.
func (p *Position) parseCounters(fields []string) error {
	// The dashes are left over from Western chess and say nothing.
	fields = slices.DeleteFunc(fields, func(f string) bool { return f == "-" })
	for i, field := range fields {
		n, err := strconv.ParseUint(field, 10, 31)
		switch {
		case err != nil:
			return badFEN("%.20q is neither a dash nor a count of moves", field)
		case i == 0:
			p.clock = uint16(min(n, maxClock))
		case i == 1:
			p.rounds = uint32(max(n, 1) - 1)
		default:
			return badFEN("%.20q follows the move number", field)
		}
	}
	return nil
}

// FEN returns the position in the form that engines expect: six fields, N and B
// for horse and elephant, and w or b.
func (p Position) FEN() string {
	b := make([]byte, 0, 128)
	for rank := NumRanks - 1; rank >= 0; rank-- {
		for file := range NumFiles {
			switch piece := p.board[SquareAt(file, rank)]; {
			case piece != NoPiece:
				b = append(b, pieceLetters[piece])
			case file > 0 && b[len(b)-1] <= '9':
				b[len(b)-1]++
			default:
				b = append(b, '1')
			}
		}
		if rank > 0 {
			b = append(b, '/')
		}
	}
	return string(fmt.Appendf(b, " %c - - %d %d", "wb"[p.turn], p.clock, p.MoveNumber()))
}

// MarshalText returns the FEN.
func (p Position) MarshalText() ([]byte, error) { return []byte(p.FEN()), nil }

// UnmarshalText accepts what [ParseFEN] does.
func (p *Position) UnmarshalText(text []byte) (err error) {
	*p, err = ParseFEN(string(text))
	return err
}
