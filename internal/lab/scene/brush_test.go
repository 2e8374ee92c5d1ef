package scene

import (
	"image"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
)

func TestBrushWritesEveryPiece(t *testing.T) {
	for seed := range uint64(20) {
		face := Brush(seed)
		for _, r := range glyph.Pieces {
			const size = 32
			ink := 0.0
			for _, a := range face[r].Place(r2.Vec{X: size / 2, Y: size / 2}, size, 0).Mask(image.Rect(0, 0, size, size)).Pix {
				ink += float64(a) / (255 * size * size)
			}
			if box := face[r].Bounds().Size(); !(ink > 0.05 && ink < 0.55 && box.X > 0.5*glyph.Em && box.Y < 1.2*glyph.Em) {
				t.Errorf("seed %d: %c has size %.0f and covers %.2f of its square", seed, r, box, ink)
			}
		}
	}
}
