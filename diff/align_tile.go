package diff

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/align"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/kernel"
)

const (
	patchSide = align.TileSide
	patchArea = patchSide * patchSide
	// mostTiles is about how many a level has. They leave an error of about a fiftieth of a pixel.
	mostTiles = 300
)

// A square holds a number for each pixel of a tile.
type square [patchArea]float32

func (s *square) dot(t *square) float64 {
	return float64(kernel.DotWindow(s[:], t[:], 2*patchSide, 2*patchSide, patchSide/2))
}

// An alignTile is a square of the first picture, in a form that no gain or offset of the light changes.
type alignTile struct {
	centre     r2.Vec
	strength   float64 // near 1 if it has as much contrast as most, and near 0 if it shows only noise
	levels     square  // with a mean of 0 and a length of 1
	dx, dy     square  // their gradients, less what a gain or an offset could explain
	xx, xy, yy float64 // the sums of the gradients' products

	// These are of the last comparison.
	seen        bool
	correlation float64
	pull        r2.Vec // the gradients times the second picture's levels
}

// cutTiles divides a picture into cells, and returns the tile with the most contrast of each that is not blank.
func cutTiles(img *image.Gray) []alignTile {
	const blank = 0.5 // a standard deviation that rounding alone may give
	corners := img.Rect.Inset(2)
	corners.Max = corners.Max.Sub(image.Pt(patchSide-1, patchSide-1))
	step := max(patchSide/3, math.Sqrt(float64(corners.Dx()*corners.Dy())/mostTiles))
	cols, rows := int(math.Ceil(float64(corners.Dx())/step)), int(math.Ceil(float64(corners.Dy())/step))
	tiles, deviations := make([]alignTile, 0, cols*rows), make([]float64, 0, cols*rows)
	for i := range cols * rows {
		col, row := i%cols, i/cols
		cell := image.Rect(col*corners.Dx()/cols, row*corners.Dy()/rows, (col+1)*corners.Dx()/cols, (row+1)*corners.Dy()/rows)
		tiles = tiles[:len(tiles)+1]
		if deviation := tiles[len(tiles)-1].cut(img, boldest(img, cell.Add(corners.Min))); deviation > blank {
			deviations = append(deviations, deviation)
		} else {
			tiles = tiles[:len(tiles)-1]
		}
	}
	if len(tiles) == 0 {
		return nil
	}
	// A tile with a fifth of the contrast of the boldest few counts half.
	bold := len(tiles) * 49 / 50
	field.Select(deviations, bold)
	for i := range tiles {
		variance, half := tiles[i].strength, deviations[bold]/5
		tiles[i].strength = variance / (variance + half*half)
	}
	return tiles
}

// boldest returns the top left corner, of some in a cell, of the tile whose levels vary most.
func boldest(img *image.Gray, cell image.Rectangle) (corner image.Point) {
	const every = 4 // pixels; enough for a blurred picture
	most := -1
	for y := cell.Min.Y + (cell.Dy()-1)%patchSide/2; y < cell.Max.Y; y += patchSide {
		for x := cell.Min.X + (cell.Dx()-1)%patchSide/2; x < cell.Max.X; x += patchSide {
			sum, squares := 0, 0
			for down := every / 2; down < patchSide; down += every {
				row := img.Pix[(y+down)*img.Stride+x:][:patchSide]
				for across := every / 2; across < patchSide; across += every {
					sum, squares = sum+int(row[across]), squares+int(row[across])*int(row[across])
				}
			}
			if spread := patchArea/every/every*squares - sum*sum; spread > most {
				corner, most = image.Pt(x, y), spread
			}
		}
	}
	return corner
}

// cut makes t the tile with a top left corner, with its variance as its strength. It returns the standard deviation.
func (t *alignTile) cut(img *image.Gray, corner image.Point) float64 {
	t.centre = r2.Vec{X: float64(corner.X) + (patchSide-1)/2.0, Y: float64(corner.Y) + (patchSide-1)/2.0}
	for y := range patchSide {
		at := (corner.Y+y)*img.Stride + corner.X
		above, row, below := img.Pix[at-img.Stride:][:patchSide], img.Pix[at-1:][:patchSide+2], img.Pix[at+img.Stride:][:patchSide]
		for x := range patchSide {
			i := y*patchSide + x
			t.levels[i], t.dx[i], t.dy[i] = asFloat[row[x+1]], asFloat[row[x+2]]-asFloat[row[x]], asFloat[below[x]]-asFloat[above[x]]
		}
	}
	t.levels.remove(&ones, patchArea, 1)
	energy := t.levels.dot(&t.levels)
	if energy == 0 {
		return 0
	}
	scale := 1 / math.Sqrt(energy)
	t.levels.remove(&ones, patchArea, scale)
	for _, gradient := range [...]*square{&t.dx, &t.dy} {
		gradient.remove(&ones, patchArea, scale/2)
		gradient.remove(&t.levels, 1, 1)
	}
	t.xx, t.xy, t.yy, t.strength = t.dx.dot(&t.dx), t.dx.dot(&t.dy), t.dy.dot(&t.dy), energy/patchArea
	return math.Sqrt(t.strength)
}

