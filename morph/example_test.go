package morph_test

import (
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/crescent/crescent/morph"
)

// show prints masks side by side.
func show(masks ...*morph.Mask) {
	lines := make([][]string, masks[0].Bounds().Dy())
	for _, m := range masks {
		for y, row := range strings.Fields(m.String()) {
			lines[y] = append(lines[y], row)
		}
	}
	for _, line := range lines {
		fmt.Println(strings.Join(line, "   "))
	}
}

// grays returns an image with the given rows.
func grays(rows ...[]uint8) *image.Gray {
	g := image.NewGray(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		copy(g.Pix[y*g.Stride:], row)
	}
	return g
}

// A broken ring and a speck become one solid blob, all in one mask.
func Example() {
	gray := morph.MustParse(`
		..........
		.##.##...#
		.#...#....
		.#........
		.#####....
		..........`).Gray(nil)

	m := morph.Threshold(nil, gray, 200, 255)
	morph.Close(m, m, morph.Rect(2, 2), nil)
	morph.FillHoles(m, m, nil)
	morph.Open(m, m, morph.Rect(3, 3), nil)
	fmt.Println(m)
	// Output:
	// ..........
	// .#####....
	// .#####....
	// .#####....
	// .#####....
	// ..........
}

func ExampleThreshold() {
	fmt.Println(morph.Threshold(nil, grays([]uint8{0, 99, 100, 150, 200, 201}), 100, 200))
	// Output:
	// ..###.
}

// It does not matter which of the frames is the lighter.
func ExampleThresholdDiff() {
	before, after := grays([]uint8{10, 10, 240, 240}), grays([]uint8{15, 230, 20, 235})
	fmt.Println(morph.ThresholdDiff(nil, before, after, 200, 255))
	// Output:
	// .##.
}

// The light falls off to the right, so no one level would find both dark marks.
func ExampleThresholdMean() {
	page := grays([]uint8{200, 190, 140, 170, 160, 150, 140, 130, 80, 110, 100})
	fmt.Println(morph.ThresholdMean(nil, page, 2, -255, -20))
	// Output:
	// ..#.....#..
}

func ExampleThresholdOtsu() {
	img := image.NewGray16(image.Rect(0, 0, 6, 1)) // from a 10-bit camera
	for x, level := range []uint16{700, 690, 600, 610, 705, 595} {
		img.SetGray16(x, 0, color.Gray16{Y: level})
	}
	light := morph.ThresholdOtsu(nil, img)
	fmt.Println(light)
	fmt.Println(morph.Not(nil, light))
	// Output:
	// ##..#.
	// ..##.#
}

func ExampleOtsu() {
	img := grays([]uint8{20, 35, 30, 180, 25, 170, 200})
	level := morph.Otsu(img)
	fmt.Println(level, morph.Threshold(nil, img, level, 255))
	// Output:
	// 36 ...#.##
}

func ExampleDisk() {
	fmt.Println(morph.Disk(3))
	// Output:
	// ...#...
	// .#####.
	// .#####.
	// #######
	// .#####.
	// .#####.
	// ...#...
}

// Dilation stamps the shape, as it is drawn, with its middle on each pixel.
func ExampleShape() {
	hook := morph.Shape(morph.MustParse("#.. #.. ###"))
	m := morph.MustParse("....... .#...#. .......")
	show(m, morph.Dilate(nil, m, hook, nil))
	// Output:
	// .......   #...#..
	// .#...#.   #...#..
	// .......   ###.###
}

// sample has a block with a pinhole and a notch, and a thin tail.
const sample = `
	...........
	.###.###...
	.#######...
	.##.######.
	.#######...
	.#######...
	...........`

// Everything grows by a pixel.
func ExampleDilate() {
	m := morph.MustParse(sample)
	show(m, morph.Dilate(nil, m, morph.Disk(1), nil))
	// Output:
	// ...........   .###.###...
	// .###.###...   #########..
	// .#######...   ##########.
	// .##.######.   ###########
	// .#######...   ##########.
	// .#######...   #########..
	// ...........   .#######...
}

// Everything shrinks by a pixel, and the pinhole grows.
func ExampleErode() {
	m := morph.MustParse(sample)
	show(m, morph.Erode(nil, m, morph.Disk(1), nil))
	// Output:
	// ...........   ...........
	// .###.###...   ...........
	// .#######...   ..#..##....
	// .##.######.   .....###...
	// .#######...   ..#.###....
	// .#######...   ...........
	// ...........   ...........
}

// The tail goes, and the rest stays where it was.
func ExampleOpen() {
	m := morph.MustParse(sample)
	show(m, morph.Open(nil, m, morph.Rect(2, 2), nil))
	// Output:
	// ...........   ...........
	// .###.###...   .###.###...
	// .#######...   .#######...
	// .##.######.   .##.####...
	// .#######...   .#######...
	// .#######...   .#######...
	// ...........   ...........
}

// The pinhole and the notch are filled.
func ExampleClose() {
	m := morph.MustParse(sample)
	show(m, morph.Close(nil, m, morph.Rect(2, 2), nil))
	// Output:
	// ...........   ...........
	// .###.###...   .#######...
	// .#######...   .#######...
	// .##.######.   .#########.
	// .#######...   .#######...
	// .#######...   .#######...
	// ...........   ...........
}

