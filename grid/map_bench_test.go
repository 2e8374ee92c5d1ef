package grid_test

import (
	"image"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/masktest"
)

// tiltedView maps a picture of the given size onto a tilted board in a 1080p frame, times zoom.
func tiltedView(b *testing.B, size image.Point, zoom float64) grid.Homography {
	w, h := float64(size.X), float64(size.Y)
	view, err := grid.FitHomography(
		[]r2.Vec{{}, {X: w}, {X: w, Y: h}, {Y: h}},
		[]r2.Vec{{X: 520, Y: 60}, {X: 1400, Y: 80}, {X: 1520, Y: 1040}, {X: 400, Y: 1000}})
	if err != nil {
		b.Fatal(err)
	}
	return view.Then(grid.Similarity(zoom, 0, r2.Vec{}))
}

func BenchmarkRectify576x640(b *testing.B) {
	b.Run("mask=move", func(b *testing.B) {
		src, size := masktest.Named(b, "move").Gray(nil), image.Pt(576, 640)
		m := grid.NewMap(size, tiltedView(b, size, 1).Apply, &grid.MapOptions{Bilinear: true})
		dst := m.Gray(nil, src)
		b.ReportAllocs()
		for b.Loop() {
			m.Gray(dst, src)
		}
		sum := 0
		for _, v := range dst.Pix {
			sum += int(v)
		}
		b.ReportMetric(float64(sum/255), "result")
	})
}

// BenchmarkFreshMap prepares an anti-aliased map and applies it once, in colour.
func BenchmarkFreshMap(b *testing.B) {
	noisy := func(w, h int) image.Image {
		img := image.NewYCbCr(image.Rect(0, 0, w, h), image.YCbCrSubsampleRatio420)
		img.Y = grayNoise(img.Rect, 1).Pix
		copy(img.Cb, img.Y)
		copy(img.Cr, img.Y[w:])
		return img
	}
	frame, board := noisy(1920, 1080), image.Pt(260, 290)
	for _, c := range []struct {
		name string
		src  func() image.Image
		size image.Point
		to   func(r2.Vec) r2.Vec
	}{
		{"board/1080p", func() image.Image { return frame }, board, tiltedView(b, board, 1).Apply},
		{"board/1080p-rgba", func() image.Image {
			return grid.NewMap(frame.Bounds().Size(), grid.Identity().Apply, nil).RGBA(nil, frame)
		}, board, tiltedView(b, board, 1).Apply},
		{"board/48mp", func() image.Image { return noisy(8400, 5700) }, board, tiltedView(b, board, 5.4).Apply},
		{"patch/square", func() image.Image { return frame }, image.Pt(32, 32), grid.Similarity(2.8, 0.3, r2.Vec{X: 500, Y: 500}).Apply},
		{"patch/polar", func() image.Image { return frame }, image.Pt(64, 16), func(p r2.Vec) r2.Vec {
			sin, cos := math.Sincos(p.X * math.Pi / 32)
			return r2.Vec{X: 500 + 2.5*p.Y*cos, Y: 500 + 2.5*p.Y*sin}
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			src, dst := c.src(), new(image.RGBA)
			b.ReportAllocs()
			for b.Loop() {
				grid.NewMap(c.size, c.to, nil).RGBA(dst, src)
			}
		})
	}
}
