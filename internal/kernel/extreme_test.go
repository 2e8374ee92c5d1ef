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

// levelAt returns the i-th level that row stores in size bytes.
func levelAt(row []byte, size, i int) (v int) {
	for _, digit := range row[size*i:][:size] {
		v = v<<8 | int(digit)
	}
	return v
}

// setLevels returns a function that stores f(i) as the i-th of n levels.
func setLevels(size, n int, f func(i int) int) func([]byte) {
	return func(dst []byte) {
		for i := range n {
			dst[size*i], dst[size*i+size-1] = byte(f(i)>>8), byte(f(i))
		}
	}
}

// closeLevels returns bytes that are often equal to those of other calls, so that low bytes decide.
func closeLevels(rng *rand.Rand, n int) []byte {
	levels := randomLevels[uint8](rng, n)
	for i := range levels {
		levels[i] &= byte(0x80<<rng.IntN(2) | 0xff*rng.IntN(2))
	}
	return levels
}

func TestExtremesAgreeWithTwinsAndDefinitions(t *testing.T) {
	testExtreme(t, 1, Extreme, extremeGo[uint8])
	testExtreme(t, 2, Extreme16, extremeGo[uint16])
}

func testExtreme(t *testing.T, size int, versions ...func(op Op, dst, first, src []byte, offsets []int)) {
	rng := rand.New(rand.NewPCG(7, 8))
	for round := range 600 {
		op, n, ahead := Op(rng.IntN(2)), round/2, 0
		if round%2 == 1 {
			n, ahead = n&^(ExtremeBlock-1), rng.IntN(21)
		}
		start, src := closeLevels(rng, size*n+40), closeLevels(rng, size*n+100)
		offsets := tabulate(rng.IntN(5), func(int) int { return rng.IntN(101) })
		for _, version := range versions {
			agree(t, rng, "Extreme", start, 0xa5, func(dst []byte) { version(op, dst[:size*n], dst[size*ahead:], src, offsets) },
				setLevels(size, n, func(x int) int {
					extreme := levelAt(start, size, x+ahead)
					for _, offset := range offsets {
						if v := levelAt(src[offset:], size, x); (v > extreme) == (op == Or) {
							extreme = v
						}
					}
					return extreme
				}))
		}
	}
}

func TestExcessFollowsItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 9))
	for n := range 100 {
		for i, excess := range []func(dst, a, b []byte){Excess, Excess16} {
			size := i + 1
			a, b := closeLevels(rng, size*n), closeLevels(rng, size*n)
			agree(t, rng, "Excess", a, 0xa5, func(dst []byte) { excess(dst, dst, b) },
				setLevels(size, n, func(x int) int { return max(levelAt(a, size, x)-levelAt(b, size, x), 0) }))
		}
	}
}

func TestSquareAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 10))
	for round := range 4 * 140 {
		op, size := Op(round%2), 1+round/2%2
		n := round / 4 * size
		a, b, c := closeLevels(rng, n), closeLevels(rng, n), closeLevels(rng, n)
		agree(t, rng, "Square", a, 0xa5, func(dst []byte) { Square(op, dst, a, b, c, size) }, func(dst []byte) { squareGo(op, dst, a, b, c, size) })
	}
}
