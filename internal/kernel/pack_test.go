package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestPackingAgreesWithTwinsAndDefinitions(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for round := range 1000 {
		n, spread := round%200, 1<<rng.IntN(9)
		a, b := make([]byte, n+31)[rng.IntN(32):][:n], make([]byte, n+31)[rng.IntN(32):][:n]
		for i := range a {
			a[i] = byte(rng.Uint32())
			b[i] = byte(min(max(int(a[i])+rng.IntN(spread+1)-spread/2, 0), 255))
		}
		lo := byte(rng.IntN(min(2*spread, 256)))
		hi := lo + byte(rng.IntN(256-int(lo)))
		packed := func(value func(x int) byte) func([]uint64) {
			return func(dst []uint64) {
				clear(dst)
				for x := range n {
					if v := value(x); lo <= v && v <= hi {
						dst[x/64] |= 1 << (x % 64)
					}
				}
			}
		}
		words := randomBits(rng, (n+63)/64)
		whole := words[:n/64]

		kernel := func(dst []uint64) { Pack(dst, a, lo, hi) }
		agree(t, rng, "Pack", words, guardWord, kernel, packed(func(x int) byte { return a[x] }))
		agree(t, rng, "pack", whole, guardWord,
			func(dst []uint64) { pack(dst, a, lo, hi) }, func(dst []uint64) { packGo(dst, a, lo, hi) })

		kernel = func(dst []uint64) { PackDiff(dst, a, b, lo, hi) }
		agree(t, rng, "PackDiff", words, guardWord, kernel, packed(func(x int) byte { return max(a[x], b[x]) - min(a[x], b[x]) }))
		agree(t, rng, "packDiff", whole, guardWord,
			func(dst []uint64) { packDiff(dst, a, b, lo, hi) }, func(dst []uint64) { packDiffGo(dst, a, b, lo, hi) })

		agree(t, rng, "Unpack", a, 0xa5, func(dst []byte) { Unpack(dst, words) }, func(dst []byte) {
			for x := range dst {
				dst[x] = 255 * byte(words[x/64]>>(x%64)&1)
			}
		})
		agree(t, rng, "unpack", a, 0xa5, func(dst []byte) { unpack(dst, whole) }, func(dst []byte) { unpackGo(dst, whole) })
	}
}
