package frame

import (
	"image"
	"image/draw"

	"github.com/crescent/crescent/internal/kernel"
)

// An orientation is what makes a stored picture upright: first the flips, then
// the exchange of rows and columns.
type orientation struct{ flipX, flipY, transpose bool }

// orientations is indexed by the value of the EXIF tag.
var orientations = [...]orientation{
	2: {flipX: true},
	3: {flipX: true, flipY: true},
	4: {flipY: true},
	5: {transpose: true},
	6: {flipY: true, transpose: true},
	7: {flipX: true, flipY: true, transpose: true},
	8: {flipX: true, transpose: true},
}

// upright turns img, whose origin is (0, 0), and keeps its pixel type. It
// changes no colour.
func (o orientation) upright(img image.Image) image.Image {
	if o == (orientation{}) {
		return img
	}
	size := img.Bounds().Size()
	r := image.Rectangle{Max: o.size(size)}
	turn := func(pix []uint8, stride, depth int) []uint8 { return o.plane(pix, stride, size, depth) }
	switch m := img.(type) {
	case *image.YCbCr:
		return o.ycbcr(m)
	case *image.NYCbCrA:
		return &image.NYCbCrA{YCbCr: *o.ycbcr(&m.YCbCr), A: turn(m.A, m.AStride, 1), AStride: r.Dx()}
	case *image.Gray:
		return &image.Gray{Pix: turn(m.Pix, m.Stride, 1), Stride: r.Dx(), Rect: r}
	case *image.Paletted:
		return &image.Paletted{Pix: turn(m.Pix, m.Stride, 1), Stride: r.Dx(), Rect: r, Palette: m.Palette}
	case *image.Gray16:
		return &image.Gray16{Pix: turn(m.Pix, m.Stride, 2), Stride: 2 * r.Dx(), Rect: r}
	case *image.RGBA:
		return &image.RGBA{Pix: turn(m.Pix, m.Stride, 4), Stride: 4 * r.Dx(), Rect: r}
	case *image.NRGBA:
		return &image.NRGBA{Pix: turn(m.Pix, m.Stride, 4), Stride: 4 * r.Dx(), Rect: r}
	case *image.CMYK:
		return &image.CMYK{Pix: turn(m.Pix, m.Stride, 4), Stride: 4 * r.Dx(), Rect: r}
	case *image.NRGBA64:
		return &image.NRGBA64{Pix: turn(m.Pix, m.Stride, 8), Stride: 8 * r.Dx(), Rect: r}
	case *image.RGBA64:
		return &image.RGBA64{Pix: turn(m.Pix, m.Stride, 8), Stride: 8 * r.Dx(), Rect: r}
	}
	deep := image.NewRGBA64(img.Bounds())
	draw.Draw(deep, deep.Rect, img, image.Point{}, draw.Src)
	return o.upright(deep)
}

func (o orientation) size(stored image.Point) image.Point {
	if o.transpose {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// chromaCells holds how many pixels share one chroma sample.
var chromaCells = [...]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1},
	image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2},
	image.YCbCrSubsampleRatio440: {1, 2},
	image.YCbCrSubsampleRatio411: {4, 1},
	image.YCbCrSubsampleRatio410: {4, 2},
}

func chromaSize(size image.Point, ratio image.YCbCrSubsampleRatio) image.Point {
	return ceilDiv(size, chromaCells[ratio])
}

func ceilDiv(p, by image.Point) image.Point {
	return image.Pt((p.X+by.X-1)/by.X, (p.Y+by.Y-1)/by.Y)
}

func (o orientation) ycbcr(m *image.YCbCr) *image.YCbCr {
	size, cell := m.Rect.Size(), chromaCells[m.SubsampleRatio]
	// A flip would bring a partial cell to the front and shift all the others.
	shifts := o.flipX && size.X%cell.X != 0 || o.flipY && size.Y%cell.Y != 0
	for ratio, c := range chromaCells {
		if c != o.size(cell) || shifts {
			continue
		}
		chroma := chromaSize(size, m.SubsampleRatio)
		return &image.YCbCr{
			Y:              o.plane(m.Y, m.YStride, size, 1),
			Cb:             o.plane(m.Cb, m.CStride, chroma, 1),
			Cr:             o.plane(m.Cr, m.CStride, chroma, 1),
			YStride:        o.size(size).X,
			CStride:        o.size(chroma).X,
			SubsampleRatio: image.YCbCrSubsampleRatio(ratio),
			Rect:           image.Rectangle{Max: o.size(size)},
		}
	}
	one := image.Pt(1, 1)
	return o.ycbcr(&image.YCbCr{
		Y: m.Y, Cb: enlarge(m.Cb, m.CStride, one, cell, size), Cr: enlarge(m.Cr, m.CStride, one, cell, size),
		YStride: m.YStride, CStride: size.X, SubsampleRatio: image.YCbCrSubsampleRatio444, Rect: m.Rect,
	})
}

// enlarge brings a plane that has so many samples to a cell of pixels to full size.
func enlarge(src []uint8, stride int, samples, cell, size image.Point) []uint8 {
	dst := make([]uint8, size.X*size.Y)
	for y := range size.Y {
		from, to := src[y*samples.Y/cell.Y*stride:], dst[y*size.X:][:size.X]
		for x := range to {
			to[x] = from[uint32(x*samples.X)/uint32(cell.X)]
		}
	}
	return dst
}

// transposedStrip is how many columns are transposed together: few enough that the
// source rows that they cross stay in the cache.
const transposedStrip = 64

// plane turns size pixels of depth bytes each into a new, tightly packed plane.
func (o orientation) plane(src []uint8, stride int, size image.Point, depth int) []uint8 {
	// The source of pixel (x, y) is at first + x*stepX + y*stepY.
	first, stepX, stepY := 0, depth, stride
	if o.flipX {
		first, stepX = first+(size.X-1)*depth, -depth
	}
	if o.flipY {
		first, stepY = first+(size.Y-1)*stride, -stride
	}
	size = o.size(size)
	strip := size.X
	if o.transpose {
		stepX, stepY, strip = stepY, stepX, transposedStrip
	}
	dst := kernel.ResizeUncleared([]uint8(nil), size.X*size.Y*depth)
	if depth == 1 && min(size.X, size.Y) >= octet {
		if walk := (byteWalk{src, first, stepX, stepY}); o.transpose {
			walk.transpose(dst, size)
		} else {
			walk.flip(dst, size)
		}
		return dst
	}
	for x := 0; x < size.X; x += strip {
		n := min(strip, size.X-x) * depth
		for y := range size.Y {
			row, at := dst[(y*size.X+x)*depth:][:n], first+x*stepX+y*stepY
			for i := 0; i < n; i, at = i+depth, at+stepX {
				copy(row[i:i+depth], src[at:])
			}
		}
	}
	return dst
}
