package gallery

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

// realFiles returns the real pictures that match a pattern, or skips the test.
func realFiles(t *testing.T, pattern string) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("../../../shared/jobs", pattern))
	if files == nil || os.Getenv("CRESCENT_LONG") == "" {
		t.Skip("needs CRESCENT_LONG=1, and the real pictures beside the checkout")
	}
	return files
}

func fScore(precision, recall float64) float64 { return 2 * precision * recall / (precision + recall) }

func TestRealCircuitsAlign(t *testing.T) {
	path := realFiles(t, "pcb/truth.json")[0]
	var truth map[string]struct{ Moved [2][3]float64 }
	if err := json.Unmarshal(must(os.ReadFile(path)), &truth); err != nil {
		t.Fatal(err)
	}
	for name, pair := range truth {
		picture := func(kind string) image.Image { return load(t, filepath.Join(filepath.Dir(path), name+kind)) }
		got, err := diff.Align(picture("-golden.png"), picture("-test.png"), nil)
		m, mean, most := pair.Moved, 0.0, 0.0
		want := grid.Homography{m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], 0, 0, 1}
		for _, corner := range []r2.Vec{{}, {X: 639}, {X: 639, Y: 639}, {Y: 639}} {
			off := r2.Norm(r2.Sub(got.Apply(corner), want.Apply(corner)))
			mean, most = mean+off/4, max(most, off)
		}
		unlike := func(h grid.Homography) int {
			r := picture("-golden.png").Bounds().Inset(12)
			golden := grid.WarpGray(nil, picture("-golden.png"), grid.Identity(), r, nil)
			return morph.ThresholdDiff(nil, golden, grid.WarpGray(nil, picture("-test.png"), h.Inverse(), r, nil), 128, 255).Count()
		}
		t.Logf("%s: the corners are %.1f pixels off, and %.1f at most; %d pixels differ, and %d by the label", name, mean, most, unlike(got), unlike(want))
		// The pairs were registered only roughly before they were moved, so a label may be the worse of the two.
		if err != nil || !(most <= 4 || most <= 6 && 3*unlike(got) < 2*unlike(want)) {
			t.Errorf("%s is not aligned: %v", name, err)
		}
	}
}

func TestRealTraffic(t *testing.T) {
	video := realFiles(t, "traffic/road.mp4")[0]
	frames, err := exec.Command("ffmpeg", "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgba", "-").Output()
	if err != nil {
		t.Skip("needs ffmpeg:", err)
	}
	var background diff.Background
	var hits, marked, wanted float64
	for n, img := 0, image.NewRGBA(image.Rect(0, 0, 320, 240)); len(frames) > 0; n++ {
		frames = frames[copy(img.Pix, frames):]
		moving, path := background.Feed(nil, img), filepath.Join(filepath.Dir(video), fmt.Sprintf("%04d.png", n))
		if _, err := os.Stat(path); err == nil {
			cars, ground := morph.Threshold(nil, load(t, path), 255, 255), morph.Threshold(nil, load(t, path), 0, 0)
			hit := float64(morph.And(nil, cars, moving).Count())
			hits, marked, wanted = hits+hit, marked+hit+float64(morph.And(nil, ground, moving).Count()), wanted+float64(cars.Count())
		}
	}
	if f := fScore(hits/marked, hits/wanted); !(f >= 0.93) {
		t.Errorf("F is %.3f", f)
	} else {
		t.Logf("F is %.3f", f)
	}
}

func TestRealSoftDots(t *testing.T) {
	photo := load(t, realFiles(t, "soft-dots.png")[0])
	for i := range 64 {
		centre := r2.Vec{X: float64(35 + i%8*70), Y: float64(35 + i/8*70)}
		a, b := circle.Refine(photo, circle.Circle{Center: centre, Radius: 7}, nil), circle.Refine(photo, circle.Circle{Center: centre, Radius: 10}, nil)
		if math.Abs(a.Radius-b.Radius) > 0.1 {
			t.Errorf("%v from 7, but %v from 10", a, b)
		}
	}
}

func TestRealCracks(t *testing.T) {
	files, mean := realFiles(t, "cracks/*.jpg"), 0.0
	near := func(a, b *morph.Mask) float64 {
		return float64(morph.And(nil, a, morph.Dilate(nil, b, morph.Disk(3), nil)).Count()) / float64(a.Count())
	}
	for _, path := range files {
		got := must(measureCracks(io.Discard, load(t, path))).(*morph.Mask)
		want := morph.Thin(nil, morph.Threshold(nil, load(t, strings.TrimSuffix(path, "jpg")+"png"), 128, 255), nil)
		mean += fScore(near(got, want), near(want, got)) / float64(len(files))
	}
	if t.Logf("F is %.3f", mean); !(mean >= 0.8) {
		t.Error("that is too low")
	}
}
