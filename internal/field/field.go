// Package field holds small floating-point pictures and the local contrast and
// correlation measures that alignment and change detection share.
package field

import (
	"image"
	"math"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// A Field is a picture of W×H values, row by row, with its origin at (0, 0).
type Field struct {
	W, H int
	V    []float32
}

// New returns a field of zeros.
func New(w, h int) *Field {
	return &Field{w, h, make([]float32, w*h)}
}

// Resize gives f a new size and undefined values, in its own storage if that suffices.
func (f *Field) Resize(w, h int) {
	*f = Field{w, h, slices.Grow(f.V[:0], w*h)[:w*h]}
}

// Bounds returns the rectangle that f covers.
func (f *Field) Bounds() image.Rectangle { return image.Rect(0, 0, f.W, f.H) }

// Row returns row y, which shares its values with f.
func (f *Field) Row(y int) []float32 { return f.V[y*f.W : (y+1)*f.W] }

// Log maps a grey level to its logarithm, under which a change of light is an
// offset. The pedestal keeps the noise of near-black pixels small.
var Log = func() (table [256]float32) {
	for v := range table {
		table[v] = float32(math.Log(float64(v) + Pedestal))
	}
	return table
}()

// Pedestal is what Log adds to a grey level first.
const Pedestal = 16

// Mean returns the mean of f over squares of side 2r+1, repeating the edge.
// Its cost does not depend on r.
func (f *Field) Mean(r int) *Field {
	out := New(f.W, f.H)
	side := 2*r + 1
	scale := 1 / float32(side*side)
	padded := make([]float32, f.W+side)
	sums := padded[r : r+f.W]
	for y := -r; y <= r; y++ {
		kernel.AddFloats(sums, f.Row(min(max(y, 0), f.H-1)))
	}
	for y := range f.H {
		for i := range r {
			padded[i], padded[r+f.W+i] = sums[0], sums[f.W-1]
		}
		var sum float32
		for _, v := range padded[:side] {
			sum += v
		}
		row := out.Row(y)
		enter, leave := padded[side:][:len(row)], padded[:len(row)]
		for x := range row {
			row[x] = sum * scale
			sum += enter[x] - leave[x]
		}
		enter, leave = f.Row(min(y+r+1, f.H-1))[:len(sums)], f.Row(max(y-r, 0))[:len(sums)]
		for x := range sums {
			sums[x] += enter[x] - leave[x]
		}
	}
	return out
}

// Detail returns f less its mean over squares of side 2r+1.
func (f *Field) Detail(r int) *Field {
	out := f.Mean(r)
	for i, v := range f.V {
		out.V[i] = v - out.V[i]
	}
	return out
}

// Equalize scales f in place to a root mean square of 1 over squares of side
// 2r+1, so that faint and bold detail count alike. Detail well under floor stays faint.
func (f *Field) Equalize(r int, floor float32) {
	power := New(f.W, f.H)
	for i, v := range f.V {
		power.V[i] = v * v
	}
	for i, p := range power.Mean(r).V {
		f.V[i] /= float32(math.Sqrt(float64(max(p, 0) + floor*floor)))
	}
}
