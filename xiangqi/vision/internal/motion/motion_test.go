package motion_test

import (
	"image"
	"image/color"
	"image/draw"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/motion"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

const (
	cell      = 16
	frameTime = 200 * time.Millisecond
)

// picture is a frame that a board fills, with a dark mark on some points.
func picture(brightness uint8, marked points.Set) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, xiangqi.NumFiles*cell, xiangqi.NumRanks*cell))
	draw.Draw(img, img.Rect, image.NewUniform(color.Gray{brightness}), image.Point{}, draw.Src)
	for sq := range marked.All() {
		tile := image.Rect(0, 0, cell, cell).Add(image.Pt(sq.File(), xiangqi.NumRanks-1-sq.Rank()).Mul(cell))
		draw.Draw(img, tile.Inset(cell/4), image.NewUniform(color.Gray{brightness / 4}), image.Point{}, draw.Src)
	}
	return img
}

func TestGateIsDueWhenAChangeComesToRest(t *testing.T) {
	move := points.Of(xiangqi.SquareAt(7, 2), xiangqi.SquareAt(4, 2))
	arm := points.Where(func(sq xiangqi.Square) bool { return sq.File() == 4 && sq.Rank() < 6 })
	for name, c := range map[string]struct {
		img  *image.Gray
		want time.Duration // of rest, or 0 for never
	}{
		"a move":      {picture(200, move), frameTime},
		"an arm":      {picture(200, arm), time.Second},
		"other light": {picture(120, points.Set{}), 0},
	} {
		var g motion.Gate
		if g.Observe(picture(200, points.Set{}), 0); !g.Due() {
			t.Fatal("the first frame is not due")
		}
		g.MarkExamined()
		g.MarkReference()
		var got time.Duration
		for at := frameTime; at < 5*time.Second && got == 0; at += frameTime {
			if g.Observe(c.img, at); g.Due() {
				got = g.StillFor()
			}
		}
		if got != c.want {
			t.Errorf("%s is due after %v, want %v", name, got, c.want)
		}
	}
}

func TestBacklogIsBoundedAndSpansTheMotion(t *testing.T) {
	var g motion.Gate
	var b motion.Backlog
	const frames = 500
	for i := range frames {
		img := picture(200, points.Of(xiangqi.Square(i%xiangqi.NumSquares)))
		g.Observe(img, time.Duration(i)*frameTime)
		b.Add(img, &g)
	}
	var times []time.Duration
	b.Drain(func(f motion.Frame) {
		if times = append(times, f.Time); f.Time > 0 && f.Moving != points.Of(xiangqi.Square(f.Time/frameTime%xiangqi.NumSquares)) {
			t.Errorf("at %v, %v are moving", f.Time, f.Moving)
		}
	})
	if len(times) < 7 || len(times) > 16 || times[0] != 0 || times[len(times)-1] < frames*frameTime*3/4 || b.Latest() == nil {
		t.Errorf("kept the frames at %v", times)
	}
}

func TestBacklogReusesItsCopies(t *testing.T) {
	var b motion.Backlog
	frame := image.NewYCbCr(image.Rect(0, 0, 8, 8), image.YCbCrSubsampleRatio420)
	first := b.Copy(frame).(*image.YCbCr)
	b.Recycle(first)
	frame.Y[0] = 7
	if second := b.Copy(frame).(*image.YCbCr); &second.Y[0] != &first.Y[0] || second.Y[0] != 7 {
		t.Error("the second copy is not the new frame in the storage of the first")
	}
}
