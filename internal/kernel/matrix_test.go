package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// smallWholes returns numbers whose sums of products are exact in any order.
func smallWholes(r *rand.Rand, n int) []float32 {
	v := make([]float32, n)
	for i := range v {
		v[i] = float32(r.IntN(7) - 3)
	}
	return v
}

func TestMulAddFollowsTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows, depth, width := r.IntN(11), r.IntN(450), MatrixLanes*r.IntN(5)
		a := Dense(smallWholes(r, rows*depth), rows, depth)
		if rapid.Bool().Draw(t, "transposed") {
			a = Dense(a.Data, depth, rows).T()
		}
		b := smallWholes(r, depth*width)
		start := smallWholes(r, rows*width+2) // a guard at each end
		want := slices.Clone(start)
		for i := range rows * width {
			for k := range depth {
				want[1+i] += a.Data[i/width*a.RowStep+k*a.ColStep] * b[k*width+i%width]
			}
		}
		for name, f := range map[string]func([]float32, Matrix, []float32, int){"MulAdd": MulAdd, "twin": mulAddGo} {
			got := slices.Clone(start)
			if f(got[1:], a, b, width); !slices.Equal(got, want) {
				t.Fatalf("%s of %d×%d×%d is wrong", name, rows, depth, width)
			}
		}
	})
}

func TestFloatRowsFollowTheirDefinitions(t *testing.T) {
	add := func(d, s float32) float32 { return d + s }
	keep := func(d, s float32) float32 { return d * min(max(s, 0), 1) }
	r := rand.New(rand.NewPCG(1, 0))
	for i, c := range []struct {
		row  func(dst, src []float32)
		each func(dst, src float32) float32
		step int
	}{{AddFloats, add, 1}, {addFloatsGo, add, 1}, {KeepPositive, keep, MatrixLanes}, {keepPositiveGo, keep, MatrixLanes}} {
		for n := 0; n <= 4*MatrixLanes; n += c.step {
			got, src := smallWholes(r, n+2), smallWholes(r, n)
			want := slices.Clone(got)
			for j, s := range src {
				want[1+j] = c.each(want[1+j], s)
			}
			if c.row(got[1:], src); !slices.Equal(got, want) {
				t.Errorf("kernel %d on %d numbers: got %v, want %v", i, n, got, want)
			}
		}
	}
}

func BenchmarkMulAdd(b *testing.B) {
	const rows, depth, width = 64, 576, 64
	r := rand.New(rand.NewPCG(1, 0))
	left, right, sum := smallWholes(r, rows*depth), smallWholes(r, depth*width), make([]float32, rows*width)
	for b.Loop() {
		MulAdd(sum, Dense(left, rows, depth), right, width)
	}
	b.ReportMetric(2*rows*depth*width*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOPS")
}
