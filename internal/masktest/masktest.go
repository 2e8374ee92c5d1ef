// Package masktest supplies the masks that the tests and benchmarks of morph and
// blob share. Its paths start from a package directly under the module's root.
package masktest

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/morph"
)

// Load returns the mask in a PNG file.
func Load(tb testing.TB, path string) *morph.Mask {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		tb.Fatalf("%s: %v", path, err)
	}
	return morph.Threshold(nil, img, 128, 255)
}

// GoldenDirs returns the folders of reference results, or skips the test.
func GoldenDirs(t *testing.T) []string {
	t.Helper()
	const pattern = "../../shared/peers/golden/*"
	dirs, err := filepath.Glob(pattern)
	if err != nil || len(dirs) == 0 {
		t.Skipf("no reference results at %s", pattern)
	}
	return dirs
}

// Named returns one of the 1920×1080 benchmark masks.
func Named(tb testing.TB, name string) *morph.Mask {
	tb.Helper()
	return Load(tb, filepath.Join("..", "testdata", "masks", name+".png"))
}

// Each runs a sub-benchmark for each of the 1920×1080 benchmark masks.
func Each(b *testing.B, bench func(b *testing.B, m *morph.Mask)) {
	for _, name := range []string{"move", "noise", "parts", "strokes"} {
		b.Run("mask="+name, func(b *testing.B) {
			b.ReportAllocs()
			bench(b, Named(b, name))
		})
	}
}

// Bounds draws a small rectangle, often as wide as a few words give or take a
// pixel, at times empty or a single row, and with its origin anywhere.
func Bounds(t *rapid.T) image.Rectangle {
	widths := rapid.OneOf(rapid.SampledFrom([]int{63, 64, 65, 127, 128, 129, 192, 257}), rapid.IntRange(0, 140))
	size := image.Pt(widths.Draw(t, "width"), rapid.SampledFrom([]int{9, 1, 2, 3, 16, 25, 40, 0}).Draw(t, "height"))
	origin := rapid.IntRange(-100, 100)
	return image.Rectangle{Max: size}.Add(image.Pt(origin.Draw(t, "left"), origin.Draw(t, "top")))
}

// Draw draws a mask with the bounds r: noise of any density, under a few blocks.
func Draw(t *rapid.T, r image.Rectangle) *morph.Mask {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	density := rapid.SampledFrom([]float64{0.5, 0.4, 0.6, 0.01, 0.99, 0.1, 0.9, 0, 1}).Draw(t, "density")
	m := Paint(r, func(int, int) bool { return rng.Float64() < density })
	point := func() image.Point { return r.Min.Add(image.Pt(rng.IntN(r.Dx()+1), rng.IntN(r.Dy()+1))) }
	for range rapid.IntRange(0, 4).Draw(t, "blocks") {
		m.SetRect(image.Rectangle{Min: point(), Max: point()}.Canon(), rng.IntN(2) == 0)
	}
	return m
}

// Paint returns the mask with the bounds r that is foreground where on says so.
func Paint(r image.Rectangle, on func(x, y int) bool) *morph.Mask {
	m := morph.NewMask(r)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			m.SetBit(x, y, on(x, y))
		}
	}
	return m
}
