package record

import (
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// openingProof is a number of plies for which the middle of a game is not also a legal opening.
const openingProof = 20

var errShortLine = msg.New("the line could be a game of its own, and was taken to go on with the one before")

// startsAfresh reports whether a line of moves begins another game.
func (p *textParser) startsAfresh(line string) bool {
	moves := p.main.moves
	if len(moves) == 0 || len(p.nest) > 0 {
		return false
	}
	if p.number > 0 || p.tagged {
		number := scanNumber(line)
		return number.dotted && number.value == 1 && !number.ellipsis && !startsWithMove(line) &&
			(p.number > 1 || !p.tagged && len(moves) == 2 && !p.blackFirst)
	}

	// With one game to a line, only the moves themselves can tell.
	opening, _ := playable(xiangqi.Start(), line)
	oneLine := moves[0].line == moves[len(moves)-1].line
	afresh := opening.plies == openingProof
	if tag, _ := p.tag("FEN"); !afresh && oneLine && tag.Value == "" && opening.plies > 0 {
		afresh = p.fitsBetterApart(line, opening.plies)
	}
	p.gameALine = afresh && oneLine || p.gameALine && opening.plies == 0
	return afresh
}

// fitsBetterApart decides for a line whose first plies are a legal opening, after one line of moves.
func (p *textParser) fitsBetterApart(line string, opening int) bool {
	moves, pos := p.main.moves, xiangqi.Start()
	got := readLine(pos, moves, nil)
	if len(got.moves) < len(moves) {
		return p.gameALine
	}
	for _, m := range got.moves {
		pos = pos.Force(m)
	}
	onward, _ := playable(pos, line)
	// Two plies to a line, with one mistyped, must not pass for two games.
	long := opening > 1 && max(opening, len(moves)) > 2
	switch {
	case p.gameALine:
		return opening >= onward.plies
	case long && opening > onward.plies, fitOnlyApart(pos, p.src.peek(lookahead), long):
		return true
	case long && opening == onward.plies && len(moves) >= openingProof:
		p.warn(p.src.line, errShortLine)
	}
	return false
}

// fitOnlyApart reports whether each line of moves at the start of text is a legal game, while together they
// do not go on from pos. Unless long is set, one of them must have more than two plies.
func fitOnlyApart(pos xiangqi.Position, text string, long bool) bool {
	onward, together := run{end: pos}, true
	for line := range strings.Lines(text) {
		if line = trimSpace(line); line == "" {
			continue
		}
		game, whole := playable(xiangqi.Start(), line)
		if !whole {
			return false
		} else if game.plies == 0 {
			break
		}
		if long = long || game.plies > 2; together {
			onward, together = playable(onward.end, line)
		}
	}
	return long && !together
}

// A run is some legal plies.
type run struct {
	plies int
	end   xiangqi.Position
}

// playable plays the moves at the start of line from pos, up to openingProof, and reports whether none was illegal.
func playable(pos xiangqi.Position, line string) (r run, whole bool) {
	for r.end = pos; r.plies < openingProof; r.plies++ {
		line = strings.TrimLeft(line, " \t,;")
		pattern, n := scanMove(line)
		matches := pattern.AppendMatches(nil, r.end, nil)
		if n == 0 || len(matches) == 0 {
			return r, n == 0
		}
		r.end, line = r.end.Force(matches[0]), line[n:]
	}
	return r, true
}
