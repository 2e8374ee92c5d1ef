package circle_test

import (
	"fmt"
	"image"
	"image/color"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/morph"
)

// twoCoins is a picture of two white disks on black.
func twoCoins() *morph.Mask {
	m := morph.NewMask(image.Rect(0, 0, 120, 80))
	circle.Circle{Center: r2.Vec{X: 30, Y: 30}, Radius: 20.2}.Draw(m)
	circle.Circle{Center: r2.Vec{X: 85, Y: 50}, Radius: 14.2}.Draw(m)
	return m
}

func ExampleCircle_Draw() {
	m := morph.NewMask(image.Rect(0, 0, 9, 5))
	circle.Circle{Center: r2.Vec{X: 4, Y: 2}, Radius: 2.3}.Draw(m)
	fmt.Println(m)
	// Output:
	// ...###...
	// ..#####..
	// ..#####..
	// ..#####..
	// ...###...
}

func ExampleEqualArea() {
	for _, b := range blob.Find(twoCoins(), nil) {
		fmt.Println(circle.EqualArea(b))
	}
	// Output:
	// (30.0, 30.0) r=20.2
	// (85.0, 50.0) r=14.2
}

func ExampleEnclosing() {
	fmt.Println(circle.Enclosing([]r2.Vec{{X: 0, Y: 0}, {X: 8, Y: 6}, {X: 5, Y: 1}}))
	// Output: (4.0, 3.0) r=5.0
}

func ExampleFit() {
	fmt.Println(circle.Fit([]r2.Vec{{X: 15, Y: 20}, {X: 14, Y: 23}, {X: 13, Y: 24}, {X: 10, Y: 25}}))
	// Output: (10.0, 20.0) r=5.0 <nil>
}

func ExampleHough() {
	for _, d := range circle.Hough(twoCoins(), 10, 30, nil) {
		fmt.Printf("%.0f, radius %.0f\n", d.Center, d.Radius)
	}
	// Unordered output:
	// {30 30}, radius 20
	// {85 50}, radius 14
}

func ExampleRefine() {
	rough := circle.Circle{Center: r2.Vec{X: 32, Y: 28}, Radius: 18}
	d := circle.Refine(twoCoins(), rough, nil)
	fmt.Printf("%.0f, radius %.0f\n", d.Center, d.Radius)
	// Output: {30 30}, radius 20
}

func ExampleSegment() {
	white := func(c color.RGBA) bool { return min(c.R, c.G, c.B) > 200 }
	for _, d := range circle.Segment(twoCoins(), white, 10, 30, nil) {
		fmt.Printf("%.0f, radius %.0f\n", d.Center, d.Radius)
	}
	// Output:
	// {30 30}, radius 20
	// {85 50}, radius 14
}

func ExampleFitEllipse() {
	fmt.Println(circle.FitEllipse([]r2.Vec{{X: 28, Y: 16}, {X: 17, Y: 14}, {X: 12, Y: 4}, {X: 23, Y: 6}, {X: 22.4, Y: 16.8}}))
	// Output: (20.0, 10.0) r=10.0×5.0 at 37° <nil>
}
