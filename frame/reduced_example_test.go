package frame_test

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"log"

	"github.com/crescent/crescent/frame"
)

func ExampleLoadReduced() {
	photo, err := frame.LoadReduced("../internal/lab/picturetest/testdata/before.jpg", &frame.ReduceOptions{MinSide: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(photo.Image.Bounds(), "is reduced by", photo.Factor)

	full, err := photo.Full()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(full.Bounds())
	// Output:
	// (0,0)-(158,144) is reduced by 2
	// (0,0)-(315,288)
}

func ExampleDecodeReduced() {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 640, 480)), nil); err != nil {
		log.Fatal(err)
	}

	quarter, err := frame.DecodeReduced(&file, &frame.ReduceOptions{MaxFactor: 4})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(quarter.Image.Bounds())
	fmt.Println("column 10 is at", quarter.Origin.X+10*float64(quarter.Factor))
	// Output:
	// (0,0)-(160,120)
	// column 10 is at 41.5
}
