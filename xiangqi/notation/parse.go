package notation

import (
	"errors"
	"strings"
	"unicode"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// Every error of [Parse] is an [*Error] that wraps one of these.
var (
	// ErrMalformed means that the text is not a move in any notation.
	ErrMalformed = xiangqi.ErrSyntax
	// ErrIllegal means that no legal move fits the text.
	ErrIllegal = msg.New("illegal")
	// ErrAmbiguous means that several legal moves fit the text.
	ErrAmbiguous = msg.New("ambiguous")
)

// An Error says why a text is not one legal move.
type Error struct {
	Text    string
	Err     error          // ErrMalformed, ErrIllegal or ErrAmbiguous
	Matches []xiangqi.Move // the legal readings of an ambiguous move
	// Illegal is the nearest reading of an illegal move and the rule that it
	// breaks, or nil if the side to move has no piece that the text could mean.
	Illegal *xiangqi.IllegalMoveError
}

func (e *Error) Error() string { return msg.English(e) }

// Message returns the format and the operands of the error's text, so that it can be translated.
func (e *Error) Message() (key string, args []any) {
	text := msg.Textf("%v move %.40q", e.Err, e.Text)
	switch {
	case e.Illegal != nil:
		text = msg.Textf("%v: %v", text, e.Illegal.Rule)
	case len(e.Matches) > 0:
		text = msg.Textf("%v: it fits %v", text, msg.Join(e.Matches, " and "))
	case errors.Is(e.Err, ErrIllegal):
		text = msg.Textf("%v: the side to move has no such piece there", text)
	}
	return text.Message()
}

// Unwrap returns e.Err, and e.Illegal if there is one.
func (e *Error) Unwrap() []error {
	if e.Illegal != nil {
		return []error{e.Err, e.Illegal}
	}
	return []error{e.Err}
}

// ParseOptions adjust the reading of a move. Nil means the defaults.
type ParseOptions struct {
	// RanksFromOne says that coordinates and algebraic moves count ranks from 1
	// to 10, as pychess and Fairy-Stockfish do, and not from 0 to 9. A move that
	// names rank 10 is always read so.
	RanksFromOne bool
	// Vietnamese reads Vietnamese notation in place of WXF, in which P2-5 and B7.1
	// mean other moves. [Parse] needs it only for a text that could be either.
	Vietnamese bool
}

// Parse returns the legal move of pos that text describes. It accepts
//
//   - Chinese, simplified or traditional, with either side's characters and any
//     kind of digit: 炮二平五, 砲2平5, 前車進１, 三兵平五, 前兵九平八, 前九平八;
//   - WXF in either case: C2.5, c2=5, N8+7, C+-2, +C-2, Pb.5, and 62.5 on a keypad;
//   - Vietnamese: M8.7, X2/2, Tg5-4, Xt.1;
//   - ICCS: h2e2, H2-E2;
//   - algebraic: Che2, Rxb0, E0a2, cxc4, Ch2-e2.
//
// Characters may be full-width. Doubled pieces may be named by their file when
// only one of them can make the move. Surrounding space and trailing marks
// (+ # ! ?) are ignored.
func Parse(pos xiangqi.Position, text string, opts *ParseOptions) (xiangqi.Move, error) {
	text = strings.TrimSpace(text)
	p, n := Scan(text)
	if n == 0 || strings.TrimLeftFunc(text[n:], isMark) != "" {
		return xiangqi.Move{}, &Error{Text: text, Err: ErrMalformed}
	}
	var buf [8]xiangqi.Move
	if stated := opts != nil && opts.Vietnamese; p.form == vietnamese || p.form == relative && stated {
		// An X or an S may also be a slip in WXF.
		if p, opts = p.inVietnamese(), nil; !stated && len(p.AppendMatches(buf[:0], pos, nil)) == 0 {
			return xiangqi.Move{}, &Error{Text: text, Err: ErrMalformed}
		}
	}
	switch matches := p.AppendMatches(buf[:0], pos, opts); len(matches) {
	case 0:
		return xiangqi.Move{}, &Error{Text: text, Err: ErrIllegal, Illegal: p.nearestMiss(pos, opts)}
	case 1:
		return matches[0], nil
	default:
		return xiangqi.Move{}, &Error{Text: text, Err: ErrAmbiguous, Matches: append([]xiangqi.Move(nil), matches...)}
	}
}

func isMark(r rune) bool { return strings.ContainsRune("+#!?", plain(r)) || unicode.IsSpace(r) }

// nearestMiss returns the fault of the candidate that passes the most rules.
func (p Pattern) nearestMiss(pos xiangqi.Position, opts *ParseOptions) *xiangqi.IllegalMoveError {
	var best *xiangqi.IllegalMoveError
	for _, m := range p.appendCandidates(nil, &pos, opts) {
		if fault, ok := errors.AsType[*xiangqi.IllegalMoveError](pos.Check(m)); ok && (best == nil || fault.Rule > best.Rule) {
			best = fault
		}
	}
	if best != nil && best.Rule == xiangqi.RuleOffBoard && p.form == relative && !movesStraight(p.kind) {
		best.Rule = xiangqi.RuleShape // such a piece is given a file, which is never off the board
	}
	return best
}
