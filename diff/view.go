package diff

import (
	"image"
	"math"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/field"
)

// Sizes in the pixels of a view.
const (
	cell   = 24
	margin = cell * 3 / 2 // beyond the outermost points, so that an arm is seen to come from outside
	block  = cell / 2     // the side of the squares over which light is measured
)

// mostPixels is the size of the largest view, which is that of the largest [grid.Map].
const mostPixels = 1 << 28

// A View is a small rectified copy of a board, with a margin of a cell and a half around
// its outermost points. Keep one to compare many later pictures with it.
type View struct {
	lattice grid.Lattice
	warp    *grid.Map
	picture *image.RGBA
	detail  *field.Field    // log brightness less its local mean: the lines and characters without the light
	blocks  [3]*field.Field // mean log red, green and blue of each block; NaN outside the image
}

// NewView rectifies the board that lies at l in img. It panics if l is the zero Lattice.
// A board of more than about 680×680 places gives an empty view, which [Compare] refuses with [ErrTooLarge].
func NewView(l grid.Lattice, img image.Image) *View {
	if l.IsZero() {
		panic("diff: NewView of the zero Lattice")
	}
	v := &View{lattice: l}
	cols, rows := l.Size()
	last := v.Pixel(l.At(cols-1, rows-1))
	var size image.Point
	if width, height := math.Ceil((last.X+margin)/block)*block, math.Ceil((last.Y+margin)/block)*block; width*height <= mostPixels {
		size = image.Pt(int(width), int(height))
	}
	v.warp = grid.NewMap(size, func(p r2.Vec) r2.Vec { return l.Pixel(v.Plane(p)) }, nil)
	v.take(img)
	return v
}

// Retake returns the view of another picture in which the board lies at the same
// place. It gives what [NewView] would, for less work, and leaves v unchanged.
func (v *View) Retake(img image.Image) *View {
	other := &View{lattice: v.lattice, warp: v.warp}
	other.take(img)
	return other
}

// scratch holds fields that are needed only while a view is made.
var scratch = sync.Pool{New: func() any { return new(field.Field) }}

func (v *View) take(img image.Image) {
	v.picture = v.warp.RGBA(nil, img)
	v.measure()
}

// measure derives the detail and the light from the picture.
func (v *View) measure() {
	size := v.picture.Rect.Size()
	logs := scratch.Get().(*field.Field)
	defer scratch.Put(logs)
	logs.Resize(size.X, size.Y)
	for c := range v.blocks {
		v.blocks[c] = field.New(size.X/block, size.Y/block)
	}
	for y := range size.Y {
		pix, row := v.row(y), logs.Row(y)
		for bx := range size.X / block {
			var r, g, b float32
			for x := bx * block; x < (bx+1)*block; x++ {
				p := pix[4*x : 4*x+4 : 4*x+4]
				lr, lg, lb := field.Log[p[0]], field.Log[p[1]], field.Log[p[2]]
				r, g, b = r+lr, g+lg, b+lb
				row[x] = (lr + 2*lg + lb) / 4
				if p[3] != 0xff {
					r = float32(math.NaN())
				}
			}
			for c, sum := range [3]float32{r, g, b} {
				v.blocks[c].Row(y / block)[bx] += sum / (block * block)
			}
		}
	}
	v.detail = logs.Detail(cell / 8)
	v.blankOutside()
}

// blankOutside clears the detail outside the image and along its edge, which is no part of the board.
func (v *View) blankOutside() {
	const reach = cell / 8
	red := v.blocks[0]
	for i, mean := range red.V {
		if !math.IsNaN(float64(mean)) {
			continue
		}
		corner := image.Pt(i%red.W, i/red.W).Mul(block)
		var outside image.Rectangle
		for y := corner.Y; y < corner.Y+block; y++ {
			for x := corner.X; x < corner.X+block; x++ {
				if !v.shows(x, y) {
					outside = outside.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
		outside = outside.Inset(-reach).Intersect(v.detail.Bounds())
		for y := outside.Min.Y; y < outside.Max.Y; y++ {
			clear(v.detail.Row(y)[outside.Min.X:outside.Max.X])
		}
	}
}

// Lattice returns the lattice that the view was made from.
func (v *View) Lattice() grid.Lattice { return v.lattice }

// Image returns the rectified picture, which the caller must not modify. It
// is transparent where the board lies outside the source.
func (v *View) Image() *image.RGBA { return v.picture }

// Pixel returns where a point of the board's plane appears in the view.
func (v *View) Pixel(plane r2.Vec) r2.Vec {
	return r2.Vec{X: plane.X*cell + margin, Y: plane.Y*cell + margin}
}

// Plane is the inverse of [View.Pixel].
func (v *View) Plane(pixel r2.Vec) r2.Vec {
	return r2.Vec{X: (pixel.X - margin) / cell, Y: (pixel.Y - margin) / cell}
}

func (v *View) row(y int) []uint8 {
	return v.picture.Pix[y*v.picture.Stride:][:4*v.picture.Rect.Dx()]
}

func (v *View) shows(x, y int) bool { return v.picture.Pix[y*v.picture.Stride+4*x+3] == 0xff }

// around returns the square of the given side about a point or cell of the board.
func (v *View) around(col, row, side int) image.Rectangle {
	p := v.Pixel(v.lattice.At(col, row))
	x, y := int(math.Round(p.X))-side/2, int(math.Round(p.Y))-side/2
	return image.Rect(x, y, x+side, y+side)
}
