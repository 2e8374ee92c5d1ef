package pixels

import (
	"image"
	"image/color"

	"github.com/crescent/crescent/internal/kernel"
)

// A Reader reads whole rows of a picture's luma, which it counts from the top. A picture
// that is partly transparent is read on white, unless nothing in it is dark: then on black.
// The levels of one that has only alpha are its alpha.
//
// A Reader looks at the whole picture only when it meets a transparent pixel. It serves one
// goroutine, and a copy serves another.
type Reader struct {
	src, partner image.Image
	rect         image.Rectangle
	pix          []byte // the luma at 8 bits, if src stores it
	stride       int
	decided      bool
	white        bool
	palette      *paletteLevels
}

// NewReader returns a reader of src.
func NewReader(src image.Image) Reader {
	r := Reader{src: src, rect: src.Bounds()}
	switch src := src.(type) {
	case *image.Gray:
		r.pix, r.stride = src.Pix, src.Stride
	case *image.YCbCr:
		r.pix, r.stride = src.Y, src.YStride
	}
	return r
}

// Beside returns r on the same ground as another picture: white if either needs it.
func (r Reader) Beside(other image.Image) Reader {
	r.partner = other
	return r
}

// OnPaper returns r on white, whatever is in the picture.
func (r Reader) OnPaper() Reader {
	r.decided, r.white = true, hasGround(r.src)
	return r
}

// Bounds returns those of the picture.
func (r *Reader) Bounds() image.Rectangle { return r.rect }

// Stored reports whether [Reader.Row] returns the picture's own pixels, and needs no buffer.
func (r *Reader) Stored() bool { return r.pix != nil }

// Plane returns the picture's own pixels if they are its levels in so many bytes each, or else nil.
func (r *Reader) Plane(size int) (pix []byte, stride int) {
	if g, ok := r.src.(*image.Gray16); ok && size == 2 {
		return g.Pix, g.Stride
	}
	if size == 1 {
		return r.pix, r.stride
	}
	return nil, 0
}

// Row returns the i-th row at 8 bits: in buf, which has room for it, unless that is stored.
func (r *Reader) Row(buf []byte, i int) []byte {
	if r.pix != nil {
		return r.pix[i*r.stride:][:r.rect.Max.X-r.rect.Min.X]
	}
	return r.convert(buf[:r.rect.Dx()], r.rect.Min.Y+i)
}

func (r *Reader) convert(buf []byte, y int) []byte {
	if p, ok := r.src.(*image.Paletted); ok && r.hasTable(p) {
		lookUp(buf, p.Pix[p.PixOffset(r.rect.Min.X, y):], &r.palette.narrow)
		return buf
	}
	row, opaque := grayRow(buf, r.src, r.rect.Min.X, y, Luma)
	if opaque || !r.onWhite() {
		return row
	}
	var alphas [chunk]byte
	for x := 0; x < len(row); x += chunk {
		part := buf[x:min(x+chunk, len(row))]
		kernel.Excess(part, GrayRow(alphas[:len(part)], r.src, r.rect.Min.X+x, y, Alpha), row[x:])
		kernel.Excess(part, fullAlpha, part)
	}
	return buf
}

// paletteLevels holds the level of each colour of a palette, at both depths.
type paletteLevels struct {
	narrow [256]uint8
	wide   [256]uint16
}

// hasTable reports whether r has the levels of the palette, which it reads as a picture of one row.
func (r *Reader) hasTable(p *image.Paletted) bool {
	if r.palette == nil && r.rect.Dy() > 1 {
		n := min(len(p.Palette), 256)
		swatch := image.NewPaletted(image.Rect(0, 0, n, 1), p.Palette)
		for i := range swatch.Pix {
			swatch.Pix[i] = uint8(i)
		}
		reader := NewReader(swatch)
		reader.decided, reader.white, r.palette = true, r.onWhite(), new(paletteLevels)
		reader.Row(r.palette.narrow[:], 0)
		reader.Levels16(r.palette.wide[:], 0)
	}
	return r.palette != nil
}

func lookUp[T uint8 | uint16](dst []T, indices []byte, table *[256]T) {
	for i, index := range indices[:len(dst)] {
		dst[i] = table[index]
	}
}

// Row16 is [Reader.Row] at 16 bits, which it lays out as an [image.Gray16] does.
func (r *Reader) Row16(buf []byte, i int) []byte {
	x, y, width := r.rect.Min.X, r.rect.Min.Y+i, r.rect.Dx()
	if g, ok := r.src.(*image.Gray16); ok {
		return g.Pix[i*g.Stride:][:2*width]
	}
	if r.pix != nil {
		double(buf[:2*width], r.Row(nil, i)) // which multiplies by 257
		return buf[:2*width]
	}
	var levels [chunk]uint16
	for done := 0; done < width; done += chunk {
		part := levels[:min(chunk, width-done)]
		r.luma16(part, x+done, y)
		kernel.ToBigEndian(buf[2*done:], part)
	}
	return buf[:2*width]
}

// Levels16 is [Reader.Row16] as numbers, and always in buf.
func (r *Reader) Levels16(buf []uint16, i int) []uint16 {
	buf = buf[:r.rect.Dx()]
	r.luma16(buf, r.rect.Min.X, r.rect.Min.Y+i)
	return buf
}

func (r *Reader) luma16(buf []uint16, x, y int) {
	if p, ok := r.src.(*image.Paletted); ok && r.hasTable(p) {
		lookUp(buf, p.Pix[p.PixOffset(x, y):], &r.palette.wide)
	} else if !opaqueLuma16(buf, r.src, x, y) {
		anyLuma16(buf, r.src, x, y, r.onWhite())
	}
}

func (r *Reader) onWhite() bool {
	if !r.decided {
		r.decided, r.white = true, hasGround(r.src) && (NeedsWhite(r.src) || r.partner != nil && NeedsWhite(r.partner))
	}
	return r.white
}

// NeedsWhite reports whether src is partly transparent, and has something that black would hide.
func NeedsWhite(src image.Image) bool { return hasGround(src) && !IsOpaque(src) && hasDark(src) }

// hasGround reports whether src has colours, behind which something could lie.
func hasGround(src image.Image) bool {
	return src.ColorModel() != color.AlphaModel && src.ColorModel() != color.Alpha16Model
}

// hasDark reports whether any visible pixel of src is darker than middle grey.
func hasDark(src image.Image) bool {
	var lumas, alphas [chunk]uint8
	r := src.Bounds()
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x += chunk {
			n := min(chunk, r.Max.X-x)
			alpha := GrayRow(alphas[:n], src, x, y, Alpha)
			// The luma is premultiplied, and may have been rounded down.
			for i, luma := range GrayRow(lumas[:n], src, x, y, Luma) {
				if 2*(int(luma)+1) < int(alpha[i]) {
					return true
				}
			}
		}
	}
	return false
}
