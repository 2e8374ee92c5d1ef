package frame

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

// centreOfLight returns the centroid of a picture's grey levels.
func centreOfLight(img image.Image) (centre r2.Vec) {
	total, size := 0.0, img.Bounds().Size()
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		level := float64(color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y)
		centre, total = r2.Add(centre, r2.Scale(level, r2.Vec{X: float64(x), Y: float64(y)})), total+level
	}
	return r2.Scale(1/total, centre)
}

func TestReducedPointsMapToTheFullPicture(t *testing.T) {
	upright := image.NewGray(image.Rect(0, 0, 99, 77)) // no multiple of a factor
	draw.Draw(upright, image.Rect(19, 30, 43, 54), image.White, image.Point{}, draw.Src)
	want := centreOfLight(upright)
	for tag := 1; tag <= 8; tag++ {
		file := picturetest.WithEXIF(picturetest.JPEG(picturetest.Stored(upright, tag)), picturetest.EXIF(binary.BigEndian, tag))
		for _, factor := range []int{1, 2, 4, 8} {
			r, err := DecodeReduced(bytes.NewReader(file), &ReduceOptions{MaxFactor: factor})
			if err != nil || r.Factor != factor {
				t.Fatalf("orientation %d by %d: factor %d, %v", tag, factor, r.Factor, err)
			}
			if got := r2.Add(r.Origin, r2.Scale(float64(factor), centreOfLight(r.Image))); r2.Norm(r2.Sub(got, want)) > 0.2 {
				t.Errorf("orientation %d by %d: the square is at %.2f, want %.2f", tag, factor, got, want)
			}
			if full, err := r.Full(); err != nil || distance(full, upright) > compressionNoise {
				t.Errorf("orientation %d by %d: the full picture differs, %v", tag, factor, err)
			}
		}
	}
}

func TestFactorOfReduction(t *testing.T) {
	for _, c := range []struct {
		file string // of 315×288 pixels
		opts *ReduceOptions
		want int
	}{
		{"420.jpg", nil, 8},
		{"420.jpg", &ReduceOptions{MaxFactor: 3}, 2},
		{"420.jpg", &ReduceOptions{MinSide: 78}, 4},
		{"420.jpg", &ReduceOptions{MinSide: 79}, 2},
		{"420.jpg", &ReduceOptions{MinSide: 1000}, 1},
		{"progressive.jpg", nil, 8},
		{"interlaced.png", nil, 1},
	} {
		r, err := DecodeReduced(bytes.NewReader(picturetest.File(c.file)), c.opts)
		if err != nil || r.Factor != c.want || r.Image.Bounds().Dy() != 288/c.want {
			t.Errorf("%s, %+v: factor %d, want %d; %v", c.file, c.opts, r.Factor, c.want, err)
		}
	}
}

func TestReducingRefusesWhatDecodingDoes(t *testing.T) {
	file := picturetest.File("420.jpg")
	for _, n := range []int{20, len(file) / 2} {
		if _, err := DecodeReduced(bytes.NewReader(file[:n]), nil); !errors.Is(err, ErrCorrupt) {
			t.Errorf("cut to %d bytes: %v", n, err)
		}
	}
	if _, err := DecodeReduced(bytes.NewReader(file), &ReduceOptions{Limits: Limits{MaxPixels: 50_000}}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("over the limit: %v", err)
	}
}
