package vision_test

import (
	"image"
	"image/color"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi/vision"
)

// asVideo converts a picture to what a video decoder delivers.
func asVideo(img *image.RGBA) *image.YCbCr {
	out := image.NewYCbCr(img.Rect, image.YCbCrSubsampleRatio420)
	for y := range img.Rect.Dy() {
		pix, luma := img.Pix[y*img.Stride:], out.Y[y*out.YStride:]
		for x := range img.Rect.Dx() {
			c := y/2*out.CStride + x/2
			luma[x], out.Cb[c], out.Cr[c] = color.RGBToYCbCr(pix[4*x], pix[4*x+1], pix[4*x+2])
		}
	}
	return out
}

// BenchmarkTrackerSearching feeds a minute of 1080p video in which hands move over a bare table.
func BenchmarkTrackerSearching(b *testing.B) {
	s := scene.Random(3, &scene.Options{Size: image.Pt(1920, 1080)})
	s.Camera.Target.X += 100
	var film []*image.YCbCr
	for i := range 10 {
		s.Occluders = nil
		s.Reach(scene.JointedHand, 0).Tip = r2.Add(s.Camera.Target, r2.Vec{X: float64(i - 5)})
		film = append(film, asVideo(s.Render()))
	}
	const frames = 300
	for b.Loop() {
		tracker := vision.NewTracker(nil)
		for n := range frames {
			tracker.Feed(film[n%len(film)], time.Duration(n)*frameTime)
		}
		if !tracker.Board().IsZero() {
			b.Fatal("a board was found")
		}
	}
	b.ReportMetric(float64(b.N*frames)/b.Elapsed().Seconds(), "frames/s")
}

// BenchmarkTracker follows a game of 40 plies at 1080p, from finding the board on.
// The film has five frames a second, and holds some 1.3 GB. In "blitz" a ply takes
// two seconds, so a hand is in nearly half the frames; "rapid" adds ten seconds of
// thought to each.
func BenchmarkTracker(b *testing.B) {
	s := &studio{Scene: scene.Random(3, &scene.Options{Size: image.Pt(1920, 1080)}), t: b}
	var blitz, rapid []*image.YCbCr
	clearFrames := 0
	s.sink = func(img *image.RGBA) {
		frame := asVideo(img)
		blitz, rapid = append(blitz, frame), append(rapid, frame)
		if clearFrames++; len(s.Occluders) > 0 {
			clearFrames = 0
		} else if clearFrames == 3 {
			rapid = append(rapid, slices.Repeat(blitz[len(blitz)-2:], 25)...)
		}
	}
	moves := s.playGame(3, 40)

	for i, film := range [][]*image.YCbCr{blitz, rapid} {
		b.Run("pace="+[]string{"blitz", "rapid"}[i], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				tracker := vision.NewTracker(nil)
				for n, frame := range film {
					tracker.Feed(frame, time.Duration(n)*frameTime)
				}
				if tracker.Flush(); !slices.Equal(tracker.Game().Moves(), moves) {
					b.Fatalf("got %v, want %v", tracker.Game().Moves(), moves)
				}
			}
			b.ReportMetric(float64(b.N*len(film))/b.Elapsed().Seconds(), "frames/s")
		})
	}
}
