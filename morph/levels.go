package morph

import (
	"image"
	"image/color"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// A level is a grey level at one of the two depths.
type level interface{ uint8 | uint16 }

// A plane is a grey image, laid out as an [image.Gray] is.
type plane[T level] struct {
	pix    []T
	stride int
	rect   image.Rectangle
}

func planeOf(g *image.Gray) plane[uint8] { return plane[uint8]{g.Pix, g.Stride, g.Rect} }

func (p *plane[T]) reshape(r image.Rectangle) {
	*p = plane[T]{kernel.Resize(p.pix, max(r.Dx(), 0)*max(r.Dy(), 0)), r.Dx(), r}
}

// height returns the number of rows that have pixels.
func (p plane[T]) height() int {
	if p.rect.Empty() {
		return 0
	}
	return p.rect.Dy()
}

// row returns the i-th row from the top.
func (p plane[T]) row(i int) []T { return p.pix[i*p.stride:][:p.rect.Dx()] }

// A depth holds what differs between 8 and 16 bits.
type depth[T level] struct {
	// read returns the levels of src: its own pixels, or else those of buffer.
	read    func(buffer *plane[T], src image.Image, onWhite bool) plane[T]
	extreme func(op kernel.Op, dst []T, terms [][]T)
	excess  func(dst, a, b []T)
	pool    sync.Pool
}

var (
	depth8  = depth[uint8]{read: read8, extreme: kernel.Extreme, excess: kernel.Excess}
	depth16 = depth[uint16]{read: read16, extreme: kernel.Extreme16, excess: kernel.Excess16}
)

// A grayScratch is the [scratch] of a call that reads a picture.
type grayScratch[T level] struct {
	depth     *depth[T]
	source    plane[T] // the picture, if it had to be converted
	spare     plane[T] // one side of a difference
	shared    plane[T] // what workers read while they overwrite the original
	filter    grayFilter[T]
	histogram []int64
	blank     []T // a row of zeros
}

func (d *depth[T]) borrow() *grayScratch[T] {
	if s, ok := d.pool.Get().(*grayScratch[T]); ok {
		return s
	}
	return &grayScratch[T]{depth: d, filter: grayFilter[T]{extreme: d.extreme}}
}

func (d *depth[T]) release(s *grayScratch[T]) { d.pool.Put(s) }

// read returns the levels of src, which are valid until s is released or reads again.
func (s *grayScratch[T]) read(src image.Image, onWhite bool) plane[T] {
	return s.depth.read(&s.source, src, onWhite)
}

func read8(buffer *plane[uint8], src image.Image, onWhite bool) plane[uint8] {
	r := src.Bounds()
	switch src := src.(type) {
	case *image.Gray:
		return planeOf(src)
	case *image.YCbCr:
		return plane[uint8]{src.Y, src.YStride, r}
	}
	buffer.reshape(r)
	gray := image.Gray{Pix: buffer.pix, Stride: buffer.stride, Rect: r}
	if m, ok := src.(*Mask); ok {
		m.Gray(&gray)
		return *buffer
	}
	pixels.Gray(&gray, src, pixels.Luma)
	if onWhite {
		alpha := make([]uint8, r.Dx())
		for i := range buffer.height() {
			row := buffer.row(i)
			for x, a := range pixels.GrayRow(alpha, src, r.Min.X, r.Min.Y+i, pixels.Alpha) {
				row[x] = min(row[x], a) + ^a
			}
		}
	}
	return *buffer
}

func read16(buffer *plane[uint16], src image.Image, onWhite bool) plane[uint16] {
	r := src.Bounds()
	buffer.reshape(r)
	for i := range buffer.height() {
		pixels.Luma16Row(buffer.row(i), src, r.Min.X, r.Min.Y+i, onWhite)
	}
	return *buffer
}

// onWhite reports whether src is to be read on white: it is partly transparent, and
// has something that black would hide.
func onWhite(src image.Image) bool { return seeThrough(src) && hasDark(src) }

// seeThrough reports whether a ground would show through src. The levels of a picture
// that has only alpha are its alpha, and it has no ground.
func seeThrough(src image.Image) bool {
	return !pixels.IsOpaque(src) && src.ColorModel() != color.AlphaModel && src.ColorModel() != color.Alpha16Model
}

// hasDark reports whether any visible pixel of src is darker than middle grey.
func hasDark(src image.Image) bool {
	var lumas, alphas [256]uint8
	r := src.Bounds()
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x += len(lumas) {
			n := min(len(lumas), r.Max.X-x)
			alpha := pixels.GrayRow(alphas[:n], src, x, y, pixels.Alpha)
			// The luma is premultiplied, and may have been rounded down.
			for i, luma := range pixels.GrayRow(lumas[:n], src, x, y, pixels.Luma) {
				if 2*(int(luma)+1) < int(alpha[i]) {
					return true
				}
			}
		}
	}
	return false
}
