package main

import (
	"image"
	"image/draw"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// motionRows make their pictures from the photos, as motion.py does.
var motionRows = []row{
	// A part of 640×640 against the same after a turn and a shift. The result is the shift across, in thousandths.
	{"Align", "photo", func(name string) (func(), func() float64) {
		photo, r := grey(name), image.Rect(0, 0, 640, 640)
		toPart := grid.Similarity(1, 0, r2.Vec{X: -640, Y: -400})
		a, b := grid.WarpGray(nil, photo, toPart, r, nil), grid.WarpGray(nil, photo, toPart.Then(grid.Similarity(1, 0.005, r2.Vec{X: 4, Y: -2})), r, nil)
		var h grid.Homography
		return func() { h = must(diff.Align(a, b, nil)) }, func() float64 { return 1000 * h[2] }
	}},
	// One frame of 1920×1080 in colour, of eight in which a black block moves.
	{"Background", "webcam", func(name string) (func(), func() float64) {
		var frames [8]*image.RGBA
		for i := range frames {
			frames[i] = pixels.RGBA(nil, must(frame.Load(name+".jpg")))
			draw.Draw(frames[i], image.Rect(200*i, 400, 200*i+200, 600), image.Black, image.Point{}, draw.Src)
		}
		var background diff.Background
		var moving *morph.Mask
		n := 0
		feed := func() { moving, n = background.Feed(moving, frames[n%len(frames)]), n+1 }
		for range 3 * len(frames) {
			feed()
		}
		return feed, func() float64 { return float64(moving.Count()) }
	}},
}
