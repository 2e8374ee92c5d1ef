package field

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
)

// Energy returns the sum of squares of f over r.
func (f *Field) Energy(r image.Rectangle) float32 {
	return Dot(f, f, r, image.Point{})
}

// Dot returns the sum of the products of a over r and b over r moved by shift.
// Both rectangles must lie inside their fields, which must be equally wide.
func Dot(a, b *Field, r image.Rectangle, shift image.Point) float32 {
	at := r.Min.Y*a.W + r.Min.X
	return kernel.DotWindow(a.V[at:], b.V[at+shift.Y*b.W+shift.X:], a.W, r.Dx(), r.Dy())
}

// Match returns the normalised correlation of a over tile with b at every shift
// of up to reach pixels each way: a field of side 2·reach+1 with no shift at
// its centre. Shifts that leave b, and blank tiles, score 0. Both fields hold
// detail, so their means are taken to be 0.
func Match(a, b *Field, tile image.Rectangle, reach int) *Field {
	scores := New(2*reach+1, 2*reach+1)
	area, own := tile.Inset(-reach).Intersect(b.Bounds()), a.Energy(tile)
	if area.Dx() < tile.Dx() || area.Dy() < tile.Dy() {
		return scores
	}
	// The energy of b slides with the tile: columns holds that of each column of its rows.
	columns := make([]float64, area.Dx())
	slide := func(y int, sign float64) {
		for x, v := range b.Row(y)[area.Min.X:][:len(columns)] {
			columns[x] += sign * float64(v*v)
		}
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		slide(y, 1)
		top := y + 1 - tile.Dy()
		if top < area.Min.Y {
			continue
		}
		energy := 0.0
		for x, column := range columns {
			energy += column
			if left := x + 1 - tile.Dx(); left >= 0 {
				shift := image.Pt(area.Min.X+left, top).Sub(tile.Min)
				scores.Row(shift.Y + reach)[shift.X+reach] = Correlation(Dot(a, b, tile, shift), own, float32(energy), tile)
				energy -= columns[left]
			}
		}
		slide(top, -1)
	}
	return scores
}

// Correlation normalises the product of two tiles by their energies.
func Correlation(dot, a, b float32, tile image.Rectangle) float32 {
	blank := 1e-4 * float32(tile.Dx()*tile.Dy())
	return dot / float32(math.Sqrt(float64((a+blank)*(b+blank))))
}

// Peak returns the greatest value of f and its offset from the centre of f,
// to a fraction of a pixel.
func (f *Field) Peak() (offset r2.Vec, value float32) {
	best := len(f.V) / 2
	for i, v := range f.V {
		if v > f.V[best] {
			best = i
		}
	}
	x, y := best%f.W, best/f.W
	offset = r2.Vec{X: float64(x - f.W/2), Y: float64(y - f.H/2)}
	if 0 < x && x < f.W-1 {
		offset.X += vertex(f.V[best-1], f.V[best], f.V[best+1])
	}
	if 0 < y && y < f.H-1 {
		offset.Y += vertex(f.V[best-f.W], f.V[best], f.V[best+f.W])
	}
	return offset, f.V[best]
}

// vertex returns where the parabola through three equally spaced values peaks.
func vertex(left, middle, right float32) float64 {
	if bend := left - 2*middle + right; bend < 0 {
		return float64((left - right) / (2 * bend))
	}
	return 0
}
