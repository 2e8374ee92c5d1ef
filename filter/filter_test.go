package filter_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// noise fills img with opaque colours: a slope, and noise of a random strength that is clipped.
func noise[P draw.Image](rng *rand.Rand, img P) P {
	r, spread, slope := img.Bounds(), 1<<(8+rng.IntN(11)), rng.IntN(900)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			v := func() uint16 {
				return uint16(min(max(slope*(x-r.Min.X+y-r.Min.Y)+rng.IntN(spread)-spread/3, 0), 0xffff))
			}
			img.Set(x, y, color.RGBA64{v(), v(), v(), 0xffff})
		}
	}
	return img
}

// source draws a grey picture of either depth, which is a part of a larger one.
func source(t *rapid.T) image.Image {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	r := image.Rect(0, 0, rng.IntN(140), rng.IntN(11)).Add(image.Pt(rng.IntN(9)-4, rng.IntN(9)-4))
	if rng.IntN(4) == 0 {
		r.Max = r.Min.Add(image.Pt(1+rng.IntN(5), 1+rng.IntN(40)))
	}
	if rng.IntN(2) == 0 {
		return noise(rng, image.NewGray(r.Inset(-1))).SubImage(r)
	}
	return noise(rng, image.NewGray16(r.Inset(-1))).SubImage(r)
}

// levelAt returns the level of a grey picture at the pixel that is nearest to (x, y).
func levelAt(img image.Image, x, y int) float64 {
	r := img.Bounds()
	x, y = min(max(x, r.Min.X), r.Max.X-1), min(max(y, r.Min.Y), r.Max.Y-1)
	if g, ok := img.(*image.Gray); ok {
		return float64(g.GrayAt(x, y).Y)
	}
	return float64(img.(*image.Gray16).Gray16At(x, y).Y)
}

// atDepthOf calls the version of a filter that keeps the depth of src.
func atDepthOf[A any](src image.Image, arg A, f8 func(*image.Gray, image.Image, A) *image.Gray, f16 func(*image.Gray16, image.Image, A) *image.Gray16) image.Image {
	if _, ok := src.(*image.Gray); ok {
		return f8(nil, src, arg)
	}
	return f16(nil, src, arg)
}

func expect(t rapid.TB, got, src image.Image, tolerance float64, want func(x, y int) float64) {
	t.Helper()
	r := src.Bounds()
	if got.Bounds() != r {
		t.Fatalf("bounds are %v, want %v", got.Bounds(), r)
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if g, w := levelAt(got, x, y), want(x, y); !(math.Abs(g-w) <= tolerance) {
				t.Fatalf("%T in %v has %v at (%d, %d), want %v", got, r, g, x, y, w)
			}
		}
	}
}

func TestGaussianFollowsTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src, sigma := source(t), rapid.SampledFrom([]float64{0.2, 0.7, 1, 2, 3.3, 9, 16, 21}).Draw(t, "sigma")
		reach := int(math.Ceil(4 * sigma))
		if _, ok := src.(*image.Gray); ok {
			reach = int(math.Ceil(3 * sigma))
		}
		weights, total := make([]float64, 2*reach+1), 0.0
		for i := range weights {
			weights[i] = math.Exp(-math.Pow(float64(i-reach)/sigma, 2) / 2)
			total += weights[i]
		}
		along := func(at func(d int) float64) (sum float64) {
			for i, w := range weights {
				sum += w * at(i-reach)
			}
			return sum / total
		}
		r := src.Bounds()
		columns := make([]float64, r.Dx())
		expect(t, atDepthOf(src, sigma, filter.Gaussian, filter.Gaussian), src, 0.9, func(x, y int) float64 {
			for i := 0; x == r.Min.X && i < len(columns); i++ {
				columns[i] = along(func(d int) float64 { return levelAt(src, x+i, y+d) })
			}
			return along(func(d int) float64 { return columns[min(max(x+d-r.Min.X, 0), r.Dx()-1)] })
		})
	})
}

func TestGaussianKeepsAnEvenArea(t *testing.T) {
	src := image.NewGray(image.Rect(0, 0, 64, 50))
	for _, sigma := range []float64{0, 0.5, 2, 7, 12.3, 16, 40} {
		for level := 0; level < 256; level += 1 + level/8%8 {
			draw.Draw(src, src.Rect, image.NewUniform(color.Gray{uint8(level)}), image.Point{}, draw.Src)
			if got := filter.Gaussian(new(image.Gray), src, sigma); !slices.Equal(got.Pix, src.Pix) {
				t.Fatalf("sigma %v turns level %d into %d", sigma, level, got.Pix[0])
			}
		}
	}
}

func TestBoxFollowsTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src, radius := source(t), rapid.IntRange(0, 12).Draw(t, "radius")
		expect(t, atDepthOf(src, radius, filter.Box, filter.Box), src, 0.51, func(x, y int) (mean float64) {
			r := image.Rect(x, y, x+1, y+1).Inset(-radius).Intersect(src.Bounds())
			for i := range r.Dx() * r.Dy() {
				mean += levelAt(src, r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx())
			}
			return mean / float64(r.Dx()*r.Dy())
		})
	})
}

// isMedian returns the level of got at a pixel if that is the median there.
func isMedian(got, src image.Image, radius int) func(x, y int) float64 {
	return func(x, y int) float64 {
		side, level, lower, higher := 2*radius+1, levelAt(got, x, y), 0, 0
		for i := range side * side {
			if v := levelAt(src, x+i%side-radius, y+i/side-radius); v < level {
				lower++
			} else if v > level {
				higher++
			}
		}
		if max(lower, higher) > side*side/2 {
			return math.NaN()
		}
		return level
	}
}

func TestMedianFollowsTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src, radius := source(t), rapid.SampledFrom([]int{1, 8, 2, 0, 3, 7, 5}).Draw(t, "radius")
		got := atDepthOf(src, radius, filter.Median, filter.Median)
		expect(t, got, src, 0, isMedian(got, src, radius))
	})
	wide := noise(rand.New(rand.NewPCG(1, 2)), image.NewGray(image.Rect(0, 0, 1100, 3)))
	got := filter.Median(new(image.Gray), wide, 8)
	expect(t, got, wide, 0, isMedian(got, wide, 8))
}

func TestSizesFarBeyondThePictureCostLittle(t *testing.T) {
	src := &image.Gray{Pix: []uint8{10, 200, 200, 10, 10, 10, 200, 10, 90}, Stride: 3, Rect: image.Rect(0, 0, 3, 3)}
	for want, got := range map[uint8]*image.Gray{
		125: filter.Gaussian(new(image.Gray), src, math.Inf(1)), // the mean of the corners
		82:  filter.Box(new(image.Gray), src, math.MaxInt),
		90:  filter.Median(new(image.Gray), src, math.MaxInt),
	} {
		if got.Pix[4] != want {
			t.Errorf("the middle is %d, want %d", got.Pix[4], want)
		}
	}
}

func naiveSobel(src image.Image, x, y int) (g r2.Vec) {
	for i, w := range []float64{1, 2, 1} {
		g.X += w * (levelAt(src, x+1, y+i-1) - levelAt(src, x-1, y+i-1))
		g.Y += w * (levelAt(src, x+i-1, y+1) - levelAt(src, x+i-1, y-1))
	}
	return g
}

func TestSobelAndMagnitudeFollowTheDefinition(t *testing.T) {
	var g *filter.Gradient
	rapid.Check(t, func(t *rapid.T) {
		src := source(t)
		g = filter.Sobel(g, src)
		got, most := image.Image(filter.Magnitude(new(image.Gray16), src)), 65535.0
		if _, ok := src.(*image.Gray); ok {
			got, most = filter.Magnitude(new(image.Gray), src), 255
		}
		expect(t, got, src, 0.51, func(x, y int) float64 {
			want := naiveSobel(src, x, y)
			if g.At(x, y) != want {
				t.Fatalf("the gradient at (%d, %d) is %v, want %v", x, y, g.At(x, y), want)
			}
			return min(r2.Norm(want)/4, most)
		})
	})
}

func TestCannyFollowsTheDefinition(t *testing.T) {
	var got *morph.Mask
	rapid.Check(t, func(t *rapid.T) {
		src := filter.Gray(new(image.Gray), source(t))
		low, high := float64(rapid.IntRange(-1, 200).Draw(t, "low")), float64(rapid.IntRange(0, 600).Draw(t, "high"))
		length := func(p image.Point) float64 {
			if !p.In(src.Rect) {
				return 0
			}
			return math.Sqrt(r2.Norm2(naiveSobel(src, p.X, p.Y)))
		}
		var seeds []image.Point
		weak := masktest.Paint(src.Rect, func(x, y int) bool {
			p, g := image.Pt(x, y), naiveSobel(src, x, y)
			d := []image.Point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}}[int(math.Round(math.Atan2(g.Y, g.X)/(math.Pi/4)))&3]
			m, next := length(p), length(p.Add(d))
			on := m > min(low, high) && m > length(p.Sub(d)) && (m > next || m == next && d.X*d.Y == 0)
			if on && m > max(low, high) {
				seeds = append(seeds, p)
			}
			return on
		})
		want := masktest.Reach(weak, true, seeds...)
		if got = filter.Canny(got, src, low, high); !got.Equal(want) {
			t.Fatalf("got\n%v\nwant\n%v", got, want)
		}
		deep := image.NewGray16(src.Rect) // 10 bits
		for i, v := range src.Pix {
			deep.Pix[2*i], deep.Pix[2*i+1] = v>>6, v<<2
		}
		if got = filter.Canny(got, deep, 4*low, 4*high); !got.Equal(want) {
			t.Fatalf("from 10 bits, got\n%v\nwant\n%v", got, want)
		}
	})
}

