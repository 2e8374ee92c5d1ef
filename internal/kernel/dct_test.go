package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// dctBasis is what the coefficient at i in a Block adds to the sample at j, in raster order.
var dctBasis = tabulate(64, func(i int) []float64 {
	wave := func(k, x int) float64 {
		if k == 0 {
			return math.Sqrt(1.0 / 8)
		}
		return math.Cos(float64((2*x+1)*k)*math.Pi/16) / 2
	}
	return tabulate(64, func(j int) float64 { return wave(i/8, j%8) * wave(i%8, j/8) })
})

func TestInverseDCTIsWithinOneLevelOfTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	for round := range 640 {
		// Noise, and the stripes and checks in black and white that give the largest coefficients.
		samples := randomSamples(rng, 64)
		if round%2 == 0 {
			samples = tabulate(64, func(j int) byte { return byte(127.5 + math.Copysign(127.5, dctBasis[round/2%64][j])) })
		}
		var b, steps Block
		coarsest := 1 << rng.IntN(9)
		for i := range b {
			sum := 0.0
			for j, s := range samples {
				sum += dctBasis[i][j] * (float64(s) - 128)
			}
			steps[i] = int16(1 + rng.IntN(coarsest))
			b[i] = int16(math.Round(sum / float64(steps[i])))
		}
		got := make([]byte, 64)
		InverseDCT(got, 8, []Block{b}, &steps)
		for j := range got {
			want := 128.0
			for i := range b {
				want += dctBasis[i][j] * float64(b[i]) * float64(steps[i])
			}
			if want = min(max(want, 0), 255); math.Abs(float64(got[j])-want) >= 1 {
				t.Fatalf("sample %d of %v is %d, want %.2f", j, b, got[j], want)
			}
		}
	}
}

func TestInverseDCTAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 14))
	for round := range 400 {
		steps := Block(tabulate(64, func(int) int16 { return 1 + int16(rng.IntN(20)) }))
		blocks := tabulate(round%7, func(int) (b Block) {
			b[0] = int16(rng.IntN(200) - 100)
			for range rng.IntN(2) << rng.IntN(7) {
				b[rng.IntN(64)] = int16(rng.Uint32()) >> (round % 16)
			}
			return b
		})
		stride := 8*len(blocks) + rng.IntN(3)
		agree(t, rng, "InverseDCT", make([]byte, 8*stride), 0xa5, func(dst []byte) {
			agree(t, rng, "blocks", blocks, Block{1}, func(b []Block) { InverseDCT(dst, stride, b, &steps) }, func(b []Block) { clear(b) })
		}, func(dst []byte) {
			for i := range blocks { // one block alone goes to the twin
				InverseDCT(dst[8*i:], stride, slices.Clone(blocks[i:i+1]), &steps)
			}
		})
	}
}
