package grid_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

func ExampleWarpGray() {
	photo := morph.MustParse(`
		....#####.
		...#...#..
		..#...#...
		.#####....`)
	flatten, err := grid.FitHomography(
		[]r2.Vec{{X: 4, Y: 0}, {X: 8, Y: 0}, {X: 5, Y: 3}, {X: 1, Y: 3}},
		[]r2.Vec{{X: 0, Y: 0}, {X: 4, Y: 0}, {X: 4, Y: 3}, {X: 0, Y: 3}})
	if err != nil {
		panic(err)
	}
	flat := grid.WarpGray(nil, photo, flatten, image.Rect(0, 0, 5, 4), nil)
	fmt.Println(morph.Threshold(nil, flat, 128, 255))
	// Output:
	// #####
	// #...#
	// #...#
	// #####
}

func ExampleWarpRGBA() {
	photo := image.NewRGBA(image.Rect(0, 0, 2, 1))
	photo.Set(1, 0, color.RGBA{R: 255, A: 255})
	right := grid.Similarity(1, 0, r2.Vec{X: 1})
	moved := grid.WarpRGBA(nil, photo, right, image.Rect(0, 0, 3, 1), &grid.WarpOptions{Fill: color.White})
	fmt.Println(moved.At(0, 0), moved.At(1, 0), moved.At(2, 0))
	// Output: {255 255 255 255} {0 0 0 0} {255 0 0 255}
}

func ExampleRotation() {
	arrow := morph.MustParse(`
		...#.
		#####
		...#.`)
	turn := grid.Rotation(math.Pi/2, r2.Vec{X: 2, Y: 1})
	fmt.Println(morph.Threshold(nil, grid.WarpGray(nil, arrow, turn, image.Rect(1, -1, 4, 4), nil), 128, 255))
	// Output:
	// .#.
	// .#.
	// .#.
	// ###
	// .#.
}

func TestWarpAgainstNaive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(t, "n") }
		corner := func() image.Point { return image.Pt(number(-9, 9)+number(-1, 1)<<22, number(-9, 9)+number(0, 1)<<24) }
		// The source is smooth, so that a hundredth of a pixel makes no difference.
		src := image.NewGray(image.Rect(0, 0, number(1, 600), number(1, 70)).Add(corner()))
		for i := range src.Pix {
			src.Pix[i] = uint8(128 + 100*math.Sin(float64(i%src.Stride)/7)*math.Cos(float64(i/src.Stride)/5))
		}
		bounds := image.Rect(0, 0, number(0, 560), number(0, 40)).Add(corner())
		back := grid.Homography{1, 0, 0, 0, 1, 0, float64(number(-20, 20)) / 1e5, float64(number(-20, 20)) / 1e4, 1}.
			Then(grid.Similarity(float64(number(5, 20))/10, float64(number(-30, 30))/100, r2.Vec{X: float64(number(-20, 20))}))
		shift := func(p image.Point) grid.Homography {
			return grid.Similarity(1, 0, r2.Vec{X: float64(p.X), Y: float64(p.Y)})
		}
		toResult := shift(src.Rect.Min.Mul(-1)).Then(back.Inverse()).Then(shift(bounds.Min))
		toSource := back.Then(shift(src.Rect.Min))
		opts := &grid.WarpOptions{Bilinear: true, Fill: color.Gray{Y: 255}}
		gray, rgba := grid.WarpGray(grayNoise(image.Rect(0, 0, 9, 9), 1), src, toResult, bounds, opts), grid.WarpRGBA(nil, src, toResult, bounds, opts)
		if gray.Rect != bounds || rgba.Rect != bounds {
			t.Fatalf("bounds %v and %v, want %v", gray.Rect, rgba.Rect, bounds)
		}
		for i := range bounds.Dx() * bounds.Dy() {
			x, y := i%bounds.Dx(), i/bounds.Dx()
			p := toSource.Apply(r2.Vec{X: float64(x), Y: float64(y)})
			want, inside := naiveBilinear(src, r2.Add(p, r2.Vec{X: 0.05, Y: 0.05}))
			if _, also := naiveBilinear(src, r2.Sub(p, r2.Vec{X: 0.05, Y: 0.05})); also != inside {
				continue // on the very edge
			}
			got := gray.Pix[i]
			if inside && math.Abs(float64(got)-want) > 4 || !inside && got != 255 && !nearCorner(p, src.Rect) || rgba.RGBAAt(bounds.Min.X+x, bounds.Min.Y+y) != (color.RGBA{got, got, got, 255}) {
				t.Fatalf("(%d, %d) is %d, want %.0f; inside: %v", x, y, got, want, inside)
			}
		}
	})
}

