package morph_test

import (
	"image"
	"testing"

	"github.com/crescent/crescent/internal/masktest"
	"github.com/crescent/crescent/morph"
)

// A step is one operation with all its parameters.
type step func(dst, src *morph.Mask) *morph.Mask

func with(op operation, e morph.Element) step {
	return func(dst, src *morph.Mask) *morph.Mask { return op(dst, src, e, nil) }
}

func fillHoles(dst, src *morph.Mask) *morph.Mask { return morph.FillHoles(dst, src, nil) }

// bench times a step on each mask, and reports how many pixels it yields.
func bench(b *testing.B, do step) {
	masktest.Each(b, func(b *testing.B, src *morph.Mask) {
		dst := do(nil, src)
		for b.Loop() {
			do(dst, src)
		}
		b.ReportMetric(float64(dst.Count()), "result")
	})
}

func BenchmarkDilateRect3x3(b *testing.B)   { bench(b, with(morph.Dilate, morph.Rect(3, 3))) }
func BenchmarkDilateRect49x49(b *testing.B) { bench(b, with(morph.Dilate, morph.Rect(49, 49))) }
func BenchmarkOpenRect2x20(b *testing.B)    { bench(b, with(morph.Open, morph.Rect(2, 20))) }
func BenchmarkOpenRect20x2(b *testing.B)    { bench(b, with(morph.Open, morph.Rect(20, 2))) }
func BenchmarkCloseDisk4(b *testing.B)      { bench(b, with(morph.Close, morph.Disk(4))) }
func BenchmarkDilateDisk25(b *testing.B)    { bench(b, with(morph.Dilate, morph.Disk(25))) }
func BenchmarkFillHoles(b *testing.B)       { bench(b, fillHoles) }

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

func BenchmarkCopy(b *testing.B) { bench(b, morph.Copy) }
