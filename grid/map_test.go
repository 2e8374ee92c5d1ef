package grid_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/grid"
)

// opaqueType hides an image's concrete type.
type opaqueType struct{ image.Image }

// picturesOf returns the picture f in each of the kinds of image that maps tell apart.
func picturesOf(r image.Rectangle, f func(x, y float64) color.RGBA) map[string]image.Image {
	all := map[string]image.Image{}
	for name, img := range map[string]draw.Image{"RGBA": image.NewRGBA(r), "NRGBA": image.NewNRGBA(r), "RGBA64": image.NewRGBA64(r)} {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				img.Set(x, y, f(float64(x), float64(y)))
			}
		}
		all[name] = img
	}
	all["unknown"] = opaqueType{all["RGBA"]}
	for ratio, block := range []image.Point{{1, 1}, {2, 1}, {2, 2}, {1, 2}, {4, 1}, {4, 2}} {
		img := image.NewYCbCr(r, image.YCbCrSubsampleRatio(ratio))
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				c := f(float64(x), float64(y))
				img.Y[img.YOffset(x, y)], _, _ = color.RGBToYCbCr(c.R, c.G, c.B)
				c = f(float64(x-x%block.X)+float64(block.X-1)/2, float64(y-y%block.Y)+float64(block.Y-1)/2)
				_, img.Cb[img.COffset(x, y)], img.Cr[img.COffset(x, y)] = color.RGBToYCbCr(c.R, c.G, c.B)
			}
		}
		all[img.SubsampleRatio.String()] = img
	}
	return all
}

func levelsApart(a, b uint8) int { return max(int(a)-int(b), int(b)-int(a)) }

// Filtering leaves a ramp as it is, so any error here is an error of position, or rounding:
// a level in each of luma and chroma comes to four in blue.
func TestMapKeepsPositions(t *testing.T) {
	ramp := func(x, y float64) color.RGBA {
		return color.RGBA{R: uint8(2*x + 0.5), G: uint8(2*y + 0.5), B: uint8(250.5 - x - y), A: 255}
	}
	for name, src := range picturesOf(image.Rect(3, 5, 124, 122), ramp) {
		for _, shrink := range []r2.Vec{{X: 0.5, Y: 0.5}, {X: 1, Y: 1}, {X: 2.2, Y: 1.4}, {X: 3.7, Y: 3.7}, {X: 7, Y: 1}, {X: 1, Y: 7}, {X: 9, Y: 4}} {
			to := func(p r2.Vec) r2.Vec { return r2.Vec{X: 30.3 + p.X*shrink.X + p.Y/9, Y: 28.6 + p.Y*shrink.Y} }
			m := grid.NewMap(image.Pt(8, 9), to, nil)
			rgba, gray := m.RGBA(nil, src), m.Gray(nil, src)
			for i := range 8 * 9 {
				x, y := i%8, i/8
				p := to(r2.Vec{X: float64(x), Y: float64(y)})
				got, want := rgba.RGBAAt(x, y), ramp(p.X, p.Y)
				if max(levelsApart(got.R, want.R), levelsApart(got.G, want.G), levelsApart(got.B, want.B)) > 5 || got.A != 255 ||
					levelsApart(gray.GrayAt(x, y).Y, color.GrayModel.Convert(want).(color.Gray).Y) > 2 {
					t.Fatalf("%s, shrink %v, (%d, %d): %v and %v, want %v", name, shrink, x, y, got, gray.GrayAt(x, y), want)
				}
			}
		}
	}
}

func grayNoise(r image.Rectangle, seed uint64) *image.Gray {
	img, rng := image.NewGray(r), rand.New(rand.NewPCG(seed, 0))
	for i := range img.Pix {
		img.Pix[i] = uint8(rng.Uint32())
	}
	return img
}

func naiveBilinear(src *image.Gray, p r2.Vec) (value float64, inside bool) {
	r := src.Rect
	x0, y0 := math.Floor(p.X), math.Floor(p.Y)
	for i := range 4 {
		x, y := x0+float64(i%2), y0+float64(i/2)
		c := src.GrayAt(min(max(int(x), r.Min.X), r.Max.X-1), min(max(int(y), r.Min.Y), r.Max.Y-1))
		value += float64(c.Y) * (1 - math.Abs(x-p.X)) * (1 - math.Abs(y-p.Y))
	}
	return value, image.Pt(int(math.Floor(p.X+0.5)), int(math.Floor(p.Y+0.5))).In(r)
}

