package morph_test

import (
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// TestGolden holds the results against SciPy's and OpenCV's, bit for bit.
func TestGolden(t *testing.T) {
	for _, dir := range masktest.GoldenDirs(t) {
		input := masktest.Load(t, filepath.Join(dir, "input.png"))
		files, err := filepath.Glob(filepath.Join(dir, "*_*.png"))
		if err != nil || len(files) == 0 {
			t.Fatalf("no results in %s: %v", dir, err)
		}
		for _, file := range files {
			name, element, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".png"), "_")
			name, ignore := strings.CutSuffix(name, "-ignore")
			var opts morph.Options
			if ignore {
				opts.Border = morph.Ignore
			}
			if !operations[name](nil, input, parseElement(t, element), &opts).Equal(masktest.Load(t, file)) {
				t.Errorf("%s differs", file)
			}
		}
		if file := filepath.Join(dir, "fill.png"); !morph.FillHoles(nil, input, nil).Equal(masktest.Load(t, file)) {
			t.Errorf("%s differs", file)
		}
	}
}

// testdata/scipy_gray.py draws the same picture, and wrote the checksums.
func TestGrayMatchesSciPy(t *testing.T) {
	deep := image.NewGray16(image.Rect(0, 0, 150, 90))
	for y := range 90 {
		for x := range 150 {
			deep.SetGray16(x, y, color.Gray16{Y: uint16(x*x*37 + y*y*101 + x*y*7919%2003)})
		}
	}
	checksums, err := os.ReadFile("testdata/scipy_gray.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(checksums)) {
		fields := strings.Fields(line)
		e, op := parseElement(t, fields[1]), grayOperations[fields[2]]
		got := op.at16(nil, deep, e, nil).Pix
		if fields[0] == "8" {
			got = op.at8(nil, deep, e, nil).Pix
		}
		if fmt.Sprint(crc32.ChecksumIEEE(got)) != fields[3] {
			t.Errorf("%v differs", fields[:3])
		}
	}
}

type operation func(dst, src *morph.Mask, e morph.Element, opts *morph.Options) *morph.Mask

var operations = map[string]operation{
	"dilate": morph.Dilate, "erode": morph.Erode, "open": morph.Open, "close": morph.Close,
	"gradient": morph.Gradient, "tophat": morph.TopHat, "blackhat": morph.BlackHat,
}

func parseElement(t testing.TB, name string) morph.Element {
	var a, b int
	if _, err := fmt.Sscanf(name, "disk%d", &a); err == nil {
		return morph.Disk(a)
	}
	if _, err := fmt.Sscanf(name, "rect%dx%d", &a, &b); err != nil {
		t.Fatalf("element %q: %v", name, err)
	}
	return morph.Rect(a, b)
}
