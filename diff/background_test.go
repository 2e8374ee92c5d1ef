package diff_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/morph"
)

func ExampleBackground_Feed() {
	var background diff.Background
	var moving *morph.Mask
	for x := -8; x < 8; x += 4 {
		frame := image.NewGray(image.Rect(0, 0, 14, 3))
		draw.Draw(frame, image.Rect(x, 0, x+4, 3), image.White, image.Point{}, draw.Src)
		moving = background.Feed(moving, frame)
	}
	fmt.Println(moving)
	// Output:
	// ....####......
	// ....####......
	// ....####......
}

var (
	street = image.Rect(-7, 5, 123, 65)
	parked = image.Rect(40, 20, 60, 40)
)

// streetFrame returns a frame of a street, with a thing in it, under a gain and noise.
func streetFrame(rng *rand.Rand, ground *image.Gray, thing image.Rectangle, gain, noise float64) *image.Gray {
	frame := image.NewGray(ground.Rect)
	copy(frame.Pix, ground.Pix)
	fill(frame, thing, 0)
	for i, v := range frame.Pix {
		frame.Pix[i] = uint8(min(max(gain*float64(v)+noise*3.5*(rng.Float64()-0.5), 0), 255))
	}
	return frame
}

func TestBackground(t *testing.T) {
	type moment struct {
		thing, want image.Rectangle
		gain        float64
		unjudged    bool
	}
	passing := func(n int) image.Rectangle { return parked.Add(image.Pt(n*3%180-90, 0)) }
	for name, script := range map[string]func(n int) moment{
		"passing": func(n int) moment { return moment{thing: passing(n), want: passing(n)} },
		"there at first": func(n int) moment {
			if n < 10 {
				return moment{thing: parked}
			}
			return moment{unjudged: n < 45}
		},
		"stopping": func(n int) moment {
			switch {
			case n < 60:
				return moment{}
			case n < 130:
				return moment{thing: parked, want: parked}
			}
			return moment{thing: parked, unjudged: n < 160}
		},
		"a jump in exposure": func(n int) moment {
			return moment{thing: passing(n), want: passing(n), gain: []float64{1, 1.25, 0.8}[n/70]}
		},
		"dusk": func(n int) moment { return moment{gain: 1 - float64(n)/300} },
		"filling the view": func(n int) moment {
			if 100 <= n && n < 120 {
				return moment{thing: street, want: street}
			}
			return moment{}
		},
	} {
		rng, ground, b := rand.New(rand.NewPCG(1, 1)), clutter(1, street), diff.Background{Memory: 80}
		var got *morph.Mask
		for n := range 200 {
			m, want := script(n), morph.NewMask(street)
			if m.gain == 0 {
				m.gain = 1
			}
			got = b.Feed(got, streetFrame(rng, ground, m.thing, m.gain, 2))
			want.SetRect(m.want, true)
			if wrong := morph.Xor(want, want, got).Count(); wrong > 60 && !m.unjudged {
				t.Errorf("%s: frame %d has %d wrong pixels", name, n, wrong)
				break
			}
		}
	}
}

func TestBackgroundLearnsWhatAlwaysStirs(t *testing.T) {
	rng, ground, b := rand.New(rand.NewPCG(1, 1)), clutter(1, street), diff.Background{}
	water := image.Rect(0, 30, 40, 65)
	var got *morph.Mask
	for n := range 600 {
		frame := streetFrame(rng, ground, parked.Add(image.Pt(30, 100*min(599-n, 1))), 1, 2)
		for y := water.Min.Y; y < water.Max.Y; y++ {
			fill(frame, image.Rect(water.Min.X, y, water.Max.X, y+1), uint8(120+35*math.Sin(float64(y)/3+0.7*float64(n))))
		}
		got = b.Feed(got, frame)
	}
	if stirring := morph.Crop(nil, got, water).Count(); stirring > 0 || got.Count() < 350 {
		t.Errorf("%d pixels move, %d of them in the water", got.Count(), stirring)
	}
}

