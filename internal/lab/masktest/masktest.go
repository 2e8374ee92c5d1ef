// Package masktest supplies the masks that the tests and benchmarks of morph and
// blob share. Its paths start from a package directly under the module's root.
package masktest

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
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

// Points returns the foreground of m in raster order.
func Points(m *morph.Mask) []image.Point {
	var points []image.Point
	r := m.Bounds()
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if m.Bit(x, y) {
				points = append(points, image.Pt(x, y))
			}
		}
	}
	return points
}

// Reach returns the foreground of m that is connected to a seed, pixel by pixel.
func Reach(m *morph.Mask, diagonal bool, seeds ...image.Point) *morph.Mask {
	steps := []image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}
	if !diagonal {
		steps = steps[:4]
	}
	reached := morph.NewMask(m.Bounds())
	for todo := slices.Clone(seeds); len(todo) > 0; {
		p := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if m.Bit(p.X, p.Y) && !reached.Bit(p.X, p.Y) {
			reached.SetBit(p.X, p.Y, true)
			for _, step := range steps {
				todo = append(todo, p.Add(step))
			}
		}
	}
	return reached
}

// Spiral returns a line one pixel thick that winds in from (0, 0), one pixel from
// its last turn. Its only gap to the outside is at (0, 1).
func Spiral(size image.Point) *morph.Mask {
	m := morph.NewMask(image.Rectangle{Max: size})
	for r := m.Bounds(); r.Dx() > 2 && r.Dy() > 2; r = r.Inset(2) {
		m.SetRect(image.Rect(r.Min.X-1, r.Min.Y, r.Max.X, r.Min.Y+1), true)
		m.SetRect(image.Rect(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y), true)
		m.SetRect(image.Rect(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y), true)
		m.SetRect(image.Rect(r.Min.X, r.Min.Y+2, r.Min.X+1, r.Max.Y), true)
	}
	return m
}

// Sizes runs a sub-benchmark for each of three hard patterns at 2 and at 20
// megapixels, and reports the time for a megapixel.
func Sizes(b *testing.B, bench func(b *testing.B, m *morph.Mask)) {
	tiled := func(tile *morph.Mask) func(image.Point) *morph.Mask {
		return func(size image.Point) *morph.Mask {
			from, to := tile.Gray(nil), image.NewGray(image.Rectangle{Max: size})
			for y := range size.Y {
				row := to.Pix[y*to.Stride:][:size.X]
				for x := copy(row, from.Pix[y%from.Rect.Dy()*from.Stride:][:from.Stride]); x < len(row); {
					x += copy(row[x:], row[:x])
				}
			}
			return morph.Threshold(nil, to, 128, 255)
		}
	}
	for _, pattern := range []struct {
		name string
		make func(image.Point) *morph.Mask
	}{{"parts", tiled(Named(b, "parts"))}, {"spiral", Spiral}, {"checkerboard", tiled(morph.MustParse("#. .#"))}} {
		for _, size := range []image.Point{{1920, 1080}, {5472, 3648}} {
			b.Run(fmt.Sprintf("mask=%s/size=%dx%d", pattern.name, size.X, size.Y), func(b *testing.B) {
				b.ReportAllocs()
				bench(b, pattern.make(size))
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(size.X*size.Y)*1e6, "ns/Mpx")
			})
		}
	}
}
