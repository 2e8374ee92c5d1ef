package morph_test

import (
	"fmt"
	"image"
	"math"

	"github.com/crescent/crescent/morph"
)

func ExampleThin() {
	m := morph.MustParse(`
		.....###......
		.....###......
		.....###......
		.....###......
		##############
		##############
		##############`)
	show(m, morph.Thin(nil, m, nil), morph.Thin(nil, m, &morph.ThinOptions{Prune: 3}))
	// Output:
	// .....###......   ..............   ..............
	// .....###......   ......#.......   ..............
	// .....###......   ......#.......   ..............
	// .....###......   ......#.......   ..............
	// ##############   ......#.......   ......#.......
	// ##############   .#####.######.   .#####.######.
	// ##############   ..............   ..............
}

var fork = morph.MustParse(`
	#...#
	.#.#.
	..#..
	..#..`)

func ExampleEnds() {
	show(fork, morph.Ends(nil, fork))
	// Output:
	// #...#   #...#
	// .#.#.   .....
	// ..#..   .....
	// ..#..   ..#..
}

func ExampleJunctions() {
	show(fork, morph.Junctions(nil, fork))
	// Output:
	// #...#   .....
	// .#.#.   .....
	// ..#..   ..#..
	// ..#..   .....
}

func ExampleThresholdDistance() {
	m := morph.MustParse("#####.. ######. ####### ######. #####..")
	show(m, morph.ThresholdDistance(nil, morph.Distance(nil, m, nil), 2, float32(math.Inf(1))))
	// Output:
	// #####..   .......
	// ######.   .###...
	// #######   .####..
	// ######.   .###...
	// #####..   .......
}

func ExampleDistanceMap_Gray() {
	d := morph.Distance(nil, morph.MustParse(".#####"), &morph.DistanceOptions{Border: morph.Ignore})
	fmt.Printf("%d\n", d.Gray(nil).Pix)
	// Output: [0 51 102 153 204 255]
}

func ExampleSkew() {
	// Lines that fall by one pixel in twenty.
	m := morph.NewMask(image.Rect(0, 0, 600, 400))
	for y := 20; y < 340; y += 25 {
		for x := range 600 {
			m.SetRect(image.Rect(x, y+x/20, x+1, y+x/20+8), true)
		}
	}
	angle, confidence := morph.Skew(m)
	fmt.Printf("%.1f°, sure: %v\n", angle*180/math.Pi, confidence > 0.5)
	// Output: 2.9°, sure: true
}
