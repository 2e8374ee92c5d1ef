package morph_test

import (
	"image"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

func TestDistanceFollowsItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := masktest.Bounds(t)
		r.Max.X = min(r.Max.X, r.Min.X+66)
		m, opts := masktest.Draw(t, r), morph.DistanceOptions{}
		around := r.Inset(-1)
		if rapid.Bool().Draw(t, "ignore") {
			opts.Border, around = morph.Ignore, r
		}
		background := masktest.Points(masktest.Paint(around, plane(m.Bit).not()))
		got := morph.Distance(nil, m, &opts)
		for i := range r.Dx() * r.Dy() {
			p, least := r.Min.Add(image.Pt(i%r.Dx(), i/r.Dx())), math.MaxInt
			for _, q := range background {
				least = min(least, (p.X-q.X)*(p.X-q.X)+(p.Y-q.Y)*(p.Y-q.Y))
			}
			want := math.Sqrt(float64(least))
			if len(background) == 0 {
				want = math.Inf(1)
			}
			if got.At(p.X, p.Y) != float32(want) {
				t.Fatalf("at %v got %v, want %v, in\n%v", p, got.At(p.X, p.Y), want, m)
			}
		}
	})
}

// The vector code takes only masks whose distances fit in 16 bits.
func TestDistanceAcrossALongMask(t *testing.T) {
	for _, size := range []image.Point{{32700, 3}, {70000, 3}, {3, 32700}, {3, 70000}} {
		m := morph.Not(nil, morph.NewMask(image.Rectangle{Max: size}))
		m.SetBit(0, 0, false)
		got := morph.Distance(nil, m, &morph.DistanceOptions{Border: morph.Ignore}).At(size.X-1, size.Y-1)
		if want := math.Hypot(float64(size.X-1), float64(size.Y-1)); math.Abs(float64(got)-want) > 0.01 {
			t.Errorf("across %v got %v, want %v", size, got, want)
		}
	}
}

// The pixels farther than r from the background are those where a disk of radius r fits.
func TestThresholdedDistanceIsAnErosion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, radius := drawMask(t), rapid.IntRange(0, 4).Draw(t, "radius")
		check(t, m, func(dst, src *morph.Mask) *morph.Mask {
			return morph.ThresholdDistance(dst, morph.Distance(nil, src, nil), float32(radius)+0.01, float32(math.Inf(1)))
		}, morph.Erode(nil, m, morph.Disk(radius), nil).Bit)
	})
}
