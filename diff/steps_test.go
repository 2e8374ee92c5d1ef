package diff_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// whitePiece returns a black picture with a white piece at (x, y), which has a hole for its character.
func whitePiece(x, y float64) *image.Gray {
	r := image.Rect(0, 0, 160, 100)
	piece, character := morph.NewMask(r), morph.NewMask(r)
	circle.Circle{Center: r2.Vec{X: x, Y: y}, Radius: 20}.Draw(piece)
	circle.Circle{Center: r2.Vec{X: x, Y: y}, Radius: 9}.Draw(character)
	return morph.AndNot(piece, piece, character).Gray(nil)
}

func ExampleSteps() {
	before, after := whitePiece(40, 50), whitePiece(120, 40)
	var steps diff.Steps
	if err := steps.Run(before, after, nil); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(steps.Changed.Count(), "pixels changed,", steps.Filled.Count(), "once filled")
	for _, c := range steps.Circles {
		fmt.Printf("%.0f\n", c.Center)
	}
	// Output:
	// 2008 pixels changed, 2514 once filled
	// {120 40}
	// {40 50}
}

func TestStepsPartTouchingBlobs(t *testing.T) {
	var s diff.Steps
	if err := s.Run(whitePiece(60, 50), whitePiece(101, 50), nil); err != nil || len(s.Circles) != 2 {
		t.Fatalf("got %v, %v", s.Circles, err)
	}
	if !s.Filled.Bit(80, 50) || s.Both.Bit(80, 50) {
		t.Error("the blobs should be joined after step 3 and apart after step 6")
	}
}

func TestStepsFollowTheirDefinition(t *testing.T) {
	var s diff.Steps // reused across sizes and options
	rapid.Check(t, func(t *rapid.T) {
		n := func(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(t, "n") }
		changed := masktest.Draw(t, masktest.Bounds(t))
		o := diff.StepOptions{CloseRadius: n(1, 3), Tall: image.Pt(n(1, 2), n(1, 6)), Wide: image.Pt(n(1, 6), n(1, 2)), Parallel: n(0, 1) == 1, AreaOver: n(1, 30)}
		filled := morph.FillHoles(nil, morph.Close(nil, changed, morph.Disk(o.CloseRadius), nil), nil)
		tall := morph.Open(nil, filled, morph.Rect(o.Tall.X, o.Tall.Y), nil)
		wide := morph.Open(nil, map[bool]*morph.Mask{false: tall, true: filled}[o.Parallel], morph.Rect(o.Wide.X, o.Wide.Y), nil)
		for _, run := range []func() error{
			func() error { return s.RunMask(changed, &o) },
			func() error { return s.RunDifference(changed.Gray(nil), &o) },
			func() error { return s.Run(changed, image.NewGray(changed.Bounds().Add(image.Pt(3, 4))), &o) },
		} {
			if err := run(); err != nil || !s.Filled.Equal(filled) || !s.Tall.Equal(tall) || !s.Wide.Equal(wide) || !s.Both.Equal(morph.And(nil, tall, wide)) {
				t.Fatalf("wrong masks, or %v", err)
			}
			for i, b := range s.Blobs {
				if b.Area <= o.AreaOver || s.Circles[i] != circle.EqualArea(b) {
					t.Fatalf("blob of %d pixels, circle %v", b.Area, s.Circles[i])
				}
			}
		}
	})
}

func TestStepOneMatchesDifference(t *testing.T) {
	before, after := image.NewRGBA(image.Rect(0, 0, 256, 1)), image.NewRGBA(image.Rect(0, 0, 256, 1))
	draw.Draw(before, before.Rect, image.Black, image.Point{}, draw.Src)
	for x := range 256 {
		after.SetRGBA(x, 0, color.RGBA{R: 255, G: uint8(x), A: 255})
	}
	for o, want := range map[diff.StepOptions]int{
		{}: 56, {Gain: 2}: 156, {Gain: 0.5}: 0, {Gain: 2.5, Low: 50, High: 99}: 20, {Channel: diff.Red}: 256, {Channel: diff.Blue}: 0,
	} {
		var s, fromPicture diff.Steps
		picture, err := diff.Difference(before, after, &o)
		if err = errors.Join(err, s.Run(before, after, &o), fromPicture.RunDifference(picture, &diff.StepOptions{Low: o.Low, High: o.High})); err != nil {
			t.Fatal(err)
		}
		if s.Changed.Count() != want || !s.Changed.Equal(fromPicture.Changed) {
			t.Errorf("%+v: %d and %d pixels changed, want %d", o, s.Changed.Count(), fromPicture.Changed.Count(), want)
		}
	}
}

func TestStepsRefuse(t *testing.T) {
	var s diff.Steps
	img := whitePiece(50, 50)
	if err := s.Run(img, image.NewGray(image.Rect(0, 0, 9, 9)), nil); !errors.Is(err, diff.ErrSize) {
		t.Errorf("different sizes: %v", err)
	}
	for _, o := range []diff.StepOptions{{Channel: 9}, {Gain: -1}, {Gain: math.NaN()}, {High: 100}, {CloseRadius: 1 << 30}, {Tall: image.Pt(0, 5)}, {Wide: image.Pt(1<<30, 1)}} {
		if s.Run(img, img, &o) == nil || s.RunDifference(img, &o) == nil || s.RunMask(new(morph.Mask), &o) == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func BenchmarkNineSteps(b *testing.B) {
	b.Run("mask=move", func(b *testing.B) {
		after := masktest.Named(b, "move").Gray(nil)
		before := image.NewGray(after.Rect)
		var s diff.Steps
		run := func() {
			if err := s.Run(before, after, nil); err != nil {
				b.Fatal(err)
			}
		}
		run() // allocates the storage that later runs reuse
		b.ReportAllocs()
		for b.Loop() {
			run()
		}
		b.ReportMetric(float64(len(s.Circles)), "result")
	})
}
