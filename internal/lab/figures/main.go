// Figures remakes the pictures in docs/images from the debug pictures of the
// sample move. Run it in the repository's root.
package main

import (
	"errors"
	"image"
	"image/color"
	"log"
	"path/filepath"
	"strings"

	"github.com/disintegration/imaging"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func main() {
	if err := run("docs/images"); err != nil {
		log.Fatal(err)
	}
}

func run(dir string) error {
	before, err := frame.Load("testdata/before.jpg")
	after, err2 := frame.Load("testdata/after.jpg")
	if err := errors.Join(err, err2); err != nil {
		return err
	}
	board, err := vision.Locate(before, nil)
	if err != nil {
		return err
	}
	stages := map[string]image.Image{}
	keep := func(stage string, picture image.Image) { stages[stage] = imaging.Clone(picture) }
	if _, err := vision.Extract(board, xiangqi.Start(), before, after, &vision.ExtractOptions{Debug: keep}); err != nil {
		return err
	}

	height := stages["difference"].Bounds().Dy()
	stages["overview"] = strip(height, before, stages["difference"], stages["step8-circles"], stages["step9-move"])
	for name, picture := range stages {
		ext := ".jpg"
		if strings.HasPrefix(name, "step") && name < "step8" { // the masks
			ext = ".png"
		}
		if err := imaging.Save(strip(height, picture), filepath.Join(dir, name+ext), imaging.JPEGQuality(88)); err != nil {
			return err
		}
	}
	return nil
}

// strip sets pictures side by side on white, at one height.
func strip(height int, pictures ...image.Image) image.Image {
	const gap = 6
	out := imaging.New(len(pictures)*8*height, height, color.White)
	x := 0
	for _, p := range pictures {
		scaled := imaging.Resize(p, 0, height, imaging.Lanczos)
		out = imaging.Overlay(out, scaled, image.Pt(x, 0), 1)
		x += scaled.Rect.Dx() + gap
	}
	return imaging.Crop(out, image.Rect(0, 0, x-gap, height))
}
