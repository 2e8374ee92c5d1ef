package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestUphillAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 9))
	for round := range 300 {
		stride, rows := 8*(1+rng.IntN(5)), 4+rng.IntN(9)
		heights := make([]float32, stride*rows)
		for p := 2 * stride; p < len(heights)-2*stride; p++ {
			if (p+1)%stride > 1 && p/12%5 != 0 {
				heights[p] = float32(math.Sqrt(float64(rng.IntN(2 + round%30))))
			}
		}
		steps := neighbours(int32(stride))
		got, want := slices.Repeat([]uint8{0xa5}, len(heights)/8), slices.Repeat([]uint8{0xa5}, len(heights)/8)
		agree(t, rng, "Uphill", slices.Repeat([]int32{-7}, len(heights)), -1,
			func(links []int32) { Uphill(links, got, heights, stride) },
			func(links []int32) {
				for p := 2 * stride; p < len(heights)-2*stride; p += stride {
					uphillGo(links, want, heights, &steps, p, p+stride)
					followLeft(links[p:p+stride], int32(p))
				}
			})
		if !slices.Equal(got, want) {
			t.Fatalf("got the critical pixels %x, want %x", got, want)
		}
	}
}
