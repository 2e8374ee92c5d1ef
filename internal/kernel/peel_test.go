package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestPeelAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 9))
	for round := range 200 {
		stride, at := Lanes*(1+rng.IntN(3)), []int{}
		words := make([]uint64, 8*stride)
		for i := range words {
			words[i] = []uint64{rng.Uint64(), rng.Uint64() | rng.Uint64(), rng.Uint64() & rng.Uint64()}[round%3]
		}
		for i := 2 * stride; i < 6*stride; i += Lanes * (1 + rng.IntN(2)) {
			at = append(at, i)
		}
		agree(t, rng, "Peel", make([][Lanes]uint64, len(at)), [Lanes]uint64{guardWord},
			func(dst [][Lanes]uint64) { Peel(dst, words, at, stride, round%2) },
			func(dst [][Lanes]uint64) { peelGo(dst, words, at, stride, round%2) })
	}
}
