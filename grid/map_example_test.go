package grid_test

import (
	"fmt"
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

func ExampleNewMap() {
	photo := morph.MustParse(`
		....#####.
		...#...#..
		..#...#...
		.#####....`)
	// Take three corners of a 5×4 picture to those of the leaning frame.
	view, err := grid.FitAffine(
		[]r2.Vec{{X: 0, Y: 0}, {X: 4, Y: 0}, {X: 0, Y: 3}},
		[]r2.Vec{{X: 4, Y: 0}, {X: 8, Y: 0}, {X: 1, Y: 3}})
	if err != nil {
		fmt.Println(err)
		return
	}
	upright := grid.NewMap(image.Pt(5, 4), view.Apply, nil).Gray(nil, photo)
	fmt.Println(morph.Threshold(nil, upright, 128, 255))
	// Output:
	// #####
	// #...#
	// #...#
	// #####
}
