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
			func(dst []uint64) { pack(dst, a, len(dst), Rows{Count: 1}, lo, hi) }, func(dst []uint64) { packGo(dst, a, lo, hi) })

		floats := tabulate(n, func(x int) float32 { return float32(a[x]) - 99 })
		kernel = func(dst []uint64) { PackFloats(dst, floats, float32(lo)-99, float32(hi)-99) }
		agree(t, rng, "PackFloats", words, guardWord, kernel, packed(func(x int) byte { return a[x] }))

		kernel = func(dst []uint64) { PackDiff(dst, a, b, lo, hi) }
		agree(t, rng, "PackDiff", words, guardWord, kernel, packed(func(x int) byte { return max(a[x], b[x]) - min(a[x], b[x]) }))
		agree(t, rng, "packDiff", whole, guardWord,
			func(dst []uint64) { packDiff(dst, a, b, lo, hi) }, func(dst []uint64) { packDiffGo(dst, a, b, lo, hi) })

		agree(t, rng, "Unpack", a, 0xa5, func(dst []byte) { Unpack(dst, words) }, func(dst []byte) {
			for x := range dst {
				dst[x] = 255 * byte(words[x/64]>>(x%64)&1)
			}
		})
		agree(t, rng, "unpack", a, 0xa5, func(dst []byte) { unpack(dst, whole, len(whole), Rows{Count: 1}) }, func(dst []byte) { unpackGo(dst, whole) })
	}
}

func TestPackingRowsIsPackingEach(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 7))
	for width := range 200 {
		r := Rows{Count: rng.IntN(4), WordStride: 4 + rng.IntN(3), ByteStride: width + rng.IntN(9)}
		bytes, words := randomLevels[uint8](rng, r.Count*r.ByteStride), randomBits(rng, r.Count*r.WordStride)
		agree(t, rng, "PackRows", words, guardWord, func(dst []uint64) { PackRows(dst, bytes, width, r, 70, 200) }, func(dst []uint64) {
			for y := range r.Count {
				Pack(dst[y*r.WordStride:], bytes[y*r.ByteStride:][:width], 70, 200)
			}
		})
		agree(t, rng, "UnpackRows", bytes, 0xa5, func(dst []byte) { UnpackRows(dst, words, width, r) }, func(dst []byte) {
			for y := range r.Count {
				Unpack(dst[y*r.ByteStride:][:width], words[y*r.WordStride:])
			}
		})
	}
}
