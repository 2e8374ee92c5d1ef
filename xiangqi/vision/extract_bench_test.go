package vision_test

import (
	"image"
	"testing"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// BenchmarkExtract compares two decoded 1080p JPEG frames, with the board known.
func BenchmarkExtract(b *testing.B) {
	for _, c := range []struct {
		name  string
		alter func(*scene.Scene)
		want  vision.Outcome
	}{
		{"steady", func(s *scene.Scene) { s.Play("h2e2") }, vision.Moved},
		{"capture", func(s *scene.Scene) { s.Play("h2h9") }, vision.Moved},
		{"unchanged", func(*scene.Scene) {}, vision.Unchanged},
		{"bumped", func(s *scene.Scene) { s.Play("h2e2"); s.Bump(1) }, vision.Moved},
		{"reset", resetAll, vision.Unchanged},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := scene.Random(1, &scene.Options{Size: image.Pt(1920, 1080)})
			s.Sensor.JPEG = 90
			board, _ := fitted(b, s)
			before := s.Photo()
			c.alter(s)
			after := s.Photo()
			b.ReportAllocs()
			for b.Loop() {
				if r, err := vision.Extract(board, xiangqi.Start(), before, after, nil); err != nil || r.Outcome != c.want {
					b.Fatal(r.Outcome, err)
				}
			}
		})
	}
}
