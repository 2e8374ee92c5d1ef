package circle

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
)

// radial returns a picture whose level depends on the distance from a centre.
func radial(side int, centre r2.Vec, level func(distance float64) float64) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, side, side))
	for i := range img.Pix {
		img.Pix[i] = uint8(level(r2.Norm(r2.Sub(vec(image.Pt(i%side, i/side)), centre))) + 0.5)
	}
	return img
}

func TestHoughFindsCentresBeyondTheEdge(t *testing.T) {
	file, err := os.ReadFile("testdata/cut-disk.png")
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	for _, radii := range [][2]float64{{30, 50}, {40, 40}, {10, 100}} {
		wantCircles(t, Hough(img, radii[0], radii[1], &HoughOptions{MinScore: 0.35}), 0.5, at(-5, 100, 40), at(130, 100, 40))
	}
	for _, want := range []Circle{at(-1, 20, 11), at(40, 20, 11), at(20, -1, 11), at(20, 40, 11), at(20, 0, 8)} {
		img := radial(40, want.Center, func(d float64) float64 { return 100 + 80*min(max(d-want.Radius+0.5, 0), 1) })
		wantCircles(t, Hough(img, 7, 12, &HoughOptions{MinScore: 0.35}), 0.5, want)
	}
}

func TestHoughFindsEachOfConcentricCirclesOnce(t *testing.T) {
	for _, radii := range [][]float64{{20, 40, 60}, {15, 30, 45}, {24, 32, 38}} {
		var want []Circle
		for _, r := range radii {
			want = append(want, at(70.3, 69.6, r))
		}
		for name, level := range map[string]func(off float64) float64{
			"steps": func(off float64) float64 { return 50 * min(max(off+0.5, 0), 1) },
			"lines": func(off float64) float64 { return 150 * min(max(1.5-math.Abs(off), 0), 1) },
		} {
			t.Run(fmt.Sprint(name, radii), func(t *testing.T) {
				img := radial(140, want[0].Center, func(d float64) float64 { return 30 + level(d-radii[0]) + level(d-radii[1]) + level(d-radii[2]) })
				for _, distance := range []float64{1e-9, 0.5} {
					wantCircles(t, Hough(img, 10, 65, &HoughOptions{MinDistance: distance}), 1.3, want...)
				}
				wantCircles(t, Hough(img, 10, 65, nil), 1.3, want[2])
			})
		}
	}
}

func TestEveryDepthGivesTheSameCircles(t *testing.T) {
	want := at(30.4, 28.7, 14)
	grey := radial(60, want.Center, func(d float64) float64 { return 150 + 25*min(max(d-want.Radius+0.5, 0), 1) }) // 600 on 700, in 10 bits
	for _, shallow := range []image.Image{grey, board(grey.Rect, disk{want, sky})} {
		found, refined := Hough(shallow, 8, 20, nil), Refine(shallow, at(29, 30, 13), nil)
		wantCircles(t, append(found[:len(found):len(found)], refined)[1:], 0.2, want)
		for _, bits := range []int{8, 10, 12, 14, 16} {
			var deep draw.Image = image.NewRGBA64(grey.Rect)
			if shallow == image.Image(grey) {
				deep = image.NewGray16(grey.Rect)
			}
			for i := range grey.Pix {
				r, g, b, _ := shallow.At(i%60, i/60).RGBA()
				deep.Set(i%60, i/60, color.RGBA64{uint16(r >> (16 - bits)), uint16(g >> (16 - bits)), uint16(b >> (16 - bits)), 0xffff})
			}
			if got, again := Hough(deep, 8, 20, nil), Refine(deep, at(29, 30, 13), nil); !slices.Equal(got, found) || again != refined {
				t.Errorf("%T of %d bits: got %v and %v, want %v and %v", deep, bits, got, again, found, refined)
			}
		}
	}
}

