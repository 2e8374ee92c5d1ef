// Sample renders the pair of photos in testdata: the start position, and then h2e2.
package main

//go:generate go run . ../../../../testdata

import (
	"fmt"
	"image"
	"log"
	"os"
	"path/filepath"

	"github.com/crescent/crescent/internal/lab/scene"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: sample FOLDER")
	}
	s := scene.Sample(image.Pt(1280, 960))
	save := func(name string) {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), s.JPEG(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
	save("before.jpg")
	s.Play("h2e2")
	save("after.jpg")
	fmt.Printf("corners: %.1f\n", s.Corners())
}
