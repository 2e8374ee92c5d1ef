package morph_test

import (
	"image"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

func TestFillsFollowTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := masktest.Bounds(t)
		if rapid.IntRange(0, 9).Draw(t, "large") == 9 {
			r.Max = r.Max.Add(image.Pt(400, 60))
		}
		m := masktest.Draw(t, r)
		opts, diagonal := &morph.FillOptions{Connectivity: morph.Four}, rapid.Bool().Draw(t, "eight")
		if diagonal {
			opts = nil
		}
		background := morph.Not(nil, m)
		edge := masktest.Points(masktest.Paint(r, func(x, y int) bool { return !image.Pt(x, y).In(r.Inset(1)) }))

		check(t, m, func(dst, src *morph.Mask) *morph.Mask { return morph.FillHoles(dst, src, opts) },
			plane(masktest.Reach(background, !diagonal, edge...).Bit).not())
		check(t, m, func(dst, src *morph.Mask) *morph.Mask { return morph.ClearBorder(dst, src, opts) },
			plane(masktest.Reach(m, diagonal, edge...).Bit).not().and(m.Bit))

		marker := masktest.Draw(t, r)
		reached := masktest.Reach(m, diagonal, masktest.Points(marker)...)
		check(t, m, func(dst, src *morph.Mask) *morph.Mask { return morph.Reconstruct(dst, src, marker, opts) }, reached.Bit)
		check(t, marker, func(dst, marker *morph.Mask) *morph.Mask { return morph.Reconstruct(dst, m, marker, opts) }, reached.Bit)

		seed := r.Min.Add(image.Pt(rapid.IntRange(0, r.Dx()).Draw(t, "x"), rapid.IntRange(0, r.Dy()).Draw(t, "y")))
		reached = masktest.Reach(background, !diagonal, seed)
		if m.Bit(seed.X, seed.Y) {
			reached = masktest.Reach(m, diagonal, seed)
		}
		check(t, m, func(dst, src *morph.Mask) *morph.Mask { return morph.Flood(dst, src, seed, opts) }, reached.Bit)
	})
}

func TestFloodsFollowASpiralToItsEnd(t *testing.T) {
	spiral := masktest.Spiral(image.Pt(301, 201))
	if got := morph.FillHoles(nil, spiral, nil); !got.Equal(spiral) {
		t.Errorf("%d pixels of an open spiral were filled", got.Count()-spiral.Count())
	}
	if got := morph.Flood(nil, spiral, image.Point{}, nil); !got.Equal(spiral) {
		t.Errorf("%d pixels of a spiral were not reached", spiral.Count()-got.Count())
	}
	spiral.SetBit(0, 1, true)
	if got := morph.FillHoles(nil, spiral, nil).Count(); got != 301*201 {
		t.Errorf("a closed spiral has %d pixels when filled, want all", got)
	}
}
