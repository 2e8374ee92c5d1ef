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
