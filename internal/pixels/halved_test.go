package pixels_test

import (
	"image"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/pixels"
)

func TestHalvedAgainstNaive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, h := rapid.IntRange(0, 40).Draw(t, "w"), rapid.IntRange(0, 7).Draw(t, "h")
		src := &image.Gray{Stride: w + 3, Rect: image.Rect(0, 0, w, h)}
		src.Pix = rapid.SliceOfN(rapid.Byte(), src.Stride*h, src.Stride*h).Draw(t, "pix")
		got := pixels.Halved(src)
		for y := range h / 2 {
			for x := range w / 2 {
				sum := 2
				for i := range 4 {
					sum += int(src.GrayAt(2*x+i%2, 2*y+i/2).Y)
				}
				if v := got.GrayAt(x, y).Y; int(v) != sum/4 {
					t.Fatalf("at %d, %d: got %d, want %d", x, y, v, sum/4)
				}
			}
		}
	})
}
