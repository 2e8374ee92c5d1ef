package vision

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
)

// orient returns b or its half turn, whichever has the redder pieces where Red's should be.
func orient(b Board, img image.Image, known *xiangqi.Position) Board {
	var lead float64
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		side := 4.5 - float64(sq.Rank())
		if known != nil {
			side = 0
			if p := known.At(sq); p != xiangqi.NoPiece {
				side = 1 - 2*float64(p.Side())
			}
		}
		opposite := xiangqi.NumSquares - 1 - sq
		lead += side * (rednessAt(b, img, sq) - rednessAt(b, img, opposite))
	}
	if lead < 0 {
		return b.HalfTurn()
	}
	return b
}

func rednessAt(b Board, img image.Image, sq xiangqi.Square) (sum float64) {
	for i := range 49 {
		p := b.lattice.Pixel(r2.Add(b.Plane(sq), r2.Vec{X: float64(i%7-3) * 0.07, Y: float64(i/7-3) * 0.07}))
		r, g, _, _ := img.At(int(p.X+0.5), int(p.Y+0.5)).RGBA()
		sum += (float64(r) - float64(g)) / float64(r+g+4096)
	}
	return sum
}
