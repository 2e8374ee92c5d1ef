package kernel

import (
	"math/rand/v2"
	"testing"
)

func randomLevels[T uint8 | uint16](rng *rand.Rand, n int) []T {
	levels := make([]T, n+31)[rng.IntN(32):][:n]
	for i := range levels {
		levels[i] = T(rng.Uint32())
	}
	return levels
}

func TestExtremesAgreeWithTwinsAndDefinitions(t *testing.T) {
	testExtreme(t, Extreme, extremeGo)
	testExtreme(t, Extreme16, extreme16Go)
}

func testExtreme[T uint8 | uint16](t *testing.T, versions ...func(Op, []T, [][]T)) {
	rng := rand.New(rand.NewPCG(7, 8))
	for round := range 120 {
		op, n := Op(round%2), ExtremeBlock*(1+rng.IntN(3))
		start, others, ahead := randomLevels[T](rng, n+40), make([][]T, rng.IntN(6)), rng.IntN(41)
		for i := range others {
			others[i] = randomLevels[T](rng, n)
		}
		for _, version := range versions {
			agree(t, rng, "Extreme", start, 0xa5, func(dst []T) { version(op, dst[:n], append(others, dst[ahead:])) }, func(dst []T) {
				for x := range n {
					dst[x] = start[x+ahead]
					for _, term := range others {
						if (term[x] > dst[x]) == (op == Or) {
							dst[x] = term[x]
						}
					}
				}
			})
		}
	}
}

func TestExcessAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 9))
	for n := range 100 {
		a, b := randomLevels[uint8](rng, n), randomLevels[uint8](rng, n)
		agree(t, rng, "Excess", a, 0xa5, func(dst []byte) { Excess(dst, dst, b) }, func(dst []byte) { excessGo(dst, a, b) })
	}
}
