package diff

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/kernel"
)

const (
	// tileSide is the fewest pixels a cell at which one piece still differs from another.
	tileSide = 8
	// tileStep makes tiles overlap by half, so that those between the places link them up.
	tileStep = tileSide / 2
	// tileMargin is how many tiles lie beyond the outermost places: so many that the last is clear of their pieces.
	tileMargin = 3
)

// A tile is a thumbnail of one cell's worth of the board. Comparing two costs nanoseconds.
type tile struct {
	// levels hold how far each pixel is from the mean, as a share of that, so that light hardly changes them.
	levels [tileSide * tileSide]float32
	energy float32    // their mean square
	colour [3]float32 // logarithms of the mean red, green and blue
	shown  bool       // the picture reaches here
}

func (t *tile) dot(u *tile) float32 {
	return kernel.DotWindow(t.levels[:], u.levels[:], tileSide, tileSide, tileSide) / float32(len(t.levels))
}

// A match is how two tiles compare.
type match struct {
	residual float32 // the mean square difference
	likeness float32 // the correlation
	tint     float32 // the change of hue, in nats
}

func (t *tile) match(u *tile) match {
	dot := t.dot(u)
	red, green, blue := t.colour[0]-u.colour[0], t.colour[1]-u.colour[1], t.colour[2]-u.colour[2]
	return match{
		residual: t.energy - 2*dot + u.energy,
		likeness: (dot + faint) / float32(math.Sqrt(float64((t.energy+faint)*(u.energy+faint)))),
		tint:     max(red-green, green-red, blue-green, green-blue),
	}
}

// A tiler cuts the tiles of one board from frames of one size.
type tiler struct {
	size    image.Point // in tiles
	bounds  image.Rectangle
	warp    *grid.Map
	picture *image.RGBA
	blocks  []tileBlock
	// idle is the last frame that was cut, in grey, if resting says that nothing went on in it. grey is room for the next.
	idle, grey *image.Gray
	resting    bool
}

// A tileBlock is a quarter of a tile, which four of them share.
type tileBlock struct {
	grey  [tileStep * tileStep]float32
	sum   [3]int32
	shown int32 // pixels
}

// tilesOf returns how many tiles a board has each way.
func tilesOf(l grid.Lattice) image.Point {
	cols, rows := l.Size()
	return image.Pt(2*cols-1+2*tileMargin, 2*rows-1+2*tileMargin)
}

func newTiler(l grid.Lattice, bounds image.Rectangle) *tiler {
	size := tilesOf(l)
	toSource := func(p r2.Vec) r2.Vec {
		const first = tileMargin*tileStep + tileSide/2 - 0.5 // the pixel of the first place
		x, y := (p.X-first)/tileSide, (p.Y-first)/tileSide
		row := math.Floor(y) // uneven rows are made even
		above, below := l.At(0, int(row)), l.At(0, int(row)+1)
		return l.Pixel(r2.Vec{X: above.X + x, Y: above.Y + (y-row)*(below.Y-above.Y)})
	}
	blocks := size.Add(image.Pt(1, 1))
	return &tiler{size: size, bounds: bounds, warp: grid.NewMap(blocks.Mul(tileStep), toSource, nil), blocks: make([]tileBlock, blocks.X*blocks.Y)}
}

// rest notes that nothing goes on in the frame that was cut last.
func (t *tiler) rest(img image.Image) { t.idle, t.resting = t.warp.Gray(t.idle, img), true }

// same reports whether a frame is so like the idle one that it need not be cut. That takes a quarter of the time.
func (t *tiler) same(img image.Image) bool {
	const noise = 4 // grey levels, at any pixel
	if !t.resting || img.Bounds() != t.bounds {
		return false
	}
	t.grey = t.warp.Gray(t.grey, img)
	return slices.EqualFunc(t.grey.Pix, t.idle.Pix, func(a, b uint8) bool { return max(a, b)-min(a, b) <= noise })
}

func (t *tiler) cut(dst []tile, img image.Image) {
	t.picture, t.resting = t.warp.RGBA(t.picture, img), false
	across := t.size.X + 1
	for i := range t.blocks {
		t.blocks[i].set(t.picture.Pix[t.picture.PixOffset(i%across*tileStep, i/across*tileStep):], t.picture.Stride)
	}
	for i := range dst {
		first := i + i/t.size.X
		dst[i].set([4]*tileBlock{&t.blocks[first], &t.blocks[first+1], &t.blocks[first+across], &t.blocks[first+across+1]})
	}
}

// outside is the grey level of a pixel that the picture lacks.
const outside = -1

func (b *tileBlock) set(pix []uint8, stride int) {
	var red, green, blue, shown int32
	for y := range tileStep {
		row := (*[4 * tileStep]uint8)(pix[y*stride:])
		for x := range tileStep {
			grey := float32(outside)
			if row[4*x+3] == 0xff {
				r, g, b := int32(row[4*x]), int32(row[4*x+1]), int32(row[4*x+2])
				red, green, blue, shown, grey = red+r, green+g, blue+b, shown+1, float32(r+2*g+b)/4
			}
			b.grey[y*tileStep+x] = grey
		}
	}
	b.sum, b.shown = [3]int32{red, green, blue}, shown
}

func (t *tile) set(quarters [4]*tileBlock) {
	var sum [3]int32
	var shown int32
	for _, b := range quarters {
		sum, shown = [3]int32{sum[0] + b.sum[0], sum[1] + b.sum[1], sum[2] + b.sum[2]}, shown+b.shown
	}
	if shown < int32(len(t.levels))/3 { // a sliver tells nothing
		*t = tile{}
		return
	}
	mean := float32(sum[0]+2*sum[1]+sum[2]) / float32(4*shown)
	scale := 1 / (mean + field.Pedestal)
	for q, b := range quarters {
		levels := (*[len(b.grey)]float32)(t.levels[q*len(b.grey):])
		for i, grey := range &b.grey {
			if levels[i] = (grey - mean) * scale; grey == outside {
				levels[i] = 0
			}
		}
	}
	for c := range t.colour {
		t.colour[c] = field.Log[sum[c]/shown]
	}
	t.energy, t.shown = t.dot(t), true
}
