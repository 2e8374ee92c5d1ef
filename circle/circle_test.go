package circle

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/morph"
)

func at(x, y, radius float64) Circle { return Circle{r2.Vec{X: x, Y: y}, radius} }

func near(a, b Circle, tolerance float64) bool {
	return r2.Norm(r2.Sub(a.Center, b.Center)) <= tolerance && math.Abs(a.Radius-b.Radius) <= tolerance
}

func TestDrawAgreesWithContains(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		quarters := func(lo, hi int) float64 { return float64(rapid.IntRange(4*lo, 4*hi).Draw(t, "quarters")) / 4 }
		c, m := at(quarters(-20, 90), quarters(-20, 30), quarters(-1, 40)), morph.NewMask(image.Rect(-5, -3, 75, 20))
		c.Draw(m)
		for y := -3; y < 20; y++ {
			for x := -5; x < 75; x++ {
				if m.Bit(x, y) != c.Contains(r2.Vec{X: float64(x), Y: float64(y)}) {
					t.Fatalf("%v: wrong at (%d, %d)", c, x, y)
				}
			}
		}
	})
}

func TestOddCircles(t *testing.T) {
	img := image.NewGray(image.Rect(0, 0, 9, 9))
	for c, pixels := range map[Circle]int{at(math.NaN(), 0, 3): 0, at(0, 0, math.NaN()): 0, at(1e300, 0, 3): 0, at(4, 4, math.Inf(1)): 81, at(4, 4, 1e9): 81, at(4, 4, 0): 1} {
		m := morph.NewMask(img.Rect)
		if c.Draw(m); m.Count() != pixels {
			t.Errorf("%v covers %d pixels, want %d", c, m.Count(), pixels)
		}
		if d := Refine(img, c, nil); d.Score != 0 {
			t.Errorf("%v refines to %v in a blank picture", c, d)
		}
	}
	all := func(color.RGBA) bool { return true }
	for _, r := range [][2]float64{{5, 2}, {math.NaN(), 5}, {-1, math.Inf(1)}, {1e300, 1e301}} {
		for _, img := range []image.Image{img, new(image.Gray), image.NewGray(image.Rect(0, 0, 90, 1))} {
			if found := append(Hough(img, r[0], r[1], nil), Segment(img, all, r[0], r[1], &SegmentOptions{MinScore: 0.9})...); len(found) > 0 {
				t.Errorf("radii %v: found %v in a blank picture", r, found)
			}
		}
	}
}

func TestCirclesOfABlob(t *testing.T) {
	want, m := at(40.5, 30, 21), morph.NewMask(image.Rect(0, 0, 80, 60))
	want.Draw(m)
	b := blob.Find(m, nil)[0]
	if !near(EqualArea(b), want, 0.1) || !near(Around(b), want, 0.3) {
		t.Errorf("got %v and %v, want %v", EqualArea(b), Around(b), want)
	}
}

func TestEnclosingAgainstAllTriples(t *testing.T) {
	point := rapid.Custom(func(t *rapid.T) r2.Vec {
		return r2.Vec{X: 1e3 + 0.1*float64(rapid.IntRange(-6, 6).Draw(t, "x")), Y: 0.1 * float64(rapid.IntRange(-6, 6).Draw(t, "y"))}
	})
	rapid.Check(t, func(t *rapid.T) {
		points := rapid.SliceOfN(point, 1, 12).Draw(t, "points")
		got, least := Enclosing(points), math.Inf(1)
		for _, p := range points {
			if !got.Contains(p) {
				t.Fatalf("%v misses %v", got, p)
			}
			for _, q := range points {
				least = min(least, through(r2.Scale(0.5, r2.Add(p, q)), points...).Radius)
				for _, r := range points {
					if c := through(circumcentre(p, q, r), points...); c.Radius < least {
						least = c.Radius
					}
				}
			}
		}
		if got.Radius > least+1e-7 {
			t.Fatalf("radius %g, want %g", got.Radius, least)
		}
	})
}

