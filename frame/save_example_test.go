package frame_test

import (
	"errors"
	"fmt"
	"image"
	"log"
	"os"
	"path/filepath"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/morph"
)

func ExampleSave() {
	dir, err := os.MkdirTemp("", "")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // only scratch

	path := filepath.Join(dir, "mask.tif")
	mask := morph.NewMask(image.Rect(0, 0, 2480, 3508))
	if err := frame.Save(path, mask, &frame.SaveOptions{DPI: 300}); err != nil {
		log.Fatal(err)
	}
	for page, err := range frame.Pages(path, nil) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.0f mm wide\n", float64(page.Image.Bounds().Dx())/page.DPI.X*25.4)
	}
	// Output: 210 mm wide
}

func ExamplePages() {
	for page, err := range frame.Pages("testdata/faults/pages.tif", nil) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(page.Image.Bounds().Size(), page.DPI)
	}
	// Output:
	// (37,21) {204 98}
	// (21,37) {254 300}
}

func ExampleSavePages() {
	dir, err := os.MkdirTemp("", "")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // only scratch

	scan := frame.Pages("testdata/faults/pages.tif", nil)
	fmt.Println(frame.SavePages(filepath.Join(dir, "copy.tif"), scan, nil))
	fmt.Println(errors.Is(frame.SavePages(filepath.Join(dir, "copy.png"), scan, nil), frame.ErrCannotSave))
	// Output:
	// <nil>
	// true
}
