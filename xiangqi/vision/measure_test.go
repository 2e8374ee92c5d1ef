package vision_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A measuringBench is a tilted scene, and a reading of it whose circles are 2 mm or so off.
type measuringBench struct {
	*scene.Scene
	photo      image.Image
	board      vision.Board
	reading    vision.Reading
	size       vision.Size
	intrinsics grid.Intrinsics
}

func newMeasuringBench(width int) measuringBench {
	s := scene.Random(3, &scene.Options{Size: image.Pt(width, width*3/4)})
	s.Board.Millimetres, s.Board.RankPitch, s.Board.River, s.Set.Height = 40, 1.05, 0.9, 0.3
	s.Camera.Tilt, s.Camera.Lens = 0.55, 0
	s.Camera.Fit(s.Board.Box(1))
	k := s.Camera.Intrinsics()
	b := measuringBench{Scene: s, photo: s.Photo(), size: vision.Size{File: 40, Rank: 42, River: 36}, intrinsics: grid.Intrinsics{Fx: k[0], Fy: k[1], Cx: k[2], Cy: k[3]}}
	b.board, _ = vision.NewBoard(s.Corners()) // its river is wrong, which the size must put right
	for sq, piece := range s.Placement() {
		if piece != xiangqi.NoPiece {
			label := s.Label(s.At(xiangqi.Square(sq)))
			off := r2.Scale(0.12*label.PixelRadius, r2.Vec{X: math.Sin(float64(sq)), Y: math.Cos(float64(sq))})
			b.reading.Pieces = append(b.reading.Pieces, vision.Seen{Square: xiangqi.Square(sq), Piece: piece, Pixel: r2.Add(label.Top, off), Radius: label.PixelRadius})
		}
	}
	return b
}

func ExampleMeasure() {
	s := scene.Stark() // stands in for a camera
	photo := s.Render()

	board, err := vision.Locate(photo, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	reading, err := vision.Read(board, photo, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	pieces, err := vision.Measure(board, photo, reading, vision.Size{File: 40, PieceHeight: 8}, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("the piece on %v is %.0f mm along\n", pieces[4].Square, pieces[4].Center.X)
	// Output: the piece on e0 is 160 mm along
}

func TestMeasure(t *testing.T) {
	b := newMeasuringBench(800)
	depth := b.Depth(1, 0.2)
	altered := func(change func(*image.Gray16)) image.Image {
		img := image.NewGray16(depth.Rect)
		copy(img.Pix, depth.Pix)
		change(img)
		return img
	}
	// The sensor is blind on the first piece, and sees a hand over the middle.
	patchy := altered(func(img *image.Gray16) {
		around := func(p r2.Vec, reach int) image.Rectangle {
			return image.Rect(int(p.X), int(p.Y), int(p.X), int(p.Y)).Inset(-reach)
		}
		draw.Draw(img, around(b.reading.Pieces[0].Pixel, 22), image.Black, image.Point{}, draw.Src)
		draw.Draw(img, around(b.Camera.View().Pixel(b.Board.Middle(), 0), 25), image.NewUniform(color.Gray16{Y: 200}), image.Point{}, draw.Src)
	})
	biased := altered(func(img *image.Gray16) {
		for i := range img.Rect.Dx() * img.Rect.Dy() {
			if x, y := i%img.Rect.Dx(), i/img.Rect.Dx(); img.Gray16At(x, y).Y != 0 {
				img.SetGray16(x, y, color.Gray16{Y: img.Gray16At(x, y).Y + 6})
			}
		}
	})
	glossy := altered(func(img *image.Gray16) {
		clear(img.Pix)
		for _, p := range b.reading.Pieces {
			r := image.Rect(int(p.Pixel.X), int(p.Pixel.Y), int(p.Pixel.X), int(p.Pixel.Y)).Inset(-8)
			draw.Draw(img, r, depth, r.Min, draw.Src)
		}
	})
	for name, c := range map[string]struct {
		height, want float64
		opts         *vision.MeasureOptions
		withDepth    int
	}{
		"depth":         {0, 12, &vision.MeasureOptions{Intrinsics: &b.intrinsics, Depth: depth}, 32},
		"patchy depth":  {0, 12, &vision.MeasureOptions{Intrinsics: &b.intrinsics, Depth: patchy}, 31},
		"biased depth":  {30, 12, &vision.MeasureOptions{Depth: biased}, 32},
		"glossy board":  {0, 12, &vision.MeasureOptions{Intrinsics: &b.intrinsics, Depth: glossy}, 32},
		"no readings":   {12, 12, &vision.MeasureOptions{Depth: image.NewGray16(depth.Rect)}, 0},
		"given height":  {12, 12, &vision.MeasureOptions{Intrinsics: &b.intrinsics}, 0},
		"nothing known": {0, 0, nil, 0},
	} {
		size := b.size
		size.PieceHeight = c.height
		pieces, err := vision.Measure(b.board, b.photo, b.reading, size, c.opts)
		if err != nil || len(pieces) != 32 {
			t.Fatalf("%s: %d pieces, %v", name, len(pieces), err)
		}
		withDepth := 0
		for _, m := range pieces {
			if want := b.Millimetres(b.Label(b.At(m.Square)).Centre); r2.Norm(r2.Sub(m.Center, want)) > 0.4 || math.Abs(m.Height-c.want) > 0.7 {
				t.Errorf("%s: got %.2f, height %.2f on %v; want %.2f", name, m.Center, m.Height, m.Square, want)
			}
			if m.HasDepth {
				withDepth++
			}
		}
		if withDepth != c.withDepth {
			t.Errorf("%s: %d pieces have depth, want %d", name, withDepth, c.withDepth)
		}
	}

	for i, c := range []struct {
		size vision.Size
		opts vision.MeasureOptions
		want error
	}{
		{vision.Size{}, vision.MeasureOptions{}, vision.ErrBadSize},
		{vision.Size{File: 40, PieceHeight: 5000}, vision.MeasureOptions{}, vision.ErrBadSize},
		{b.size, vision.MeasureOptions{Intrinsics: new(grid.Intrinsics)}, grid.ErrIntrinsics},
		{b.size, vision.MeasureOptions{Depth: b.photo}, vision.ErrDepth},
		{b.size, vision.MeasureOptions{Depth: image.NewGray16(image.Rect(0, 0, 9, 9))}, vision.ErrDepth},
		{b.size, vision.MeasureOptions{Depth: image.NewGray16(depth.Rect)}, vision.ErrDepth},
	} {
		if _, err := vision.Measure(b.board, b.photo, b.reading, c.size, &c.opts); !errors.Is(err, c.want) {
			t.Errorf("case %d: got %v, want %v", i, err, c.want)
		}
	}
}

func BenchmarkMeasure(b *testing.B) {
	bench := newMeasuringBench(1440)
	opts := vision.MeasureOptions{Intrinsics: &bench.intrinsics, Depth: bench.Depth(1, 0.05)}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := vision.Measure(bench.board, bench.photo, bench.reading, bench.size, &opts); err != nil {
			b.Fatal(err)
		}
	}
}
