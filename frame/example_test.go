package frame_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"log"
	"strings"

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

func ExampleLoad() {
	photo, err := frame.Load("../internal/lab/picturetest/testdata/before.jpg")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%T %v\n", photo, photo.Bounds())
	// Output: *image.YCbCr (0,0)-(315,288)
}

func ExampleOpen() {
	video := strings.NewReader("YUV4MPEG2 W2 H2 F5:1 Cmono\n" + strings.Repeat("FRAME\n....", 3))

	for f, err := range frame.Open(context.Background(), "-", &frame.OpenOptions{Stdin: video}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(f.Index, f.Time, f.Image.Bounds())
	}
	// Output:
	// 0 0s (0,0)-(2,2)
	// 1 200ms (0,0)-(2,2)
	// 2 400ms (0,0)-(2,2)
}

func ExampleSourceName() {
	fmt.Println(frame.SourceName("rtsp://admin:top/secret@192.168.1.64/stream"))
	fmt.Println(frame.SourceName("http://192.168.1.20/video.cgi?user=admin&pwd=secret"))
	fmt.Println(frame.SourceName("game.mp4"))
	// Output:
	// rtsp://admin:xxxxx@192.168.1.64/stream
	// http://192.168.1.20/video.cgi?xxxxx
	// game.mp4
}
