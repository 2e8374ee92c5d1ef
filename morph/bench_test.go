package morph_test

import (
	"bytes"
	"fmt"
	"image"
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// A step is one operation with all its parameters.
type step func(dst, src *morph.Mask) *morph.Mask

func with(op operation, e morph.Element) step {
	return func(dst, src *morph.Mask) *morph.Mask { return op(dst, src, e, nil) }
}

func fillHoles(dst, src *morph.Mask) *morph.Mask { return morph.FillHoles(dst, src, nil) }

// compared are the operations that are timed against other libraries.
var compared = map[string]step{
	"DilateRect3x3":   with(morph.Dilate, morph.Rect(3, 3)),
	"DilateRect49x49": with(morph.Dilate, morph.Rect(49, 49)),
	"OpenRect2x20":    with(morph.Open, morph.Rect(2, 20)),
	"OpenRect20x2":    with(morph.Open, morph.Rect(20, 2)),
	"CloseDisk4":      with(morph.Close, morph.Disk(4)),
	"DilateDisk25":    with(morph.Dilate, morph.Disk(25)),
	"FillHoles":       fillHoles,
}

// timed returns a benchmark of a step, which reports how many pixels it yields.
func timed(do step) func(*testing.B, *morph.Mask) {
	return func(b *testing.B, src *morph.Mask) {
		dst := do(nil, src)
		for b.Loop() {
			do(dst, src)
		}
		b.ReportMetric(float64(dst.Count()), "result")
	}
}

func BenchmarkDilateRect3x3(b *testing.B)   { masktest.Each(b, timed(compared["DilateRect3x3"])) }
func BenchmarkDilateRect49x49(b *testing.B) { masktest.Each(b, timed(compared["DilateRect49x49"])) }
func BenchmarkOpenRect2x20(b *testing.B)    { masktest.Each(b, timed(compared["OpenRect2x20"])) }
func BenchmarkOpenRect20x2(b *testing.B)    { masktest.Each(b, timed(compared["OpenRect20x2"])) }
func BenchmarkCloseDisk4(b *testing.B)      { masktest.Each(b, timed(compared["CloseDisk4"])) }
func BenchmarkDilateDisk25(b *testing.B)    { masktest.Each(b, timed(compared["DilateDisk25"])) }
func BenchmarkFillHoles(b *testing.B)       { masktest.Each(b, timed(compared["FillHoles"])) }

// frames returns a black frame and one that shows a move.
func frames(b *testing.B) (before, after *image.Gray) {
	move := masktest.Named(b, "move")
	return morph.NewMask(move.Bounds()).Gray(nil), move.Gray(nil)
}

func BenchmarkDiffThreshold(b *testing.B) {
	b.Run("mask=move", func(b *testing.B) {
		before, after := frames(b)
		dst := morph.NewMask(after.Rect)
		b.ReportAllocs()
		for b.Loop() {
			morph.ThresholdDiff(dst, before, after, 200, 255)
		}
		b.ReportMetric(float64(dst.Count()), "result")
	})
}

// BenchmarkFloor is the least that an operation on a mask, or on two frames, can cost.
func BenchmarkFloor(b *testing.B) {
	b.Run("op=Copy", func(b *testing.B) {
		src := masktest.Named(b, "parts")
		dst := morph.Copy(nil, src)
		for b.Loop() {
			morph.Copy(dst, src)
		}
	})
	b.Run("op=ReadFrames", func(b *testing.B) {
		before, _ := frames(b)
		after := bytes.Clone(before.Pix)
		for b.Loop() {
			if !bytes.Equal(before.Pix, after) {
				b.Fatal("the frames differ, so they were not read to the end")
			}
		}
	})
}

// BenchmarkFromGray includes packing the source and unpacking the result.
func BenchmarkFromGray(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(compared)) {
		b.Run("op="+name, func(b *testing.B) {
			masktest.Each(b, func(b *testing.B, m *morph.Mask) {
				do, dst, in, out := compared[name], new(morph.Mask), m.Gray(nil), m.Gray(nil)
				for b.Loop() {
					do(dst, morph.Threshold(m, in, 128, 255)).Gray(out)
				}
			})
		})
	}
}

func BenchmarkSizes(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(compared)) {
		b.Run("op="+name, func(b *testing.B) { masktest.Sizes(b, timed(compared[name])) })
	}
}

func BenchmarkWorkers(b *testing.B) {
	for _, radius := range []int{1, 4, 25} {
		for workers := 1; workers <= 2; workers++ {
			b.Run(fmt.Sprintf("radius=%d/workers=%d", radius, workers), func(b *testing.B) {
				masktest.Sizes(b, timed(func(dst, src *morph.Mask) *morph.Mask {
					return morph.Dilate(dst, src, morph.Disk(radius), &morph.Options{Workers: workers})
				}))
			})
		}
	}
}

// photo returns the luma of the sample photo.
func photo(b *testing.B) *image.Gray {
	img, err := frame.Load("../testdata/before.jpg")
	if err != nil {
		b.Fatal(err)
	}
	return morph.DilateGray(nil, img, morph.Element{}, nil)
}

func BenchmarkThresholds(b *testing.B) {
	gray, dst := photo(b), new(morph.Mask)
	for _, c := range []struct {
		name string
		do   func()
	}{
		{"Otsu", func() { morph.Threshold(dst, gray, morph.Otsu(gray), 255) }},
		{"Otsu16", func() { morph.Threshold16(dst, gray, morph.Otsu16(gray), 65535) }},
		{"Mean", func() { morph.ThresholdMean(dst, gray, 15, -255, -10) }},
		{"Sauvola", func() { morph.ThresholdSauvola(dst, gray, 15, 0.2) }},
		{"SauvolaRadius100", func() { morph.ThresholdSauvola(dst, gray, 100, 0.2) }},
	} {
		b.Run("op="+c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.do()
			}
		})
	}
}

func BenchmarkOpenGray(b *testing.B) {
	gray, dst := photo(b), new(image.Gray)
	for _, element := range []string{"rect3x3", "rect15x15", "rect63x63", "rect255x255", "disk4", "disk15"} {
		b.Run("element="+element, func(b *testing.B) {
			b.ReportAllocs()
			for e := parseElement(b, element); b.Loop(); {
				morph.OpenGray(dst, gray, e, nil)
			}
		})
	}
}

func BenchmarkThin(b *testing.B) {
	masktest.Each(b, timed(func(dst, src *morph.Mask) *morph.Mask { return morph.Thin(dst, src, nil) }))
}

func BenchmarkSkew(b *testing.B) {
	m := page(image.Pt(2480, 3508), 0.02)
	for b.Loop() {
		morph.Skew(m)
	}
}

func BenchmarkDistance(b *testing.B) {
	masktest.Each(b, func(b *testing.B, m *morph.Mask) {
		dst := morph.Distance(nil, m, nil)
		for b.Loop() {
			morph.Distance(dst, m, nil)
		}
	})
}

// BenchmarkFresh shows the memory that a first call takes, with nothing to reuse.
func BenchmarkFresh(b *testing.B) {
	for _, name := range []string{"CloseDisk4", "FillHoles"} {
		b.Run("op="+name, func(b *testing.B) {
			masktest.Sizes(b, func(b *testing.B, m *morph.Mask) {
				for b.Loop() {
					b.StopTimer()
					runtime.GC() // twice, which empties the pools
					runtime.GC()
					b.StartTimer()
					compared[name](nil, m)
				}
			})
		})
	}
}
