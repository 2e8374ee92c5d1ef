package diagram_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/diagram"
)

func ExampleDraw() {
	move, _ := xiangqi.ParseMove("h2e2")
	pos, _ := xiangqi.Start().Play(move)
	img, err := diagram.Draw(pos, &diagram.Options{Last: move})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		log.Fatal(err)
	}
	fmt.Println(img.Bounds())
	// Output: (0,0)-(640,704)
}
