package robot

import (
	"image"
	"image/color"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A throttle keeps a player that waits from reading the same picture in every frame.
// The zero throttle lets the next frame through.
type throttle struct {
	grey    []uint8 // samples of the last frame that was let through
	skipped int
}

// admits reports whether img is worth reading: it differs from the last that was, or that one is old.
func (t *throttle) admits(board vision.Board, img image.Image) bool {
	const (
		maxSkipped = 4  // a slight change is still noticed within a second at 5 frames a second
		noise      = 24 // grey levels; well above a webcam's, and well below ink against wood
	)
	grey := sample(board, img)
	changed := t.grey == nil || t.skipped == maxSkipped
	for i, old := range t.grey {
		changed = changed || max(old, grey[i])-min(old, grey[i]) > noise
	}
	if t.skipped++; changed {
		*t = throttle{grey: grey}
	}
	return changed
}

// sample returns the grey levels of nine pixels around each point.
func sample(board vision.Board, img image.Image) []uint8 {
	grey, lattice := make([]uint8, 0, 9*xiangqi.NumSquares), board.Lattice()
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		for i := range 9 {
			p := lattice.Pixel(r2.Add(board.Plane(sq), r2.Vec{X: float64(i%3-1) / 3, Y: float64(i/3-1) / 3}))
			grey = append(grey, color.GrayModel.Convert(img.At(int(p.X), int(p.Y))).(color.Gray).Y)
		}
	}
	return grey
}
