package paint_test

import (
	"fmt"
	"image"
	"image/color"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/morph"
)

func show(canvas image.Image) { fmt.Print(morph.Threshold(nil, canvas, 128, 255)) }

func black(w, h int) *image.RGBA { return paint.Canvas(image.NewGray(image.Rect(0, 0, w, h))) }

func ExampleCanvas() {
	photo := image.NewGray16(image.Rect(0, 0, 1, 1))
	photo.SetGray16(0, 0, color.Gray16{Y: 800}) // of 1023
	fmt.Println(paint.Canvas(photo).At(0, 0))
	// Output: {200 200 200 255}
}

func ExampleLine() {
	canvas := black(9, 3)
	paint.Line(canvas, r2.Vec{X: 1, Y: 1}, r2.Vec{X: 6, Y: 1}, 1, color.White)
	show(canvas)
	// Output:
	// .........
	// .######..
	// .........
}

func ExamplePath() {
	canvas := black(7, 3)
	paint.Path(canvas, []image.Point{{0, 2}, {2, 0}, {6, 0}}, 1, color.White)
	show(canvas)
	// Output:
	// ..#####
	// .#.....
	// #......
}

func ExampleDisc() {
	canvas := black(7, 5)
	paint.Disc(canvas, r2.Vec{X: 3, Y: 2}, 2.4, color.White)
	show(canvas)
	// Output:
	// ..###..
	// .#####.
	// .#####.
	// .#####.
	// ..###..
}

func ExampleOutline() {
	canvas := black(9, 5)
	paint.Outline(canvas, []image.Point{{1, 1}, {7, 1}, {5, 3}, {1, 3}}, 1, color.White)
	show(canvas)
	// Output:
	// .........
	// .#######.
	// .#....#..
	// .#####...
	// .........
}

func ExampleRing() {
	canvas := black(9, 9)
	paint.Ring(canvas, r2.Vec{X: 4, Y: 4}, 4, 1, color.White)
	paint.Disc(canvas, r2.Vec{X: 4, Y: 4}, 1.2, color.White)
	show(canvas)
	// Output:
	// ..#####..
	// .##...##.
	// ##.....##
	// #...#...#
	// #..###..#
	// #...#...#
	// ##.....##
	// .##...##.
	// ..#####..
}

func ExampleText() {
	canvas := black(17, 11)
	paint.Text(canvas, r2.Vec{X: 8, Y: 5}, "42", 13, color.White)
	show(canvas)
	// Output:
	// .................
	// .....##..#####...
	// ....###......##..
	// ...##.#......##..
	// ...#..#......##..
	// ..##..#.....##...
	// .#######...##....
	// ..######..##.....
	// ......#..##......
	// ......#..######..
	// .................
}

func ExampleTint() {
	things := morph.NewMask(image.Rect(0, 0, 3, 1))
	things.SetBit(0, 0, true)
	labels := blob.Labels(nil, things.Bounds(), blob.Find(things, nil)...)

	canvas := black(3, 1)
	paint.Tint(canvas, labels.RGBA(nil), 0.5)
	fmt.Println(canvas.At(0, 0), canvas.At(1, 0))
	// Output:
	// {38 64 128 255} {0 0 0 255}
}

func ExampleFill() {
	defects := morph.NewMask(image.Rect(0, 0, 2, 1))
	defects.SetBit(1, 0, true)

	canvas := black(2, 1)
	paint.Fill(canvas, defects, color.NRGBA{R: 255, A: 100})
	fmt.Println(canvas.At(0, 0), canvas.At(1, 0))
	// Output:
	// {0 0 0 255} {100 0 0 255}
}
