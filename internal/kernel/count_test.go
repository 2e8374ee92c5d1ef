package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestStencilCountsItsBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		offsets, words := make([]int, 32), make([]uint64, 12)
		for i := range offsets {
			offsets[i] = rng.IntN(7*64) >> rng.IntN(2) << rng.IntN(2) % (7 * 64)
		}
		for i := range words {
			words[i] = rng.Uint64() | rng.Uint64()
		}
		offsets[0] = 64
		s, n, start := NewStencil(offsets), 4+4*rng.IntN(8), rng.IntN(32)
		var got, twin Counts
		s.Count(&got, words, n, start)
		countGo(&twin, words, s.taps[:n], start)
		for x := range 64 * Lanes {
			want := start
			for _, offset := range offsets[:n] {
				want += int(words[(x+offset)/64] >> ((x + offset) % 64) & 1)
			}
			if got.Of(x) != want || twin.Of(x) != want {
				t.Fatalf("bit %d: got %d, and %d from the twin; want %d", x, got.Of(x), twin.Of(x), want)
			}
		}
	}
}
