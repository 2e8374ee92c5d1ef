package blob_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// drawLargest draws a mask, and returns its largest blob.
func drawLargest(t *rapid.T, c morph.Connectivity) blob.Blob {
	r := masktest.Bounds(t)
	r.Max.X = min(r.Max.X, r.Min.X+70)
	b, _ := blob.Largest(blob.Find(masktest.Draw(t, r), &blob.Options{Connectivity: c}))
	return b
}

func TestLevelsFollowTheirDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := drawLargest(t, morph.Eight)
		r := b.Bounds.Add(image.Pt(rapid.IntRange(-2, 2).Draw(t, "dx"), rapid.IntRange(-2, 2).Draw(t, "dy")))
		deep, plain := image.NewGray16(r), image.NewGray(r)
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for _, pix := range [][]byte{deep.Pix, plain.Pix} {
			for i := range pix {
				pix[i] = byte(1 + rng.IntN(255))
			}
		}
		for img, scale := range map[image.Image]int{deep: 1, plain: 257} {
			var want blob.Levels
			var values []int
			var sum float64
			for _, p := range pixelsOf(b) {
				if p.In(r) {
					v := int(color.Gray16Model.Convert(img.At(p.X, p.Y)).(color.Gray16).Y) / scale
					values, sum = append(values, v), sum+float64(v)
					want.Centroid = r2.Add(want.Centroid, r2.Scale(float64(v), vec(p)))
				}
			}
			if n := float64(len(values)); n > 0 {
				want.Mean, want.Min, want.Max, want.Centroid = sum/n, slices.Min(values), slices.Max(values), r2.Scale(1/sum, want.Centroid)
				for _, v := range values {
					want.Deviation = math.Hypot(want.Deviation, (float64(v)-want.Mean)/math.Sqrt(n))
				}
			}
			if got := b.Levels(img); got.Mean != want.Mean || got.Min != want.Min || got.Max != want.Max ||
				math.Abs(got.Deviation-want.Deviation) > 1e-6 || !near(got.Centroid, want.Centroid) {
				t.Fatalf("under %T got %+v, want %+v", img, got, want)
			}
		}
		if got := b.Levels(image.NewGray(b.Bounds)); !near(got.Centroid, b.Centroid) {
			t.Fatalf("on black the centroid is %v, want %v", got.Centroid, b.Centroid)
		}
	})
}

func TestHolesAreWhatTheOutsideCannotReach(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawConnectivity(t)
		b := drawLargest(t, c)
		around := b.Bounds.Inset(-1)
		others := morph.Not(nil, blob.Mask(nil, around, b))
		holes := b.Holes()
		checkTiling(t, holes, morph.AndNot(nil, others, masktest.Reach(others, c == morph.Four, around.Min)))
		for _, hole := range holes[:min(len(holes), 5)] {
			if whole := masktest.Reach(others, c == morph.Four, hole.Contour()[0]); whole.Count() != hole.Area {
				t.Fatalf("a hole of %d pixels is part of one of %d", hole.Area, whole.Count())
			}
		}
	})
}

func TestPolygonStaysNearTheContour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, tolerance := drawLargest(t, drawConnectivity(t)), rapid.Float64Range(0, 5).Draw(t, "tolerance")
		contour, polygon := b.Contour(), b.Polygon(tolerance)
		rest := polygon
		for _, p := range contour {
			if len(rest) > 0 && rest[0] == p {
				rest = rest[1:]
			}
			nearest := math.Inf(1)
			for i, a := range polygon {
				side, offset := vec(polygon[(i+1)%len(polygon)].Sub(a)), vec(p.Sub(a))
				along := min(max(r2.Dot(side, offset)/max(r2.Norm2(side), 1), 0), 1)
				nearest = min(nearest, r2.Norm2(r2.Sub(offset, r2.Scale(along, side))))
			}
			if math.Sqrt(nearest) > tolerance+1e-9 {
				t.Fatalf("%v is %v from %v", p, math.Sqrt(nearest), polygon)
			}
		}
		if len(rest) > 0 {
			t.Fatalf("%v is not taken in order from %v", polygon, contour)
		}
	})
}

func TestQuadIsTheLargest(t *testing.T) {
	area := func(q [4]r2.Vec) float64 { return r2.Cross(r2.Sub(q[2], q[0]), r2.Sub(q[3], q[1])) / 2 }
	rapid.Check(t, func(t *rapid.T) {
		b := drawLargest(t, morph.Eight)
		// The corners of the pixels' squares are the pixels of this dilation, less a half.
		squares, _ := blob.Largest(blob.Find(morph.Dilate(nil, blob.Mask(nil, b.Bounds.Inset(-1), b), morph.Rect(2, 2), nil), nil))
		hull, want := squares.Hull(), 0.0
		for i := range hull {
			for j := range i {
				for k := range j {
					for l := range k {
						want = max(want, area([4]r2.Vec{vec(hull[l]), vec(hull[k]), vec(hull[j]), vec(hull[i])}))
					}
				}
			}
		}
		if got := b.Quad(); area(got) != want {
			t.Fatalf("%v has the area %v, want %v", got, area(got), want)
		}
	})
}

func TestCornersOfATurnedSheet(t *testing.T) {
	for degrees := -40.0; degrees <= 40; degrees += 5 {
		turn := r2.NewRotation(degrees*math.Pi/180, r2.Vec{})
		back := r2.NewRotation(-degrees*math.Pi/180, r2.Vec{})
		sheet := blob.Find(masktest.Paint(image.Rect(-60, -60, 60, 60), func(x, y int) bool {
			p := back.Rotate(vec(image.Pt(x, y)))
			return math.Abs(p.X) < 30 && math.Abs(p.Y) < 45
		}), nil)[0]
		for i, want := range []r2.Vec{{X: -30, Y: -45}, {X: 30, Y: -45}, {X: 30, Y: 45}, {X: -30, Y: 45}} {
			if got := sheet.Quad()[i]; r2.Norm(r2.Sub(got, turn.Rotate(want))) > 2.5 {
				t.Errorf("at %v° corner %d is %v, want %v", degrees, i, got, turn.Rotate(want))
			}
		}
		if got := sheet.Polygon(3); len(got) != 4 {
			t.Errorf("at %v° the polygon is %v", degrees, got)
		}
	}
}
