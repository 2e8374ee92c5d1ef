package engine

// Scores inside the search are for the side to move. A win counts down by one
// for each ply from the root, so that the nearer is preferred.
const (
	infinity = 31000
	mate     = 30000
	ruling   = 20000 // a win because the opponent checks or chases for ever
	decisive = ruling - maxPly
)

func abs(n int) int { return max(n, -n) }

func isMate(score int) bool   { return abs(score) >= mate-maxPly }
func isRuling(score int) bool { return abs(score) >= decisive && !isMate(score) }

// shiftMate brings a mate nearer by some plies, and leaves other scores alone.
func shiftMate(score, plies int) int {
	switch {
	case !isMate(score):
		return score
	case score > 0:
		return score + plies
	}
	return score - plies
}

func publicScore(score int) Score {
	switch {
	case !isMate(score):
		return Score{Points: score}
	case score > 0:
		return Score{Mate: (mate - score + 1) / 2}
	}
	return Score{Mate: -(mate + score) / 2}
}
