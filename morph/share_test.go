package morph_test

import (
	"image"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/crescent/crescent/morph"
)

func TestCoresChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	r, noise := image.Rect(-3, 2, 1500, 1603), rand.NewChaCha8([32]byte{})
	colour := image.NewNRGBA(r)
	_, _ = noise.Read(colour.Pix) // which never fails
	deep := &image.Gray16{Pix: colour.Pix, Stride: colour.Stride, Rect: r}
	gray := &image.Gray{Pix: colour.Pix, Stride: colour.Stride, Rect: r}
	sparse := morph.ThresholdDiff16(nil, deep, gray, 0, 3) // many columns are blank from end to end
	solid := morph.Not(nil, sparse)
	for name, call := range map[string]func() any{
		"transparent": func() any { return morph.Threshold(nil, colour, 150, 255) },
		"difference":  func() any { return morph.ThresholdDiff16(nil, deep, gray, 900, 9000) },
		"Otsu":        func() any { return []any{morph.Otsu(gray), morph.Otsu16(deep)} },
		"mean":        func() any { return morph.ThresholdMean16(nil, deep, 40, -9000, 0) },
		"own mean":    func() any { m := morph.Copy(nil, solid); return morph.ThresholdMean(m, m, 9, 0, 0) },
		"Sauvola":     func() any { return morph.ThresholdSauvola(nil, gray, 7, 0.2) },
		"top-hat":     func() any { return morph.TopHatGray(nil, gray, morph.Rect(3, 11), nil) },
		"in place":    func() any { g := sparse.Gray(nil); return morph.CloseGray(g, g, morph.Disk(3), nil) },
		"gradient":    func() any { return morph.GradientGray16(nil, deep, morph.Disk(2), nil) },
		"distance":    func() any { return morph.Distance(nil, solid, nil) },
		"far":         func() any { return morph.Distance(nil, solid, &morph.DistanceOptions{Border: morph.Ignore}) },
	} {
		runtime.GOMAXPROCS(1)
		want := call()
		if runtime.GOMAXPROCS(5); !same(call(), want) {
			t.Errorf("%s differs", name)
		}
	}
}

func same(a, b any) bool {
	switch a := a.(type) {
	case *morph.Mask:
		return a.Equal(b.(*morph.Mask))
	case *morph.DistanceMap:
		return slices.Equal(a.Pix, b.(*morph.DistanceMap).Pix)
	}
	return reflect.DeepEqual(a, b)
}
