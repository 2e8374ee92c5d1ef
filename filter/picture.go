package filter

import (
	"encoding/binary"
	"image"

	"github.com/crescent/crescent/internal/pixels"
)

// Grey is a destination with one channel.
type Grey interface{ *image.Gray | *image.Gray16 }

// A Picture is a destination in grey or in colour.
type Picture interface {
	Grey | *image.RGBA | *image.RGBA64
}

// Gray makes dst the luma of src, with the weights of JPEG.
func Gray[P Grey](dst P, src image.Image) P {
	return fill(dst, src, func(out plane[uint8], src image.Image) {
		_, deep := any(dst).(*image.Gray16)
		out.bands(copyCost, func(top, bottom int) {
			reader := pixels.NewReader(src)
			for y := top; y < bottom; y++ {
				if row := out.row(y); deep {
					copy(row, reader.Row16(row, y))
				} else {
					copy(row, reader.Row(row, y))
				}
			}
		})
	})
}

// A Channel is one of the four that a colour has.
type Channel uint8

// The channels. The first three are premultiplied by the last.
const (
	Red Channel = iota
	Green
	Blue
	Alpha
)

// Extract makes dst one channel of src.
func Extract[P Grey](dst P, src image.Image, c Channel) P {
	if c > Alpha {
		panic("filter: no such channel")
	}
	return fill(dst, src, func(out plane[uint8], src image.Image) {
		_, deep := any(dst).(*image.Gray16)
		r := src.Bounds()
		out.bands(copyCost, func(top, bottom int) {
			for y := top; y < bottom; y++ {
				row := out.row(y)
				if !deep {
					copy(row, pixels.GrayRow(row, src, r.Min.X, r.Min.Y+y, pixels.Red+pixels.Channel(c)))
					continue
				}
				for x := range r.Dx() {
					p := pixels.At16(src, r.Min.X+x, r.Min.Y+y)
					binary.BigEndian.PutUint16(row[2*x:], [...]uint16{p.R, p.G, p.B, p.A}[c])
				}
			}
		})
	})
}

// copyCost is about how many nanoseconds it takes to move a byte from one layout to another.
const copyCost = 0.1

// fill gives dst the bounds of src. Unless those are empty, it calls write with the bytes of dst,
// and with src or, if that shares them, a copy.
func fill[P Picture](dst P, src image.Image, write func(out plane[uint8], src image.Image)) P {
	r := src.Bounds()
	if dst = resize(dst, r); r.Empty() {
		return dst
	}
	out, _ := bytesOf(any(dst).(image.Image))
	if in, rebuild := bytesOf(src); overlap(in.pix, out.pix) {
		own := newPlane[uint8](in.w, in.h)
		defer own.release()
		for y := range in.h {
			copy(own.row(y), in.row(y))
		}
		src = rebuild(&image.Gray{Pix: own.pix, Stride: own.stride, Rect: r})
	}
	write(out, src)
	return dst
}

// bytesOf returns the rows of a picture that a destination may share, and what makes another of that
// type from a copy of them. For any other it returns no rows.
func bytesOf(img image.Image) (rows plane[uint8], rebuild func(*image.Gray) image.Image) {
	of := func(g *image.Gray, size int) plane[uint8] {
		return plane[uint8]{pix: g.Pix, stride: g.Stride, w: size * g.Rect.Dx(), h: g.Rect.Dy()}
	}
	switch img := img.(type) {
	case *image.Gray:
		return of(img, 1), func(g *image.Gray) image.Image { return g }
	case *image.Gray16:
		return of((*image.Gray)(img), 2), func(g *image.Gray) image.Image { return (*image.Gray16)(g) }
	case *image.RGBA:
		return of((*image.Gray)(img), 4), func(g *image.Gray) image.Image { return (*image.RGBA)(g) }
	case *image.RGBA64:
		return of((*image.Gray)(img), 8), func(g *image.Gray) image.Image { return (*image.RGBA64)(g) }
	case *image.YCbCr: // whose luma a caller may have wrapped as a Gray
		return stored(img), func(g *image.Gray) image.Image {
			other := *img
			other.Y, other.YStride = g.Pix, g.Stride
			return &other
		}
	}
	return plane[uint8]{}, nil
}

// overlap reports whether a and b are in one array, as a picture and its sub-images are.
func overlap(a, b []uint8) bool {
	return cap(a) > 0 && cap(b) > 0 && &a[:cap(a)][cap(a)-1] == &b[:cap(b)][cap(b)-1]
}

// resize returns dst with the bounds r, and any content.
func resize[P Picture](dst P, r image.Rectangle) P {
	var sized image.Image
	switch dst := any(dst).(type) {
	case *image.Gray:
		sized = pixels.SizeGray(dst, r)
	case *image.Gray16:
		sized = pixels.SizeGray16(dst, r)
	case *image.RGBA:
		sized = pixels.SizeRGBA(dst, r)
	case *image.RGBA64:
		sized = pixels.SizeRGBA64(dst, r)
	}
	return sized.(P)
}
