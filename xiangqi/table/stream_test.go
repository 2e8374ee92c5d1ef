package table_test

import (
	"bytes"
	"image"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi/table"
)

var fullHD = image.Pt(1920, 1080)

// framesPerPly is six seconds of MJPEG at its default rate. A hand is in the first four.
const framesPerPly = 30

// mjpegOf films the start position and then some plies, as a webcam would: about 300 kB a frame.
// To save rendering, two frames with different noise take turns while the board is at rest.
func mjpegOf(plies string) (stream []byte) {
	s := scene.Random(3, &scene.Options{Size: fullHD})
	s.Sensor = scene.Sensor{Blur: 1, Sharpen: 0.5, Noise: 3, JPEG: 88}
	rest := func(frames int) {
		stream = append(stream, bytes.Repeat(slices.Concat(s.JPEG(), s.JPEG()), frames/2)...)
	}
	rest(framesPerPly)
	for ply := range strings.FieldsSeq(plies) {
		s.Reach(scene.Hand, square(ply[:2]))
		stream = append(stream, bytes.Repeat(s.JPEG(), 4)...)
		s.Occluders = nil
		s.Play(ply)
		rest(framesPerPly - 4)
	}
	return stream
}

// recordMJPEG follows a stream from finding the board on, and calls fed after each frame.
func recordMJPEG(t testing.TB, stream []byte, plies string, fed func(frame.Frame)) {
	tb, err := table.Open(nil)
	if err != nil {
		t.Fatal(err)
	}
	for f, err := range frame.Open(t.Context(), "-", &frame.OpenOptions{Stdin: bytes.NewReader(stream)}) {
		if err == nil {
			err = tb.Feed(t.Context(), f)
		}
		if err != nil {
			t.Fatal(err)
		}
		fed(f)
	}
	if err := tb.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	if games := tb.Games(); len(games) != 1 || moves(games[0]) != plies {
		t.Fatalf("recorded %v, want %s", games, plies)
	}
	if err := tb.Close(); err != nil {
		t.Fatal(err)
	}
}

// allocationCounter returns a function that counts the blocks of at least size bytes that the
// heap profile has seen so far.
func allocationCounter(t *testing.T, size int) func() int64 {
	records := make([]runtime.MemProfileRecord, 1<<16)
	return func() (n int64) {
		runtime.GC() // publishes the profile
		count, ok := runtime.MemProfile(records, true)
		if !ok {
			t.Fatalf("the profile has %d records", count)
		}
		for _, r := range records[:count] {
			if r.AllocObjects > 0 && r.AllocBytes/r.AllocObjects >= int64(size) {
				n += r.AllocObjects
			}
		}
		return n
	}
}

func TestRecordingAllocatesNothingOfAFramesSize(t *testing.T) {
	const plies = "h2e2 h9g7"
	stream, plane := mjpegOf(plies), fullHD.X*fullHD.Y
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = plane / 32 // so that no plane escapes the sample
	allocations := allocationCounter(t, plane)
	cold, warm := allocations(), int64(0)
	recordMJPEG(t, stream, plies, func(f frame.Frame) {
		if f.Index == 2*framesPerPly-1 { // after the first ply, every buffer has had its first use
			warm = allocations()
		}
	})
	if warm <= cold {
		t.Fatal("the profile does not show even the first planes")
	}
	if later := allocations() - warm; later > 0 {
		t.Errorf("%d allocations of a frame's size during the second ply", later)
	}
}

// BenchmarkRecordMJPEG is all the work of recording a 1080p stream: splitting, decoding and tracking.
func BenchmarkRecordMJPEG(b *testing.B) {
	const plies = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5 h0h6 b7a7"
	stream, frames := mjpegOf(plies), 0
	b.ReportAllocs()
	for b.Loop() {
		recordMJPEG(b, stream, plies, func(frame.Frame) { frames++ })
	}
	b.ReportMetric(float64(frames)/b.Elapsed().Seconds(), "frames/s")
}