func TestGrayAndChannelsAgreeWithTheColourModels(t *testing.T) {
	rng, r := rand.New(rand.NewPCG(3, 4)), image.Rect(-2, 1, 41, 5)
	for _, src := range []image.Image{noise(rng, image.NewRGBA(r)), noise(rng, image.NewNRGBA64(r)), noise(rng, image.NewCMYK(r)), noise(rng, image.NewGray16(r))} {
		grey := func(x, y int) float64 { return float64(color.Gray16Model.Convert(src.At(x, y)).(color.Gray16).Y) }
		expect(t, filter.Gray(new(image.Gray16), src), src, 1, grey)
		expect(t, filter.Gray(new(image.Gray), src), src, 1.5, func(x, y int) float64 { return grey(x, y) / 257 })
		for c := filter.Red; c <= filter.Alpha; c++ {
			channel := func(x, y int) uint32 {
				red, green, blue, alpha := src.At(x, y).RGBA()
				return []uint32{red, green, blue, alpha}[c]
			}
			expect(t, filter.Extract(new(image.Gray16), src, c), src, 0, func(x, y int) float64 { return float64(channel(x, y)) })
			expect(t, filter.Extract(new(image.Gray), src, c), src, 1, func(x, y int) float64 { return float64(channel(x, y) >> 8) })
		}
	}
}

func TestColourIsFilteredChannelByChannel(t *testing.T) {
	src := noise(rand.New(rand.NewPCG(5, 6)), image.NewNRGBA(image.Rect(3, -2, 80, 9)))
	for range 2 {
		narrow, deep := filter.Gaussian(new(image.RGBA), src, 1.5), filter.Median(new(image.RGBA64), src, 1)
		for c := filter.Red; c <= filter.Alpha; c++ {
			if !reflect.DeepEqual(filter.Extract(new(image.Gray), narrow, c), filter.Gaussian(new(image.Gray), filter.Extract(new(image.Gray), src, c), 1.5)) {
				t.Errorf("channel %d differs at 8 bits", c)
			}
			if !reflect.DeepEqual(filter.Extract(new(image.Gray16), deep, c), filter.Median(new(image.Gray16), filter.Extract(new(image.Gray16), src, c), 1)) {
				t.Errorf("channel %d differs at 16 bits", c)
			}
		}
		draw.Draw(src, image.Rect(9, 0, 30, 5), image.Transparent, image.Point{}, draw.Src)
	}
}

func TestSmallSquaresOfColourAgreeWithThoseOfEachChannel(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 7))
	for w := 1; w < 45; w++ {
		r := image.Rect(-3, 2, w-3, 3+w%9)
		part := noise(rng, image.NewRGBA(r.Inset(-2))).SubImage(r)
		for _, src := range []image.Image{part, noise(rng, image.NewNRGBA(r))} {
			for _, radius := range []int{0, 1, 2, 7} {
				means, medians := filter.Box(new(image.RGBA), src, radius), filter.Median(new(image.RGBA), src, min(radius, 3))
				for c := filter.Red; c <= filter.Alpha; c++ {
					of := func(img image.Image) *image.Gray { return filter.Extract(new(image.Gray), img, c) }
					if !reflect.DeepEqual(of(means), filter.Box(new(image.Gray), of(src), radius)) ||
						!reflect.DeepEqual(of(medians), filter.Median(new(image.Gray), of(src), min(radius, 3))) {
						t.Fatalf("%T of %v, radius %d: channel %d differs", src, r, radius, c)
					}
				}
			}
		}
	}
}

var greyFilters = map[string]func(dst *image.Gray, src image.Image) *image.Gray{
	"Gray":       filter.Gray[*image.Gray],
	"Magnitude":  filter.Magnitude[*image.Gray],
	"Gaussian":   func(dst *image.Gray, src image.Image) *image.Gray { return filter.Gaussian(dst, src, 4) },
	"Box":        func(dst *image.Gray, src image.Image) *image.Gray { return filter.Box(dst, src, 5) },
	"Box9":       func(dst *image.Gray, src image.Image) *image.Gray { return filter.Box(dst, src, 9) },
	"Gaussian17": func(dst *image.Gray, src image.Image) *image.Gray { return filter.Gaussian(dst, src, 17) },
	"Median1":    func(dst *image.Gray, src image.Image) *image.Gray { return filter.Median(dst, src, 1) },
	"Median2":    func(dst *image.Gray, src image.Image) *image.Gray { return filter.Median(dst, src, 2) },
	"Median9":    func(dst *image.Gray, src image.Image) *image.Gray { return filter.Median(dst, src, 9) },
	"Canny":      func(dst *image.Gray, src image.Image) *image.Gray { return filter.Canny(nil, src, 20, 60).Gray(dst) },
}

