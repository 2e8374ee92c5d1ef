package blob_test

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// TestGolden holds the components against SciPy's.
func TestGolden(t *testing.T) {
	for _, dir := range masktest.GoldenDirs(t) {
		data, err := os.ReadFile(filepath.Join(dir, "components.json"))
		if err != nil {
			t.Fatal(err)
		}
		var golden map[string][]struct {
			Area     int
			Box      [4]int
			Centroid [2]float64
		}
		if err := json.Unmarshal(data, &golden); err != nil {
			t.Fatal(err)
		}
		m := masktest.Load(t, filepath.Join(dir, "input.png"))
		for key, c := range map[string]morph.Connectivity{"components8": morph.Eight, "components4": morph.Four} {
			got := blob.Find(m, &blob.Options{Connectivity: c})
			if len(got) != len(golden[key]) {
				t.Fatalf("%s: %d %s, want %d", dir, len(got), key, len(golden[key]))
			}
			for i, want := range golden[key] {
				if b := got[i]; b.Area != want.Area || b.Bounds != image.Rect(want.Box[0], want.Box[1], want.Box[2], want.Box[3]) ||
					!near(b.Centroid, r2.Vec{X: want.Centroid[0], Y: want.Centroid[1]}) {
					t.Fatalf("%s: %s[%d] = %v, want %v", dir, key, i, b, want)
				}
			}
		}
	}
}

func near(a, b r2.Vec) bool { return r2.Norm(r2.Sub(a, b)) < 1e-6 }

func vec(p image.Point) r2.Vec { return r2.Vec{X: float64(p.X), Y: float64(p.Y)} }

func pixelsOf(b blob.Blob) []image.Point {
	var points []image.Point
	for _, run := range b.Runs() {
		for x := run.X0; x < run.X1; x++ {
			points = append(points, image.Pt(x, run.Y))
		}
	}
	return points
}

func drawConnectivity(t *rapid.T) morph.Connectivity {
	return rapid.SampledFrom([]morph.Connectivity{morph.Eight, morph.Four}).Draw(t, "connectivity")
}

func TestFindFollowsItsDefinition(t *testing.T) {
	var finder blob.Finder // shared, so that what one mask leaves behind meets the next
	rapid.Check(t, func(t *rapid.T) {
		m, c := masktest.Draw(t, masktest.Bounds(t)), drawConnectivity(t)
		blobs := finder.Find(m, &blob.Options{Connectivity: c})
		labels := blob.Labels(nil, m.Bounds(), blobs...)
		found := 0
		for _, first := range masktest.Points(m) {
			if label := labels.At(first.X, first.Y); label >= 1 && label <= found {
				continue
			} else if found++; label != found {
				t.Fatalf("the label at %v is %d, want %d, in\n%v", first, label, found, m)
			}
			b, points := blobs[found-1], masktest.Points(masktest.Reach(m, c == morph.Eight, first))
			var bounds image.Rectangle
			var mean r2.Vec
			for _, p := range points {
				bounds = bounds.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
				mean = r2.Add(mean, r2.Scale(1/float64(len(points)), vec(p)))
			}
			if !slices.Equal(pixelsOf(b), points) || b.Area != len(points) || b.Bounds != bounds || !near(b.Centroid, mean) {
				t.Fatalf("got %v, want %d pixels in %v about %v, in\n%v", b, len(points), bounds, mean, m)
			}
		}
		if found != len(blobs) || !blob.Mask(nil, m.Bounds(), blobs...).Equal(m) {
			t.Fatalf("%d blobs, want %d, in\n%v", len(blobs), found, m)
		}
	})
}

func TestAreaLimitsAreInclusive(t *testing.T) {
	m := morph.MustParse("#.##.###.####")
	got := blob.Mask(nil, m.Bounds(), blob.Find(m, &blob.Options{MinArea: 2, MaxArea: 3})...)
	if got.String() != "..##.###....." {
		t.Errorf("got %v", got)
	}
}

func TestPaintingClips(t *testing.T) {
	blobs, r := blob.Find(morph.MustParse("##.## ##.##"), nil), image.Rect(1, 1, 4, 3)
	if got := blob.Labels(nil, r, blobs...).Pix; !slices.Equal(got, []int32{1, 0, 2, 0, 0, 0}) {
		t.Errorf("the labels are %v", got)
	}
	if got := blob.Mask(nil, r, blobs...).String(); got != "#.#\n..." {
		t.Errorf("the mask is\n%s", got)
	}
}

func TestBlobsOutliveTheirMaskAndMayBeShared(t *testing.T) {
	m := masktest.Spiral(image.Pt(99, 99))
	blobs, want := blob.Find(m, nil), m.Count()
	m.Reset(m.Bounds())
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if got := len(pixelsOf(blobs[0])); got != want {
				t.Errorf("%d pixels, want %d", got, want)
			}
		})
	}
	group.Wait()
}

func TestFinderAllocatesNothing(t *testing.T) {
	m := morph.Crop(nil, masktest.Named(t, "noise"), image.Rect(0, 0, 300, 200))
	var finder blob.Finder
	if n := testing.AllocsPerRun(5, func() { finder.Find(m, nil)[0].Runs() }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
