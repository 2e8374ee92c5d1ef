package frame

import (
	"bytes"
	"image"
	"runtime"
	"testing"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

func TestMJPEGReusesItsPlanes(t *testing.T) {
	const frames, warmUp = 60, 10
	picture := image.NewYCbCr(image.Rect(0, 0, 1280, 720), image.YCbCrSubsampleRatio420)
	stream := bytes.NewReader(bytes.Repeat(picturetest.JPEG(picture), frames))
	var warm, end runtime.MemStats
	for f, err := range Open(t.Context(), "-", &OpenOptions{Stdin: stream}) {
		if err != nil {
			t.Fatal(err)
		}
		if f.Index == warmUp {
			runtime.ReadMemStats(&warm)
		}
	}
	runtime.ReadMemStats(&end)
	if each := (end.TotalAlloc - warm.TotalAlloc) / (frames - warmUp); each > uint64(len(picture.Y)/8) {
		t.Errorf("%d bytes are allocated for each frame", each)
	}
}
