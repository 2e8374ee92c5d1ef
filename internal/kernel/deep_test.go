package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestDeepKernelsFollowTheirDefinitions(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 1))
	for n := range 200 {
		stored := closeLevels(rng, 2*n+2)
		levels := tabulate(n, func(i int) uint16 { return uint16(levelAt(stored, 2, i)) })
		writesExactly(t, "FromBigEndian", levels, func(dst []uint16) { FromBigEndian(dst, stored) })
		writesExactly(t, "ToBigEndian", stored[:2*n], func(dst []byte) { ToBigEndian(dst, levels) })
		writesExactly(t, "HighBytes", tabulate(n, func(i int) byte { return stored[2*i] }), func(dst []byte) { HighBytes(dst, stored) })

		a, b := uint16(levelAt(stored, 2, rng.IntN(n+1))), uint16(levelAt(stored, 2, rng.IntN(n+1)))
		lo, hi := min(a, b), max(a, b)
		want := func(dst []uint64) {
			clear(dst)
			for x, v := range levels[:min(n, 64*len(dst))] {
				if lo <= v && v <= hi {
					dst[x/64] |= 1 << (x % 64)
				}
			}
		}
		agree(t, rng, "Pack16", randomBits(rng, (n+63)/64), guardWord, func(dst []uint64) { Pack16(dst, stored[:2*n], lo, hi) }, want)
		agree(t, rng, "pack16Go", randomBits(rng, n/64), guardWord, func(dst []uint64) { pack16Go(dst, stored, lo, hi) }, want)
	}
}

func TestAccumulate(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 2))
	for n := range 70 {
		sums, terms := tabulate(n+3, func(int) int32 { return rng.Int32() }), tabulate(n, func(int) int16 { return int16(rng.Uint32()) })
		agree(t, rng, "Accumulate", sums, 0x5a, func(dst []int32) { Accumulate(dst, terms) }, func(dst []int32) {
			for i, v := range terms {
				dst[i] += int32(v)
			}
		})
	}
}
