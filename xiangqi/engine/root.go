package engine

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

// prepare sets the searcher on the game's position.
func (s *searcher) prepare(game *xiangqi.Game) {
	s.nodes, s.stopped = 0, false
	s.table.age++
	s.history.fade()
	for i := range s.frames {
		s.frames[i].killers = [2]xiangqi.Move{}
	}

	// Only the plies since the last capture can be repeated, and only while the
	// sides alternate, which in a casual game they need not.
	moves, now := game.Moves(), game.Position()
	first := len(moves)
	for first > 0 && len(moves)-first < min(now.PliesSinceCapture(), maxCycle) &&
		game.PositionAt(first-1).Turn() != game.PositionAt(first).Turn() {
		first--
	}
	s.root = len(moves) - first
	s.path = slices.Grow(s.path[:0], s.root+maxPly+1)[:s.root+maxPly+1]
	for i := 0; i <= s.root; i++ {
		s.path[i] = step{position: game.PositionAt(first + i), reversible: i}
		if i > 0 {
			s.path[i].move = moves[first+i-1]
		}
	}

	s.moveLimit = game.Options().MoveLimit
	if s.moveLimit <= now.PliesSinceCapture()/2 {
		s.moveLimit = 0 // there is none, or the players have let it pass
	}
}

// deepen searches one ply deeper at a time until a limit is reached.
func (s *searcher) deepen(moves []xiangqi.Move, progress func(Result)) Result {
	s.allowed = moves
	result := Result{Move: moves[0], Line: moves[:1:1]}
	score := 0
	for depth := 1; depth <= min(s.limits.depth, s.level.depth); depth++ {
		s.depth = depth
		score = s.aspire(depth, score)
		// An unfinished iteration still counts if a move has proved itself in it.
		if line := s.frames[0].line; len(line) > 0 {
			result = Result{
				Move: line[0], Line: slices.Clone(line), Score: publicScore(s.rootScore),
				Depth: depth, Nodes: s.nodes, Time: time.Since(s.limits.began),
			}
			s.rootMove = result.Move
			if progress != nil {
				progress(result)
			}
		}
		forced := len(moves) == 1 && s.limits.hard != forever
		// Reductions can hide a shorter mate, so look well past the one found.
		proved := isMate(score) && depth >= 2*(mate-abs(score))+2
		if s.stopped || forced || proved || s.limits.expired() || time.Since(s.limits.began) >= s.limits.soft {
			break
		}
	}
	s.rootMove = noMove
	result.Line = slices.Clone(result.Line)
	result.Nodes, result.Time = s.nodes, time.Since(s.limits.began)
	return result
}

// aspire searches the root in a window about the last score, and widens it
// until the score falls inside.
func (s *searcher) aspire(depth, guess int) int {
	alpha, beta := -infinity, infinity
	margin := 30
	if depth >= 5 && abs(guess) < decisive {
		alpha, beta = guess-margin, guess+margin
	}
	for {
		score := s.search(0, depth, alpha, beta)
		if s.stopped || score > alpha && score < beta {
			return score
		}
		if margin *= 3; margin > 1000 {
			margin = 2 * infinity
		}
		if score <= alpha {
			alpha = max(score-margin, -infinity)
		} else {
			beta = min(score+margin, infinity)
			s.rootMove = s.frames[0].line[0]
		}
	}
}
