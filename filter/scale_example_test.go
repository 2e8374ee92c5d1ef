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
	fmt.Printf("%d\n", filter.Gray(new(image.Gray), photo).Pix)
	fmt.Printf("%d\n", filter.Gray(new(image.Gray), filter.FullScale(photo)).Pix)
	// Output:
	// [1 3]
	// [100 255]
}
