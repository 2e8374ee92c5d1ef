package kernel

import (
	"testing"

	"pgregory.net/rapid"
)

// Small whole numbers keep every sum exact, whatever its order.
func TestDotWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := rapid.SampledFrom([]int{1, 5, 8, 13, 16, 24}).Draw(t, "w")
		h := rapid.IntRange(1, 6).Draw(t, "h")
		stride := w + rapid.IntRange(0, 3).Draw(t, "gap")
		n := (h-1)*stride + w
		small := rapid.Map(rapid.IntRange(-9, 9), func(v int) float32 { return float32(v) })
		a, b := rapid.SliceOfN(small, n, n).Draw(t, "a"), rapid.SliceOfN(small, n, n).Draw(t, "b")
		var want float32
		for i := range a {
			if i%stride < w {
				want += a[i] * b[i]
			}
		}
		if got, twin := DotWindow(a, b, stride, w, h), dotWindowGo(a, b, stride, w, h); got != want || twin != want {
			t.Fatalf("got %v, twin %v, want %v", got, twin, want)
		}
	})
}
