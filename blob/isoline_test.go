package blob_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/lab/masktest"
)

func ExampleIsolines() {
	spot := image.NewGray(image.Rect(0, 0, 3, 3))
	spot.SetGray(1, 1, color.Gray{Y: 200})
	for _, l := range blob.Isolines(spot, 50) {
		fmt.Println(l.Points, l.Closed, l.Area())
	}
	// Output: [{0.25 1} {1 0.25} {1.75 1} {1 1.75}] true 1.125
}

func TestIsolinesHoldEachCrossingOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const level = 2.3
		img := image.NewGray(image.Rect(-3, 5, rapid.IntRange(-1, 6).Draw(t, "right"), rapid.IntRange(7, 14).Draw(t, "bottom")))
		copy(img.Pix, rapid.SliceOfN(rapid.ByteRange(0, 5), len(img.Pix), len(img.Pix)).Draw(t, "levels"))
		rounded := func(p r2.Vec) r2.Vec { return r2.Vec{X: math.Round(p.X * 1e6), Y: math.Round(p.Y * 1e6)} }
		want := map[r2.Vec]bool{}
		for i := range img.Pix {
			p := img.Rect.Min.Add(image.Pt(i%img.Stride, i/img.Stride))
			for _, step := range []image.Point{{1, 0}, {0, 1}} {
				q := p.Add(step)
				a, b := float64(img.Pix[i]), float64(img.GrayAt(q.X, q.Y).Y)
				if q.In(img.Rect) && (a < level) != (b < level) {
					want[rounded(r2.Add(vec(p), r2.Scale((level-a)/(b-a), vec(step))))] = true
				}
			}
		}
		onRim := func(p r2.Vec) bool {
			return p.X == -3 || p.Y == 5 || p.X == float64(img.Rect.Max.X-1) || p.Y == float64(img.Rect.Max.Y-1)
		}
		for _, l := range blob.Isolines(img, level) {
			if onRim(l.Points[0]) == l.Closed || onRim(l.Points[len(l.Points)-1]) == l.Closed {
				t.Fatalf("%v has the wrong ends", l)
			}
			for i, p := range l.Points {
				if !want[rounded(p)] || i > 0 && r2.Norm(r2.Sub(p, l.Points[i-1])) > math.Sqrt2 {
					t.Fatalf("%v is out of place in %v", p, l)
				}
				delete(want, rounded(p))
			}
		}
		if len(want) > 0 {
			t.Fatalf("missed %v", want)
		}
	})
}

// cone falls by 100 levels a pixel from 60,000 at its centre.
func cone(side int) *image.Gray16 {
	img := image.NewGray16(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := i%side, i/side
		img.SetGray16(x, y, color.Gray16{Y: uint16(max(60000.5-100*math.Hypot(float64(x-side/2)-0.3, float64(y-side/2)), 0))})
	}
	return img
}

func TestIsolineOfAConeIsACircle(t *testing.T) {
	const radius = 20.25
	lines := blob.Isolines(cone(50), 60000-100*radius)
	if len(lines) != 1 || math.Abs(lines[0].Length()-2*math.Pi*radius) > 0.05 || math.Abs(lines[0].Area()-math.Pi*radius*radius) > 1 {
		t.Errorf("got %v", lines)
	}
	for _, level := range []float64{math.NaN(), -1, 0, 1e9} {
		if lines := blob.Isolines(cone(9), level); lines != nil {
			t.Errorf("level %v: got %v", level, lines)
		}
	}
}

func BenchmarkIsolines(b *testing.B) {
	img := cone(1000)
	b.ReportAllocs()
	for b.Loop() {
		blob.Isolines(img, 20000)
	}
}

func comb(side int) blob.Blob {
	return blob.Find(masktest.Paint(image.Rect(0, 0, side, side), func(x, y int) bool { return y == 0 || x%2 == 0 }), nil)[0]
}

// With a pass over the contour for each tooth, this would take many seconds.
func TestPolygonOfAComb(t *testing.T) {
	const side = 1580
	tips := 0
	polygon := comb(side).Polygon(1.5)
	for _, p := range polygon {
		if p.Y == side-1 {
			tips++
		} else if p.Y > 1 {
			t.Fatalf("%v is no corner", p)
		}
	}
	if tips != side/2 || len(polygon) > 3*tips {
		t.Errorf("%d tips among %d corners", tips, len(polygon))
	}
}

func BenchmarkPolygonOfAComb(b *testing.B) {
	for _, side := range []int{500, 1580} {
		b.Run(fmt.Sprint("side=", side), func(b *testing.B) {
			for c := comb(side); b.Loop(); {
				c.Polygon(1)
			}
		})
	}
}

func TestIsolinesReadTransparencyAsAThresholdDoes(t *testing.T) {
	r := image.Rect(0, 0, 9, 9)
	for _, img := range []draw.Image{image.NewAlpha(r), image.NewAlpha16(r), image.NewNRGBA(r), image.NewNRGBA64(r)} {
		draw.Draw(img, r.Inset(2), image.White, image.Point{}, draw.Src)
		if lines := blob.Isolines(img, 128); len(lines) != 1 || !lines[0].Closed {
			t.Errorf("%T: a white square on no ground gives %v", img, lines)
		}
	}
}