func TestRefineDoesNotDependOnItsStart(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, c := range []struct{ radius, blur float64 }{{8, 0.5}, {8, 1}, {8, 1.5}, {8, 2.5}, {20, 0.5}, {20, 4}, {20, 6}, {50, 8}} {
		side := int(5 * c.radius)
		want := at(2.5*c.radius+rng.Float64(), 2.5*c.radius+rng.Float64(), c.radius)
		img := radial(side, want.Center, func(d float64) float64 {
			return 100 + 35*math.Erf((d-c.radius)/c.blur/math.Sqrt2) + 1.5*rng.NormFloat64()
		})
		first := Refine(img, want, nil)
		if !near(first.Circle, want, 0.1+c.blur/15) || first.Score < 0.9 {
			t.Errorf("%v: got %v with score %.2f, want %v", c, first, first.Score, want)
		}
		for _, share := range []float64{0.85, 1.3} {
			rough := at(want.Center.X+0.1*c.radius, want.Center.Y-0.1*c.radius, share*c.radius)
			if got := Refine(img, rough, nil); !near(got.Circle, first.Circle, 0.05) {
				t.Errorf("%v: %.2f from %v, but %.2f from the truth", c, []float64{got.Center.X, got.Center.Y, got.Radius}, rough, []float64{first.Center.X, first.Center.Y, first.Radius})
			}
		}
	}
}

func TestRefineKeepsNearEdgesApartIfAsked(t *testing.T) {
	step := func(d, radius float64) float64 { return 30 * math.Erf((d-radius)/1.7) }
	img := radial(90, r2.Vec{X: 45, Y: 45}, func(d float64) float64 { return 120 + step(d, 20) + step(d, 25) })
	if soft, sharp := Refine(img, at(45, 45, 21), nil), Refine(img, at(45, 45, 21), &RefineOptions{Sharp: true}); !near(soft.Circle, at(45, 45, 22.5), 0.2) || !near(sharp.Circle, at(45, 45, 20), 0.2) {
		t.Errorf("got %v, and %v if sharp", soft, sharp)
	}
}

func noise(side int) *image.Gray {
	rng := rand.New(rand.NewPCG(5, 5))
	return radial(side, r2.Vec{}, func(float64) float64 { return 255 * rng.Float64() })
}

func TestRefineFindsNoSoftEdgeInNoiseOrASlope(t *testing.T) {
	for name, img := range map[string]*image.Gray{"noise": noise(80), "slope": radial(80, r2.Vec{X: -1000}, func(d float64) float64 { return 3 * (d - 1000) })} {
		if got := Refine(img, at(40, 40, 15), nil); got.Score > 0.5 {
			t.Errorf("%s: got %v with score %.2f", name, got, got.Score)
		}
	}
}

// The masks are packed end to end, so widths about a word's and centres outside are where a count could go wrong.
func TestCandidatesAgainstCountingEachSector(t *testing.T) {
	for _, size := range []image.Point{{31, 9}, {32, 30}, {33, 3}, {97, 25}} {
		img := noise(100).SubImage(image.Rectangle{Max: size}).(*image.Gray)
		var m facingMap
		m.findEdges(planes{img}, 10)
		has := func(p image.Point, slant int) bool {
			return p.In(img.Rect) && m.words[slant*m.plane+(2*margin+p.Y)*m.stride+p.X/64]>>(p.X%64)&1 != 0
		}
		const minScore, beyond = 0.35, 10
		for _, c := range m.candidates(3, largestRing, minScore, beyond) {
			p, want := m.pixel(c), int16(0)
			for sector := range sectors {
				way := r2.Scale(float64(c.radius), directions[2*sector])
				if has(p.Add(image.Pt(int(math.Round(way.X)), int(math.Round(way.Y)))), sector%slants) {
					want++
				}
			}
			if p.In(img.Rect.Inset(-beyond)) && (c.count != want || float64(want) < leastOutline*minScore*sectors) {
				t.Fatalf("%v: %v at %v has %d sectors", size, c, p, want)
			}
		}
	}
}

func BenchmarkRefine(b *testing.B) {
	for _, blur := range []float64{0.5, 3} {
		img := radial(100, r2.Vec{X: 50, Y: 50}, func(d float64) float64 { return 100 + 50*math.Erf((d-20)/blur) })
		b.Run(fmt.Sprint("blur=", blur), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Refine(img, at(52, 49, 18), nil)
			}
		})
	}
}
