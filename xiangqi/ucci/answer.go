package ucci

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// This file reads an engine's lines. What it does not understand it skips.

// parseSetting reads the words after "option", in either protocol.
func parseSetting(args []string) (s Setting, ok bool) {
	if len(args) > 0 && args[0] == "name" {
		args = args[1:]
	}
	end := slices.Index(args, "type")
	if end < 1 {
		return s, false
	}
	s.Name, args = strings.Join(args[:end], " "), args[end:]
	for len(args) > 0 {
		end := 1
		for end < len(args) && !slices.Contains([]string{"default", "min", "max", "var"}, args[end]) {
			end++
		}
		switch value := strings.Join(args[1:end], " "); args[0] {
		case "type":
			s.Type = value
		case "default":
			s.Default = strings.TrimPrefix(value, "<empty>")
		case "min":
			s.Min, _ = strconv.Atoi(value)
		case "max":
			s.Max, _ = strconv.Atoi(value)
		case "var":
			s.Choices = append(s.Choices, value)
		}
		args = args[end:]
	}
	return s, true
}

// bestMove reports whether a line ends a search, and returns its move if it has one.
func bestMove(verb string, args []string) (move string, over bool) {
	if verb == "bestmove" && len(args) > 0 && args[0] != "(none)" && args[0] != "0000" {
		return args[0], true
	}
	return "", verb == "bestmove" || verb == "nobestmove"
}

// readInfo updates r from the words after "info". It reports whether they held
// a new best line, of which it keeps the part that is legal from p.
func (d dialect) readInfo(r *engine.Result, p xiangqi.Position, args []string) bool {
	next, scored := *r, false
	next.Line = nil
	for i := 0; i+1 < len(args); i++ {
		n, err := strconv.ParseInt(args[i+1], 10, 64)
		switch word := args[i]; {
		case word == "string" || word == "message" || word == "multipv" && n > 1:
			return false
		case word == "pv":
			next.Line = d.legalLine(p, args[i+1:])
		case err != nil:
		case word == "nodes":
			r.Nodes, next.Nodes = n, n
		case n != int64(int32(n)):
		case word == "depth":
			next.Depth, next.FromBook = int(n), n == 0 && !d.uciVerbs
		case word == "score":
			next.Score, scored = d.bareScore(int(n)), true
		case word == "cp":
			next.Score, scored = countedMate(int(n), d.cpMate), true
		case word == "mate":
			next.Score, scored = engine.Score{Mate: int(n)}, true
		}
	}
	if next.FromBook { // what ElephantEye calls a score there is the move's weight
		next.Score = engine.Score{}
	}
	if len(next.Line) == 0 {
		if scored {
			r.Score, r.Depth, r.FromBook = next.Score, next.Depth, next.FromBook // some engines send the line apart
		}
		return false
	}
	next.Move = next.Line[0]
	*r = next
	return true
}

// bareScore reads a score that names no unit. Fairy-Stockfish keeps its own under UCCI.
func (d dialect) bareScore(n int) engine.Score {
	const most = 20000 // under any mate; ElephantEye scores a loss by the rules of repetition near one
	score := countedMate(n, ucciMate)
	if !d.uciVerbs {
		score.Points = ucciUnit * min(max(score.Points, -most/ucciUnit), most/ucciUnit)
	}
	return score
}

// countedMate reads a score in which mates count down by the ply from top.
func countedMate(score, top int) engine.Score {
	switch plies := top - max(score, -score); {
	case top == 0 || plies < 1 || plies >= 100:
		return engine.Score{Points: score}
	case score > 0:
		return engine.Score{Mate: (plies + 1) / 2}
	default:
		return engine.Score{Mate: -(plies + 1) / 2}
	}
}

func (d dialect) legalLine(p xiangqi.Position, words []string) (line []xiangqi.Move) {
	for _, word := range words {
		m, err := d.ranks.parse(word)
		if err != nil || !p.IsLegal(m) {
			break
		}
		p, line = p.Force(m), append(line, m)
	}
	return line
}
