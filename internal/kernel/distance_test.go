package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDistancesAgreeWithTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 2))
	var fast, twin Distances
	for round := range 300 {
		width, height := 1+round*(1+round%3), 1+rng.IntN(30)
		outside := []float32{0, float32(math.Inf(1))}[round%2]
		rows, before := make([][]float32, height), slices.Repeat([]float32{outside}, width)
		density := 1 / float64(int(1)<<rng.IntN(12))
		for y := range rows {
			row := slices.Repeat([]uint64{math.MaxUint64}, (width+63)/64)
			for x, sure := 0, rng.IntN(width); x < width; x++ {
				if rng.Float64() < density || y == 0 && x == sure {
					row[x/64] &^= 1 << (x % 64)
				}
			}
			rows[y] = make([]float32, width)
			agree(t, rng, "Recede", rows[y], -1,
				func(dst []float32) { Recede(dst, before, row) }, func(dst []float32) { recedeGo(dst, before, row, 0) })
			Recede(rows[y], before, row)
			before = rows[y]
		}
		below := slices.Repeat([]float32{outside}, width)
		copy(fast.Reset(width, height, outside), below)
		copy(twin.Reset(width, height, outside), below)
		for _, row := range slices.Backward(rows) {
			agree(t, rng, "Finish", row, -1, fast.Finish, twin.finishGo)
		}
	}
}
