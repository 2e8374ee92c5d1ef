package kernel

import (
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomSamples returns n unaligned bytes, a quarter of them at the ends of their range.
func randomSamples(rng *rand.Rand, n int) []byte {
	s := make([]byte, n+1)[1:]
	for i := range s {
		s[i] = byte(min(max(rng.IntN(340)-42, 0), 255))
	}
	return s
}

// writesExactly checks that each version fills an unaligned buffer with want, and spares its neighbours.
func writesExactly[T byte | uint16 | uint32 | int32](t *testing.T, name string, want []T, versions ...func(dst []T)) {
	t.Helper()
	guard := slices.Repeat([]T{0x5a}, 33)
	for i, write := range versions {
		got := slices.Repeat(guard[:1], len(want)+2*len(guard))
		write(got[len(guard):][:len(want)])
		if !slices.Equal(got, slices.Concat(guard, want, guard)) {
			t.Fatalf("%s, version %d, %d long:\n got %v\nwant %v", name, i, len(want), got[len(guard)-1:], want)
		}
	}
}

func tabulate[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

func TestHalveAndSmooth(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := range 129 {
		a, b, c, side := randomSamples(rng, 2*n), randomSamples(rng, 2*n), randomSamples(rng, n), n
		writesExactly(t, "Halve",
			tabulate(n, func(i int) byte { return byte((int(a[2*i]) + int(a[2*i+1]) + int(b[2*i]) + int(b[2*i+1]) + 2) / 4) }),
			func(dst []byte) { Halve(dst, a, b) }, func(dst []byte) { halveGo(dst, a, b) })
		writesExactly(t, "HalveRGBA",
			tabulate(n&^3, func(i int) byte {
				at := 2*i - i%4
				return byte((int(a[at]) + int(a[at+4]) + int(b[at]) + int(b[at+4]) + 2) / 4)
			}),
			func(dst []byte) { HalveRGBA(dst, a, b) }, func(dst []byte) { halveRGBAGo(dst, a, b) })
		writesExactly(t, "Smooth",
			tabulate(n, func(i int) byte { return byte((side*int(a[i]) + (256-2*side)*int(b[i]) + side*int(c[i]) + 128) / 256) }),
			func(dst []byte) { Smooth(dst, a, b, c, side) }, func(dst []byte) { smoothGo(dst, a, b, c, side) })
	}
}

func TestTapsAndBilinear(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for n := range 130 {
		l := Layout{X: rng.Int32N(999) - 500, Y: rng.Int32N(999) - 500, ShiftX: rng.Int32N(3), ShiftY: rng.Int32N(3), Width: 2 + rng.Int32N(9), Height: 2 + rng.Int32N(9)}
		l.Stride = l.Width + rng.Int32N(3)
		src := randomSamples(rng, int((l.Height-1)*l.Stride+l.Width))
		place := func(int) int32 { return rng.Int32N(2500) - 500 }
		xs, ys := tabulate(n, place), tabulate(n, place)

		offsets, weights := make([]uint32, n), make([]uint16, n)
		tapsGo(offsets, weights, xs, ys, &l)
		writesExactly(t, "Taps' offsets", offsets, func(dst []uint32) { Taps(dst, make([]uint16, n), xs, ys, &l) })
		writesExactly(t, "Taps' weights", weights, func(dst []uint16) { Taps(make([]uint32, n), dst, xs, ys, &l) })

		want := tabulate(n, func(i int) byte {
			x := min(max((xs[i]-l.X)>>l.ShiftX, 0), (l.Width-1)*subpixels)
			y := min(max((ys[i]-l.Y)>>l.ShiftY, 0), (l.Height-1)*subpixels)
			tent := func(d int32) int32 { return max(subpixels-max(d, -d), 0) }
			sum := int32(subpixels * subpixels / 2)
			for j := range l.Width * l.Height {
				col, row := j%l.Width, j/l.Width
				sum += int32(src[row*l.Stride+col]) * tent(x-col*subpixels) * tent(y-row*subpixels)
			}
			return byte(sum / (subpixels * subpixels))
		})
		writesExactly(t, "Bilinear", want,
			func(dst []byte) { Bilinear(dst, src, &l, offsets, weights) },
			func(dst []byte) { bilinearGo(dst, src, int(l.Stride), offsets, weights) })

		// Each channel is the plane with a pattern of bits turned over, which keeps them apart.
		var channels [4][]byte
		colours := tabulate(4*len(src), func(i int) byte { return src[i/4] ^ byte(i%4*85) })
		for c := range channels {
			channels[c] = make([]byte, n)
			Bilinear(channels[c], tabulate(len(src), func(i int) byte { return colours[4*i+c] }), &l, offsets, weights)
		}
		writesExactly(t, "BilinearRGBA", tabulate(4*n, func(i int) byte { return channels[i%4][i/4] }),
			func(dst []byte) { BilinearRGBA(dst, colours, &l, offsets, weights) },
			func(dst []byte) { bilinearRGBAGo(dst, colours, 4*int(l.Stride), offsets, weights) })
	}
}

func TestOutside(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 3))
	for n := range 130 {
		place := func(int) int32 { return rng.Int32N(20) - 10 }
		xs, ys, spans := tabulate(n, place), tabulate(n, place), [2]Span{{place(0), rng.Uint32N(20)}, {place(0), rng.Uint32N(20)}}
		want := make([]byte, (n+7)/8)
		for i := range n {
			for axis, v := range []int32{xs[i], ys[i]} {
				if s := spans[axis]; v < s.Start || v >= s.Start+int32(s.Length) {
					want[i/8] |= 1 << (i % 8)
				}
			}
		}
		writesExactly(t, "Outside", want, func(dst []byte) { Outside(dst, xs, ys, &spans) }, func(dst []byte) { outsideGo(dst, xs, ys, &spans) })
	}
}