func TestTheDestinationMayBeTheSourceOrOverlapIt(t *testing.T) {
	for name, f := range greyFilters {
		whole := noise(rand.New(rand.NewPCG(7, 8)), image.NewGray(image.Rect(0, 0, 90, 30)))
		part := whole.SubImage(image.Rect(5, 5, 85, 25)).(*image.Gray)
		want, corner := f(nil, part), whole.Pix[0]
		expect(t, f(part, part), part, 0, func(x, y int) float64 { return levelAt(want, x, y) })
		if whole.Pix[0] != corner {
			t.Errorf("%s wrote outside its destination", name)
		}
		want = f(nil, part)
		expect(t, f(whole, part), part, 0, func(x, y int) float64 { return levelAt(want, x, y) })
	}
}

func TestTheResultDoesNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	src, rng := image.NewGray(image.Rect(0, -3, 1500, 1000)), rand.NewChaCha8([32]byte{})
	_, _ = rng.Read(src.Pix)
	for name, f := range greyFilters {
		src := image.Image(src)
		if name == "Median9" || name == "Gaussian17" {
			src = src.(*image.Gray).SubImage(image.Rect(0, 0, 300, 200))
		}
		runtime.GOMAXPROCS(1)
		want := f(nil, src)
		if runtime.GOMAXPROCS(3); !reflect.DeepEqual(f(nil, src), want) {
			t.Errorf("%s differs", name)
		}
	}
}

// A picture that is not stored as a plane of bytes goes through a filter in strips.
func TestStripsLeaveNoSeams(t *testing.T) {
	grey := image.NewGray(image.Rect(0, -3, 2100, 100))
	_, _ = rand.NewChaCha8([32]byte{}).Read(grey.Pix)
	colour := filter.Box(new(image.RGBA), grey, 0)
	for name, f := range greyFilters {
		if !reflect.DeepEqual(f(nil, colour), f(nil, grey)) {
			t.Errorf("%s differs", name)
		}
	}
	want := filter.Gaussian(new(image.Gray), grey, 2)
	if !reflect.DeepEqual(filter.Extract(new(image.Gray), filter.Gaussian(colour, colour, 2), filter.Green), want) {
		t.Error("a blur in place differs")
	}
}

func TestAnEvenPictureHasNoEdges(t *testing.T) {
	src := image.NewRGBA(image.Rect(0, 0, 3, 3))
	draw.Draw(src, src.Rect, image.White, image.Point{}, draw.Src)
	expect(t, filter.Magnitude(new(image.Gray16), src), src, 0, func(int, int) float64 { return 0 })
}

func TestDarkInkOnNoGroundIsReadOnWhite(t *testing.T) {
	src := image.NewNRGBA(image.Rect(0, 0, 4, 1))
	src.Set(1, 0, color.Black)
	if got := filter.Box(new(image.Gray), src, 1).Pix; !slices.Equal(got, []uint8{128, 170, 170, 255}) {
		t.Errorf("got %v", got)
	}
}

func TestNonsensePanics(t *testing.T) {
	src := image.NewGray(image.Rect(0, 0, 2, 2))
	for i, f := range []func(){
		func() { filter.Gaussian(src, src, -1) }, func() { filter.Gaussian(src, src, math.NaN()) },
		func() { filter.Box(src, src, -1) }, func() { filter.Median(src, src, -1) },
		func() { filter.Canny(nil, src, math.NaN(), 1) }, func() { filter.Extract(src, src, 4) },
	} {
		func() {
			defer func() {
				if _, ours := recover().(string); !ours {
					t.Errorf("call %d does not say what is wrong", i)
				}
			}()
			f()
		}()
	}
}

func TestGaussianFarWiderThanThePicture(t *testing.T) {
	for sigma, n := range map[float64]int{300: 50, 2000: 1500, math.Inf(1): 4000} {
		row := image.NewGray16(image.Rect(0, 0, n, 1))
		row.Set(0, 0, color.White)
		filter.Gaussian(row, row, sigma)
		for x := range n {
			// The first pixel stands for all to the left of it.
			want := 65535 * (0.5 - 0.5*math.Erf((float64(x)-0.5)/sigma/math.Sqrt2)/math.Erf(4/math.Sqrt2))
			if got := float64(row.Gray16At(x, 0).Y); math.Abs(got-want) > 1 {
				t.Fatalf("sigma %g: pixel %d is %g, want %.1f", sigma, x, got, want)
			}
		}
	}
}