func TestFitNoisyArc(t *testing.T) {
	rng, want := rand.New(rand.NewPCG(1, 1)), at(5000, -300, 100)
	points := make([]r2.Vec, 2000)
	for i := range points {
		sin, cos := math.Sincos(rng.Float64())
		points[i] = r2.Add(want.Center, r2.Scale(want.Radius+rng.NormFloat64(), r2.Vec{X: cos, Y: sin}))
	}
	// The linear fit alone is off by 6 here.
	if got, err := Fit(points); err != nil || !near(got, want, 1.5) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestFitRefuses(t *testing.T) {
	for _, points := range [][]r2.Vec{nil, {{}, {X: 1}}, {{}, {}, {}}, {{}, {X: 1, Y: 1}, {X: 3, Y: 3}}, {{}, {X: 1}, {Y: math.NaN()}}, {{}, {X: 1}, {Y: math.Inf(1)}}} {
		if c, err := Fit(points); !errors.Is(err, ErrDegenerate) {
			t.Errorf("%v: got %v, %v", points, c, err)
		}
	}
}

var (
	wood  = color.RGBA{200, 160, 90, 255}
	ivory = color.RGBA{240, 235, 220, 255}
	ink   = color.RGBA{30, 30, 30, 255}
	red   = color.RGBA{190, 30, 30, 255}
	sky   = color.RGBA{120, 175, 220, 255} // as light as wood
)

type disk struct {
	Circle
	colour color.RGBA
}

// board paints disks, in order, over ruled wood, with soft edges and noise.
func board(r image.Rectangle, disks ...disk) *image.RGBA {
	img, rng := image.NewRGBA(r), rand.New(rand.NewPCG(2, 2))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c := wood
			if (x+1000)%50 < 2 || (y+1000)%50 < 2 {
				c = ink
			}
			for _, d := range disks {
				cover := min(max(d.Radius+0.5-r2.Norm(r2.Sub(r2.Vec{X: float64(x), Y: float64(y)}, d.Center)), 0), 1)
				mix := func(a, b uint8) uint8 { return uint8(float64(a) + cover*(float64(b)-float64(a))) }
				c = color.RGBA{mix(c.R, d.colour.R), mix(c.G, d.colour.G), mix(c.B, d.colour.B), 255}
			}
			noise := uint8(rng.IntN(9))
			img.SetRGBA(x, y, color.RGBA{c.R + noise, c.G + noise, c.B + noise, 255})
		}
	}
	return img
}