// remove takes from s its part along another square, whose energy is given, and scales the rest.
func (s *square) remove(along *square, energy, scale float64) {
	share, by := float32(s.dot(along)/energy), float32(scale)
	for i := range s {
		s[i] = (s[i] - share*along[i]) * by
	}
}

var ones, asFloat = func() (ones square, asFloat [256]float32) {
	for i := range ones {
		ones[i] = 1
	}
	for i := range asFloat {
		asFloat[i] = float32(i) - 128 // which leaves a sum of squares more digits
	}
	return ones, asFloat
}()

// match compares t with a patch of the second picture.
func (t *alignTile) match(p *patch) {
	sum := p.levels.dot(&ones)
	scale := 1 / math.Sqrt(max(p.levels.dot(&p.levels)-sum*sum/patchArea, 0)+1)
	t.correlation = min(p.levels.dot(&t.levels)*scale, 1)
	t.pull = r2.Vec{X: p.levels.dot(&t.dx) * scale, Y: p.levels.dot(&t.dy) * scale}
}

// across returns the directions in which t resists a shift: one for an edge, and two for a corner.
func (t *alignTile) across() [2]r2.Vec {
	// A curve or noise gives an edge some gradient along it, but less than this share of that across it.
	const corner = 0.3
	sin, cos := math.Sincos(math.Atan2(2*t.xy, t.xx-t.yy) / 2)
	mean, spread := (t.xx+t.yy)/2, math.Hypot((t.xx-t.yy)/2, t.xy)
	if mean-spread < corner*(mean+spread) {
		return [2]r2.Vec{{X: cos, Y: sin}}
	}
	return [2]r2.Vec{{X: 1}, {Y: 1}}
}

// A patch is what a motion puts in the place of a tile.
type patch struct {
	levels square

	xs, ys  [patchArea]int32
	offsets [patchArea]uint32
	weights [patchArea]uint16
	bytes   [patchArea]byte
}

// sample reads the patch that h takes the tile about centre to, and reports whether all of it lies in img.
func (p *patch) sample(img *image.Gray, centre r2.Vec, h *grid.Homography) bool {
	const half, one, rampOne = (patchSide - 1) / 2.0, 1 << kernel.SubpixelBits, 1 << (kernel.SubpixelBits + kernel.RampBits)
	// Within a tile, perspective is taken as affine.
	at := h.Apply(centre)
	across, down := r2.Sub(h.Apply(r2.Add(centre, r2.Vec{X: 1})), at), r2.Sub(h.Apply(r2.Add(centre, r2.Vec{Y: 1})), at)
	fill := func(dst []int32, at, across, down float64, size int) bool {
		if reach := half * (math.Abs(across) + math.Abs(down)); !(at-reach >= 0 && at+reach <= float64(size-1)) {
			return false
		}
		for x := 0; x < patchSide; x += 8 { // the width for which a ramp is quick
			first := at + (float64(x)-half)*across - half*down
			ramp := kernel.Ramp{Base: int32(first*one + 0.5), Start: 1 << kernel.RampBits / 2, Across: int32(across * rampOne), Down: int32(down * rampOne)}
			ramp.Fill(dst[x:], patchSide, 8, patchSide)
		}
		return true
	}
	size := img.Rect.Size()
	if !fill(p.xs[:], at.X, across.X, down.X, size.X) || !fill(p.ys[:], at.Y, across.Y, down.Y, size.Y) {
		return false
	}
	layout := kernel.Layout{Width: int32(size.X), Height: int32(size.Y), Stride: int32(img.Stride)}
	kernel.Taps(p.offsets[:], p.weights[:], p.xs[:], p.ys[:], &layout)
	kernel.Bilinear(p.bytes[:], img.Pix, &layout, p.offsets[:], p.weights[:])
	for i, v := range &p.bytes {
		p.levels[i] = asFloat[v]
	}
	return true
}
