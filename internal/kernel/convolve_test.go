package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestConvolveFollowsTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		const spread = 50
		places := func(n int) (p []int32) {
			for range n {
				p = append(p, r.Int32N(spread+1))
			}
			return p
		}
		width := MatrixLanes * (1 + r.IntN(3))
		c := &Convolution{Windows: places(r.IntN(15)), Runs: places(1 + r.IntN(4)), Length: 1 + r.IntN(300), Rectify: r.IntN(2) == 0}
		c.Weights, c.Biases = smallWholes(r, len(c.Runs)*c.Length*width), smallWholes(r, width)
		input := smallWholes(r, 2*spread+c.Length)

		start := smallWholes(r, len(c.Windows)*width+2) // a guard at each end
		want := slices.Clone(start)
		for i := range len(c.Windows) * width {
			sum := c.Biases[i%width]
			for k := range len(c.Runs) * c.Length {
				sum += input[int(c.Windows[i/width]+c.Runs[k/c.Length])+k%c.Length] * c.Weights[k*width+i%width]
			}
			if want[1+i] = sum; c.Rectify {
				want[1+i] = max(sum, 0)
			}
		}
		for name, f := range map[string]func(dst, input []float32, c *Convolution){"Convolve": Convolve, "twin": convolveGo} {
			got := slices.Clone(start)
			if f(got[1:], input, c); !slices.Equal(got, want) {
				t.Fatalf("%s of %d windows of %d×%d is wrong", name, len(c.Windows), len(c.Runs), c.Length)
			}
		}
	})
}
