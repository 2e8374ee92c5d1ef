package blob_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// forBlobs checks a property of each blob of many small masks.
func forBlobs(t *testing.T, property func(t *rapid.T, b blob.Blob, c morph.Connectivity)) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 14)
		m := masktest.Draw(t, image.Rect(-5, 3, size.Draw(t, "w")-5, size.Draw(t, "h")+3))
		c := drawConnectivity(t)
		t.Logf("in\n%v", m)
		for _, b := range blob.Find(m, &blob.Options{Connectivity: c}) {
			property(t, b, c)
		}
	})
}

func TestMomentsAreTheCovariance(t *testing.T) {
	forBlobs(t, func(t *rapid.T, b blob.Blob, _ morph.Connectivity) {
		rest := b.Moments()
		for _, p := range pixelsOf(b) {
			d, n := r2.Sub(vec(p), b.Centroid), float64(b.Area)
			rest = blob.Moments{XX: rest.XX - d.X*d.X/n, XY: rest.XY - d.X*d.Y/n, YY: rest.YY - d.Y*d.Y/n}
		}
		if math.Abs(rest.XX)+math.Abs(rest.XY)+math.Abs(rest.YY) > 1e-9 {
			t.Fatalf("%v is off by %v", b.Moments(), rest)
		}
	})
}

func TestContourIsThePixelsNextToTheOutside(t *testing.T) {
	forBlobs(t, func(t *rapid.T, b blob.Blob, c morph.Connectivity) {
		// The outside has the other connectivity, and touches the contour in that.
		r, touch, longest := b.Bounds.Inset(-1), morph.Disk(1), math.Sqrt2
		if c == morph.Four {
			touch, longest = morph.Rect(3, 3), 1
		}
		m := blob.Mask(nil, r, b)
		outside := masktest.Reach(morph.Not(nil, m), c == morph.Four, r.Min)
		want := morph.And(nil, m, morph.Dilate(nil, outside, touch, nil))

		contour, got, area := b.Contour(), morph.NewMask(r), 0.0
		for i, p := range contour {
			got.SetBit(p.X, p.Y, true)
			next := contour[(i+1)%len(contour)]
			if r2.Norm(vec(next.Sub(p))) > longest+1e-9 {
				t.Fatalf("%v jumps from %v", contour, p)
			}
			area += r2.Cross(vec(p), vec(next))
		}
		if !got.Equal(want) || area < 0 || contour[0] != pixelsOf(b)[0] {
			t.Fatalf("%v covers\n%v\nwant, clockwise from the first pixel,\n%v", contour, got, want)
		}
	})
}

func TestHullIsConvexAndHoldsEveryPixel(t *testing.T) {
	forBlobs(t, func(t *rapid.T, b blob.Blob, _ morph.Connectivity) {
		hull, pixels := b.Hull(), pixelsOf(b)
		if hull[0] != pixels[0] || !slices.Contains(hull, pixels[len(pixels)-1]) {
			t.Fatalf("%v lacks the first or the last pixel", hull)
		}
		for i, p := range hull {
			edge := vec(hull[(i+1)%len(hull)].Sub(p))
			side := func(q image.Point) float64 { return r2.Cross(edge, vec(q.Sub(p))) }
			if slices.Index(hull, p) != i || !slices.Contains(pixels, p) || len(hull) > 2 && side(hull[(i+2)%len(hull)]) <= 0 {
				t.Fatalf("%v is no corner, in %v", p, hull)
			}
			if slices.ContainsFunc(pixels, func(q image.Point) bool { return side(q) < 0 }) {
				t.Fatalf("a pixel lies outside %v", hull)
			}
		}
	})
}

func TestMinRectIsTheLeastOfAllDirections(t *testing.T) {
	forBlobs(t, func(t *rapid.T, b blob.Blob, _ morph.Connectivity) {
		// span projects the pixels' squares on a direction.
		pixels := pixelsOf(b)
		span := func(angle float64) (middle, length float64) {
			u, lo, hi := r2.Vec{X: math.Cos(angle), Y: math.Sin(angle)}, math.Inf(1), math.Inf(-1)
			for _, p := range pixels {
				lo, hi = min(lo, r2.Dot(vec(p), u)), max(hi, r2.Dot(vec(p), u))
			}
			return (lo+hi)/2 - r2.Dot(b.MinRect().Center, u), hi - lo + math.Abs(u.X) + math.Abs(u.Y)
		}
		got := b.MinRect()
		along, length := span(got.Angle)
		across, width := span(got.Angle + math.Pi/2)
		if !near(r2.Vec{X: along, Y: across}, r2.Vec{}) || !near(r2.Vec{X: length, Y: width}, r2.Vec{X: got.Length, Y: got.Width}) ||
			got.Width > got.Length || got.Angle <= -math.Pi/2 || got.Angle > math.Pi/2 {
			t.Fatalf("%+v does not fit", got)
		}
		for angle := 0.0; angle < math.Pi/2; angle += 0.05 {
			_, length := span(angle)
			_, width := span(angle + math.Pi/2)
			if length*width < got.Length*got.Width-1e-9 {
				t.Fatalf("%+v is larger than one at %v", got, angle)
			}
		}
		if s := b.Solidity(); s > 1 || s < float64(b.Area)/(got.Length*got.Width)-1e-9 {
			t.Fatalf("the solidity is %v", s)
		}
	})
}

func TestPerimeterCountsCrossings(t *testing.T) {
	forBlobs(t, func(t *rapid.T, b blob.Blob, _ morph.Connectivity) {
		m, want := blob.Mask(nil, b.Bounds, b), 0.0
		for _, p := range pixelsOf(b) {
			for _, d := range []image.Point{{1, 0}, {0, 1}, {1, 1}, {-1, 1}} {
				if !m.Bit(p.X+d.X, p.Y+d.Y) {
					want += math.Pi / 4 / r2.Norm(vec(d))
				}
			}
		}
		if got := b.Perimeter(); math.Abs(got-want) > 1e-9 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestEllipsesMeasureAsDrawn(t *testing.T) {
	for _, e := range []struct{ major, minor, angle, circularity float64 }{{40, 40, 0, 1}, {60, 30, 0.5, 0.841}, {60, 15, -1.2, 0.536}} {
		b := blob.Find(masktest.Paint(image.Rect(-70, -70, 70, 70), func(x, y int) bool {
			p := r2.Rotate(vec(image.Pt(x, y)), -e.angle, r2.Vec{})
			return math.Hypot(p.X/e.major, p.Y/e.minor) <= 1
		}), nil)[0]
		major, minor := b.Moments().Radii()
		if math.Abs(major-e.major) > 0.2 || math.Abs(minor-e.minor) > 0.2 ||
			e.major > e.minor && math.Abs(b.Moments().Angle()-e.angle) > 0.01 || math.Abs(b.Circularity()-e.circularity) > 0.03 {
			t.Errorf("%+v measures %.2f by %.2f at %.3f, with a circularity of %.3f", e, major, minor, b.Moments().Angle(), b.Circularity())
		}
	}
}

func TestZeroBlobHasNoMeasures(t *testing.T) {
	b, ok := blob.Largest(nil)
	if ok || b.Contour() != nil || b.Hull() != nil || b.MinRect() != (blob.RotatedRect{}) || b.Moments() != (blob.Moments{}) ||
		b.Circularity() != 0 || b.Solidity() != 0 {
		t.Error("something was measured")
	}
}
