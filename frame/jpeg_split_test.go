package frame

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

// splitDistance compares a file decoded by planes with the same decoded whole.
func splitDistance(file []byte) (float64, error) {
	want, err := jpeg.Decode(bytes.NewReader(file))
	if err != nil {
		return 0, err
	}
	got, err := readJPEGHeader(file).decodePlanes(file)
	if err != nil {
		return 0, err
	}
	return distance(got, want), nil
}

func TestSplittingLosesNothing(t *testing.T) {
	for _, name := range []string{"410.jpg", "411.jpg", "420.jpg", "422.jpg", "440.jpg", "444.jpg", "cmyk.jpg", "progressive.jpg"} {
		if d, err := splitDistance(picturetest.File(name)); d != 0 || err != nil {
			t.Errorf("%s: off by %g levels, %v", name, d, err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(1, 40)
		img := image.NewRGBA(image.Rect(0, 0, side.Draw(t, "width"), side.Draw(t, "height")))
		pattern := rapid.SliceOfN(rapid.Byte(), 1, 99).Draw(t, "pattern")
		copy(img.Pix, bytes.Repeat(pattern, len(img.Pix)/len(pattern)))
		if d, err := splitDistance(picturetest.JPEG(img)); d != 0 || err != nil {
			t.Errorf("off by %g levels, %v", d, err)
		}
	})
}

func TestLostRestartIntervalIsRefused(t *testing.T) {
	file := picturetest.File("luma-3x1.jpg")
	at := bytes.LastIndex(file, []byte{0xff, markerRST0})
	if _, err := Decode(bytes.NewReader(append(file[:at:at], file[at+2:]...)), nil); !errors.Is(err, ErrCorrupt) {
		t.Errorf("got %v", err)
	}
}

func FuzzSplitJPEG(f *testing.F) {
	f.Add(picturetest.JPEG(image.NewRGBA(image.Rect(0, 0, 20, 20))))
	for _, name := range []string{"luma-3x1.jpg", "progressive-restarts.jpg", "cmyk-422.jpg"} {
		f.Add(picturetest.File(name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if !hasMagic(data, jpegMagic) {
			return
		}
		h := readJPEGHeader(data)
		if h == nil || (Limits{MaxPixels: 1e5}).checkSize(h.size.X, h.size.Y) != nil {
			return
		}
		if img, err := h.decodePlanes(data); err == nil && img.Bounds().Size() != h.size {
			t.Errorf("size %v, want %v", img.Bounds().Size(), h.size)
		}
	})
}
