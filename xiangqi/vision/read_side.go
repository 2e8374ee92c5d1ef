package vision

import (
	"math"

	"github.com/crescent/crescent/xiangqi"
)

// mostRedness bounds the log-odds that one measure of colour can give.
const mostRedness = 7

// firstRedness returns the model's log-odds that each suspect is Red's. Where they put nearly all
// of a crowded board on one side, the set's colours are not red and black, and count for nothing.
func firstRedness(suspects []suspect) []float64 {
	redness := make([]float64, len(suspects))
	var red, black, generals int
	for i := range suspects {
		s := &suspects[i]
		redness[i] = max(-mostRedness, min(mostRedness, 0.6*s.Red+0.4*s.face.Red))
		if s.presence < 2 {
			continue
		}
		if redness[i] > 0 {
			red++
		} else {
			black++
		}
		if s.Kinds[0] > math.Log(0.5) {
			generals++
		}
	}
	if max(red, black) > len(fullSet())/2+3 && 4*min(red, black) < max(red, black) || min(red, black) == 0 && generals > 1 {
		for i := range suspects {
			// Most pieces are on their own half.
			redness[i] = math.Copysign(1, 4.5-float64(suspects[i].square.Rank()))
		}
	}
	return redness
}

// A tint is what may tell one side's pieces from the other's.
type tint [6]float64

// tintNoise is how much each measure of a tint varies at the least among the pieces of one side.
var tintNoise = tint{1.5, 0.15, 0.05, 0.05, 0.04, 0.05}

func tintOf(s *suspect) tint {
	var ink, body [3]float64
	for c := range ink {
		ink[c], body[c] = math.Log(s.Ink[c]+20), math.Log(s.Body[c]+20)
	}
	contrast := ink[1] - body[1]
	return tint{
		max(-mostRedness, min(mostRedness, s.Red)),
		contrast, ink[0] - body[0] - contrast, ink[2] - body[2] - contrast,
		body[0] - body[1], body[2] - body[1],
	}
}

// refineRedness adds to first the log-odds that each suspect's tint is that of the other
// red pieces rather than the black. Where the sides do not differ, that is next to nothing.
func refineRedness(suspects []suspect, pieces []xiangqi.Piece, first []float64) []float64 {
	tints := make([]tint, len(suspects))
	for i := range suspects {
		tints[i] = tintOf(&suspects[i])
	}
	redness := make([]float64, len(suspects))
	for i, own := range tints {
		var count [2]float64
		var sum, squares [2]tint
		for j, piece := range pieces {
			if j == i || piece == xiangqi.NoPiece {
				continue
			}
			count[piece.Side()]++
			for m, v := range tints[j] {
				sum[piece.Side()][m] += v
				squares[piece.Side()][m] += v * v
			}
		}
		odds := 0.0
		for m := 0; m < len(own) && count[0] > 0 && count[1] > 0; m++ {
			red, black := sum[0][m]/count[0], sum[1][m]/count[1]
			spread := squares[0][m] - red*sum[0][m] + squares[1][m] - black*sum[1][m]
			variance := spread/(count[0]+count[1]) + tintNoise[m]*tintNoise[m]
			// Long tails, because glare or a shadow can put one measure far out.
			odds += math.Log((2*variance + (own[m]-black)*(own[m]-black)) / (2*variance + (own[m]-red)*(own[m]-red)))
		}
		redness[i] = first[i] + max(-mostRedness, min(mostRedness, odds))
	}
	return redness
}