func nearCorner(p r2.Vec, r image.Rectangle) bool {
	near := func(v float64, lo, hi int) bool {
		return min(math.Abs(v+0.5-float64(lo)), math.Abs(v+0.5-float64(hi))) < 0.1
	}
	return near(p.X, r.Min.X, r.Max.X) && near(p.Y, r.Min.Y, r.Max.Y)
}

func TestWarpAgreesWithMap(t *testing.T) {
	ramp := func(x, y float64) color.RGBA { return color.RGBA{R: uint8(2 * x), G: uint8(2 * y), B: 99, A: 255} }
	toResult := grid.Similarity(0.4, 0.3, r2.Vec{X: 12, Y: -3})
	m := grid.NewMap(image.Pt(60, 70), toResult.Inverse().Apply, nil)
	for name, src := range picturesOf(image.Rect(3, 5, 124, 122), ramp) {
		got, want := grid.WarpRGBA(nil, src, toResult, image.Rect(0, 0, 60, 70), nil), m.RGBA(nil, src)
		if !slices.EqualFunc(got.Pix, want.Pix, func(a, b uint8) bool { return levelsApart(a, b) <= 3 }) {
			t.Errorf("%s: the warp differs from the map", name)
		}
	}
}

func TestWarpOfNothing(t *testing.T) {
	bounds, white := image.Rect(0, 0, 20, 20), &grid.WarpOptions{Fill: color.White}
	for name, got := range map[string]*image.Gray{
		"singular":    grid.WarpGray(nil, grayNoise(bounds, 1), grid.Homography{}, bounds, white),
		"not finite":  grid.WarpGray(nil, grayNoise(bounds, 1), grid.Rotation(math.NaN(), r2.Vec{}), bounds, white),
		"far away":    grid.WarpGray(nil, grayNoise(bounds, 1), grid.Similarity(1, 0, r2.Vec{X: 1e30}), bounds, white),
		"empty":       grid.WarpGray(nil, &image.RGBA{}, grid.Identity(), bounds, white),
		"transparent": grid.WarpGray(nil, image.NewNRGBA(bounds), grid.Identity(), bounds, nil),
	} {
		if slices.Min(got.Pix) != 255 {
			t.Errorf("%s: not all white", name)
		}
	}
}

func BenchmarkWarp(b *testing.B) {
	frame, page := grayNoise(image.Rect(0, 0, 1920, 1080), 1), grayNoise(image.Rect(0, 0, 2500, 3300), 1)
	for _, c := range []struct {
		name     string
		src      image.Image
		toResult grid.Homography
		bounds   image.Rectangle
	}{
		{"board", frame, tiltedView(b, image.Pt(576, 640), 1).Inverse(), image.Rect(0, 0, 576, 640)},
		{"page", page, grid.Rotation(0.05, r2.Vec{X: 1250, Y: 1650}), page.Rect},
	} {
		b.Run(c.name, func(b *testing.B) {
			dst := new(image.Gray)
			b.ReportAllocs()
			for b.Loop() {
				grid.WarpGray(dst, c.src, c.toResult, c.bounds, &grid.WarpOptions{Bilinear: true})
			}
		})
	}
}

func TestCoresChangeNoWarp(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	r, noise := image.Rect(0, 0, 1301, 1003), rand.NewChaCha8([32]byte{})
	colour, planar := image.NewNRGBA(r), image.NewYCbCr(r, image.YCbCrSubsampleRatio420)
	for _, pix := range [][]byte{colour.Pix, planar.Y, planar.Cb, planar.Cr} {
		_, _ = noise.Read(pix) // which never fails
	}
	for _, src := range []image.Image{colour, planar} {
		for _, scale := range []float64{0.7, 0.2} {
			h, bounds := grid.Similarity(scale, 0.2, r2.Vec{}), image.Rect(0, 0, 700, 601)
			if !bytes.Equal(grid.WarpRGBA(nil, src, h, bounds, nil).Pix, grid.WarpRGBA(nil, src, h, bounds, &grid.WarpOptions{Workers: 1}).Pix) {
				t.Errorf("%T at a scale of %v: the warps differ", src, scale)
			}
			shared, alone := grid.NewMap(bounds.Max, h.Inverse().Apply, nil), grid.NewMap(bounds.Max, h.Inverse().Apply, &grid.MapOptions{Workers: 1})
			if !bytes.Equal(shared.RGBA(nil, src).Pix, alone.RGBA(nil, src).Pix) {
				t.Errorf("%T at a scale of %v: the maps differ", src, scale)
			}
		}
	}
}