func wantCircles(t *testing.T, got []Detection, tolerance float64, want ...Circle) {
	t.Helper()
	found := 0
	for _, w := range want {
		for _, g := range got {
			if near(g.Circle, w, tolerance) {
				found++
			}
		}
	}
	if found != len(want) || len(got) != len(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHough(t *testing.T) {
	disks := []disk{
		{at(20.3, 30.6, 7), ivory}, {at(101.2, 48.9, 20), ink}, {at(141.2, 50.4, 20), ink}, // touching
		{at(60.7, 120.1, 33.5), sky}, {at(210.4, 140.8, 52), ivory}, {at(283, 30, 22), red}, // cut by the edge
	}
	img := board(image.Rect(-10, 5, 300, 210), append(disks, disk{at(210.4, 140.8, 42), red}, disk{at(210.4, 140.8, 39), ivory})...)
	var want []Circle
	for _, d := range disks {
		want = append(want, d.Circle)
	}
	wantCircles(t, Hough(img, 5, 80, nil), 0.3, want...)
	wantCircles(t, Hough(img, 20, 20, nil), 0.3, want[1:3]...)
	wantCircles(t, Hough(img, 18, 21, &HoughOptions{MinDistance: 45})[1:], 0)
	wantCircles(t, Hough(board(img.Rect), 5, 80, nil), 0)
}

func TestHoughWithOddOptions(t *testing.T) {
	want := at(30.2, 28.7, 12)
	img := board(image.Rect(0, 0, 60, 60), disk{want, ivory})
	draw.Draw(img, image.Rect(0, 0, 60, 9), image.Black, image.Point{}, draw.Src) // flat, so with no gradient at all
	for _, contrast := range []float64{math.NaN(), -1, 1e-30, 5e-324} {
		wantCircles(t, Hough(img, 8, 16, &HoughOptions{Contrast: contrast}), 0.3, want)
		if got := Refine(img, want, &RefineOptions{Contrast: contrast}); !near(got.Circle, want, 0.3) {
			t.Errorf("contrast %v: refined to %v", contrast, got)
		}
	}
	for _, opts := range []HoughOptions{{Contrast: math.Inf(1)}, {Contrast: 256}, {MinScore: math.NaN()}, {MinScore: math.Inf(1)}} {
		wantCircles(t, Hough(img, 8, 16, &opts), 0)
	}
}

// dots returns n×n hard-edged disks, whose flat sides make four peaks of votes each.
func dots(n int) (img *image.Gray, all []Circle) {
	m := morph.NewMask(image.Rect(0, 0, 16*n, 16*n))
	for i := range n * n {
		all = append(all, at(float64(8+16*(i%n)), float64(8+16*(i/n)), 5))
		all[i].Draw(m)
	}
	img = image.NewGray(m.Bounds())
	draw.Draw(img, img.Rect, m, image.Point{}, draw.Src)
	return img, all
}

func TestHoughOnSmallDots(t *testing.T) {
	img, want := dots(10)
	wantCircles(t, Hough(img, 3, 7, nil), 0.4, want...)
}

func TestHoughIgnoresHowPixelsAreStored(t *testing.T) {
	area := image.Rect(7, -9, 130, 90)
	grey, rgba, moved := image.NewGray(area.Inset(-5)), image.NewRGBA(area), image.NewGray(area.Sub(area.Min))
	draw.Draw(grey, area, board(area, disk{at(40.3, 30.6, 9), ivory}, disk{at(95.2, 48.9, 27), ink}), area.Min, draw.Src)
	draw.Draw(rgba, area, grey, area.Min, draw.Src)
	draw.Draw(moved, moved.Rect, grey, area.Min, draw.Src)
	var want []Circle
	for _, d := range Hough(moved, 6, 40, nil) {
		want = append(want, Circle{r2.Add(d.Center, vec(area.Min)), d.Radius})
	}
	if len(want) != 2 {
		t.Fatalf("found %v", want)
	}
	wantCircles(t, Hough(grey.SubImage(area), 6, 40, nil), 1e-9, want...)
	wantCircles(t, Hough(rgba, 6, 40, nil), 1e-9, want...)
}

func TestHoughFindsAnyLoneDisk(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		radius := rapid.Float64Range(3.5, 45).Draw(t, "radius")
		side := int(2*radius) + 16
		offset := rapid.Float64Range(-2, 2)
		want := at(float64(side)/2+offset.Draw(t, "x"), float64(side)/2+offset.Draw(t, "y"), radius)
		contrast := rapid.Float64Range(20, 150).Draw(t, "contrast")
		img := image.NewGray(image.Rect(0, 0, side, side))
		for i := range img.Pix {
			cover := radius + 0.5 - r2.Norm(r2.Sub(vec(image.Pt(i%side, i/side)), want.Center))
			img.Pix[i] = uint8(100 + contrast*min(max(cover, 0), 1))
		}
		least, most := radius*rapid.Float64Range(0.3, 1).Draw(t, "least"), radius*rapid.Float64Range(1, 2).Draw(t, "most")
		if got := Hough(img, least, most, nil); len(got) != 1 || !near(got[0].Circle, want, 0.25) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRefine(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, radius := range []float64{10, 22, 70} {
		for range 4 {
			want := at(90+10*rng.Float64(), 90+10*rng.Float64(), radius)
			// A side wall shows below the face, and a blot lies off its centre.
			wall, blot := at(want.Center.X, want.Center.Y+0.3*radius, radius), at(want.Center.X+0.3*radius, want.Center.Y, 0.3*radius)
			img := board(image.Rect(0, 0, 190, 200), disk{wall, color.RGBA{130, 125, 115, 255}}, disk{want, ivory}, disk{blot, red})
			rough := at(want.Center.X+0.1*radius, want.Center.Y+0.12*radius, 1.08*radius)
			if got := Refine(img, rough, nil); !near(got.Circle, want, 0.15) || got.Score < 0.8 {
				t.Errorf("got %v with score %.2f, want %v", got, got.Score, want)
			}
		}
	}
}

func TestSegment(t *testing.T) {
	ring, solid, black := at(75.3, 74.6, 20), at(130.5, 30.2, 16), at(25.2, 124.9, 18)
	img := board(image.Rect(0, 0, 170, 160), disk{ring, red}, disk{at(75.3, 74.6, 17), ivory}, disk{solid, red}, disk{at(20, 20, 5), red}, disk{black, ink})
	wantCircles(t, Segment(img, func(c color.RGBA) bool { return c.R > 150 && c.G < 100 }, 12, 25, nil), 0.5, ring, solid)
	wantCircles(t, Segment(img, func(c color.RGBA) bool { return c.R < 100 }, 12, 25, nil), 0.5, black)
	if got := at(130.5, 30.2, 14).Mean(img); got != (color.RGBA{194, 34, 34, 255}) {
		t.Errorf("mean colour %v", got)
	}
}

func BenchmarkHough(b *testing.B) {
	var disks []disk
	for i := range 32 {
		disks = append(disks, disk{at(float64(50+50*(i%8)), float64(50+100*(i/8)), 21), ivory})
	}
	img := board(image.Rect(0, 0, 640, 480), disks...)
	small, _ := dots(100)
	grain := noise(1000)
	for name, hough := range map[string]func(){
		"pieces": func() { Hough(img, 15, 30, nil) },
		"dots":   func() { Hough(small, 3, 7, nil) },
		"noise":  func() { Hough(grain, 3, 8, nil) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				hough()
			}
		})
	}
}
