package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRay(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for n := range 70 {
		r := Ray{rng.Int32N(1 << 20), -rng.Int32N(1 << 20), 600*rng.Float32() - 300, 600*rng.Float32() - 300, 0.02*rng.Float32() - 0.01}
		xs, ys, spare := make([]int32, n), make([]int32, n), make([]int32, n)
		rayGo(xs, ys, &r)
		for i := range n {
			along := float64(i) / (1 + float64(r.Recede)*float64(i))
			if math.Abs(float64(xs[i]-r.X)-float64(r.DX)*along) > 1.1 || math.Abs(float64(ys[i]-r.Y)-float64(r.DY)*along) > 1.1 {
				t.Fatalf("%+v: point %d is (%d, %d)", r, i, xs[i], ys[i])
			}
		}
		writesExactly(t, "xs", xs, func(dst []int32) { r.Fill(dst, spare) })
		writesExactly(t, "ys", ys, func(dst []int32) { r.Fill(spare, dst) })
	}
}
