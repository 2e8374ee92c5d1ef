package pixels

import (
	"image"
	"image/color"
	"testing"
)

func TestNarrowJudgesTheDepthByTheWholePicture(t *testing.T) {
	for _, bits := range []int{8, 10, 12, 14, 16} {
		img, dark := image.NewGray16(image.Rect(-5, 3, 95, 90)), image.Rect(10, 10, 13, 12)
		for y := 50; y < 90; y++ {
			for x := range 50 {
				img.SetGray16(x, y, color.Gray16{Y: 100 << (bits - 8)})
			}
		}
		img.SetGray16(11, 11, color.Gray16{Y: 7 << (bits - 8)})
		if got := Narrow(img, dark).(*image.Gray); got.Rect != dark || got.GrayAt(11, 11).Y != 7 {
			t.Errorf("%d bits: got %v", bits, got)
		}
	}
}