func TestMapAgainstNaive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(t, "n") }
		origin := image.Pt(number(-9, 9), number(-9, 9))
		src := grayNoise(image.Rectangle{origin, origin.Add(image.Pt(number(1, 70), number(1, 40)))}, 1)
		var k [6]float64
		for i := range k {
			k[i] = float64(number(-256, 256)) / 128
		}
		to := func(p r2.Vec) r2.Vec { return r2.Vec{X: 9*k[0] + k[1]*p.X + k[2]*p.Y, Y: 9*k[3] + k[4]*p.X + k[5]*p.Y} }
		size := image.Pt(number(0, 40), number(0, 40))
		m := grid.NewMap(size, to, &grid.MapOptions{Bilinear: true, Exact: number(0, 1) == 1})
		gray, rgba := m.Gray(grayNoise(image.Rect(0, 0, 40, 40), 2), src), m.RGBA(nil, src)
		filtered := grid.NewMap(size, to, nil).RGBA(nil, src)
		for y := range size.Y {
			for x := range size.X {
				value, inside := naiveBilinear(src, to(r2.Vec{X: float64(x), Y: float64(y)}))
				var want color.RGBA
				if v := uint8(value + 0.5); inside {
					want = color.RGBA{v, v, v, 255}
				}
				if gray.GrayAt(x, y).Y != want.R || rgba.RGBAAt(x, y) != want || filtered.RGBAAt(x, y).A != want.A {
					t.Fatalf("(%d, %d): %v, %v and %v, want %v", x, y, gray.GrayAt(x, y), rgba.RGBAAt(x, y), filtered.RGBAAt(x, y), want)
				}
			}
		}
	})
}

func TestMapDoesNotAlias(t *testing.T) {
	for _, shrink := range []float64{2, 2.9, 3.75, 5.5, 11, 25} {
		// Stripes about as far apart as the result's pixels would turn into broad bands.
		for _, period := range []float64{2, shrink / 2, shrink * 1.04} {
			src := image.NewGray(image.Rect(0, 0, int(44*shrink), int(8*shrink)))
			for i := range src.Pix {
				src.Pix[i] = uint8(128 + 120*math.Cos(2*math.Pi*float64(i%src.Stride)/max(period, 2)))
			}
			m := grid.NewMap(image.Pt(40, 4), func(p r2.Vec) r2.Vec { return r2.Scale(shrink, r2.Add(p, r2.Vec{X: 2, Y: 2})) }, nil)
			for _, v := range m.Gray(nil, src).Pix {
				if levelsApart(v, 128) > 24 {
					t.Fatalf("shrink %g, period %g: got level %d from stripes around 128", shrink, period, v)
				}
			}
		}
	}
}

func TestMeshFollowsCurvesAndGaps(t *testing.T) {
	src := grayNoise(image.Rect(0, 0, 200, 200), 3)
	for name, to := range map[string]func(r2.Vec) r2.Vec{
		"perspective": func(p r2.Vec) r2.Vec { return r2.Scale(2/(1+p.X/300+p.Y/200), p) },
		"polar":       func(p r2.Vec) r2.Vec { return r2.Vec{X: 99 + p.Y*math.Cos(p.X/11), Y: 99 + p.Y*math.Sin(p.X/11)} },
		"kink":        func(p r2.Vec) r2.Vec { return r2.Vec{X: 2 * p.X, Y: 2*p.Y + max(p.Y-21.3, 0)/3} },
		"jump":        func(p r2.Vec) r2.Vec { return r2.Vec{X: p.X + 9*math.Floor(p.X/21), Y: p.Y} },
		"undefined":   func(p r2.Vec) r2.Vec { return r2.Vec{X: 9 * math.Sqrt(p.X-20.5), Y: 50 / (p.Y - 30)} },
	} {
		size := image.Pt(67, 50)
		got, want := grid.NewMap(size, to, nil).Gray(nil, src), grid.NewMap(size, to, &grid.MapOptions{Exact: true}).Gray(nil, src)
		for i := range want.Pix {
			if levelsApart(got.Pix[i], want.Pix[i]) > 12 {
				t.Fatalf("%s: pixel (%d, %d) is %d, want %d", name, i%size.X, i/size.X, got.Pix[i], want.Pix[i])
			}
		}
	}
}

func TestMapKeepsAlphaAndNeighbours(t *testing.T) {
	src := image.NewNRGBA(image.Rect(0, 0, 20, 20))
	draw.Draw(src, src.Rect, image.NewUniform(color.NRGBA{R: 200, A: 128}), image.Point{}, draw.Src)
	sheet := image.NewRGBA(image.Rect(0, 0, 12, 12))
	part := image.Rect(4, 4, 9, 9)
	grid.NewMap(part.Size(), func(p r2.Vec) r2.Vec { return r2.Scale(4, p) }, nil).RGBA(sheet.SubImage(part).(*image.RGBA), src)
	for i := range 12 * 12 {
		p, want := image.Pt(i%12, i/12), color.RGBA{}
		if p.In(part) {
			want = color.RGBA{R: 100, A: 128}
		}
		if got := sheet.RGBAAt(p.X, p.Y); got != want {
			t.Fatalf("%v is %v, want %v", p, got, want)
		}
	}
}
