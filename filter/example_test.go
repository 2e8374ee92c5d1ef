package filter_test

import (
	"fmt"
	"image"
	"image/color"

	"github.com/crescent/crescent/filter"
)

// picture makes a grey image of its rows.
func picture(rows ...[]uint8) *image.Gray {
	g := image.NewGray(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		copy(g.Pix[y*g.Stride:], row)
	}
	return g
}

func ExampleGray() {
	photo := image.NewRGBA(image.Rect(0, 0, 1, 1))
	photo.Set(0, 0, color.RGBA{R: 200, G: 100, B: 50, A: 255})
	fmt.Println(filter.Gray(new(image.Gray), photo).At(0, 0), filter.Gray(new(image.Gray16), photo).At(0, 0))
	// Output:
	// {124} {31919}
}

func ExampleExtract() {
	photo := image.NewRGBA(image.Rect(0, 0, 1, 1))
	photo.Set(0, 0, color.RGBA{R: 200, G: 100, B: 50, A: 255})
	fmt.Printf("%d\n", filter.Extract(new(image.Gray), photo, filter.Blue).Pix)
	// Output:
	// [50]
}

func ExampleGaussian() {
	step := picture([]uint8{0, 0, 0, 0, 200, 200, 200, 200})
	fmt.Printf("%d\n", filter.Gaussian(new(image.Gray), step, 1).Pix)
	// Output:
	// [0 1 12 60 140 188 199 200]
}

func ExampleBox() {
	speck := picture([]uint8{0, 0, 0, 90, 0, 0, 0})
	fmt.Printf("%d\n", filter.Box(speck, speck, 1).Pix)
	// Output:
	// [0 0 30 30 30 0 0]
}

// The speck goes, and the step stays sharp.
func ExampleMedian() {
	row := picture([]uint8{10, 10, 255, 10, 10, 90, 90, 90})
	fmt.Printf("%d\n", filter.Median(row, row, 1).Pix)
	// Output:
	// [10 10 10 10 10 90 90 90]
}

func ExampleSobel() {
	slope := picture([]uint8{0, 10, 20}, []uint8{1, 11, 21}, []uint8{2, 12, 22})
	fmt.Println(filter.Sobel(nil, slope).At(1, 1))
	// Output:
	// {80 8}
}

func ExampleMagnitude() {
	step := picture([]uint8{20, 20, 20, 70, 70, 70})
	fmt.Printf("%d\n", filter.Magnitude(new(image.Gray), step).Pix)
	// Output:
	// [0 0 50 50 0 0]
}

func ExampleCanny() {
	photo := image.NewGray(image.Rect(0, 0, 13, 13))
	for i := range photo.Pix {
		if x, y := i%13-6, i/13-6; x*x+y*y < 20 {
			photo.Pix[i] = 200
		}
	}
	fmt.Print(filter.Canny(nil, filter.Gaussian(photo, photo, 1), 50, 150))
	// Output:
	// .............
	// .............
	// ....#####....
	// ...##...##...
	// ..##.....##..
	// ..#.......#..
	// ..#.......#..
	// ..#.......#..
	// ..##.....##..
	// ...##...##...
	// ....#####....
	// .............
	// .............
}
