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

// checkTiling fails unless the blobs cover m once, and each has the measures of its pixels.
func checkTiling(t *rapid.T, blobs []blob.Blob, m *morph.Mask) {
	t.Helper()
	area := 0
	for _, b := range blobs {
		points := pixelsOf(b)
		var sum r2.Vec
		var bounds image.Rectangle
		for _, p := range points {
			sum, bounds = r2.Add(sum, vec(p)), bounds.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
		}
		if b.Area != len(points) || b.Bounds != bounds || b.Area > 0 && !near(b.Centroid, r2.Scale(1/float64(b.Area), sum)) {
			t.Fatalf("%v has the pixels %v", b, points)
		}
		area += b.Area
	}
	if got := blob.Mask(nil, m.Bounds(), blobs...); area != m.Count() || !got.Equal(m) {
		t.Fatalf("%d pixels cover\n%v\nwant\n%v", area, got, m)
	}
}

func TestSplitTilesTheMask(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := masktest.Draw(t, masktest.Bounds(t))
		morph.Open(m, m, morph.Disk(rapid.IntRange(0, 2).Draw(t, "smoothing")), nil)
		parts := blob.Split(m, &blob.SplitOptions{Neck: rapid.SampledFrom([]float64{0, 1, 0.5}).Draw(t, "neck")})
		checkTiling(t, parts, m)
		for i, part := range parts {
			if whole := blob.Find(blob.Mask(nil, part.Bounds, part), nil); len(whole) != 1 || !slices.Equal(whole[0].Runs(), part.Runs()) {
				t.Fatalf("the runs %v are not those of one component", part.Runs())
			}
			if a, b := parts[max(i-1, 0)].Runs()[0], part.Runs()[0]; a.Y > b.Y || a.Y == b.Y && a.X0 > b.X0 {
				t.Fatalf("%v comes before %v", a, b)
			}
		}
		if uncut := blob.Split(m, &blob.SplitOptions{MinRadius: 1000}); len(uncut) != len(blob.Find(m, nil)) {
			t.Fatalf("with nothing large enough to cut off, %d parts are not the components", len(uncut))
		}
	})
}

type disk struct {
	centre r2.Vec
	radius float64
}

// heap returns disks of radius 12 to 36. Each overlaps an earlier one by least to most of
// their summed radii, and none overlaps any by more.
func heap(rng *rand.Rand, n int, least, most float64) ([]disk, *morph.Mask) {
	disks := []disk{{radius: 24}}
	for len(disks) < n {
		other, d := disks[rng.IntN(len(disks))], disk{radius: 12 + 24*rng.Float64()}
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		apart := (1 - least - (most-least)*rng.Float64()) * (d.radius + other.radius)
		d.centre = r2.Add(other.centre, r2.Vec{X: apart * cos, Y: apart * sin})
		if !slices.ContainsFunc(disks, func(e disk) bool { return r2.Norm(r2.Sub(d.centre, e.centre)) < (1-most)*(d.radius+e.radius)-1e-9 }) {
			disks = append(disks, d)
		}
	}
	box := func(d disk) image.Rectangle {
		return image.Rect(-38, -38, 38, 38).Add(image.Pt(int(d.centre.X), int(d.centre.Y)))
	}
	var bounds image.Rectangle
	for _, d := range disks {
		bounds = bounds.Union(box(d))
	}
	m := morph.NewMask(bounds)
	for _, d := range disks {
		for y := box(d).Min.Y; y < box(d).Max.Y; y++ {
			if square := d.radius*d.radius - math.Pow(float64(y)-d.centre.Y, 2); square >= 0 {
				m.SetRect(image.Rect(int(math.Ceil(d.centre.X-math.Sqrt(square))), y, int(math.Floor(d.centre.X+math.Sqrt(square)))+1, y+1), true)
			}
		}
	}
	return disks, m
}

func TestSplitPartsOverlappingDisks(t *testing.T) {
	for seed := range uint64(4) {
		// On odd seeds every disk overlaps another by the full tenth.
		disks, m := heap(rand.New(rand.NewPCG(seed, 0)), 200, 0.1*float64(seed%2), 0.1)
		parts, found := blob.Split(m, nil), 0
		for _, d := range disks {
			if slices.ContainsFunc(parts, func(b blob.Blob) bool {
				return r2.Norm(r2.Sub(b.Centroid, d.centre)) < d.radius/5 && math.Abs(float64(b.Area)/(math.Pi*d.radius*d.radius)-1) < 0.25
			}) {
				found++
			}
		}
		if found < 198 || len(parts) > 202 {
			t.Errorf("seed %d: %d parts match %d of 200 disks", seed, len(parts), found)
		}
	}
}

func TestSplitLeavesConvexThingsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sin, cos := math.Sincos(rapid.Float64Range(0, math.Pi).Draw(t, "angle"))
		long, short := rapid.Float64Range(20, 45).Draw(t, "long"), rapid.Float64Range(2, 20).Draw(t, "short")
		round := rapid.Bool().Draw(t, "round")
		m := masktest.Paint(image.Rect(-50, -50, 50, 50), func(x, y int) bool {
			u, v := (float64(x)*cos+float64(y)*sin)/long, (float64(y)*cos-float64(x)*sin)/short
			return u*u+v*v <= 1 || !round && max(u*u, v*v) <= 1
		})
		if parts := blob.Split(m, nil); len(parts) != len(blob.Find(m, nil)) {
			t.Fatalf("%d parts of\n%v", len(parts), m)
		}
	})
}