func TestRamp(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for i := range 81 {
		w, h, term := 1+i%9, 1+i/9, func() int32 { return rng.Int32N(1<<20) - 1<<19 }
		r := Ramp{term(), term(), term(), term(), term()}
		want := tabulate(w*h, func(i int) int32 {
			x, y := int32(i%w), int32(i/w)
			return r.Base + (r.Start+r.Across*x+r.Down*y+r.Twist*x*y)>>RampBits
		})
		writesExactly(t, "Fill", want, func(dst []int32) { r.Fill(dst, w, w, h) }, func(dst []int32) { rampGo(dst, w, w, h, &r) })
	}
}

func TestColourKernels(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for n := range 100 {
		p := tabulate(4, func(int) []byte { return randomSamples(rng, n) })
		packed := tabulate(4*n, func(i int) byte { return p[i%4][i/4] })
		writesExactly(t, "Interleave", packed,
			func(dst []byte) { Interleave(dst, p[0], p[1], p[2], p[3]) }, func(dst []byte) { interleaveGo(dst, p[0], p[1], p[2], p[3]) })

		for _, w := range [][4]int16{{1000, 9000, 6000, 384}, {1: WeightOne}, {3: WeightOne}} {
			want := tabulate(n, func(i int) byte {
				sum := WeightOne / 2
				for c := range w {
					sum += int(w[c]) * int(p[c][i])
				}
				return byte(sum / WeightOne)
			})
			writesExactly(t, "Weigh", want, func(dst []byte) { Weigh(dst, packed, &w) }, func(dst []byte) { weighGo(dst, packed, &w) })
		}

		rgba := make([]byte, 4*n)
		fromYCbCrGo(rgba, p[0], p[1], p[2])
		for seeThrough := -1; seeThrough < n; seeThrough++ {
			row := slices.Clone(rgba)
			if seeThrough >= 0 {
				row[4*seeThrough+3] = 254
			}
			if Weigh(make([]byte, n), row, &[4]int16{WeightOne}) != (seeThrough < 0) {
				t.Fatalf("Weigh misjudges %d pixels of which number %d is not opaque", n, seeThrough)
			}
		}
		writesExactly(t, "FromYCbCr", rgba, func(dst []byte) { FromYCbCr(dst, p[0], p[1], p[2]) })
		for i := range n {
			r, g, b := color.YCbCrToRGB(p[0][i], p[1][i], p[2][i])
			for c, want := range []byte{r, g, b, 255} {
				if d := int(rgba[4*i+c]) - int(want); d < -1 || d > 1 {
					t.Fatalf("YCbCr %d %d %d: channel %d is %d, want %d", p[0][i], p[1][i], p[2][i], c, rgba[4*i+c], want)
				}
			}
		}
	}
}
