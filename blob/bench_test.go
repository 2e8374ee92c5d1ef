package blob_test

import (
	"testing"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/masktest"
	"github.com/crescent/crescent/morph"
)

func BenchmarkComponents8(b *testing.B) {
	masktest.Each(b, func(b *testing.B, m *morph.Mask) {
		var finder blob.Finder
		blobs := finder.Find(m, nil)
		for b.Loop() {
			blobs = finder.Find(m, nil)
		}
		b.ReportMetric(float64(len(blobs)), "result")
	})
}
