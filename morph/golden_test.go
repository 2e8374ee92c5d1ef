package morph_test

import (
	"fmt"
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
