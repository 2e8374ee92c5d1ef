package filter_test

import (
	"fmt"
	"image"
	"image/color"

	"github.com/crescent/crescent/filter"
)

func ExampleFullScale() {
	photo := image.NewGray16(image.Rect(0, 0, 2, 1)) // from a 10-bit camera
	photo.SetGray16(0, 0, color.Gray16{Y: 400})
	photo.SetGray16(1, 0, color.Gray16{Y: 1023})
	for _, src := range []image.Image{photo, filter.FullScale(photo)} {
		grey := filter.Gray(new(image.Gray), src)
		fmt.Println(grey.Pix[0], grey.Pix[1])
	}
	// Output:
	// 1 3
	// 100 255
}
