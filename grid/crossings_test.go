package grid_test

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
)

func ExampleCrossings() {
	img := ruled(image.Rect(0, 0, 320, 240), image.Pt(100, 60))
	draw.Draw(img, image.Rect(165, 85, 195, 115), image.White, image.Point{}, draw.Src) // hides a crossing
	match, err := grid.Find(img, grid.Layout{Cols: 3, Rows: 3, Cells: true}, nil)
	if err != nil {
		panic(err)
	}
	for _, c := range grid.Crossings(img, match.Lattice)[5:7] {
		fmt.Printf("lines %d and %d: %.1f, seen: %v\n", c.Col, c.Row, c.Measured, c.Seen)
	}
	// Output:
	// lines 1 and 1: {140.0 100.0}, seen: true
	// lines 2 and 1: {180.0 100.0}, seen: false
}

// The sheet is bent as no lattice is, so only measurements can be right.
func TestCrossingsOnABentSheet(t *testing.T) {
	for pattern, layout := range map[scene.Pattern]grid.Layout{scene.Chequers: {Cols: 7, Rows: 5, Cells: true}, scene.Lines: {Cols: 8, Rows: 6}} {
		s := scene.Plain(1, pattern, layout.Cols, layout.Rows, &scene.Options{Cell: 40})
		s.Camera.Lens = 0
		flat := s.Render()
		l, err := grid.NewLattice(layout, cornersOf(s), nil)
		if err != nil {
			t.Fatal(err)
		}
		toFlat := func(p r2.Vec) r2.Vec { return r2.Add(p, r2.Vec{X: 2 * math.Sin(p.Y/60), Y: 2 * math.Cos(p.X/70)}) }
		crossings := grid.Crossings(grid.NewMap(flat.Rect.Size(), toFlat, nil).RGBA(nil, flat), l)
		if len(crossings) != 8*6 {
			t.Fatalf("%d crossings", len(crossings))
		}
		for _, c := range crossings {
			inner := c.Col%7 != 0 && c.Row%5 != 0
			if off := pixelsApart(toFlat(c.Measured), c.Fitted); inner && (!c.Seen || off > 0.25) {
				t.Errorf("%v: crossing %d, %d is %.2f pixels off, seen: %v", layout, c.Col, c.Row, off, c.Seen)
			}
		}
	}
}

func TestCrossingsThatDoNotShow(t *testing.T) {
	l, err := grid.NewLattice(noughts, [4]r2.Vec(vecs(10, 10, 130, 14, 125, 135, 12, 128)), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, img := range []image.Image{&image.RGBA{}, ruled(image.Rect(0, 0, 150, 150)), grayNoise(image.Rect(0, 0, 100, 100), 1)} {
		for _, c := range grid.Crossings(img, l) {
			if c.Seen || c.Measured != c.Fitted {
				t.Errorf("%v: got %+v", img.Bounds(), c)
			}
		}
	}
	if got := grid.Crossings(&image.RGBA{}, grid.Lattice{}); got != nil {
		t.Errorf("the zero Lattice has crossings %v", got)
	}
}
