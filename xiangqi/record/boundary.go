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
	opening := playablePlies(xiangqi.Start(), line)
	oneLine := moves[0].line == moves[len(moves)-1].line
	afresh := opening == openingProof
	// Two plies to a line, with one mistyped, must not pass for two games.
	if tag, _ := p.tag("FEN"); !afresh && oneLine && tag.Value == "" && (opening > 0 && p.gameALine || opening > 1 && max(opening, len(moves)) > 2) {
		onward := 0
		if got := readLine(xiangqi.Start(), moves, nil); len(got.moves) == len(moves) {
			pos := xiangqi.Start()
			for _, m := range got.moves {
				pos = pos.Force(m)
			}
			onward = playablePlies(pos, line)
		} else if !p.gameALine {
			return false
		}
		afresh = opening > onward || opening == onward && p.gameALine
		if !afresh && opening == onward && len(moves) >= openingProof {
			p.warn(p.src.line, errShortLine)
		}
	}
	p.gameALine = afresh && oneLine || p.gameALine && opening == 0
	return afresh
}

// playablePlies counts the moves at the start of line that are legal from pos, up to openingProof.
func playablePlies(pos xiangqi.Position, line string) int {
	for plies := range openingProof {
		line = strings.TrimLeft(line, " \t,;")
		pattern, n := scanMove(line)
		matches := pattern.AppendMatches(nil, pos, nil)
		if n == 0 || len(matches) == 0 {
			return plies
		}
		pos, line = pos.Force(matches[0]), line[n:]
	}
	return openingProof
}