func TestBackgroundReadsAnyFrame(t *testing.T) {
	ground := clutter(1, street)
	for name, convert := range map[string]func(*image.Gray) image.Image{
		"10 bits": func(g *image.Gray) image.Image { return tenBits(g) },
		"a hue": func(g *image.Gray) image.Image { // the thing is as light as its ground
			c := image.NewYCbCr(street, image.YCbCrSubsampleRatio444)
			copy(c.Y, ground.Pix)
			for i, v := range g.Pix {
				c.Cb[i], c.Cr[i] = 128, 128+40*(1-min(v, 1))
			}
			return c
		},
		"a part": func(g *image.Gray) image.Image {
			c := image.NewNRGBA(street.Inset(-3))
			draw.Draw(c, street, g, street.Min, draw.Src)
			c.Set(0, 3, color.White)
			return c.SubImage(street)
		},
	} {
		var b diff.Background
		rng, want := rand.New(rand.NewPCG(1, 1)), morph.NewMask(street)
		want.SetRect(parked, true)
		b.Feed(nil, image.NewGray(parked))
		b.Feed(nil, new(image.Gray))
		if first := b.Feed(nil, convert(ground)); first.Bounds() != street || first.Count() > 0 {
			t.Errorf("%s: the first frame gives\n%v", name, first)
		}
		if got := b.Feed(nil, convert(streetFrame(rng, ground, parked, 1, 0))); !got.Equal(want) {
			t.Errorf("%s: got\n%v", name, got)
		}
	}
}

func BenchmarkBackground(b *testing.B) {
	for _, size := range []image.Point{{320, 240}, {1920, 1080}} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			rng, ground := rand.New(rand.NewPCG(1, 1)), clutter(1, image.Rectangle{Max: size})
			var frames [4]*image.RGBA
			for i := range frames {
				frames[i] = image.NewRGBA(ground.Rect)
				draw.Draw(frames[i], ground.Rect, streetFrame(rng, ground, parked.Add(image.Pt(30*i, 0)), 1, 2), image.Point{}, draw.Src)
			}
			var background diff.Background
			var moving *morph.Mask
			b.ReportAllocs()
			for n := 0; b.Loop(); n++ {
				moving = background.Feed(moving, frames[n%4])
			}
		})
	}
}

func TestBackgroundFollowsTheLight(t *testing.T) {
	for name, light := range map[string]func(v, x float64) [2]float64{ // before and after
		"glare":           func(v, _ float64) [2]float64 { return [2]float64{0.7 * v, 0.7*v + 45} },
		"a lamp":          func(v, x float64) [2]float64 { return [2]float64{0.6 * v, (0.6 + 0.6*x*x) * v} },
		"a tone curve":    func(v, _ float64) [2]float64 { return [2]float64{v, 255 * math.Pow(v/255, 0.55)} },
		"out of clipping": func(v, _ float64) [2]float64 { return [2]float64{2 * v, v} },
		"into clipping":   func(v, _ float64) [2]float64 { return [2]float64{v, 2 * v} },
	} {
		rng, ground, b := rand.New(rand.NewPCG(1, 1)), clutter(2, street), diff.Background{}
		for n := range 40 {
			lit, thing, want := image.NewGray(street), parked.Add(image.Pt(4*n-100, 0)), morph.NewMask(street)
			for i, v := range ground.Pix {
				lit.Pix[i] = uint8(min(light(float64(v), float64(i%lit.Stride)/float64(lit.Stride))[n/25], 255))
			}
			want.SetRect(thing, true)
			if wrong := morph.Xor(nil, want, b.Feed(nil, streetFrame(rng, lit, thing, 1, 2))).Count(); wrong > 100 {
				t.Errorf("%s: frame %d has %d wrong pixels", name, n, wrong)
				break
			}
		}
	}
}

func TestBackgroundTakesNoLargeThingForLight(t *testing.T) {
	for _, width := range []int{50, 90, 130} {
		rng, ground, b := rand.New(rand.NewPCG(1, 1)), clutter(2, street), diff.Background{}
		for range 20 {
			b.Feed(nil, streetFrame(rng, ground, image.Rectangle{}, 0.6, 2))
		}
		van, frame := image.Rect(0, 0, width, street.Dy()).Add(street.Min), streetFrame(rng, ground, image.Rectangle{}, 0.6, 2)
		fill(frame, van, 220)
		if got := b.Feed(nil, frame).Count(); got != width*street.Dy() {
			t.Errorf("%d pixels of %v move", got, van)
		}
	}
}
