package frame_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"log"

	"github.com/crescent/crescent/frame"
)

func ExampleDecode() {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray16(image.Rect(0, 0, 640, 480))); err != nil {
		log.Fatal(err)
	}

	depth, err := frame.Decode(bytes.NewReader(file.Bytes()), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%T %v\n", depth, depth.Bounds())

	_, err = frame.Decode(&file, &frame.Limits{MaxPixels: 100_000})
	fmt.Println(errors.Is(err, frame.ErrTooLarge), err)
	// Output:
	// *image.Gray16 (0,0)-(640,480)
	// true picture too large: 640×480 is over the limit of 0.1 megapixels
}