// flood is Meyer's flooding from its definition.
func flood(m *morph.Mask, markers []blob.Blob, relief *image.Gray16, c morph.Connectivity) map[image.Point]int {
	type entry struct {
		image.Point
		level uint16
	}
	var waiting []entry
	labels := map[image.Point]int{}
	reach := func(p image.Point, label int, level uint16) {
		if m.Bit(p.X, p.Y) && labels[p] == 0 {
			labels[p], waiting = label, append(waiting, entry{p, max(level, relief.Gray16At(p.X, p.Y).Y)})
		}
	}
	for i, marker := range markers {
		for _, p := range pixelsOf(marker) {
			reach(p, i+1, 0)
		}
	}
	steps := []image.Point{{0, -1}, {-1, 0}, {1, 0}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}
	if c == morph.Four {
		steps = steps[:4]
	}
	for len(waiting) > 0 {
		lowest := slices.MinFunc(waiting, func(a, b entry) int { return int(a.level) - int(b.level) })
		waiting = slices.DeleteFunc(waiting, func(e entry) bool { return e == lowest })
		for _, step := range steps {
			reach(lowest.Add(step), labels[lowest.Point], lowest.level)
		}
	}
	return labels
}

func TestWatershedFollowsItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := masktest.Bounds(t)
		r.Max.X = min(r.Max.X, r.Min.X+20)
		m, c := masktest.Draw(t, r), drawConnectivity(t)
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		seeds := masktest.Paint(r.Inset(-2), func(int, int) bool { return rng.IntN(30) == 0 })
		markers, relief, levels := blob.Find(seeds, nil), image.NewGray16(r), rapid.SampledFrom([]int{1, 4, 1 << 16}).Draw(t, "levels")
		for i := range r.Dx() * r.Dy() {
			relief.SetGray16(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx(), color.Gray16{Y: uint16(rng.IntN(levels))})
		}
		opts := &blob.WatershedOptions{Connectivity: c}
		got, want := blob.Watershed(m, markers, relief, opts), flood(m, markers, relief, c)
		if len(got) != len(markers) {
			t.Fatalf("%d regions from %d markers", len(got), len(markers))
		}
		for i, region := range got {
			for _, p := range pixelsOf(region) {
				if want[p] != i+1 {
					t.Fatalf("%v went to marker %d, want %d", p, i+1, want[p])
				}
			}
		}
		reached := morph.Reconstruct(nil, m, morph.Crop(nil, seeds, r), &morph.FillOptions{Connectivity: c})
		checkTiling(t, got, reached)
		checkTiling(t, blob.Watershed(m, markers, nil, opts), reached)
	})
}

func TestFromLabelsUndoesLabels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := masktest.Draw(t, masktest.Bounds(t))
		labels := blob.Labels(nil, m.Bounds(), blob.Find(m, nil)...)
		// Few labels make blobs in several pieces, and these are far apart.
		kinds := rapid.Int32Range(1, 4).Draw(t, "kinds")
		for i, label := range labels.Pix {
			if label != 0 {
				labels.Pix[i] = label%kinds*1e8 - 5
			}
		}
		blobs := blob.FromLabels(labels)
		checkTiling(t, blobs, m)
		last := math.MinInt
		for _, b := range blobs {
			points := pixelsOf(b)
			label := labels.At(points[0].X, points[0].Y)
			if label <= last || slices.ContainsFunc(points, func(p image.Point) bool { return labels.At(p.X, p.Y) != label }) {
				t.Fatalf("the blob of label %d follows that of %d, or has others' pixels", label, last)
			}
			last = label
			if first := blob.Find(blob.Mask(nil, b.Bounds, b), nil)[0]; !slices.Equal(b.Contour(), first.Contour()) {
				t.Fatalf("the contour %v is not that of the first piece", b.Contour())
			}
			hull := b.Hull()
			for i, a := range hull {
				side := vec(hull[(i+1)%len(hull)].Sub(a))
				if slices.ContainsFunc(points, func(p image.Point) bool { return r2.Cross(side, vec(p.Sub(a))) < 0 }) {
					t.Fatalf("the hull %v leaves out a pixel", hull)
				}
			}
		}
	})
}

func TestLabelsHaveDistinctColours(t *testing.T) {
	labels := &blob.LabelMap{Stride: 200, Rect: image.Rect(3, 7, 203, 8)}
	for i := range int32(200) {
		labels.Pix = append(labels.Pix, i)
	}
	picture, seen := labels.RGBA(nil), map[color.RGBA]bool{}
	for x := 3; x < 203; x++ {
		seen[picture.RGBAAt(x, 7)] = true
	}
	if len(seen) != 200 || !picture.Opaque() {
		t.Errorf("200 labels have %d colours", len(seen))
	}
}
