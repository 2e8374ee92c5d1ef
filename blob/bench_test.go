package blob_test

import (
	"testing"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

func timeFind(b *testing.B, m *morph.Mask) {
	var finder blob.Finder
	blobs := finder.Find(m, nil)
	for b.Loop() {
		blobs = finder.Find(m, nil)
	}
	b.ReportMetric(float64(len(blobs)), "result")
}

func BenchmarkComponents8(b *testing.B) { masktest.Each(b, timeFind) }

func BenchmarkSplit(b *testing.B) {
	masktest.Each(b, func(b *testing.B, m *morph.Mask) {
		for b.Loop() {
			blob.Split(m, nil)
		}
	})
}

func BenchmarkSizes(b *testing.B) {
	b.Run("op=Components8", func(b *testing.B) { masktest.Sizes(b, timeFind) })
}

// BenchmarkFromGray includes packing the source.
func BenchmarkFromGray(b *testing.B) {
	b.Run("op=Components8", func(b *testing.B) {
		masktest.Each(b, func(b *testing.B, m *morph.Mask) {
			var finder blob.Finder
			finder.Find(m, nil)
			for in := m.Gray(nil); b.Loop(); {
				finder.Find(morph.Threshold(m, in, 128, 255), nil)
			}
		})
	})
}

// BenchmarkFresh shows the memory that a first call takes, with nothing to reuse.
func BenchmarkFresh(b *testing.B) {
	b.Run("op=Components8", func(b *testing.B) {
		masktest.Sizes(b, func(b *testing.B, m *morph.Mask) {
			for b.Loop() {
				blob.Find(m, nil)
			}
		})
	})
}