// A band remains on both sides of every edge.
func ExampleGradient() {
	m := morph.MustParse(sample)
	show(m, morph.Gradient(nil, m, morph.Disk(1), nil))
	// Output:
	// ...........   .###.###...
	// .###.###...   #########..
	// .#######...   ##.##..###.
	// .##.######.   #####...###
	// .#######...   ##.#...###.
	// .#######...   #########..
	// ...........   .#######...
}

// Only the tail is too thin for the element.
func ExampleTopHat() {
	m := morph.MustParse(sample)
	show(m, morph.TopHat(nil, m, morph.Rect(2, 2), nil))
	// Output:
	// ...........   ...........
	// .###.###...   ...........
	// .#######...   ...........
	// .##.######.   ........##.
	// .#######...   ...........
	// .#######...   ...........
	// ...........   ...........
}

// Only the pinhole and the notch are too narrow for the element.
func ExampleBlackHat() {
	m := morph.MustParse(sample)
	show(m, morph.BlackHat(nil, m, morph.Rect(2, 2), nil))
	// Output:
	// ...........   ...........
	// .###.###...   ....#......
	// .#######...   ...........
	// .##.######.   ...#.......
	// .#######...   ...........
	// .#######...   ...........
	// ...........   ...........
}

// This finds top left corners: foreground with background above and to the left.
func ExampleHitOrMiss() {
	m := morph.MustParse(sample)
	hit, miss := morph.Shape(morph.MustParse("... .## .#.")), morph.Shape(morph.MustParse(".#. #.. ..."))
	show(m, morph.HitOrMiss(nil, m, hit, miss, nil))
	// Output:
	// ...........   ...........
	// .###.###...   .#...#.....
	// .#######...   ...........
	// .##.######.   ...........
	// .#######...   ...........
	// .#######...   ...........
	// ...........   ...........
}

// By default erosion eats in from the edge of the mask. In OpenCV it does not.
func ExampleBorder() {
	m := morph.MustParse("####. ####. ####. .....")
	e := morph.Rect(3, 3)
	show(m, morph.Erode(nil, m, e, nil), morph.Erode(nil, m, e, &morph.Options{Border: morph.Ignore}))
	// Output:
	// ####.   .....   ###..
	// ####.   .##..   ###..
	// ####.   .....   .....
	// .....   .....   .....
}

// shapes has a diamond, and a cup that touches the edge.
const shapes = `
	.......#.#
	..#....#.#
	.#.#...###
	..#.......
	..........`

// The diamond is closed only if its pixels join at their corners.
func ExampleFillHoles() {
	m := morph.MustParse(shapes)
	show(m, morph.FillHoles(nil, m, nil), morph.FillHoles(nil, m, &morph.FillOptions{Connectivity: morph.Four}))
	// Output:
	// .......#.#   .......#.#   .......#.#
	// ..#....#.#   ..#....#.#   ..#....#.#
	// .#.#...###   .###...###   .#.#...###
	// ..#.......   ..#.......   ..#.......
	// ..........   ..........   ..........
}

func ExampleClearBorder() {
	m := morph.MustParse(shapes)
	show(m, morph.ClearBorder(nil, m, nil))
	// Output:
	// .......#.#   ..........
	// ..#....#.#   ..#.......
	// .#.#...###   .#.#......
	// ..#.......   ..#.......
	// ..........   ..........
}

// One seed is on the cup, and the other on the background.
func ExampleFlood() {
	m := morph.MustParse(shapes)
	show(m, morph.Flood(nil, m, image.Pt(7, 0), nil), morph.Flood(nil, m, image.Pt(0, 0), nil))
	// Output:
	// .......#.#   .......#.#   #######...
	// ..#....#.#   .......#.#   ##.####...
	// .#.#...###   .......###   #...###...
	// ..#.......   ..........   ##.#######
	// ..........   ..........   ##########
}

// Hysteresis keeps what is faint only where it leads to something strong.
func ExampleReconstruct() {
	img := grays([]uint8{0, 90, 220, 90, 0, 90, 90, 0})
	faint, strong := morph.Threshold(nil, img, 50, 255), morph.Threshold(nil, img, 200, 255)
	show(faint, strong, morph.Reconstruct(nil, faint, strong, nil))
	// Output:
	// .###.##.   ..#.....   .###....
}

func ExampleAnd() {
	a, b := morph.MustParse("##.."), morph.MustParse("#.#.")
	show(morph.And(nil, a, b), morph.Or(nil, a, b), morph.Xor(nil, a, b), morph.AndNot(nil, a, b), morph.Not(nil, a))
	// Output:
	// #...   ###.   .##.   .#..   ..##
}

// The part keeps its coordinates, and may reach beyond the source.
func ExampleCrop() {
	part := morph.Crop(nil, morph.MustParse(shapes), image.Rect(7, 1, 12, 3))
	fmt.Println(part.Bounds())
	fmt.Println(part)
	// Output:
	// (7,1)-(12,3)
	// #.#..
	// ###..
}

func ExampleDistance() {
	d := morph.Distance(nil, morph.MustParse(".#### ##### ##### ##### #####"), nil)
	for y := range 3 {
		fmt.Printf("%.2f\n", d.Pix[y*d.Stride:][:5])
	}
	// Output:
	// [0.00 1.00 1.00 1.00 1.00]
	// [1.00 1.41 2.00 2.00 1.00]
	// [1.00 2.00 2.83 2.00 1.00]
}
